import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import {
  addConstraint,
  addFeature,
  alterColumn,
  clusterBy,
  dropColumns,
  dropConstraint,
  dropFeature,
  renameColumn,
  setProperties,
} from '@siltlake/alter'
import { type AddFile, beginTransaction, type DeltaTable, deltaTable, describeTable, history } from '@siltlake/log'
import { scan } from '@siltlake/scan'
import { collect } from '@siltlake/testkit'
import { vacuum } from '@siltlake/vacuum'
import { write } from '@siltlake/write'
import { describe, expect, test } from 'vitest'
import { lastCommit, MAPPED, racing, refusal, rowsOf, tableOf, WIDENING } from './tables.ts'

const VECTORS = { 'delta.enableDeletionVectors': true }
const TRACKING = { 'delta.enableRowTracking': true }
const PROTECTED_BEFORE = 'delta.requireCheckpointProtectionBeforeVersion'
const ROWS = [{ id: 1 }, { id: 2 }, { id: 3 }]

const ids = (properties = {}) => tableOf('id INT', ROWS, properties)
const filesOf = async (table: DeltaTable): Promise<AddFile[]> => collect((await table.snapshot()).files())
const logOf = (table: DeltaTable) => join(table.location, '_delta_log')
const logFiles = (table: DeltaTable, pattern: RegExp) => readdirSync(logOf(table)).filter((name) => pattern.test(name))
const checkpoints = (table: DeltaTable) => logFiles(table, /\.checkpoint\.parquet$/).map((name) => parseInt(name))
const remove = (table: DeltaTable, replaceWhere: string) => write(table, [], { mode: 'overwrite', replaceWhere })

function age(folder: string, days: number) {
  const time = new Date(Date.now() - days * 86_400_000)
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), time, time)
}

/** A handle on which `rival` runs once, just before the commit that drops the feature. */
function beforeTheDrop(table: DeltaTable, rival: () => Promise<unknown>) {
  return racing(table, async (commit) => commit.includes('"DROP FEATURE"') && Boolean(await rival()))
}

test.each([
  ['checkConstraints', { 'delta.feature.checkConstraints': 'supported' }],
  ['domainMetadata', { 'delta.feature.domainMetadata': 'supported' }],
  ['inCommitTimestamp', { 'delta.enableInCommitTimestamps': true }],
  ['INCOMMITTIMESTAMP', { 'delta.feature.inCommitTimestamp-preview': 'supported' }],
  ['materializePartitionColumns', { 'delta.feature.materializePartitionColumns': 'supported' }],
])('the writer feature %s goes with no checkpoint, back to protocol 1/2', async (name, properties) => {
  const table = await ids()
  await setProperties(table, properties)
  expect(await dropFeature(table, name)).toMatchObject({ committed: true, metrics: { numFilesRewritten: 0 } })
  const snapshot = await deltaTable(table.location).snapshot()
  expect(snapshot.protocol).toEqual({ kind: 'protocol', minReaderVersion: 1, minWriterVersion: 2 })
  expect(Object.values(snapshot.properties).filter((value) => value !== 'false')).toEqual([])
  expect(checkpoints(table)).toEqual([])
  expect(await rowsOf(table)).toEqual(ROWS)
})

test.each([
  ['columnMapping', MAPPED],
  ['deletionVectors', VECTORS],
  ['typeWidening', WIDENING],
  ['typeWidening', { 'delta.feature.typeWidening-preview': 'supported' }],
  ['typeWidening-preview', WIDENING],
  ['v2Checkpoint', { 'delta.checkpointPolicy': 'v2', 'delta.checkpointInterval': 1 }],
  ['vacuumProtocolCheck', { 'delta.feature.vacuumProtocolCheck': 'supported' }],
])('the reader feature %s goes behind protected checkpoints', async (name, properties) => {
  const table = await ids()
  await setProperties(table, properties)
  const { version } = await dropFeature(table, name, { userMetadata: 'why' })
  const snapshot = await deltaTable(table.location).snapshot()
  expect(snapshot.protocol).toEqual({
    kind: 'protocol',
    minReaderVersion: 1,
    minWriterVersion: 7,
    writerFeatures: ['appendOnly', 'invariants', 'checkpointProtection'],
  })
  expect(snapshot.properties[PROTECTED_BEFORE]).toBe(String(version))
  expect(checkpoints(table).slice(-4)).toEqual([version - 3, version - 2, version - 1, version])
  expect((await history(table, { limit: 1 }))[0]).toMatchObject({ operation: 'DROP FEATURE', userMetadata: 'why' })
  expect(await rowsOf(table)).toEqual(ROWS)
  expect(await scan(table, { version: 1 }).count()).toBe(3)
})

test('refuses by name, and commits nothing', async () => {
  const table = await tableOf('id INT, `a b` INT', ROWS, TRACKING)
  await addConstraint(table, 'positive', 'id > 0')
  await clusterBy(table, ['id'])
  const refusals = {
    checkConstraints: /^FEATURE_IN_USE: .*positive/,
    columnMapping: /^FEATURE_IN_USE: .*rename `a b` first/,
    domainMetadata: /^FEATURE_IN_USE: .*rowTracking and clustering/,
    deletionVectors: /^INVALID_ARGUMENT: .*does not have the feature deletionVectors/,
    appendOnly: /^UNSUPPORTED_FEATURE: .*cannot be dropped/,
    deletionVector: /^UNSUPPORTED_FEATURE: .*deletionVectors/,
    'delta.enableRowTracking': /^UNSUPPORTED_FEATURE: .*property/,
    constructor: /^UNSUPPORTED_FEATURE/,
  }
  for (const [name, message] of Object.entries(refusals))
    expect(await refusal(dropFeature(table, name))).toMatch(message)
  expect(await refusal(dropFeature(table, 'rowTracking', { truncateHistory: true }))).toMatch(/only for checkpointP/)
  const readSnapshot = await table.snapshot({ version: 0 })
  expect(await refusal(dropFeature(table, 'rowTracking', { readSnapshot }))).toMatch(/^CONCURRENT_WRITE/)
  expect(await dropFeature(table, 'deletionVectors', { ifExists: true })).toMatchObject({
    version: 2,
    committed: false,
  })
  await dropConstraint(table, 'positive')
  const txn = { appId: 'migration', version: 1 }
  expect(await dropFeature(table, 'checkConstraints', { txn })).toMatchObject({ version: 4, committed: true })
  expect(await dropFeature(table, 'checkConstraints', { txn })).toMatchObject({ version: 4, committed: false })
})

test.each(['name', 'id'])('column mapping by %s: files are rewritten under the names that users see', async (mode) => {
  const rows = [1, 2, 3].map((id) => ({ id, part: `p${id % 2}`, box: { list: [{ a: id }] }, old: 'gone' }))
  const properties = { 'delta.columnMapping.mode': mode, ...VECTORS, ...TRACKING }
  const schema = 'id INT, part STRING, box STRUCT<list: ARRAY<STRUCT<a: INT>>>, old STRING'
  const table = await tableOf(schema, rows, properties, ['part'])
  await remove(table, 'id = 1')
  await renameColumn(table, 'part', 'region')
  await renameColumn(table, ['box', 'list', 'element', 'a'], 'b')
  await dropColumns(table, 'old')
  const before = await rowsOf(table)
  expect((await dropFeature(table, 'columnMapping')).metrics).toEqual({ numFilesRewritten: 2 })
  const fresh = deltaTable(table.location)
  expect(await rowsOf(fresh)).toEqual(before)
  expect(await rowsOf(fresh, "region = 'p1'")).toEqual([{ id: 3, region: 'p1', box: { list: [{ b: 3 }] } }])
  const snapshot = await fresh.snapshot()
  expect(JSON.stringify([snapshot.schema, snapshot.properties, snapshot.protocol])).not.toContain('columnMapping')
  for (const { path, stats } of await filesOf(fresh)) {
    expect(path).toMatch(/^region=p[01]\//)
    expect(JSON.parse(stats!).minValues).toHaveProperty('id')
    const rowIdColumn = snapshot.properties['delta.rowTracking.materializedRowIdColumnName']
    expect(readFileSync(join(table.location, path), 'latin1')).toContain(rowIdColumn)
  }
})

test('column mapping: clustering columns follow, and a concurrent append leaves the table as it was', async () => {
  const table = await ids(MAPPED)
  await clusterBy(table, ['id'])
  const raced = racing(table, async () => Boolean(await write(table, [{ id: 4 }])))
  expect(await refusal(dropFeature(raced, 'columnMapping'))).toMatch(/^CONCURRENT_APPEND/)
  expect(
    readdirSync(table.location, { recursive: true }).filter((name) => String(name).endsWith('.parquet')),
  ).toHaveLength(2)
  await dropFeature(table, 'columnMapping')
  expect((await describeTable(table)).clusteringColumns).toEqual(['id'])
  expect((await table.snapshot()).domainMetadata('delta.clustering')).toContain('[["id"]]')
  expect(await scan(table).count()).toBe(4)
})

test('type widening: only narrow files are rewritten, nested and partition columns included', async () => {
  const schema = 'id INT, day DATE, box MAP<STRING, ARRAY<FLOAT>>'
  const properties = { ...WIDENING, 'delta.feature.timestampNtz': 'supported' }
  const table = await tableOf(schema, [{ id: 1, day: '2020-01-02', box: { k: [0.5] } }], properties, ['day'])
  await alterColumn(table, ['box', 'value', 'element'], { type: 'DOUBLE' })
  await write(table, [{ id: 2, day: '2020-01-03', box: { k: [0.1] } }])
  await alterColumn(table, 'day', { type: 'TIMESTAMP_NTZ' })
  await write(table, [{ id: 3, day: '2020-01-04 05:06:07' }])
  const before = await rowsOf(table)
  expect((await dropFeature(table, 'typeWidening')).metrics).toEqual({ numFilesRewritten: 2 })
  expect(await rowsOf(deltaTable(table.location))).toEqual(before)
  expect(JSON.stringify((await table.snapshot()).schema)).not.toContain('typeChanges')
  expect((await table.snapshot()).protocol.readerFeatures).toEqual(['timestampNtz'])
})

test('row tracking: ids, their domain and their properties go, then other domains with a warning', async () => {
  const table = await ids({ ...TRACKING, ...VECTORS })
  await remove(table, 'id = 2')
  const actions = [{ kind: 'domainMetadata', domain: 'app', configuration: '{}', removed: false } as const]
  await (await beginTransaction(table)).commit({ operation: 'NOTE', actions })
  await dropFeature(table, 'rowTracking')
  const fresh = deltaTable(table.location)
  expect((await filesOf(fresh)).map((file) => [file.baseRowId, file.deletionVector?.cardinality])).toEqual([
    [undefined, 1],
  ])
  expect((await fresh.snapshot()).properties).toEqual({ 'delta.enableDeletionVectors': 'true' })
  expect((await fresh.snapshot()).domainMetadata('delta.rowTracking')).toBeUndefined()
  const { warnings } = await dropFeature(table, 'domainMetadata')
  expect(warnings).toEqual([{ code: 'DOMAINS_REMOVED', message: expect.stringContaining('app') }])
  expect((await fresh.snapshot()).domainMetadata('app')).toBeUndefined()
  await setProperties(table, TRACKING)
  expect((await filesOf(fresh))[0].baseRowId).toBe(0n)
})

test('deletion vectors: VACUUM keeps what time travel needs, by tombstones that any engine understands', async () => {
  const table = await ids(VECTORS)
  await remove(table, 'id = 2')
  const [vectorFile] = readdirSync(table.location).filter((name) => name.endsWith('.bin'))
  expect((await dropFeature(table, 'deletionVectors')).metrics).toEqual({ numFilesRewritten: 1 })
  expect((await filesOf(table)).map((file) => file.deletionVector)).toEqual([undefined])
  const commits = logFiles(table, /\.json$/).map((name) => readFileSync(join(logOf(table), name), 'utf8'))
  expect(commits.filter((text) => text.includes(`{"remove":{"path":"${vectorFile}"`))).toHaveLength(1)
  age(table.location, 30)
  for (const lite of [true, false]) expect((await vacuum(table, { lite })).metrics.numDeletedFiles).toBe(0)
  expect(await scan(deltaTable(table.location), { version: 1 }).toArray()).toEqual([{ id: 1 }, { id: 3 }])
  await vacuum(
    deltaTable(table.location, { config: { 'spark.databricks.delta.retentionDurationCheck.enabled': false } }),
    { retainHours: 0 },
  )
  expect(existsSync(join(table.location, vectorFile))).toBe(false)
  expect(await rowsOf(table)).toEqual([{ id: 1 }, { id: 3 }])
})

describe('beside other writers', () => {
  test('an append wins, and the protected version moves past it', async () => {
    const table = await ids(VECTORS)
    const raced = beforeTheDrop(table, () => write(table, [{ id: 4 }]))
    expect((await dropFeature(raced, 'deletionVectors')).version).toBe(6)
    expect((await table.snapshot()).properties[PROTECTED_BEFORE]).toBe('6')
    expect(await scan(table).count()).toBe(4)
  })

  test.each([
    ['deletionVectors', VECTORS],
    ['inCommitTimestamp', { 'delta.enableInCommitTimestamps': true }],
    ['v2Checkpoint', { 'delta.checkpointPolicy': 'v2' }],
    ['columnMapping', MAPPED],
  ])('turning %s on again makes the drop fail', async (name, properties) => {
    const table = await ids(properties)
    const raced = beforeTheDrop(table, () => setProperties(table, properties))
    expect(await refusal(dropFeature(raced, name))).toMatch(/^METADATA_CHANGED/)
    expect((await table.snapshot()).features).toContain(name)
  })

  test.each(['deletionVectors', 'rowTracking', 'typeWidening'])('so does a file that uses %s', async (name) => {
    for (const moment of ['"DROP FEATURE"', '"Empty Commit"'].slice(0, name === 'rowTracking' ? 1 : 2)) {
      const table = await ids({ ...VECTORS, ...TRACKING, ...WIDENING })
      await remove(table, 'id = 2')
      await alterColumn(table, 'id', { type: 'BIGINT' })
      const actions = await filesOf(table)
      const bringBack = async () => (await beginTransaction(table)).commit({ operation: 'UNDO', actions })
      const raced = racing(table, async (commit) => commit.includes(moment) && Boolean(await bringBack()))
      expect(await refusal(dropFeature(raced, name))).toMatch(/^FEATURE_IN_USE: .*committed meanwhile/)
      expect((await table.snapshot()).features).toContain(name)
    }
  })

  test('so does a new metadata domain', async () => {
    const table = await ids()
    await addFeature(table, 'domainMetadata')
    const actions = [{ kind: 'domainMetadata', domain: 'app', configuration: '{}', removed: false } as const]
    const raced = beforeTheDrop(table, async () => (await beginTransaction(table)).commit({ operation: 'X', actions }))
    expect(await refusal(dropFeature(raced, 'domainMetadata'))).toMatch(/^FEATURE_IN_USE/)
  })
})

describe('an interrupted run', () => {
  test.each(['deletionVectors', 'typeWidening', 'columnMapping', 'rowTracking'])(
    'of %s resumes from every commit',
    async (name) => {
      const table = await ids({ ...VECTORS, ...TRACKING, ...WIDENING, ...MAPPED })
      await remove(table, 'id = 2')
      await alterColumn(table, 'id', { type: 'DOUBLE' })
      // Each attempt gets one commit further than it found the table, until only the drop itself is left.
      for (let allowed = 1; (await table.snapshot()).features.includes(name);) {
        const controller = new AbortController()
        let commits = 0
        const stopping = racing(table, async (commit) => {
          if (commit.includes('"Empty Commit"') && commits === 0) allowed++
          if (++commits === allowed) controller.abort()
          return false
        })
        await dropFeature(stopping, name, { signal: controller.signal }).catch((error) =>
          expect(error.code).toBe('ABORTED'),
        )
        expect(await rowsOf(deltaTable(table.location))).toEqual([{ id: 1 }, { id: 3 }])
      }
      expect(await lastCommit(table)).toMatchObject({ operation: 'DROP FEATURE', featureName: name })
    },
  )

  test('that lacks only its last checkpoint gets it', async () => {
    const table = await ids(VECTORS)
    const { version } = await dropFeature(table, 'deletionVectors')
    rmSync(join(logOf(table), logFiles(table, /checkpoint\.parquet$/).at(-1)!))
    expect(await dropFeature(table.location, 'deletionVectors')).toMatchObject({ version, committed: false })
    expect(checkpoints(table).at(-1)).toBe(version)
  })
})

test('checkpointProtection goes with the history that it protects, once that is old enough', async () => {
  const table = await ids(VECTORS)
  const { version } = await dropFeature(table, 'deletionVectors')
  await write(table, [{ id: 4 }])
  const drop = () => dropFeature(table, 'checkpointProtection', { truncateHistory: true })
  expect(await refusal(dropFeature(table, 'checkpointProtection'))).toMatch(/^FEATURE_IN_USE: .*truncateHistory/)
  expect(await refusal(drop())).toMatch(/^FEATURE_IN_USE: .*24 hours old/)
  await setProperties(table, { 'delta.dropFeatureTruncateHistory.retentionDuration': '3 days' })
  age(logOf(table), 2)
  expect(await refusal(drop())).toMatch(/72 hours old/)
  expect(logFiles(table, /^0+\.json$/)).toHaveLength(1)
  age(logOf(table), 4)
  await drop()
  const snapshot = await deltaTable(table.location).snapshot()
  expect(snapshot.protocol).toEqual({ kind: 'protocol', minReaderVersion: 1, minWriterVersion: 2 })
  expect(snapshot.properties).not.toHaveProperty([PROTECTED_BEFORE])
  expect(parseInt(logFiles(table, /^\d/)[0])).toBe(version)
  expect(await scan(table, { version }).count()).toBe(3)
})
