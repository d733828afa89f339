import * as fs from 'node:fs'
import { join } from 'node:path'
import { arbitraryBatch, serveFolder, tempFolder } from '@siltlake/testkit'
import { BATCHES, concatBatches } from '@siltlake/core/internal'
import { openScan } from '@siltlake/scan/internal'
import fc from 'fast-check'
import {
  cacheStatus,
  clearCache,
  type ConfigValues,
  createSession,
  deleteRows,
  deltaTable,
  scan,
  write,
} from 'siltlake'
import { expect, test } from 'vitest'

const ROWS = 30_000
const PLAIN = { 'spark.sql.parquet.compression.codec': 'uncompressed' }

const rowsFrom = (first: number, length = ROWS) =>
  Array.from({ length }, (_, at) => ({ id: first + at + 0.5, text: `row ${1e9 + first + at} `.repeat(4), x: at / 7 }))

const filesUnder = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => fs.statSync(path).isFile())

/** A web server over a folder of tables, and a cache of its own. */
async function site(settings: ConfigValues = {}) {
  const [folder, directory] = [tempFolder(), tempFolder()]
  const web = await serveFolder(folder)
  const config = { 'silt.cache.directory': directory, ...settings }
  const remote = (name = 't') => deltaTable(`${web.url}/${name}`, { config })
  const local = (name = 't') => deltaTable(join(folder, name), { config: PLAIN })
  const status = async () => (await cacheStatus({ config }))!
  /** Scans over HTTP, expects what a scan of the folder gives, and counts the requests for data. */
  async function fetches(options: { columns?: string; where?: string } = {}, name = 't') {
    web.requests = []
    const [got, wanted] = await Promise.all([remote(name), local(name)].map((table) => bytesOf(table, options)))
    expect(Buffer.compare(got, wanted)).toBe(0)
    await status()
    return web.requests.filter(({ method, url }) => method === 'GET' && url!.endsWith('.parquet')).length
  }
  const root = join(directory, 'siltlake-cache-v1')
  const entries = (kind = '') => filesUnder(root).filter((path) => new RegExp(`[\\da-f]{32}\\.${kind}`).test(path))
  const dataFile = (name = 't') => filesUnder(join(folder, name)).find((path) => path.endsWith('.parquet'))!
  return { folder, directory, root, web, config, remote, local, status, fetches, entries, dataFile }
}

/** Quicker to compare than rows. */
async function bytesOf(table: any, options: object): Promise<Buffer> {
  const parts: Uint8Array[] = []
  const add = ({ validity, values, offsets, children }: any) => {
    for (const it of [validity, values, offsets])
      if (it) parts.push(new Uint8Array(it.buffer, it.byteOffset, it.byteLength))
    children.forEach(add)
  }
  for await (const { columns } of (await openScan(table, options)).batches) columns.forEach(add)
  return Buffer.concat(parts)
}

test('a warm scan fetches no data, and columns that are read again are kept decoded', async () => {
  const { local, remote, fetches, status, entries, config, root } = await site()
  await write(local(), rowsFrom(0), { properties: { 'delta.enableDeletionVectors': true } })
  expect(await fetches({ columns: 'text' })).toBeGreaterThan(0)
  expect(await status()).toMatchObject({ enabled: true, hits: 0, misses: 2 })
  expect(entries('decoded')).toEqual([])
  const { cache } = await scan(remote(), { columns: 'id, text' }).explain()
  expect(cache!.hitBytes).toBeGreaterThan(ROWS * 60)
  expect(cache!.missBytes).toBeGreaterThan(ROWS * 8)
  expect(cache!.missBytes).toBeLessThan(ROWS * 12)
  expect(await scan(local()).explain()).not.toHaveProperty('cache')

  expect(await fetches()).toBeGreaterThan(0)
  expect(entries('decoded')).toHaveLength(1)
  expect(await fetches({ columns: 'x, id' })).toBe(0)
  expect(entries('decoded')).toHaveLength(3)
  await deleteRows(local(), { where: 'id < 5' })
  const before = await status()
  expect(await fetches({ columns: 'upper(text) AS t, x', where: 'id < 100' })).toBe(0)
  expect(await status()).toMatchObject({ decodedHits: before.decodedHits + 3, misses: before.misses })
  for (const path of [root, ...filesUnder(root)]) expect(fs.statSync(path).mode & 0o077).toBe(0)

  await clearCache({ config })
  expect(await status()).toMatchObject({ entries: 0, bytes: 0, hits: 0, misses: 0 })
  expect(await fetches()).toBeGreaterThan(0)
})

test('any column comes back from its decoded form as it was', async () => {
  const { local, remote, status } = await site()
  const samples = fc
    .sample(arbitraryBatch({ without: ['void'] }), { seed: 9, numRuns: 16 })
    .filter(({ batch }) => batch.length > 0)
  for (const [at, { batch }] of samples.entries()) {
    const long = concatBatches(Array.from({ length: Math.ceil(20_000 / batch.length) }, () => batch))
    await write(local(`t${at}`), { [BATCHES]: () => ({ schema: long.schema, batches: [long] }) } as never)
    const wanted = await bytesOf(local(`t${at}`), {})
    for (let round = 0; round < 3; round++) expect(Buffer.compare(await bytesOf(remote(`t${at}`), {}), wanted)).toBe(0)
  }
  expect((await status()).decodedHits).toBeGreaterThan(samples.length)
})

test('a file that is overwritten or deleted is never served from the cache', async () => {
  const { local, remote, fetches, dataFile } = await site()
  await write(local(), rowsFrom(0))
  await write(local('other'), rowsFrom(ROWS))
  await fetches()
  expect(await fetches()).toBe(0)
  expect(fs.statSync(dataFile('other')).size).toBe(fs.statSync(dataFile()).size)
  fs.copyFileSync(dataFile('other'), dataFile())
  expect(await fetches()).toBeGreaterThan(0)
  fs.rmSync(dataFile())
  await expect(scan(remote()).toArray()).rejects.toMatchObject({ code: 'FILE_NOT_FOUND' })
})

test('a file that is replaced during a scan is not mixed with what the cache has of it', async () => {
  const { local, remote, web, fetches, dataFile } = await site()
  await write(local(), rowsFrom(0))
  await write(local('other'), rowsFrom(ROWS))
  await fetches({ columns: 'id' })
  web.intercept = ({ method, url }, _, serve) => {
    if (method === 'GET' && url!.endsWith('.parquet')) fs.copyFileSync(dataFile('other'), dataFile())
    return serve()
  }
  await expect(scan(remote()).toArray()).rejects.toMatchObject({ code: 'STORAGE_FAILED', retryable: true })
  web.intercept = undefined
  await fetches()
})

test('tables are told apart by their ids and servers, even where paths, sizes and tags are the same', async () => {
  const one = await site()
  const two = await site(one.config)
  for (const { web } of [one, two]) {
    web.intercept = (_, response, serve) => {
      const writeHead = response.writeHead.bind(response) as any
      response.writeHead = (status: number, headers: any) => writeHead(status, { ...headers, etag: '"same"' })
      return serve()
    }
  }
  await write(one.local(), rowsFrom(0))
  await write(one.local('other'), rowsFrom(ROWS))
  await one.fetches()
  expect(await one.fetches()).toBe(0)

  fs.cpSync(join(one.folder, 't'), join(two.folder, 't'), { recursive: true })
  fs.copyFileSync(one.dataFile('other'), two.dataFile())
  expect(await two.fetches()).toBeGreaterThan(0)

  const commit = join(one.folder, 't/_delta_log/00000000000000000000.json')
  const { id } = await one.local().snapshot()
  fs.writeFileSync(commit, fs.readFileSync(commit, 'utf8').replace(id, crypto.randomUUID()))
  fs.rmSync(commit.replace('json', 'crc'))
  fs.copyFileSync(one.dataFile('other'), one.dataFile())
  expect(await one.fetches()).toBeGreaterThan(0)
})

test('nothing is kept of a server that gives no version, nor of any log', async () => {
  const { local, web, fetches, entries } = await site()
  await write(local(), rowsFrom(0, 10))
  await fetches()
  await write(local(), rowsFrom(10, 10))
  web.intercept = (_, response, serve) => {
    const writeHead = response.writeHead.bind(response) as any
    response.writeHead = (status: number, { etag: _tag, 'last-modified': _time, ...rest }: any = {}) =>
      writeHead(status, rest)
    return serve()
  }
  expect([await fetches(), await fetches()]).toEqual([2, 2])
  expect(entries()).toHaveLength(1)
})

const DAMAGE: Record<string, (path: string, others: string[]) => void> = {
  'a changed byte': (path) => {
    const bytes = fs.readFileSync(path)
    bytes[bytes.length >> 1] ^= 1
    fs.writeFileSync(path, bytes)
  },
  'cut short': (path) => fs.truncateSync(path, fs.statSync(path).size - 1),
  zeros: (path) => fs.writeFileSync(path, new Uint8Array(fs.statSync(path).size)),
  "another's bytes": (path, others) => fs.copyFileSync(others.at(others.indexOf(path) - 1)!, path),
  'a folder': (path) => (fs.rmSync(path), fs.mkdirSync(path)),
}

test('damaged entries are fetched again, and replaced', async () => {
  const { local, fetches, root } = await site()
  await write(local(), rowsFrom(0))
  await fetches()
  for (const [name, damage] of Object.entries(DAMAGE)) {
    expect(await fetches(), name).toBe(0)
    const paths = filesUnder(root).filter((path) => fs.statSync(path).size > 0)
    for (const path of paths) damage(path, paths)
    expect(await fetches(), name).toBeGreaterThan(0)
  }
  expect(await fetches()).toBe(0)
})

test('the least recently used entries make room, and decoded forms displace none that is in use', async () => {
  const maxSize = 9 * 2 ** 20
  const { local, fetches, status } = await site({ 'spark.databricks.io.cache.maxDiskUsage': maxSize })
  for (const name of 'abcd') await write(local(name), rowsFrom(0))
  for (const name of 'abc') await fetches({}, name)
  expect(await fetches({}, 'a')).toBe(0)
  expect((await status()).evictions).toBe(0)
  await fetches({}, 'd')
  const { bytes, evictions, maxBytes } = await status()
  expect([maxBytes, bytes <= maxSize, evictions > 0]).toEqual([maxSize, true, true])
  expect([await fetches({}, 'a'), await fetches({}, 'd')]).toEqual([0, 0])
  expect(await fetches({}, 'b')).toBeGreaterThan(0)
})

test('a cache that is off, too small, read-only, open to others or no folder fails no scan', async () => {
  for (const settings of [{ 'Spark.Databricks.IO.Cache.Enabled': false }, { 'silt.cache.maxSize': '1k' }]) {
    const { local, fetches, status } = await site(settings as ConfigValues)
    await write(local(), rowsFrom(0, 10))
    expect([await fetches(), await fetches(), (await status()).entries]).toEqual([1, 1, 0])
  }
  const { local, fetches, status, root, config } = await site()
  await write(local(), rowsFrom(0, 10))
  fs.writeFileSync(root, '')
  expect([await fetches(), (await status()).problem]).toEqual([1, 'it is not a folder'])
  await expect(clearCache({ config })).rejects.toMatchObject({ code: 'STORAGE_FAILED' })
  fs.rmSync(root)
  expect([await fetches(), await fetches()]).toEqual([1, 0])
  fs.chmodSync(root, 0o777)
  expect([await fetches(), (await status()).problem]).toEqual([1, 'other users can write to it'])
  fs.chmodSync(root, 0o500)
  await write(local(), rowsFrom(10, 10))
  expect(await fetches()).toBe(1)
  fs.chmodSync(root, 0o700)
})

test("a misspelling of Databricks' key is refused", () => {
  expect(() => createSession({ 'spark.databricks.io.cache.enable': false })).toThrow(
    'spark.databricks.io.cache.enabled',
  )
})
