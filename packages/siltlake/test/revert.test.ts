import { rmSync } from 'node:fs'
import { join } from 'node:path'
import {
  addColumns,
  addConstraint,
  alterColumn,
  changes,
  deleteRows,
  dropColumns,
  dropConstraint,
  optimize,
  renameColumn,
  revert,
  scan,
  setProperties,
  update,
  write,
} from 'siltlake'
import { expect, test } from 'vitest'
import { FEED, filesOf, idsOf, latest, newPath, rows, tableOf, VECTORS } from './clone-helpers.ts'

type Step = (table: string) => Promise<unknown>

const append =
  (id: number): Step =>
  (table) =>
    write(table, rows(id))
const remove =
  (id: number): Step =>
  (table) =>
    deleteRows(table, { where: `id = ${id}` })
const change =
  (id: number): Step =>
  (table) =>
    update(table, { where: `id = ${id}`, set: { id: 'id * 10' } })
const overwrite: Step = (table) => write(table, rows(7), { mode: 'overwrite' })
const undo =
  (version: number): Step =>
  (table) =>
    revert(table, { version })
const set =
  (properties: Record<string, string>): Step =>
  (table) =>
    setProperties(table, properties)
const addColumn: Step = (table) => addColumns(table, 'extra string')
const constrain: Step = (table) => addConstraint(table, 'small', 'id < 9')
const MAPPED = { 'delta.columnMapping.mode': 'name' }

/** Version 0 has the rows 1 to 4, and each step makes the next version. */
async function after(properties: Record<string, string>, steps: Step[]): Promise<string> {
  const table = await tableOf([1, 2, 3, 4], properties)
  for (const step of steps) await step(table)
  return table
}

test.each<[string, Record<string, string>, Step[], number[]]>([
  ['an append', {}, [append(5), append(6), remove(1)], [2, 3, 4, 6]],
  ['an overwrite', {}, [overwrite, append(8)], [1, 2, 3, 4, 8]],
  ['a rewriting delete', {}, [remove(2), append(5)], [1, 2, 3, 4, 5]],
  ['a rewriting update', {}, [change(2), append(5), addColumn], [1, 2, 3, 4, 5]],
  ['a delete by vector', VECTORS, [remove(2), append(5)], [1, 2, 3, 4, 5]],
  ['a delete by vector, under later ones', VECTORS, [remove(1), remove(4), change(3)], [1, 2, 30]],
  ['an update by vector, under a later delete', VECTORS, [change(1), remove(2)], [1, 3, 4]],
  ['an append whose file left and came back', {}, [append(5), optimize, undo(2)], [1, 2, 3, 4]],
])('undoes %s, and the feed has the difference', async (_, properties, steps, expected) => {
  const table = await after({ ...properties, ...FEED }, steps)
  const held = await idsOf(table)
  const { plan } = await revert(table, { version: 1, dryRun: true })
  const result = await revert(table, { version: 1 })
  expect(result).toMatchObject({ version: steps.length + 1, plan })
  expect(await idsOf(table)).toEqual(expected)
  expect(await scan(table, { where: `id = ${expected[0]}` }).count()).toBe(1)

  const feed = await changes(table, { from: result.version }).toArray()
  const ids = (type: string) => feed.filter((row) => row._change_type === type).map(({ id }) => id as number)
  expect([...held, ...ids('insert')].sort((a, b) => a - b)).toEqual(
    [...expected, ...ids('delete')].sort((a, b) => a - b),
  )
})

test.each<[string, Record<string, string>, Step[], number]>([
  ['compacted', {}, [append(5), append(6), optimize, append(7)], 3],
  ['rewritten', {}, [remove(1), append(5), remove(2)], 3],
  ['updated in its new file', VECTORS, [(table) => write(table, rows(5, 6)), change(5)], 2],
  ['reverted already', VECTORS, [remove(1), undo(1)], 2],
  ['brought back and compacted', {}, [deleteRows, undo(1), append(5), optimize], 4],
  ['followed by a constraint', {}, [remove(4), append(5), constrain], 3],
  ['followed by NOT NULL', {}, [remove(4), (table) => alterColumn(table, 'id', { nullable: false })], 2],
  [
    'followed by a new schema',
    MAPPED,
    [deleteRows, (table) => write(table, [{ a: 1 }], { mode: 'overwrite', overwriteSchema: true })],
    2,
  ],
  ['a property that was set again', {}, [set({ a: '1' }), set({ b: '1' }), set({ a: '2' })], 3],
  ['a column that has been written', {}, [addColumn, (table) => write(table, [{ id: 5, extra: 'x' }])], 2],
  ['a column with a constraint', {}, [addColumn, (table) => addConstraint(table, 'c', 'extra IS NULL')], 2],
])('names the later commit when version 1 is %s', async (_, properties, steps, version) => {
  const table = await after(properties, steps)
  const message = expect.stringContaining(`version ${version} (`)
  await expect(revert(table, { version: 1 })).rejects.toMatchObject({ code: 'REVERT_CONFLICT', version, message })
  expect((await latest(table)).version).toBe(steps.length)
})

test('undoes a property, a rename and a dropped column, and keeps later changes', async () => {
  const table = newPath()
  await write(table, [{ id: 1, v: 'a' }], { properties: { ...MAPPED, a: 'old' } })
  await setProperties(table, { a: 'new', b: 'new' })
  await renameColumn(table, 'v', 'w')
  await write(table, [{ id: 2, w: 'b' }])
  await setProperties(table, { c: 'later' })
  await dropColumns(table, ['w'])
  for (const version of [5, 2, 1]) await revert(table, { version })
  expect((await latest(table)).properties).toEqual({
    ...MAPPED,
    'delta.columnMapping.maxColumnId': '2',
    a: 'old',
    c: 'later',
  })
  expect(await scan(table, { columns: ['v'], where: 'id = 2' }).toArray()).toEqual([{ v: 'b' }])
})

test('a dropped constraint comes back only if no rows have come since', async () => {
  const drop: Step = (table) => dropConstraint(table, 'small')
  const table = await after({}, [constrain, drop, append(10)])
  await expect(revert(table, { version: 2 })).rejects.toMatchObject({ code: 'REVERT_CONFLICT', version: 3 })
  for (const version of [3, 2]) await revert(table, { version })
  await expect(append(10)(table)).rejects.toMatchObject({ code: 'CONSTRAINT_VIOLATION' })
})

test('an append that added a column takes it along, unless later rows have it', async () => {
  const evolve =
    (id: number): Step =>
    (table) =>
      write(table, [{ id, extra: 'x' }], { mergeSchema: true })
  const [alone, followed] = [await after({}, [evolve(5)]), await after({}, [evolve(5), evolve(6)])]
  expect((await revert(alone, { version: 1 })).plan.changesMetadata).toBe(true)
  expect((await latest(alone)).schema.fields).toHaveLength(1)
  expect((await revert(followed, { version: 1 })).warnings).toMatchObject([{ code: 'METADATA_KEPT' }])
  expect(await scan(followed, { where: 'id > 4' }).toArray()).toEqual([{ id: 6, extra: 'x' }])
})

test('undoing a compaction changes no rows, even in an append-only table', async () => {
  const table = await after({ ...FEED, 'delta.appendOnly': 'true' }, [append(5), optimize, undo(2)])
  expect(await filesOf(table)).toHaveLength(2)
  expect(await changes(table, { from: 2 }).toArray()).toEqual([])
  await expect(revert(table, { version: 1 })).rejects.toMatchObject({ code: 'APPEND_ONLY' })
})

test('version 0 loses its rows and leaves the table', async () => {
  expect(await idsOf(await after({}, [append(5), undo(0)]))).toEqual([5])
})

test('conflicts only with concurrent changes to its own files', async () => {
  const table = await after({}, [(path) => write(path, rows(5, 6))])
  const readSnapshot = await latest(table)
  await remove(5)(table)
  await expect(revert(table, { version: 1, readSnapshot })).rejects.toMatchObject({ retryable: true })

  let racing: Promise<unknown> | undefined
  await revert(table, { version: 2, onProgress: () => void (racing ??= remove(1)(table)) })
  await racing
  expect(await idsOf(table)).toEqual([2, 3, 4, 5, 6])
})

test('fails before committing if a file is gone or the version is unknown', async () => {
  const table = await tableOf([1])
  const [{ path }] = await filesOf(table)
  await overwrite(table)
  rmSync(join(table, path))
  await expect(revert(table, { version: 1 })).rejects.toMatchObject({ code: 'FILE_NOT_FOUND', version: 0 })
  await expect(revert(table, { version: 2 })).rejects.toMatchObject({ code: 'VERSION_NOT_FOUND' })
})
