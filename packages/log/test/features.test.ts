import type { ConfigValues } from '@siltlake/config'
import { parseSchema } from '@siltlake/expr/internal'
import { beginTransaction, checkpoint, compactLog, deltaTable, type Snapshot } from '@siltlake/log'
import { HandLog, line } from '@siltlake/testkit'
import { describe, expect, test } from 'vitest'
import { commit, define, type Definition, file, livePaths, watchedTable } from './tables.ts'

/** The two versions, then the writer features beyond the two that every new table has; readers' ones get a star. */
function summary({ protocol }: Snapshot): string {
  const named = (protocol.writerFeatures ?? []).filter((name) => name !== 'appendOnly' && name !== 'invariants')
  const starred = named.map((name) => (protocol.readerFeatures?.includes(name) ? `${name}*` : name))
  return [`${protocol.minReaderVersion}/${protocol.minWriterVersion}`, ...starred].join(' ')
}

const logOf = (protocol: object, configuration = {}) =>
  new HandLog().commit(0, protocol, line.metaData(undefined, { configuration }))
const latest = ({ folder }: HandLog) => deltaTable(folder).snapshot()

const BY_PROPERTY: [properties: ConfigValues, created: string, altered?: string][] = [
  [{ 'delta.appendOnly': true }, '1/2'],
  [{ 'delta.enableDeletionVectors': false }, '1/2'],
  [{ 'delta.constraints.positive': 'id > 0' }, '1/3'],
  [{ 'delta.enableChangeDataFeed': true }, '1/4', '1/7 changeDataFeed'],
  [{ 'delta.enableChangeDataCapture': true }, '1/4', '1/7 changeDataFeed'],
  [{ 'delta.columnMapping.mode': 'name' }, '2/5', '2/7 columnMapping'],
  [{ 'delta.enableDeletionVectors': 'TRUE' }, '3/7 deletionVectors*'],
  [{ 'delta.enableTypeWidening': true }, '3/7 typeWidening*'],
  [{ 'delta.checkpointPolicy': 'v2' }, '3/7 v2Checkpoint*'],
  [{ 'delta.enableInCommitTimestamps': true }, '1/7 inCommitTimestamp'],
  [{ 'delta.enableRowTracking': true }, '1/7 domainMetadata rowTracking'],
  [
    { 'delta.enableInCommitTimestamps': true, 'delta.columnMapping.mode': 'name' },
    '2/7 columnMapping inCommitTimestamp',
  ],
  [{ 'delta.feature.vacuumProtocolCheck': 'supported' }, '3/7 vacuumProtocolCheck*'],
  [{ 'delta.feature.typeWidening-preview': 'supported' }, '3/7 typeWidening-preview*'],
  [{ 'delta.minWriterVersion': 4 }, '1/4'],
]

describe('the lowest protocol', () => {
  test.each(BY_PROPERTY)(
    'for %o is %s at creation, and gains no other feature later',
    async (properties, expected, later = expected) => {
      const [created, altered] = [await watchedTable({ properties }), await watchedTable()]
      await define(altered.table, { properties })
      for (const { open } of [created, altered]) {
        const snapshot = await open().snapshot()
        expect(summary(snapshot)).toBe(open === created.open ? expected : later)
        expect(Object.keys(snapshot.properties).filter((key) => /^delta\.(feature|min)/.test(key))).toEqual([])
      }
    },
  )

  test.each([
    ['id long NOT NULL', '1/2'],
    ['id long, twice long GENERATED ALWAYS AS (id * 2)', '1/4'],
    ['id long GENERATED ALWAYS AS IDENTITY', '1/6'],
    ['id long DEFAULT 1', '1/7 allowColumnDefaults'],
    ['a array<struct<t timestamp_ntz>>', '3/7 timestampNtz*'],
    ['v variant', '3/7 variantType*'],
    ['`a b` long', '2/5'],
  ])('for the columns %s is %s', async (columns, expected) => {
    expect(summary(await (await watchedTable({ columns })).open().snapshot())).toBe(expected)
  })

  test('keeps what a legacy version implied, and is never lowered', async () => {
    const log = logOf(line.protocol(2, 5))
    await define(log.folder, { properties: { 'delta.enableDeletionVectors': true } })
    await define(log.folder, { properties: { 'delta.minReaderVersion': 1 }, unset: ['delta.enableDeletionVectors'] })
    expect(summary(await latest(log))).toBe(
      '3/7 checkConstraints changeDataFeed generatedColumns columnMapping* deletionVectors*',
    )
  })

  test('follows a global default only at creation', async () => {
    const config = { 'spark.databricks.delta.properties.defaults.enableDeletionVectors': true }
    expect(summary(await (await watchedTable({ config })).table.snapshot())).toBe('3/7 deletionVectors*')
    const existing = (await watchedTable()).open({ config })
    await define(existing, { properties: { owner: 'me' } })
    expect(summary(await existing.snapshot())).toBe('1/2')
  })

  test('does not gain timestampNtz unasked', async () => {
    const { table } = await watchedTable()
    const schema = parseSchema('id long, t timestamp_ntz')
    await expect(define(table, { schema })).rejects.toMatchObject({ feature: 'timestampNtz' })
    await define(table, { schema, properties: { 'delta.feature.timestampNtz': 'supported' } })
  })

  test.each<ConfigValues>([
    { 'delta.feature.catalogManaged': 'supported' },
    { 'delta.minReaderVersion': 4 },
    { 'delta.minWriterVersion': 8 },
  ])('cannot be made to shut Siltlake out with %o', async (properties) => {
    const { table } = await watchedTable()
    await expect(define(table, { properties })).rejects.toMatchObject({ name: 'DeltaError' })
    expect((await table.snapshot()).version).toBe(0)
  })
})

test('a preview spelling is read, written and kept', async () => {
  const features = ['typeWidening-preview', 'variantType-preview']
  const log = logOf(line.protocol(3, 7, features, [...features, 'inCommitTimestamp-preview']))
  const properties = { 'delta.enableTypeWidening': true, 'delta.enableInCommitTimestamps': true }
  await define(log.folder, { schema: parseSchema('id long, v variant'), properties })
  expect(log.actions(1, 'protocol')).toEqual([])
  expect(log.actions(1, 'commitInfo')[0]).toHaveProperty('inCommitTimestamp')
})

describe('a property that another engine stored without its feature', () => {
  test.each([
    { 'delta.enableDeletionVectors': 'true' },
    { 'delta.columnMapping.mode': 'id' },
    { 'delta.columnMapping.mode': 'name' },
  ])('stays as it is through other changes: %o', async (configuration) => {
    const log = logOf(line.protocol(), configuration)
    await define(log.folder, { properties: { owner: 'me' } })
    const snapshot = await latest(log)
    expect([summary(snapshot), snapshot.properties, snapshot.schema.fields[0].metadata]).toEqual([
      '1/2',
      { ...configuration, owner: 'me' },
      {},
    ])
  })

  test('does not keep a new constraint from being enforced by others', async () => {
    const log = logOf(line.protocol(), { 'delta.constraints.old': 'id > 0' })
    await define(log.folder, { properties: { 'delta.constraints.new': 'id < 9' } })
    expect(summary(await latest(log))).toBe('1/3')
  })
})

describe('column mapping', () => {
  const mapping = ({ schema }: Snapshot) =>
    schema.fields.map(({ metadata }) => [
      metadata['delta.columnMapping.id'],
      metadata['delta.columnMapping.physicalName'],
    ])

  test("keeps old columns' names, and never gives out an id twice", async () => {
    const { table } = await watchedTable({ columns: 'a long, b long' })
    await define(table, { properties: { 'delta.columnMapping.mode': 'name' } })
    const [a] = (await table.snapshot()).schema.fields
    await define(table, { schema: { kind: 'struct', fields: [a] } })
    await define(table, { schema: { kind: 'struct', fields: [a, ...parseSchema('b long').fields] } })
    expect(mapping(await table.snapshot())).toEqual([
      [1, 'a'],
      [3, expect.stringMatching(/^col-/)],
    ])
  })

  test.each([
    ['none', 'id'],
    ['name', 'id'],
    ['name', 'none'],
  ])('cannot go from %s to %s', async (from, to) => {
    const { table } = await watchedTable({ properties: { 'delta.columnMapping.mode': from } })
    await expect(define(table, { properties: { 'delta.columnMapping.mode': to } })).rejects.toMatchObject({
      code: 'INVALID_CONFIG',
    })
  })
})

describe('refusals', () => {
  test.each([
    ['future', line.protocol(3, 7, ['deletionVectors', 'future'], ['deletionVectors', 'future']), /does not support/],
    ['catalogManaged', line.protocol(3, 7, ['catalogManaged'], ['catalogManaged']), /through a catalog/],
    ['reader version 4', line.protocol(4, 7), /does not support/],
  ])('a table that needs %s is not read', async (feature, protocol, reason) => {
    const log = logOf(line.protocol()).commit(1, protocol, line.metaData({ id: 'future type' }))
    await expect(latest(log)).rejects.toMatchObject({
      code: 'UNSUPPORTED_FEATURE',
      feature,
      message: expect.stringMatching(reason),
    })
    await expect(commit(log.folder, [file('a')])).rejects.toMatchObject({ feature })
    expect((await deltaTable(log.folder).snapshot({ version: 0 })).version).toBe(0)
  })

  test.each([
    ['icebergWriterCompatV1', line.protocol(1, 7, undefined, ['icebergWriterCompatV1'])],
    ['coordinatedCommits-preview', line.protocol(1, 7, undefined, ['coordinatedCommits-preview'])],
    ['writer version 8', line.protocol(1, 8)],
  ])('a table that needs %s is read, but not written', async (feature, protocol) => {
    const log = logOf(protocol).commit(1, line.add('a'))
    expect(await livePaths(log.folder)).toEqual(['a'])
    for (const change of [beginTransaction, checkpoint, compactLog]) {
      await expect(change(log.folder)).rejects.toMatchObject({ code: 'UNSUPPORTED_FEATURE', feature })
    }
    expect(log.names()).toHaveLength(2)
  })

  test.each([
    ['byte', 'decimal(4,1)', 'decimal(4,1)'],
    ['varchar(3)', 'string', 'string'],
  ])('a table whose column went from %s to %s is read, as nothing was lost', async (fromType, toType, type) => {
    const metaData = line.metaData({ id: { type, metadata: { 'delta.typeChanges': [{ fromType, toType }] } } })
    expect((await latest(new HandLog().commit(0, line.protocol(), metaData))).version).toBe(0)
  })

  test.each([
    [
      'a type change that is no widening',
      line.metaData({
        id: { type: 'integer', metadata: { 'delta.typeChanges': [{ fromType: 'long', toType: 'integer' }] } },
      }),
    ],
    ['files that are not Parquet', line.metaData(undefined, { format: { provider: 'orc' } })],
  ])('a table with %s is not read', async (_, metaData) => {
    await expect(latest(new HandLog().commit(0, line.protocol(), metaData))).rejects.toMatchObject({
      code: 'UNSUPPORTED_FEATURE',
    })
  })

  test.each<Definition>([
    { columns: 'a long', partitionColumns: ['a'] },
    { columns: 'a long, b array<int>', partitionColumns: ['b'] },
    { columns: 'a long, b int, c int', partitionColumns: ['b', 'B'] },
    { columns: '_change_type string', properties: { 'delta.enableChangeDataFeed': true } },
    { columns: 'a long, b int GENERATED ALWAYS AS (a)' },
    { properties: { 'delta.constraints.c': 'missing > 0' } },
    { properties: { 'delta.dataSkippingStatsColumns': 'missing' } },
  ])('no table is made of %j', async (definition) => {
    await expect(watchedTable(definition)).rejects.toMatchObject({
      code: expect.stringMatching(/^INVALID_(SCHEMA|CONFIG)|COLUMN_NOT_FOUND/),
    })
  })
})
