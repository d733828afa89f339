import { HandLog, line, logName, tempFolder, watchStore } from '@siltlake/testkit'
import fc from 'fast-check'
import { addColumns, changes, deltaTable, memoryStore, scan, schema, type Timestamp, types, write } from 'siltlake'
import { expect, expectTypeOf, test } from 'vitest'
import { appended, FEED, feed, items } from './helpers.ts'

test('an overwrite gives deletes, with the feed columns last', async () => {
  const log = await appended([1, 2])
  await write(log.folder, items(3), { mode: 'overwrite' })
  log.setTime(logName(0), 1000).setTime(logName(1), 2500)
  expect(await feed(log.folder, { from: 0 })).toEqual([
    '0 insert 1',
    '0 insert 2',
    '1 delete 1',
    '1 delete 2',
    '1 insert 3',
  ])
  const [row] = await changes(log.folder, { from: 1n, values: 'json' }).toArray()
  expect(Object.keys(row)).toEqual(['id', 'part', '_change_type', '_commit_version', '_commit_timestamp'])
  expect(Date.parse(row._commit_timestamp)).toBe(2500)
})

test('replaying the feed rebuilds every version', async () => {
  const step = fc.record({ kind: fc.constantFrom('append', 'overwrite', 'range', 'partition'), at: fc.nat(12) })
  const shape = fc.record({
    vectors: fc.boolean(),
    partitioned: fc.boolean(),
    mapping: fc.constantFrom('none', 'name', 'id'),
  })
  await fc.assert(
    fc.asyncProperty(
      shape,
      fc.array(step, { minLength: 3, maxLength: 8 }),
      async ({ vectors, partitioned, mapping }, steps) => {
        const table = deltaTable('t', { storage: memoryStore() })
        const properties = { ...FEED, 'delta.enableDeletionVectors': `${vectors}`, 'delta.columnMapping.mode': mapping }
        await write(table, items(0, 1, 2, 3, 4, 5, 6, 7), { properties, partitionBy: partitioned ? ['part'] : [] })
        for (const { kind, at } of steps) {
          const replaceWhere = { range: `id BETWEEN ${at} AND ${at + 2}`, partition: `part = '${items(at)[0].part}'` }[
            kind as string
          ]
          await write(table, items(at, at + 2), { mode: kind === 'append' ? 'append' : 'overwrite', replaceWhere })
        }
        const all = await changes(table, { from: 0 }).toArray()
        const versions = all.map((row) => Number(row._commit_version))
        expect(versions).toEqual(versions.toSorted((a, b) => a - b))
        const text = ({ id, part }: Record<string, unknown>) => JSON.stringify([id, part])
        const state: string[] = []
        for (let version = 0; version <= steps.length; version++) {
          for (const row of all.filter((_, index) => versions[index] === version)) {
            if (row._change_type === 'insert') state.push(text(row))
            else expect(state.splice(state.indexOf(text(row)), 1)).toEqual([text(row)])
          }
          expect(state.toSorted()).toEqual((await scan(table, { version }).toArray()).map(text).sort())
        }
        const where = "_change_type = 'delete' AND id > 2 OR part = 'odd' AND _commit_version = 2"
        expect(await changes(table, { from: 0, where }).toArray()).toEqual(
          all.filter(
            (row) =>
              (row._change_type === 'delete' && Number(row.id) > 2) ||
              (row.part === 'odd' && row._commit_version === 2n),
          ),
        )
      },
    ),
    { seed: 5, numRuns: 20 },
  )
})

test('without change files, swapped deletion vectors give just the rows that differ, both ways', async () => {
  const log = new HandLog()
  await write(log.folder, items(1, 2, 3, 4, 5), { properties: { ...FEED, 'delta.enableDeletionVectors': 'true' } })
  for (const id of [2, 4]) await write(log.folder, [], { mode: 'overwrite', replaceWhere: `id = ${id}` })
  for (const version of [1, 2])
    log.put(
      logName(version),
      log.lines(logName(version)).filter(({ cdc }) => !cdc),
    )
  const [whole, one, two] = [0, 1, 2].map((version) => log.actions(version, 'add')[0])
  log.commit(3, { remove: two }, { add: one }).commit(4, { remove: one }, { add: whole })
  log.commit(5, { remove: whole }, { add: whole }).commit(6, { remove: whole }, { add: two }).commit(7, { remove: two })
  expect(await feed(log.folder, { from: 1 })).toEqual(
    '1 delete 2,2 delete 4,3 insert 4,4 insert 2,6 delete 2,6 delete 4,7 delete 1,7 delete 3,7 delete 5'.split(','),
  )
})

test('rearranged files, and a MERGE that changed no row, give nothing', async () => {
  const log = await appended([1], [2])
  const [first, second] = [0, 1].map((version) => log.actions(version, 'add')[0])
  const operationMetrics = { numTargetRowsInserted: '0', numTargetRowsUpdated: '0', numTargetRowsDeleted: '0' }
  log.commit(2, { remove: { ...first, dataChange: false } }, line.add('compacted', { dataChange: false }))
  log.commit(3, { commitInfo: { operation: 'MERGE', operationMetrics } }, { remove: second }, line.add('copy'))
  expect(await feed(log.folder, { from: 2 })).toEqual([])
})

test('a remove with neither size nor partition values is read all the same', async () => {
  const log = new HandLog()
  await write(log.folder, items(1), { properties: FEED, partitionBy: ['part'] })
  log.commit(1, line.remove(log.actions(0, 'add')[0].path as string))
  expect(await changes(log.folder, { from: 1 }).toArray()).toMatchObject([
    { id: 1, part: 'odd', _change_type: 'delete' },
  ])
})

test.for([
  ['_commit_version = :version', 2, ['1 insert 3', '1 insert 4']],
  ["_change_type = 'update_preimage'", 0, []],
  ["_commit_timestamp < TIMESTAMP '2000-01-01'", 0, []],
  ["part = 'odd' AND id > 4", 1, ['2 insert 5']],
] as const)('%s opens %i files', async ([where, files, expected]) => {
  const storage = watchStore(memoryStore())
  const table = deltaTable('t', { storage })
  for (const id of [1, 3, 5])
    await write(table, items(id, id + 1), id === 1 ? { properties: FEED, partitionBy: ['part'] } : {})
  storage.reset()
  const params = where.includes(':') ? { version: 1n } : undefined
  expect((await feed(table, { from: 0, where, params })).sort()).toEqual(expected)
  expect(new Set(storage.calls.map(({ path }) => path).filter((path) => path.endsWith('.parquet'))).size).toBe(files)
})

test('the result is fixed at first use, and can be counted, limited, read as Arrow and written', async () => {
  const { folder } = await appended([1, 2], [3, 4])
  const result = changes(folder, { from: 0, columns: ['id'], limit: 3 })
  expect(await result.count()).toBe(3)
  const all = changes(folder, { from: 1, columns: ['id', '_commit_version'] })
  expect((await all.toArrow()).numRows).toBe(2)
  await write(folder, items(5))
  const copy = tempFolder()
  await write(copy, all)
  expect(await scan(copy).toArray()).toEqual([3, 4].map((id) => ({ id, _commit_version: 1n })))
})

test('a column that is added in or after the range is null before it', async () => {
  const { folder } = await appended([1])
  await addColumns(folder, 'note string')
  await write(folder, [{ id: 2, note: 'new' }])
  expect(await changes(folder, { from: 0, columns: ['note'] }).toArray()).toEqual([{ note: null }, { note: 'new' }])
  expect(await changes(folder, { from: 0, to: 0 }).toArray()).toMatchObject([{ note: null }])
})

test('rows are typed by the table and narrowed by columns', async () => {
  const table = deltaTable('t', { storage: memoryStore(), schema: schema({ id: types.long }) })
  await write(table, [{ id: 1n }], { properties: FEED })
  const rows = await changes(table, { from: 0, columns: ['id', '_commit_timestamp'] }).toArray()
  expectTypeOf(rows).toEqualTypeOf<{ id: bigint | null; _commit_timestamp: Timestamp }[]>()
  expect(rows).toMatchObject([{ id: 1n }])
})
