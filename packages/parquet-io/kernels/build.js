// Compiles the kernels of the package that it is run in into dist/kernels/binary.js, which src/kernels/binary.d.ts describes.
import { mkdirSync, writeFileSync } from 'node:fs'
import asc from 'assemblyscript/asc'

const flags = '-O3 --runtime stub --noAssert --use abort= --enable simd --initialMemory 2 --outFile kernels.wasm'
let binary
const { error } = await asc.main(['index.ts', '--baseDir', 'kernels', ...flags.split(' ')], {
  stderr: process.stderr,
  writeFile: (_name, contents) => void (binary = contents),
})
if (error) throw error

mkdirSync('dist/kernels', { recursive: true })
writeFileSync('dist/kernels/binary.js', `export const KERNELS_BASE64 = '${Buffer.from(binary).toString('base64')}'\n`)
