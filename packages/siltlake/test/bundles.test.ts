import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { tempFolder } from '@siltlake/testkit'
import { build } from 'esbuild'
import { expect, test } from 'vitest'

const PACKAGE = fileURLToPath(new URL('..', import.meta.url))

/** Large enough for a worker, where there is one. Prints the size of the pool and a count of rows. */
function program(config: object = {}): string {
  return `
    import { deltaTable, memoryStore, poolSize, scan, write } from 'siltlake'
    const table = deltaTable('t', { storage: memoryStore(), config: ${JSON.stringify(config)} })
    const rows = Array.from({ length: 2000 }, (_, id) => ({ id, text: String(id).repeat(300) }))
    write(table, rows, { properties: { 'delta.parquet.compression.codec': 'zstd' } })
      .then(() => scan(table, { where: 'id >= 500' }).toArrow())
      .then(({ numRows }) => console.log([poolSize(), numRows].join()))`
}

async function node(...args: string[]): Promise<string> {
  return (await promisify(execFile)(process.execPath, args, { cwd: PACKAGE })).stdout.trim()
}

test.each([
  ['node', 'esm', 'bundle.mjs'],
  ['node', 'cjs', 'bundle.cjs'],
  ['browser', 'iife', 'bundle.js'],
] as const)('a single-file %s %s bundle writes and scans inline', async (platform, format, name) => {
  const outfile = join(tempFolder(), name)
  const stdin = { contents: program(), resolveDir: PACKAGE }
  await build({ stdin, bundle: true, platform, format, outfile, logLevel: 'error' })
  expect(await node(outfile)).toBe('0,1500')
})

test.each([0, 3])('silt.threads=%i sizes the pool, which keeps no process alive', async (threads) => {
  expect(await node('--input-type=module', '--eval', program({ 'silt.threads': threads }))).toBe(`${threads},1500`)
})
