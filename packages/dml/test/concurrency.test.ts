import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { deleteRows, merge, update, upsert } from '@siltlake/dml'
import { beginTransaction, removalOf, type TableRef } from '@siltlake/log'
import { begin } from '@siltlake/log/internal'
import { tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { FileRewriter } from '@siltlake/write/internal'
import { expect, test } from 'vitest'
import {
  FEED,
  feedOf,
  items,
  liveFiles,
  MODES,
  range,
  rowsOf,
  shown,
  tableOf,
  tracking,
  UPSERT,
  VECTORS,
} from './helpers.ts'

type Change = (table: TableRef) => Promise<unknown>

const drop =
  (where: string): Change =>
  (table) =>
    deleteRows(table, { where })
const set =
  (column: string, sql: string, where: string): Change =>
  (table) =>
    update(table, { set: { [column]: sql }, where })
const put =
  (...ids: number[]): Change =>
  (table) =>
    merge(table, items(ids, 'put'), UPSERT)
const insertNew =
  (...ids: number[]): Change =>
  (table) =>
    merge(table, items(ids, 'new'), { ...UPSERT, whenMatched: [] })
const keepOnly =
  (...ids: number[]): Change =>
  (table) =>
    upsert(table, items(ids), { key: 'id', deleteMissing: true })
const append =
  (...ids: number[]): Change =>
  (table) =>
    write(table, items(ids, 'blind'))

const compact: Change = async (table) => {
  const txn = await begin(table, {})
  const rewriter = new FileRewriter(txn, { targetBytes: 2 ** 20, dataChange: false })
  const edits = (await txn.readFiles(undefined)).reverse().map((file) => ({ file }))
  await rewriter.remove(edits, (rows) => rewriter.keep(rows, { updated: false }))
  const { added, removed } = await rewriter.finish()
  await txn.commit({ operation: 'OPTIMIZE', actions: [...added, ...removed], preservesRowIds: true })
}

const ALL = { ...VECTORS, ...FEED, 'delta.enableRowTracking': true }

/** Runs `loser` on files of ids 1 to 4 and 11 to 12, with `winners` committing just before it does. */
async function race(loser: Change, winners: Change[], properties: Record<string, boolean | string> = ALL) {
  const made = await tableOf({ properties }, items([1, 2, 3, 4]), items([11, 12]))
  made.beforeCommit(async () => {
    for (const winner of winners) await winner(made.open())
  })
  return {
    ...made,
    error: await loser(made.table).then(
      () => undefined,
      (error) => error,
    ),
  }
}

test.for<[string, Change, Change[]]>([
  ['other rows of the file', drop('id = 1'), [drop('id = 2')]],
  ['a file masked twice', set('v', "'mine'", 'id = 1'), [drop('id = 2'), set('v', "'theirs'", 'id = 3')]],
  ['the rest of the file', drop('id <= 2'), [drop('id = 3'), drop('id = 4')]],
  ['merges of interleaved keys', put(1, 3, 5, 7), [put(2, 6), put(4, 8)]],
  ['new files that only statistics suspect', drop('id % 10 = 1'), [put(0, 5)]],
  ['a compaction', put(1, 11, 5), [compact]],
  [
    'a compaction between deletes',
    set('v', "'mine'", 'id IN (2, 12)'),
    [drop('id = 1'), compact, drop('id = 3'), compact],
  ],
  ['a compaction of a file that goes whole', drop('id > 10'), [compact]],
  ['a compaction of rows that only matched', insertNew(1, 5), [compact, drop('id = 2')]],
])('with deletion vectors, a change commits past %s as if it ran last', async ([, loser, winners]) => {
  const { table, error, stored } = await race(loser, winners)
  const serial = await tableOf({ properties: ALL }, items([1, 2, 3, 4]), items([11, 12]))
  for (const change of [...winners, loser]) await change(serial.table)
  expect(error).toBeUndefined()
  const version = 2 + winners.length
  expect(await shown(table)).toBe(await shown(serial.table))
  expect(await feedOf(table, version)).toEqual(await feedOf(serial.table, version))
  expect(await tracking(table)).toEqual(await tracking(serial.table))
  const vectors = (paths: string[]) => paths.filter((path) => path.endsWith('.bin')).length
  expect(vectors(await stored())).toBeLessThanOrEqual(vectors(await serial.stored()) + 1)
})

test.for<[string, string, Change, Change[]]>([
  ['deleted its row', 'CONCURRENT_DELETE_DELETE', put(1), [drop('id = 2'), drop('id = 1')]],
  ['deleted its file', 'CONCURRENT_DELETE_DELETE', drop('id = 11'), [drop('id > 10')]],
  ['deleted its row after a compaction', 'CONCURRENT_DELETE_DELETE', drop('id = 1'), [compact, drop('id = 1')]],
  ['deleted a row that kept it from inserting', 'CONCURRENT_DELETE_READ', insertNew(1, 5), [drop('id = 1')]],
  ['deleted such a row after a compaction', 'CONCURRENT_DELETE_READ', insertNew(1, 5), [compact, drop('id = 1')]],
  ['inserted its key, outside every file', 'CONCURRENT_APPEND', put(99), [put(99)]],
  ['inserted its key, and nothing else', 'CONCURRENT_APPEND', insertNew(99), [insertNew(98), insertNew(99)]],
  ['moved a row into its condition', 'CONCURRENT_APPEND', drop('id > 11'), [set('id', '50', 'id = 1')]],
  ['added a row that its source lacks', 'CONCURRENT_APPEND', keepOnly(1), [put(99)]],
  ['compacted its rows with a matching blind append', 'CONCURRENT_DELETE_DELETE', drop('id = 1'), [append(1), compact]],
])('a change fails and leaves no file if a winner %s', async ([, code, loser, winners]) => {
  const { table, error, stored } = await race(loser, winners)
  const serial = await tableOf({ properties: ALL }, items([1, 2, 3, 4]), items([11, 12]))
  for (const change of winners) await change(serial.table)
  expect(error).toMatchObject({ code, retryable: true })
  expect(await shown(table)).toBe(await shown(serial.table))
  expect(await stored()).toHaveLength((await serial.stored()).length)
})

test('a blind append is forgiven, unless the table is Serializable and the rows match', async () => {
  const strict = { ...VECTORS, 'delta.isolationLevel': 'Serializable' }
  expect((await race(drop('id < 3'), [append(0, 9), drop('id = 9')])).error).toBeUndefined()
  expect((await race(drop('id = 2'), [append(0, 9)], strict)).error).toBeUndefined()
  expect((await race(drop('id < 3'), [append(0, 9)], strict)).error).toMatchObject({ code: 'CONCURRENT_APPEND' })
})

test('without deletion vectors, files and their statistics decide', async () => {
  expect((await race(put(1), [put(11), put(99)], {})).error).toBeUndefined()
  expect((await race(put(99), [put(99)], {})).error).toMatchObject({ code: 'CONCURRENT_APPEND' })
  expect((await race(drop('id = 1'), [drop('id = 2')], {})).error).toMatchObject({ retryable: true })
})

test('a row that a winner brings back is an added row', async () => {
  const { table, open, beforeCommit } = await tableOf({ properties: VECTORS }, items([1, 2, 3, 4]))
  const [whole] = await liveFiles(table)
  await deleteRows(table, { where: 'id = 1' })
  const [masked] = await liveFiles(table)
  beforeCommit(async () =>
    (await beginTransaction(open())).commit({ operation: 'RESTORE', actions: [removalOf(masked), whole] }),
  )
  await expect(put(1, 2)(table)).rejects.toMatchObject({ code: 'CONCURRENT_APPEND' })
})

test('a change based on a readSnapshot is not rebased', async () => {
  const { table } = await tableOf({ properties: VECTORS }, items([1, 2, 3]))
  const readSnapshot = await table.snapshot()
  await deleteRows(table, { where: 'id = 2' })
  await expect(deleteRows(table, { where: 'id = 1', readSnapshot })).rejects.toMatchObject({
    code: 'CONCURRENT_DELETE_READ',
  })
  await expect(deleteRows(table, { readSnapshot, retries: 1 })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
})

test.for(MODES)('a retry with $mode reads the source once and sees the winner', async ({ properties }) => {
  function* once() {
    yield* items([1, 99], '+')
  }
  const whenMatched = [{ update: { v: 'concat(t.v, s.v)' } }]
  const { table, error } = await race(
    (t) => merge(t, once(), { ...UPSERT, whenMatched, retries: 1 }),
    [put(1, 99)],
    properties,
  )
  expect(error).toBeUndefined()
  expect(await shown(table)).toBe('1:put+ 2:old 3:old 4:old 11:old 12:old 99:put+')
})

test('upserts that race to create a table insert a key once', async () => {
  const { table, open } = await tableOf({})
  const options = { key: 'id', properties: VECTORS, retries: 5 }
  await Promise.all(range(0, 3).map((n) => upsert(open(), items([n, 9]), options)))
  expect(await shown(table)).toBe('0:old 1:old 2:old 9:old')
})

test.for(MODES)(
  '4 processes with $mode lose no update and repeat no key',
  { timeout: 120_000 },
  async ({ properties }) => {
    const folder = tempFolder()
    await write(folder, [], { schema: 'id INT, n INT', properties })
    const script = `
    import { merge, upsert } from '@siltlake/dml'
    const [table, me] = [process.argv[1], Number(process.argv[2])]
    for (let round = 0; round < 4; round++) {
      const rows = [0, 1].map((step) => ({ id: (me + round + step) % 8, n: 1 }))
      const clauses = { whenMatched: [{ update: { n: 't.n + s.n' } }], whenNotMatched: [{ insert: '*' }] }
      await merge(table, rows, { on: 't.id = s.id', ...clauses, retries: 100 })
      await upsert(table, [{ id: 100 + round, n: me }], { key: 'id', latestBy: 'n', retries: 100 })
    }`
    const run = (me: number) =>
      promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, folder, String(me)], {
        cwd: import.meta.dirname,
      })
    await Promise.all(range(0, 4).map(run))
    expect(await rowsOf(folder)).toEqual([
      ...[1, 3, 5, 7, 7, 5, 3, 1].map((n, id) => ({ id, n })),
      ...range(100, 104).map((id) => ({ id, n: 3 })),
    ])
  },
)
