// A plain esbuild bundle of siltlake in Chromium, under a policy that forbids making code from text.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { serveFolder, tempFolder } from '@siltlake/testkit'
import type * as arrow from 'apache-arrow'
import { build } from 'esbuild'
import type { Browser } from 'playwright-core'
import * as siltlake from 'siltlake'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { launchChromium } from './chromium.ts'

declare const app: {
  arrow: typeof arrow
  siltlake: typeof siltlake
  folders: Record<string, siltlake.BrowserFolder | Promise<siltlake.BrowserFolder>>
  violations: string[]
  useBuilder(): Promise<number>
}

const POLICY = "script-src 'self' 'wasm-unsafe-eval'"
const HTML = '<!doctype html><input type="file" webkitdirectory><script type="module" src="app.js"></script>'

let browser: Browser
let bundle: Uint8Array
beforeAll(async () => {
  const entryPoints = [join(import.meta.dirname, 'library-page.js')]
  bundle = (await build({ entryPoints, bundle: true, format: 'esm', write: false })).outputFiles[0].contents
  browser = await launchChromium()
})
afterAll(() => browser.close())

async function openPage() {
  const folder = tempFolder()
  writeFileSync(join(folder, 'index.html'), HTML)
  writeFileSync(join(folder, 'app.js'), bundle)
  const web = await serveFolder(folder)
  web.intercept = ({ url = '' }, response, serve) => {
    response.setHeader('content-security-policy', POLICY)
    response.setHeader('content-type', url.endsWith('.js') ? 'text/javascript' : 'text/html')
    return serve()
  }
  const page = await browser.newPage()
  const errors: Error[] = []
  page.on('pageerror', (error) => errors.push(error))
  onTestFinished(async () => {
    await page.close()
    expect(errors).toEqual([])
  })
  await page.goto(`${web.url}/index.html`)
  return { page, folder, web }
}

const SCHEMA = 'id BIGINT, city STRING, price DECIMAL(30, 2), at TIMESTAMP, tags ARRAY<STRING>, v VARIANT'

/** A table with a checkpoint, a deletion vector, awkward folder names and a file in each codec. */
async function makeTable(location: string) {
  const properties = { 'delta.enableDeletionVectors': true, 'delta.checkpointInterval': 3 }
  for (const [at, codec] of ['snappy', 'zstd', 'gzip', 'lz4_raw'].entries()) {
    const rows = ['Zürich 100%', 'a/b #1', 'a/b #1'].map((city, row) => ({
      id: 2n ** 60n + BigInt(3 * at + row),
      city,
      price: '1234567890123456789012.05',
      at: new Date(at * 1e12),
      tags: row ? ['😀', null] : null,
      v: { row },
    }))
    const table = siltlake.deltaTable(location, { config: { 'spark.sql.parquet.compression.codec': codec } })
    await siltlake.write(table, rows, at === 0 ? { schema: SCHEMA, partitionBy: ['city'], properties } : {})
  }
  await siltlake.deleteRows(location, { where: 'id = 1152921504606846977' })
  const rows = await siltlake.scan(location, { values: 'json' }).toArray()
  expect(rows).toHaveLength(11)
  return rows
}

test('scan reads a table over HTTP, from its own origin and from another', async () => {
  const { page, folder, web } = await openPage()
  const rows = await makeTable(join(folder, 'orders'))
  const other = await serveFolder(folder)
  other.intercept = (_, response, serve) => {
    response.setHeader('access-control-allow-origin', web.url)
    return serve()
  }
  const seen = await page.evaluate(
    async ([url, elsewhere]) => {
      const { scan } = app.siltlake
      return {
        rows: await scan(url, { values: 'json' }).toArray(),
        acrossOrigins: await scan(elsewhere, { values: 'json' }).toArray(),
        filtered: (await scan(url, { where: "city RLIKE '^Z' AND v:row::int = 0", version: 1 }).toArrow()).numRows,
        violations: app.violations,
      }
    },
    [`${web.url}/orders`, `${other.url}/orders`],
  )
  expect(seen).toEqual({ rows, acrossOrigins: rows, filtered: 2, violations: [] })
})

test('scan reads a folder that is picked or dropped, and nothing writes to it', async () => {
  const { page, folder } = await openPage()
  const location = join(folder, 'orders')
  const rows = await makeTable(location)
  // A browser lists an entry 100 names at a time.
  const names = Array.from({ length: 150 }, (_, at) => `_many/${100 + at}`)
  mkdirSync(join(location, '_many'))
  for (const name of names) writeFileSync(join(location, name), name)

  await page.setInputFiles('input', location)
  const devTools = await page.context().newCDPSession(page)
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    const data = { items: [], files: [location], dragOperationsMask: 1 }
    await devTools.send('Input.dispatchDragEvent', { type, x: 400, y: 300, data })
  }
  await expect.poll(() => page.evaluate(() => Object.keys(app.folders).sort())).toEqual(['entry', 'files', 'handle'])

  for (const form of ['files', 'entry', 'handle']) {
    const seen = await page.evaluate(async (form) => {
      const { deltaTable, deleteRows, folderStore, scan } = app.siltlake
      const storage = folderStore(await app.folders[form])
      const table = deltaTable('', { storage })
      const codeOf = (call: Promise<unknown>) => call.catch((error) => error.code)
      const listed = []
      for await (const { path } of storage.list('_many', { startAfter: '109' })) listed.push(path)
      return {
        rows: await scan(table, { values: 'json' }).toArray(),
        listed,
        range: new TextDecoder().decode(await storage.read('_many/123', { start: 6, end: 2 ** 40 })),
        missing: await Promise.all(
          ['none', '_many', '_many/100/x', 'a\\b', ''].map((path) => codeOf(storage.read(path))),
        ),
        refused: [await codeOf(deleteRows(table)), await codeOf(storage.read('../app.js'))],
        violations: app.violations,
      }
    }, form)
    expect(seen, form).toEqual({
      rows,
      listed: names.slice(10),
      range: '123',
      missing: Array(5).fill('FILE_NOT_FOUND'),
      refused: ['UNSUPPORTED_STORE', 'INVALID_ARGUMENT'],
      violations: [],
    })
  }

  await siltlake.deleteRows(location, { where: "city = 'a/b #1'" })
  const counts = await page.evaluate(async () => {
    const { deltaTable, folderStore, scan } = app.siltlake
    const count = async (form: string) =>
      scan(deltaTable('', { storage: folderStore(await app.folders[form]) })).count()
    return Promise.all(['files', 'entry', 'handle'].map(count))
  })
  expect(counts).toEqual([11, 4, 4])
})

test('tables in the memory store are written and changed, from objects and from Arrow', async () => {
  const { page } = await openPage()
  const seen = await page.evaluate(async () => {
    const { changes, checkpoint, clone, deleteRows, deltaTable, doctor, merge, optimize, scan, write } = app.siltlake
    const table = deltaTable('t', { storage: app.siltlake.memoryStore() })
    const properties = {
      'delta.enableDeletionVectors': true,
      'delta.enableChangeDataFeed': true,
      'delta.universalFormat.enabledFormats': 'iceberg',
      'delta.parquet.compression.codec': 'zstd',
    }
    const rows = Array.from({ length: 20_000 }, (_, id) => ({ id, text: `row ${id}`.repeat(20) }))
    const results = [await write(table, rows, { properties })] as { warnings: readonly unknown[] }[]
    const ipc = app.arrow.tableToIPC(await scan(table, { where: 'id < 5' }).toArrow())
    results.push(await write(table, app.arrow.tableFromIPC(ipc)))
    results.push(await deleteRows(table, { where: 'id >= 2' }))
    results.push(await merge(table, [{ id: 1, text: 'new' }], { on: 't.id = s.id', whenMatched: [{ update: '*' }] }))
    results.push(await optimize(table, { zOrderBy: ['id'] }))
    await checkpoint(table)
    results.push(await clone(table, 'memory://lake/copy'))
    const lengths = await scan('memory://lake/copy', { columns: 'length(text) AS n' }).toArray()
    return {
      lengths: lengths.map(({ n }) => Number(n)).sort((a, b) => a - b),
      changes: (await changes(table, { from: 3 }).toArray()).length,
      damaged: (await doctor(table)).damaged,
      warnings: results.flatMap(({ warnings }) => warnings),
      violations: app.violations,
    }
  })
  expect(seen).toEqual({ lengths: [3, 3, 100, 100], changes: 4, damaged: false, warnings: [], violations: [] })
  await expect(page.evaluate(() => app.useBuilder())).rejects.toThrow('EvalError')
})

test('passing the memory budget is an error, and leaves the table as it was', async () => {
  const { page } = await openPage()
  const seen = await page.evaluate(async () => {
    const { deltaTable, merge, optimize, scan, write } = app.siltlake
    const table = deltaTable('memory://lake/t', { config: { 'silt.memory.limit': '1m' } })
    const rows = Array.from({ length: 5000 }, (_, id) => ({ id, text: String(id).repeat(200) }))
    await write(table, rows)
    const factsOf = (call: Promise<unknown>) => call.catch(({ code, key }) => `${code} ${key}`)
    return [
      await factsOf(merge(table, rows, { on: 't.id = s.id', whenMatched: [{ delete: true }] })),
      await factsOf(optimize(table, { zOrderBy: ['id'] })),
      (await table.snapshot()).version,
      (await scan(table).toArray()).length,
    ]
  })
  expect(seen).toEqual(['LIMIT_EXCEEDED silt.memory.limit', 'LIMIT_EXCEEDED silt.memory.limit', 0, 5000])
})
