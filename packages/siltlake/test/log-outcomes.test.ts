import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { collect, duplicatePackage, HandLog, line, logName, tempFolder, watchStore } from '@siltlake/testkit'
import { checkpoint, deltaTable, describeTable, memoryStore, scan, setProperties, write } from 'siltlake'
import { describe, expect, test } from 'vitest'

/** A table with one row, whose next commits go through `instead`. */
async function tableWith(
  instead: (proceed: () => Promise<unknown>, rival: ReturnType<typeof deltaTable>) => Promise<unknown>,
) {
  const inner = memoryStore()
  const [storage, rival] = [watchStore(inner), deltaTable('t', { storage: inner })]
  await write(rival, [{ id: 0 }])
  storage.intercept = ({ method, path }, proceed) =>
    method === 'create' && path.endsWith('.json') ? instead(proceed, rival) : proceed()
  const dataFiles = async () => (await collect(inner.list('t'))).filter(({ kind }) => kind === 'file').length
  return { table: deltaTable('t', { storage }), storage, rival, dataFiles }
}

const timeout = () => Promise.reject(new Error('timed out'))

describe('the files of a write', () => {
  test('stay when it lands, though the acknowledgement is lost', async () => {
    const { table } = await tableWith((proceed) => proceed().then(timeout))
    expect(await write(table, [{ id: 1 }])).toMatchObject({ version: 1 })
    expect(await scan(table).toArray()).toEqual([{ id: 0 }, { id: 1 }])
  })

  test('are deleted when it loses', async () => {
    const { table, dataFiles } = await tableWith((proceed, rival) =>
      setProperties(rival, { owner: 'me' }).then(proceed),
    )
    await expect(write(table, [{ id: 1 }])).rejects.toMatchObject({ code: 'METADATA_CHANGED' })
    expect(await dataFiles()).toBe(1)
  })

  test.each([true, false])(
    'stay when its outcome is unknown (landed: %s), and txn makes the retry safe',
    async (landed) => {
      const { table, storage, rival, dataFiles } = await tableWith(async (proceed) => {
        if (landed) await proceed()
        storage.intercept = ({ method }, next) => (method === 'delete' ? next() : timeout())
        return timeout()
      })
      const txn = { appId: 'job', version: 1 }
      await expect(write(table, [{ id: 1 }], { txn })).rejects.toMatchObject({
        code: 'COMMIT_UNKNOWN',
        retryable: true,
      })
      expect(await dataFiles()).toBe(2)
      expect(await write(rival, [{ id: 1 }], { txn })).toMatchObject({ committed: !landed, version: 1 })
      expect(await scan(rival).toArray()).toEqual([{ id: 0 }, { id: 1 }])
    },
  )
})

test('checksums that writes work out by arithmetic equal a count of the files', async () => {
  const log = new HandLog()
  await write(
    log.folder,
    [
      { id: 1, p: 'a' },
      { id: 2, p: 'b' },
    ],
    { partitionBy: ['p'] },
  )
  await write(log.folder, [{ id: 3, p: 'a' }])
  await write(log.folder, [{ id: 4, p: 'a' }], { mode: 'overwrite', replaceWhere: "p = 'a'" })
  const stated = await describeTable(log.folder)
  expect(stated.numFiles).toBe(2)
  expect(await describeTable(log.delete(logName(2, 'crc')).folder)).toEqual(stated)
})

test('a filter gives the same rows before and after a checkpoint', async () => {
  const folder = tempFolder()
  await write(
    folder,
    ['X', 'Y', null].map((p, id) => ({ id, p })),
    { partitionBy: ['p'] },
  )
  const read = () => scan(folder, { where: "p != 'X'" }).toArray()
  expect(await read()).toEqual([{ id: 1, p: 'Y' }])
  await checkpoint(folder)
  expect(await read()).toEqual([{ id: 1, p: 'Y' }])
})

test('a log in another store never leads to a local file', async () => {
  const local = new HandLog()
  await write(local.folder, [{ id: 1n }])
  const [{ path, size }] = local.actions(0, 'add')
  const onDisk = `${local.folder}/${path as string}`
  const deletionVector = {
    storageType: 'p',
    pathOrInlineDv: pathToFileURL(onDisk).href,
    offset: 1,
    sizeInBytes: 9,
    cardinality: 1,
  }
  const cases: [object, string][] = [
    [line.add(pathToFileURL(onDisk).href, { size }), 'UNSUPPORTED_STORE'],
    [line.add(`../../..${onDisk}`, { size }), 'UNSUPPORTED_STORE'],
    [line.add('memory://another/t/data', { size }), 'UNSUPPORTED_STORE'],
    [line.add(onDisk, { size }), 'FILE_NOT_FOUND'],
    [line.add('data', { size, deletionVector, stats: '{"numRecords":1}' }), 'UNSUPPORTED_STORE'],
  ]
  const storage = memoryStore()
  await storage.put('t/data', readFileSync(onDisk))
  for (const [add, code] of cases) {
    const actions = [line.protocol(3, 7, ['deletionVectors'], ['deletionVectors']), line.metaData(), add]
    await storage.put(
      `t/_delta_log/${logName(0)}`,
      Buffer.from(actions.map((action) => JSON.stringify(action)).join('\n')),
    )
    await expect(scan(deltaTable('t', { storage })).toArray()).rejects.toMatchObject({ code })
  }
})

test('a handle and its snapshots from another copy of the log package can be written and scanned', async () => {
  const copy: { deltaTable: typeof deltaTable } = await import(new URL('index.js', duplicatePackage('log')).href)
  const table = copy.deltaTable(tempFolder())
  await write(table, [{ id: 1, p: 'a' }], { partitionBy: ['p'], properties: { 'delta.checkpointInterval': 1 } })
  const readSnapshot = await table.snapshot()
  expect(await write(table, [{ id: 2, p: 'b' }], { mode: 'overwrite', readSnapshot })).toMatchObject({ warnings: [] })
  expect(await scan(readSnapshot, { where: "p = 'a'" }).toArray()).toEqual([{ id: 1, p: 'a' }])
  expect(await scan(table).toArray()).toEqual([{ id: 2, p: 'b' }])
})
