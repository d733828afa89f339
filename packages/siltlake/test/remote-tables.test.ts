import { collect, HandLog, line, logName, serveFolder, watchStore } from '@siltlake/testkit'
import { changes, checkpoint, deltaTable, history, memoryStore, scan, write } from 'siltlake'
import { describe, expect, test } from 'vitest'

const count = async (...args: Parameters<typeof scan>) => (await scan(...args).toArray()).length
const paths = async (table: string) =>
  (await collect((await deltaTable(table).snapshot()).files())).map(({ path }) => path)

async function appended(times: number, properties: Record<string, string> = {}) {
  const log = new HandLog()
  const table = deltaTable(log.folder)
  for (let id = 0; id < times; id++)
    await write(table, [{ id, part: 'a b%' }], id === 0 ? { properties, partitionBy: ['part'] } : {})
  return { log, table, web: await serveFolder(log.folder) }
}

describe('over HTTP', () => {
  test.each(['classic', 'v2'])('a table with %s checkpoints opens, travels and follows new commits', async (policy) => {
    const { log, table, web } = await appended(14, {
      'delta.checkpointPolicy': policy,
      'delta.checkpointInterval': '5',
      'delta.enableChangeDataFeed': 'true',
    })
    const remote = deltaTable(`${web.url}?sig=x`)
    expect(await count(remote)).toBe(14)
    expect(web.requests.filter(({ url }) => url!.includes(logName(9)) || !url!.endsWith('?sig=x'))).toEqual([])
    expect(await count(remote, { version: 7 })).toBe(8)
    expect(await history(remote)).toHaveLength(14)
    expect(await changes(remote, { from: 12 }).toArray()).toMatchObject([{ id: 12 }, { id: 13 }])
    for (const id of [14, 15, 16]) await write(table, [{ id, part: 'c' }])
    expect(await count(remote)).toBe(17)
    await expect(write(remote, [{ id: 1, part: 'c' }])).rejects.toMatchObject({ code: 'UNSUPPORTED_STORE' })

    log.age(8, 40)
    await checkpoint(table)
    expect(log.versions()[0]).toBe(5)
    expect((await history(web.url)).at(-1)!.version).toBe(5)
    expect(await count(web.url, { version: 6 })).toBe(7)
    await expect(count(web.url, { version: 4 })).rejects.toMatchObject({ code: 'VERSION_NOT_FOUND' })
  })

  test('a long log with no checkpoint, or with a hint that leads nowhere, is read to its end', async () => {
    const log = new HandLog().commit(0, line.protocol(), line.metaData())
    for (let version = 1; version <= 70; version++) log.commit(version, line.add(`f${version}`))
    const web = await serveFolder(log.folder)
    expect(await paths(web.url)).toHaveLength(70)
    for (const hint of ['{"version":40,"size":1}', '{"version":9000000000,"parts":1e9}', '{']) {
      log.put('_last_checkpoint', hint)
      expect(await paths(web.url)).toHaveLength(70)
    }
  })

  test('a missing commit is a gap, not the end', async () => {
    const log = new HandLog().commit(0, line.protocol(), line.metaData())
    for (let version = 1; version <= 14; version++) log.commit(version, line.add(`f${version}`))
    const web = await serveFolder(log.folder)
    for (let version = 1; version < 14; version++) {
      log.delete(logName(version))
      await expect(paths(web.url), `${version}`).rejects.toMatchObject({ code: 'CORRUPT_LOG' })
      log.commit(version, line.add(`f${version}`))
    }
  })

  test('an empty site has no table, and one that answers every name is refused', async () => {
    const web = await serveFolder(new HandLog().folder)
    await expect(paths(web.url)).rejects.toMatchObject({ code: 'TABLE_NOT_FOUND' })
    web.intercept = (_, response) => response.end('<html>')
    await expect(paths(web.url)).rejects.toMatchObject({ code: 'UNSUPPORTED_STORE' })
  })
})

describe('an S3 table that Spark writes too', () => {
  async function shared(url: string, engineInfo: string) {
    const storage = Object.assign(watchStore(memoryStore()), { url })
    await write(deltaTable('t', { storage }), [{ id: 0 }])
    await storage.put(`t/_delta_log/${logName(1)}`, Buffer.from(JSON.stringify({ commitInfo: { engineInfo } })))
    const append = async (config = {}, store = storage) =>
      (await write(deltaTable('t', { storage: store, config }), [{ id: 1 }])).warnings.map(({ code }) => code)
    return { storage, append }
  }

  test.each([
    ['s3://lake/', 'Apache-Spark/4.1.4 Delta-Lake/4.4.1', ['SHARED_S3_WRITERS']],
    ['s3a://lake/', 'Databricks-Runtime/17.2.x-scala2.13', ['SHARED_S3_WRITERS']],
    ['s3://lake/', 'delta-rs:py-1.7.0', []],
    ['gs://lake/', 'Apache-Spark/4.1.4 Delta-Lake/4.4.1', []],
  ])('a commit to %s after %s warns of %j', async (url, engineInfo, warnings) => {
    const { append } = await shared(url, engineInfo)
    expect(await append()).toEqual(warnings)
    expect(await append({ 'silt.s3.sharedWriters': true })).toEqual([])
  })

  test('the warning outlasts a checkpoint, in a new process too, and ends after 20 commits', async () => {
    const { storage, append } = await shared('s3://lake/', 'Apache-Spark/4.1.4')
    for (let version = 2; version <= 21; version++)
      expect(await append({}, version === 13 ? { ...storage } : storage)).toEqual(['SHARED_S3_WRITERS'])
    expect(await append()).toEqual([])
  })
})
