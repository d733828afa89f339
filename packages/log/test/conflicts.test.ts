import type { ConfigValues } from '@siltlake/config'
import { parseSchema } from '@siltlake/expr/internal'
import {
  type AddFile,
  beginTransaction,
  type Commit,
  type DeltaTable,
  removalOf,
  type Transaction,
} from '@siltlake/log'
import { line } from '@siltlake/testkit'
import { describe, expect, test } from 'vitest'
import { commit, define, file, fileOfIds, liveFiles, livePaths, localTable, watchedTable } from './tables.ts'

/** Does an operation's reading, and gives its actions. `own` names its new file. */
type Operation = (txn: Transaction, own: string) => Promise<Commit['actions']>

const [LOW, HIGH] = [fileOfIds('low', 0, 9), fileOfIds('high', 100, 109)]
const SERIALIZABLE = { 'delta.isolationLevel': 'Serializable' }
const [A, R, D] = ['CONCURRENT_APPEND', 'CONCURRENT_DELETE_READ', 'CONCURRENT_DELETE_DELETE']

const append =
  (id: number): Operation =>
  async (_, own) => [fileOfIds(own, id, id)]
const drop =
  (where?: string): Operation =>
  async (txn) =>
    (await txn.files({ where })).map((add) => removalOf(add))
const rewrite =
  (where: string | undefined, id: number): Operation =>
  async (txn, own) => [...((await drop(where)(txn, own)) ?? []), fileOfIds(own, id, id)]
const optimize: Operation = async (txn, own) => [
  ...(await txn.files({ where: 'id < 10' })).map((add) => removalOf(add, false)),
  fileOfIds(own, 0, 9, { dataChange: false }),
]
const set =
  (properties: ConfigValues): Operation =>
  async (txn) => (txn.updateMetadata({ properties }), [])
const only =
  (...actions: NonNullable<Commit['actions']>): Operation =>
  async () =>
    actions
const vector = (cardinality: number) => ({
  storageType: 'i',
  pathOrInlineDv: `${cardinality}`,
  sizeInBytes: 1,
  cardinality,
})

async function seeded(properties: ConfigValues = {}, files: AddFile[] = [LOW, HIGH]): Promise<DeltaTable> {
  const { table } = await watchedTable({ properties })
  await commit(table, files)
  return table
}

/** Both read one version. Gives `ok`, or the code of the error with which the later one fails. */
async function race(table: DeltaTable, loser: Operation, winner: Operation): Promise<string> {
  const [late, early] = [await beginTransaction(table), await beginTransaction(table)]
  const actions = await loser(late, 'loser')
  const { version } = await early.commit({ operation: 'WINNER', actions: await winner(early, 'winner') })
  try {
    await late.commit({ operation: 'LOSER', actions })
    return 'ok'
  } catch (error) {
    expect(error).toMatchObject({ name: 'DeltaError', retryable: true, version, table: table.location })
    expect((await table.snapshot()).version).toBe(version)
    return (error as { code: string }).code
  }
}

const OPERATIONS = {
  append: append(5),
  update: rewrite('id < 10', 5),
  delete: drop('id < 10'),
  optimize,
  overwrite: rewrite(undefined, 5),
}

describe.each([
  ['WriteSerializable', {}, 'ok'],
  ['Serializable', SERIALIZABLE, A],
])('under %s', (_, properties, afterAppend) => {
  test.each([
    // After: append, update, delete, optimize, overwrite.
    ['append', ['ok', 'ok', 'ok', 'ok', 'ok']],
    ['update', [afterAppend, A, R, R, A]],
    ['delete', [afterAppend, A, R, R, A]],
    ['optimize', ['ok', R, R, R, R]],
    ['overwrite', [afterAppend, A, R, R, A]],
  ] as const)('a losing %s on the same rows gives %j', async (loser, expected) => {
    const outcomes = Object.values(OPERATIONS).map(async (winner) =>
      race(await seeded(properties), OPERATIONS[loser], winner),
    )
    expect(await Promise.all(outcomes)).toEqual(expected)
  })

  test.each<[string, Operation, Operation, string]>([
    ['changes to rows that statistics keep apart both land', rewrite('id < 10', 5), rewrite('id >= 100', 100), 'ok'],
    ['an append outside the range that was read is no conflict', drop('id < 10'), append(50), 'ok'],
    ['a file without statistics may hold anything', drop('id < 10'), only(file('bare')), afterAppend],
    ['an update that moves rows into the range conflicts', drop('id < 10'), rewrite('id >= 100', 5), A],
    ['two merges cannot both insert one key', rewrite('id = 50', 50), rewrite('id = 50', 50), A],
    ['two merges can insert different keys', rewrite('id = 50', 50), rewrite('id = 60', 60), 'ok'],
    ['a read of the whole table conflicts with any remove', drop(), drop('id >= 100'), R],
    [
      'two removes of one file conflict, read or not',
      only(removalOf(LOW)),
      only(removalOf({ ...LOW, path: './low' })),
      D,
    ],
  ])('%s', async (_, loser, winner, expected) => {
    expect(await race(await seeded(properties), loser, winner)).toBe(expected)
  })
})

test('partition values keep changes apart', async () => {
  const into =
    (p: string): Operation =>
    async (txn, own) => {
      await txn.files({ where: 'p = :p', params: { p } })
      return [file(own + p, { partitionValues: { p } })]
    }
  const { table } = await watchedTable({ columns: 'id long, p string', partitionColumns: ['p'] })
  expect([await race(table, into('a'), into('b')), await race(table, into('c'), into('c'))]).toEqual(['ok', A])
})

test('a commit that does not say that it was blind is not forgiven', async () => {
  const { table, log } = await localTable()
  const txn = await beginTransaction(table)
  await txn.files()
  log.commit(1, line.add('a'))
  await expect(txn.commit({ operation: 'WRITE' })).rejects.toMatchObject({ code: A, path: 'a' })
})

test('every winner is checked, also those that a checkpoint has covered', async () => {
  const table = await seeded({ 'delta.checkpointInterval': 2 })
  const txn = await beginTransaction(table)
  await txn.files({ where: 'id < 10' })
  for (const actions of [[file('a')], [removalOf(LOW)], [file('b')], [file('c')]]) await commit(table, actions)
  await expect(txn.commit({ operation: 'WRITE' })).rejects.toMatchObject({ code: R, version: 3 })
})

test('rows that come back from under a deletion vector are new rows', async () => {
  const masked = fileOfIds('low', 5, 9, { deletionVector: vector(5) })
  const table = await seeded({ 'delta.enableDeletionVectors': true }, [masked])
  expect(await race(table, rewrite('id = 1', 1), only(removalOf(masked), LOW))).toBe(A)
})

test('a change based on a snapshot fails once that is out of date, and is never blind', async () => {
  const table = await seeded(SERIALIZABLE)
  const readSnapshot = await table.snapshot()
  await commit(table, [file('a')], { readSnapshot })
  await expect(commit(table, [file('b')], { readSnapshot })).rejects.toMatchObject({ code: A })
  await expect(commit(await seeded(), [], { readSnapshot })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
})

describe('changes to the definition', () => {
  const addColumn: Operation = async (txn) => (txn.updateMetadata({ schema: parseSchema('id long, b int') }), [])
  const check: Operation = async (txn, own) => (await txn.files(), set({ 'delta.constraints.c': 'id >= 0' })(txn, own))
  const trackRows: Operation = async (txn) => {
    txn.updateMetadata({ properties: { 'delta.enableRowTracking': true } })
    return (await txn.files()).map((add) => ({ ...add, dataChange: false }))
  }
  const feature = (name: string) => set({ [`delta.feature.${name}`]: 'supported' })

  test.each<[string, Operation, Operation, string]>([
    ['an append fails after a new column', append(1), addColumn, 'METADATA_CHANGED'],
    ['an append fails after a new constraint', append(-1), check, 'METADATA_CHANGED'],
    ['a new constraint fails after a blind append', check, append(-1), A],
    ['a new column lands after an append', addColumn, append(1), 'ok'],
    ['two property changes conflict', set({ a: 1 }), set({ b: 1 }), 'METADATA_CHANGED'],
    ['two protocol changes conflict', feature('deletionVectors'), feature('domainMetadata'), 'PROTOCOL_CHANGED'],
    ['an append fails once files need more', append(1), feature('materializePartitionColumns'), 'PROTOCOL_CHANGED'],
    ['a rewrite fails once rows have ids', rewrite('id < 10', 5), trackRows, 'METADATA_CHANGED'],
  ])('%s', async (_, loser, winner, expected) => expect(await race(await seeded(), loser, winner)).toBe(expected))

  test.each([
    ['delta.enableDeletionVectors', true],
    ['delta.enableRowTracking', true],
    ['delta.enableInCommitTimestamps', true],
    ['delta.columnMapping.mode', 'name'],
    ['delta.checkpointPolicy', 'v2'],
  ])('an append lands after %s is turned on', async (key, value) => {
    expect(await race(await seeded({}, []), append(1), set({ [key]: value }))).toBe('ok')
  })

  test.each([
    [line.protocol(1, 7, undefined, ['appendOnly', 'invariants', 'future'])],
    [line.protocol(3, 7, ['future'], ['appendOnly', 'invariants', 'future'])],
    [line.protocol(1, 1)],
  ])('an append fails after the protocol becomes %j', async (protocol) => {
    const { table, log } = await localTable()
    const txn = await beginTransaction(table)
    log.commit(1, protocol)
    await expect(txn.commit({ operation: 'WRITE', actions: [file('a')] })).rejects.toMatchObject({
      code: 'PROTOCOL_CHANGED',
    })
  })

  test('of two that create a table, the later fails', async () => {
    const create: Operation = async (txn, own) => (txn.updateMetadata({ schema: parseSchema('id long') }), [file(own)])
    const { table, log } = await localTable()
    log.delete('')
    expect(await race(table, create, create)).toBe('PROTOCOL_CHANGED')
    expect(await livePaths(table)).toEqual(['winner'])
  })
})

test.each([1, 2, 3])(
  'concurrent use of an application id conflicts, with the winner at version %i',
  async (version) => {
    const table = await seeded()
    const [late, other] = await Promise.all(
      ['job', 'other'].map((appId) => beginTransaction(table, { txn: { appId, version: 2 } })),
    )
    await commit(table, [file('a')], { txn: { appId: 'job', version } })
    await expect(late.commit({ operation: 'WRITE' })).rejects.toMatchObject({ code: 'CONCURRENT_TRANSACTION' })
    expect(await other.commit({ operation: 'WRITE' })).toMatchObject({ version: 3 })
  },
)

test("a metadata domain has one writer at a time, and those of features are not the caller's", async () => {
  const domain = (name: string) =>
    ({ kind: 'domainMetadata', domain: name, configuration: '{}', removed: false }) as const
  const table = await seeded()
  await define(table, { properties: { 'delta.feature.domainMetadata': 'supported' } })
  expect(await race(table, only(domain('a')), only(domain('a')))).toBe('CONCURRENT_TRANSACTION')
  expect(await race(table, only(domain('a')), only(domain('b')))).toBe('ok')
  await expect(commit(table, [domain('delta.clustering')])).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
})

test("a loser's rows are numbered after the winner's", async () => {
  const table = await seeded({ 'delta.enableRowTracking': true })
  await race(table, append(1), append(2))
  expect((await liveFiles(table)).map((add) => [add.path, add.baseRowId, add.defaultRowCommitVersion])).toEqual([
    ['low', 0n, 1],
    ['high', 10n, 1],
    ['winner', 20n, 2],
    ['loser', 21n, 3],
  ])
  expect((await table.snapshot()).domainMetadata('delta.rowTracking')).toBe('{"rowIdHighWaterMark":21}')
  await expect(commit(table, [file('uncounted')])).rejects.toThrow(/numRecords/)
})
