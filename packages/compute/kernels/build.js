// Compiles the kernels of the package that it is run in into dist/kernels/binary.js, which src/kernels/binary.d.ts describes.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import asc from 'assemblyscript/asc'

const flags = '-O3 --runtime stub --noAssert --use abort= --enable simd --initialMemory 2 --outFile kernels.wasm'
let binary

/**
 * TypeScript's tools refuse a decorator on a function, so the sources have AssemblyScript's as a comment.
 *
 * @param {string} name
 */
function readFile(name) {
  const path = `kernels/${name}`
  return existsSync(path) ? readFileSync(path, 'utf8').replace(/^\/\/ @inline$/gm, '@inline') : null
}

const { error } = await asc.main(['index.ts', '--baseDir', 'kernels', ...flags.split(' ')], {
  stderr: process.stderr,
  readFile,
  writeFile: (_name, contents) => void (binary = contents),
})
if (error) throw error

mkdirSync('dist/kernels', { recursive: true })
writeFileSync('dist/kernels/binary.js', `export const KERNELS_BASE64 = '${Buffer.from(binary).toString('base64')}'\n`)
