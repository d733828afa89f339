// Compiles the kernels into dist/kernels/binary.js, which src/kernels/binary.d.ts describes.
import { mkdirSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import asc from 'assemblyscript/asc'

const flags = '-O3 --runtime stub --noAssert --use abort= --enable simd --initialMemory 2 --outFile kernels.wasm'
let binary
const { error } = await asc.main(
  ['index.ts', '--baseDir', fileURLToPath(new URL('.', import.meta.url)), ...flags.split(' ')],
  {
    stderr: process.stderr,
    writeFile: (_name, contents) => void (binary = contents),
  },
)
if (error) throw error

const folder = new URL('../dist/kernels/', import.meta.url)
mkdirSync(folder, { recursive: true })
writeFileSync(
  new URL('binary.js', folder),
  `export const KERNELS_BASE64 = '${Buffer.from(binary).toString('base64')}'\n`,
)
