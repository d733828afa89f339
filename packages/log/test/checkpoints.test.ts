import { readFileSync, statSync } from 'node:fs'
import { beginTransaction, checkpoint, compactLog, deltaTable, describeTable, removalOf } from '@siltlake/log'
import { DAY, HandLog, line, logName } from '@siltlake/testkit'
import { describe, expect, test } from 'vitest'
import { ADD, checkpointActions, parquetOf, STATE } from './parquet-log.ts'
import {
  appendUpTo,
  commit,
  define,
  file,
  fileOfIds,
  liveFiles,
  livePaths,
  localTable,
  range,
  removal,
  watchedTable,
} from './tables.ts'

const classic = (version: number) => logName(version, 'checkpoint.parquet')
const part = (version: number, n: number, of: number) =>
  logName(version, `checkpoint.000000000${n}.000000000${of}.parquet`)
const COLUMNS = `${STATE}, add struct<${ADD}>`
const DEFINITION = [line.protocol(), line.metaData()]
const VECTORS = line.protocol(3, 7, ['deletionVectors'], ['deletionVectors', 'domainMetadata'])
const FORMAT = 'spark.databricks.delta.checkpointV2.topLevelFileFormat'

/** Checkpoints the newest version and deletes the commits, so that only the checkpoint can answer. */
async function onlyCheckpoint(log: HandLog): Promise<string> {
  await checkpoint(log.folder)
  log.delete(...log.names().filter((name) => /^\d+\.(json|crc)$/.test(name)))
  return log.folder
}

test.each([
  [{}, [10]],
  [{ 'delta.checkpointInterval': 4 }, [4, 8]],
])('a table with %o has checkpoints at %j', async (properties, versions) => {
  const { table, log } = await localTable({ properties })
  await appendUpTo(table, 11)
  const last = versions.at(-1)!
  expect(log.versions('checkpoint')).toEqual(versions)
  const sizeInBytes = statSync(log.path(classic(last))).size
  expect(log.lines('_last_checkpoint')).toEqual([{ version: last, size: last + 2, numOfAddFiles: last, sizeInBytes }])
})

test('of racing checkpoints one is written, and none is replaced under its readers', async () => {
  const { table, open } = await watchedTable()
  await appendUpTo(table, 2)
  const results = await Promise.all(range(1, 3).map(() => checkpoint(open())))
  expect(results.filter(({ written }) => written)).toEqual([{ version: 2, written: true, deletedLogFiles: 0 }])
  expect(await checkpoint(table)).toMatchObject({ written: false })
})

test('a checkpoint too large to create from memory is streamed', async () => {
  const { table, store, open } = await watchedTable({
    properties: { 'delta.parquet.compression.codec': 'uncompressed' },
  })
  const tags = (n: number) => ({ note: `${n}`.padEnd(2 ** 20, '.') })
  await commit(
    table,
    range(1, 36).map((n) => file(`${n}`, { tags: tags(n) })),
  )
  await checkpoint(table)
  expect(store.calls).toContainEqual({ method: 'put', path: `t/_delta_log/${classic(1)}` })
  await store.delete(`t/_delta_log/${logName(1)}`)
  expect((await liveFiles(open())).filter((add) => add.tags?.note === tags(Number(add.path)).note)).toHaveLength(36)
})

describe('what survives a checkpoint', () => {
  test('large numbers, unknown properties, tags, domains and column metadata, after our own commits too', async () => {
    const big = 2n ** 63n - 1n
    const configuration = JSON.parse(
      '{"delta.future":"x","__proto__":"y","delta.dataSkippingStatsColumns":"((","delta.checkpointInterval":"often"}',
    )
    const metadata = { big, 'vendor.note': { nested: [1, null] } }
    const stats = `{"numRecords":1,"minValues":{"id":${big}},"maxValues":{"id":${big}},"future":1}`
    const definition = line.metaData(
      { id: { type: 'long', metadata } },
      { configuration, name: 'n', description: 'd', createdTime: 5 },
    )
    const log = new HandLog().commit(
      0,
      VECTORS,
      definition,
      line.add('a', {
        stats,
        size: 2 ** 40,
        tags: { ZCUBE_ID: 'z' },
        baseRowId: big - 1n,
        defaultRowCommitVersion: 0,
        clusteringProvider: 'liquid',
      }),
      { txn: { appId: 'job', version: big } },
      ...['kept', 'gone'].map((domain) => ({
        domainMetadata: { domain, configuration: `{"n":${big}}`, removed: false },
      })),
    )
    const before = await liveFiles(log.folder)
    await commit(log.folder, [{ kind: 'domainMetadata', domain: 'gone', configuration: '', removed: true }])
    await define(log.folder, { properties: { owner: 'me' } })
    const after = await deltaTable(await onlyCheckpoint(log)).snapshot()
    expect(before[0].baseRowId).toBe(big - 1n)
    expect(await liveFiles(after)).toEqual([{ ...before[0], dataChange: false }])
    expect(Object.entries(after.properties)).toEqual([...Object.entries(configuration), ['owner', 'me']])
    expect(after.schema.fields[0].metadata).toEqual(metadata)
    expect([after.txnVersion('job'), after.domainMetadata('kept'), after.domainMetadata('gone')]).toEqual([
      big,
      `{"n":${big}}`,
      undefined,
    ])
    expect(await describeTable(after)).toMatchObject({
      id: 'by-hand',
      name: 'n',
      description: 'd',
      sizeInBytes: 2 ** 40,
    })
  })

  test('pruning by partition, null included', async () => {
    const { table, log } = await localTable({ columns: 'id long, p string', partitionColumns: ['p'] })
    await commit(
      table,
      ['X', 'Y', null].map((p) => file(`${p}`, { partitionValues: { p } })),
    )
    const pruned = () => Promise.all(["p != 'X'", 'p IS NULL', "p = 'X'"].map((where) => livePaths(log.folder, where)))
    expect(await pruned()).toEqual([['Y'], ['null'], ['X']])
    await onlyCheckpoint(log)
    expect(await pruned()).toEqual([['Y'], ['null'], ['X']])
  })

  test.each(['add first', 'remove first'])('a file with a new deletion vector and no offset, %s', async (order) => {
    const deletionVector = { storageType: 'i', pathOrInlineDv: 'abcde', sizeInBytes: 4, cardinality: 1 }
    const change = [line.add('a', { deletionVector }), line.remove('a')]
    const log = new HandLog().commit(0, VECTORS, line.metaData(), line.add('a'))
    log.commit(1, ...(order === 'add first' ? change : change.reverse()))
    const [live, ...others] = await liveFiles(await onlyCheckpoint(log))
    expect([live.deletionVector, others]).toEqual([deletionVector, []])
    log.commit(2, line.remove('a', { deletionVector }))
    expect(await livePaths(log.folder)).toEqual([])
  })

  test('the absence of a deletion vector, even where another writer made it an empty one', async () => {
    const columns = `${STATE}, add struct<${ADD}, deletionVector struct<storageType string, pathOrInlineDv string, sizeInBytes int>>`
    const empty = line.add('a', { deletionVector: { storageType: '', pathOrInlineDv: '', sizeInBytes: 0 } })
    const log = new HandLog().put(classic(0), await parquetOf(columns, [...DEFINITION, empty, line.add('b')]))
    await commit(log.folder, [removal('a')])
    expect(await livePaths(await onlyCheckpoint(log))).toEqual(['b'])
    expect(await checkpointActions(log.path(classic(1)), 'add')).toMatchObject([{ deletionVector: null }])
  })

  test('more files than one row group holds', async () => {
    const { table, open } = await watchedTable({ properties: { 'delta.checkpoint.writeStatsAsJson': false } })
    await commit(
      table,
      range(1, 33_000).map((n) => fileOfIds(`é${n}`, n, n)),
    )
    await checkpoint(table)
    await commit(table, [removal('é32999')])
    expect(await livePaths(open(), 'id = 9000 OR id > 32997')).toEqual(['é32998', 'é33000', 'é9000'])
  })
})

describe('statistics in a checkpoint', () => {
  const stats =
    '{"numRecords":2,"minValues":{"id":9007199254740993,"s":{"d":1.50,"t":"2024-01-01T00:00:00.000Z"}},' +
    '"maxValues":{"id":9007199254740995,"s":{"d":12345678901234567890.12,"t":"2024-01-02T00:00:00.123Z"}},"nullCount":{"id":0,"s":{"d":1,"t":0}}}'

  test.each([
    [true, true, ['stats', 'partitionValues_parsed', 'stats_parsed'], stats],
    [true, false, ['stats'], stats],
    [false, true, ['partitionValues_parsed', 'stats_parsed'], stats],
    [false, false, [], undefined],
  ])('as JSON: %s, as a struct: %s', async (json, struct, columns, expected) => {
    const { table, log } = await localTable({
      columns: 'id long, s struct<d decimal(30,2), t timestamp>, day date',
      partitionColumns: ['day'],
      properties: { 'delta.checkpoint.writeStatsAsJson': json, 'delta.checkpoint.writeStatsAsStruct': struct },
    })
    await commit(table, [file('a', { stats, partitionValues: { day: '1970-01-03' } })])
    expect((await liveFiles(await onlyCheckpoint(log)))[0].stats).toBe(expected)
    const [add] = await checkpointActions(log.path(classic(1)), 'add')
    expect(Object.keys(add).filter((name) => /^stats|_parsed$/.test(name))).toEqual(columns)
    if (struct) expect(add.partitionValues_parsed).toEqual({ day: 2 })
  })

  test("another engine's struct, with its times cut to milliseconds, skips no matching file", async () => {
    const columns = `${STATE}, add struct<${ADD}, stats_parsed struct<numRecords long, maxValues struct<t timestamp>>>`
    const add = line.add('a', { stats_parsed: { numRecords: 1, maxValues: { t: 1_704_067_200_000_000n } } })
    const log = new HandLog().put(
      classic(0),
      await parquetOf(columns, [line.protocol(), line.metaData({ t: 'timestamp' }), add]),
    )
    expect(await livePaths(log.folder, "t > '2024-01-01 00:00:00.000100'")).toEqual(['a'])
    expect(await livePaths(log.folder, "t > '2024-01-01 00:00:00.002'")).toEqual([])
  })
})

describe('finding a checkpoint', () => {
  test('every part of the newest complete one is read', async () => {
    const log = new HandLog()
      .put(part(5, 1, 2), await parquetOf(COLUMNS, [line.add('a'), line.metaData()]))
      .put(part(5, 2, 2), await parquetOf(COLUMNS, [line.protocol(), line.add('b')]))
      .commit(6, line.add('c'))
      .put(part(6, 1, 3), await parquetOf(COLUMNS, DEFINITION))
      .put(part(6, 2, 2), await parquetOf(COLUMNS, DEFINITION))
    expect(await livePaths(log.folder)).toEqual(['a', 'b', 'c'])
  })

  test.each(['{"version":2,"size":4}', '{"version":99}', '{"vers', '', 'null'])(
    'the hint %j is only a hint',
    async (hint) => {
      const { table, log } = await localTable()
      await appendUpTo(table, 3)
      expect(await livePaths(log.put('_last_checkpoint', hint).folder)).toEqual(['f1', 'f2', 'f3'])
    },
  )

  test.each<[string, (bytes: Uint8Array) => Promise<Uint8Array>]>([
    ['cut short', async (bytes) => bytes.subarray(0, 100)],
    ['empty', async () => new Uint8Array()],
    ['without a protocol', () => parquetOf(COLUMNS, [line.metaData()])],
  ])('one that is %s is passed over, on a refresh too, and can be written again', async (_, damage) => {
    const { table, log } = await localTable({ properties: { 'delta.checkpointInterval': 2 } })
    await appendUpTo(table, 4)
    log.put(classic(4), await damage(readFileSync(log.path(classic(4)))))
    const reader = deltaTable(log.folder)
    expect([await livePaths(reader), await livePaths(reader)].flat()).toHaveLength(8)
    expect(await checkpoint(reader)).toMatchObject({ written: true })
    expect(await livePaths(await onlyCheckpoint(log))).toHaveLength(4)
  })

  test('a damaged one with no commits behind it is an error that names it', async () => {
    const log = new HandLog().put(classic(3), 'not Parquet at all')
    await expect(livePaths(log.folder)).rejects.toMatchObject({ code: 'CORRUPT_FILE', path: log.path(classic(3)) })
  })
})

describe('V2 checkpoints', () => {
  test.each(['json', 'parquet'])('are written as %s, with sidecars', async (format) => {
    const properties = { 'delta.checkpointPolicy': 'v2', 'delta.checkpointInterval': 2 }
    const { table, log } = await localTable({ properties, config: { [FORMAT]: format } })
    await appendUpTo(table, 2)
    const [{ v2Checkpoint, size }] = log.lines('_last_checkpoint')
    const { path } = v2Checkpoint as { path: string }
    expect([path, size]).toEqual([expect.stringMatching(`^0+2\\.checkpoint\\.[\\da-f-]{36}\\.${format}$`), 6])
    const [sidecar] = log.names('_sidecars')
    const listed =
      format === 'json'
        ? log.lines(path).flatMap((action) => action.sidecar ?? [])
        : await checkpointActions(log.path(path), 'sidecar')
    expect(listed).toMatchObject([{ path: sidecar }])
    expect(await livePaths(await onlyCheckpoint(log))).toEqual(['f1', 'f2'])
    await expect(livePaths(log.delete(`_sidecars/${sidecar}`).folder)).rejects.toMatchObject({ code: 'FILE_NOT_FOUND' })
  })

  test.each(['checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json', 'checkpoint.parquet'])(
    'of other engines are read from %s',
    async (suffix) => {
      const bytes = await parquetOf(`add struct<${ADD}>`, [line.add('side')])
      const top = [
        { checkpointMetadata: { version: 7 } },
        line.protocol(3, 7, ['v2Checkpoint'], ['v2Checkpoint']),
        line.metaData(),
        { sidecar: { path: 'a%20b.parquet', sizeInBytes: bytes.length } },
      ]
      const columns = `${STATE}, checkpointMetadata struct<version long>, sidecar struct<path string, sizeInBytes long>`
      const log = new HandLog().put('_sidecars/a b.parquet', bytes)
      log.put(logName(7, suffix), suffix.endsWith('json') ? top : await parquetOf(columns, top))
      expect(await livePaths(log.folder)).toEqual(['side'])
      log.put(logName(8, 'checkpoint.abc.json'), [...top.slice(0, 3), line.add('inline'), line.remove('side')])
      expect(await livePaths(log.folder)).toEqual(['inline'])
    },
  )
})

describe('expiry in a checkpoint', () => {
  const global = (key: string) => ({ [`spark.databricks.delta.properties.defaults.${key}`]: '1 day' })
  const short = { ...global('deletedFileRetentionDuration'), ...global('setTransactionRetentionDuration') }
  const stored = (days: number) => ({
    'delta.deletedFileRetentionDuration': `interval ${days} days`,
    'delta.setTransactionRetentionDuration': `interval ${days} days`,
  })

  test.each([
    ['by default', {}, {}, ['0', '3'], ['0', '3', '9']],
    ["by the table's retention", stored(1), {}, ['0'], ['0']],
    ['by a longer one', stored(20), {}, ['0', '3', '9'], ['0', '3', '9']],
    ['not by a short global default', {}, short, ['0', '3'], ['0', '3', '9']],
    [
      'unless the check is off',
      {},
      { ...short, 'spark.databricks.delta.retentionDurationCheck.enabled': false },
      ['0'],
      ['0'],
    ],
    [
      'never by an unreadable one',
      { 'delta.deletedFileRetentionDuration': 'soon' },
      {},
      ['0', '3', '9'],
      ['0', '3', '9'],
    ],
  ])('tombstones and application versions go %s', async (_, configuration, config, tombstones, apps) => {
    const aged = [0, 3, 9].flatMap((days) => [
      line.remove(`${days}`, { deletionTimestamp: Date.now() - days * DAY }),
      { txn: { appId: `${days}`, version: 1, lastUpdated: Date.now() - days * DAY } },
    ])
    const log = new HandLog().commit(0, line.protocol(), line.metaData(undefined, { configuration }), ...aged)
    await checkpoint(deltaTable(log.folder, { config }))
    // The second is made from the first.
    await checkpoint(deltaTable(log.commit(1).folder, { config }))
    expect((await checkpointActions(log.path(classic(1)), 'remove')).map(({ path }) => path)).toEqual(tombstones)
    expect((await checkpointActions(log.path(classic(1)), 'txn')).map(({ appId }) => appId)).toEqual(apps)
  })
})

describe('checksums', () => {
  test('follow each commit, and answer describeTable without the files', async () => {
    const { table, log } = await localTable()
    await commit(table, [file('a', { size: 5 }), file('b', { size: 7 })])
    await commit(log.folder, [removal('a'), removal('never there'), file('b', { size: 8 })])
    const [checksum] = log.lines(logName(2, 'crc'))
    const [metadata, protocol] = [log.actions(0, 'metaData')[0], log.actions(0, 'protocol')[0]]
    expect(checksum).toMatchObject({
      numFiles: 1,
      tableSizeBytes: 8,
      numMetadata: 1,
      numProtocol: 1,
      metadata,
      protocol,
    })
    log.put(logName(2, 'crc'), [{ ...checksum, numFiles: 99 }])
    expect(await describeTable(log.folder)).toMatchObject({ numFiles: 99 })
    for (const unusable of [
      '{',
      '{"numFiles":-1,"tableSizeBytes":1}',
      '{"numFiles":9,"tableSizeBytes":1,"metadata":{"id":"other"}}',
    ]) {
      expect(await describeTable(log.put(logName(2, 'crc'), unusable).folder)).toMatchObject({
        numFiles: 1,
        sizeInBytes: 8,
      })
    }
  })

  test('can be turned off', async () => {
    const { log } = await localTable({ config: { 'spark.databricks.delta.writeChecksumFile.enabled': false } })
    expect(log.names()).toEqual([logName(0)])
  })
})

describe('log compaction', () => {
  const name = logName(1, logName(3, 'compacted.json'))

  async function compacted(): Promise<HandLog> {
    const { table, log } = await localTable()
    await commit(table, [file('a'), file('b')], { txn: { appId: 'job', version: 1 } })
    await commit(table, [removalOf(file('a'))], { txn: { appId: 'job', version: 2 } })
    await define(table, { properties: { owner: 'me' } })
    await commit(table, [file('c')])
    expect(await compactLog(table, { from: 1, to: 3 })).toEqual({ from: 1, to: 3 })
    return log
  }

  test('holds the reconciled actions, and stands in for its commits', async () => {
    const log = await compacted()
    expect(log.lines(name).flatMap(Object.keys).sort()).toEqual(['add', 'metaData', 'remove', 'txn'])
    expect(await livePaths(await deltaTable(log.folder).snapshot({ version: 1 }))).toEqual(['a', 'b'])
    const snapshot = await deltaTable(log.put(logName(2), 'never read').folder).snapshot()
    expect([await livePaths(snapshot), snapshot.txnVersion('job'), snapshot.properties]).toEqual([
      ['b', 'c'],
      2n,
      { owner: 'me' },
    ])
  })

  test('hides no conflict, and a damaged one is passed over', async () => {
    const log = await compacted()
    const readSnapshot = await deltaTable(log.folder).snapshot({ version: 1 })
    const txn = await beginTransaction(log.folder, { readSnapshot })
    await expect(txn.commit({ operation: 'WRITE' })).rejects.toMatchObject({
      code: 'CONCURRENT_DELETE_READ',
      version: 2,
    })
    expect(await livePaths(log.put(name, '{"add"').folder)).toEqual(['b', 'c'])
  })

  test('takes the commits after the checkpoint by default, and needs two that exist', async () => {
    const log = await compacted()
    expect(await compactLog(log.folder)).toEqual({ from: 0, to: 4 })
    await checkpoint(log.folder)
    expect(await compactLog(log.folder)).toBeUndefined()
    await expect(compactLog(log.folder, { from: 0, to: 9 })).rejects.toMatchObject({ code: 'VERSION_NOT_FOUND' })
  })
})
