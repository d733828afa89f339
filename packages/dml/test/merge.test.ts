import { merge, type MergeOptions } from '@siltlake/dml'
import { history } from '@siltlake/log'
import { scan } from '@siltlake/scan'
import { tableFromArrays } from 'apache-arrow'
import { describe, expect, test } from 'vitest'
import { FEED, feedOf, items, MODES, range, rowsOf, shown, tableOf, tracking, UPSERT, VECTORS } from './helpers.ts'

const on = 't.id = s.id'
/** A source with types of its own. */
const typed = async (schema: string, rows: object[]) => scan((await tableOf({ schema }, rows)).table)

describe.each(MODES)('with $mode', ({ properties: own }) => {
  const properties = { ...own, ...FEED }

  test.for([own, properties, { ...own, 'delta.enableRowTracking': true, 'delta.columnMapping.mode': 'id' }])(
    'each row goes to the first clause that takes it (%o)',
    async (chosen) => {
      const { table } = await tableOf({ properties: chosen }, items([1, 2, 3, 4]), items([5, 6, 7]))
      const ops = { 1: 'drop', 2: 'add', 3: 'set', 4: 'skip', 8: 'set', 9: 'add', 10: 'drop' }
      const source = Object.entries(ops).map(([id, op]) => ({ id, v: 'new', op }))
      const options: MergeOptions = {
        on,
        whenMatched: [
          { where: "op = 'drop'", delete: true },
          { where: "op = 'add'", update: { 't.v': 'concat(t.v, s.v)' } },
          { where: 'op != :skip', update: '*' },
        ],
        whenNotMatched: [
          { where: "op = 'set'", insert: '*' },
          { where: "op = 'add'", insert: { id: 'id * 10' } },
        ],
        whenNotMatchedBySource: [
          { where: 'id = 5', delete: true },
          { where: 'id <= 6', update: { v: "'stale'" } },
        ],
        params: { skip: 'skip' },
      }
      const counts = {
        numSourceRows: 7,
        numTargetRowsInserted: 2,
        numTargetRowsMatchedUpdated: 2,
        numTargetRowsMatchedDeleted: 1,
        numTargetRowsNotMatchedBySourceUpdated: 1,
        numTargetRowsNotMatchedBySourceDeleted: 1,
      }
      expect(await merge(table, source, { ...options, dryRun: true })).toMatchObject({
        committed: false,
        metrics: counts,
      })
      expect(await merge(table, source, options)).toMatchObject({ version: 2, metrics: counts })
      expect(await shown(table)).toBe('2:oldnew 3:new 4:old 6:stale 7:old 8:new 90:null')
    },
  )

  test('the feed labels each row rightly, and updated rows keep their ids', async () => {
    const { table } = await tableOf(
      { properties: { ...properties, 'delta.enableRowTracking': true } },
      items([1, 2, 3]),
    )
    await merge(table, items([1, 2, 4], 'new'), {
      ...UPSERT,
      whenMatched: [{ where: 's.id = 1', delete: true }, { update: '*' }],
    })
    expect(await feedOf(table, 1)).toEqual([
      'delete 1:old',
      'insert 4:new',
      'update_postimage 2:new',
      'update_preimage 2:old',
    ])
    expect(await tracking(table)).toMatchObject({ 2: [1, 1], 3: [2, 0] })
    expect((await history(table))[0].operationParameters).toMatchObject({
      matchedPredicates: '[{"predicate":"s.id = 1","actionType":"delete"},{"actionType":"update"}]',
    })
  })

  test('several source rows for one row fail and name the key, unless they cannot disagree', async () => {
    const { table, stored } = await tableOf({ properties }, items([1, 2]))
    const [twice, files] = [items([7, 1, 1], 'new'), await stored()]
    for (const whenMatched of [[{ update: '*' }], [{ where: 'false', delete: true }]] as const) {
      await expect(merge(table, twice, { ...UPSERT, whenMatched })).rejects.toMatchObject({
        code: 'AMBIGUOUS_MATCH',
        message: expect.stringContaining('(id = 1)'),
        row: { id: 1 },
      })
    }
    expect(await stored()).toEqual(files)
    await merge(table, twice, { on, whenNotMatched: [{ insert: '*' }] })
    expect(await feedOf(table, 1)).toEqual(['insert 7:new'])
    await merge(table, twice.slice(1), { on, whenMatched: [{ delete: true }] })
    expect(await feedOf(table, 2)).toEqual(['delete 1:old'])
  })

  test('a condition on the target keeps the rows that it excludes', async () => {
    const { table } = await tableOf({ properties }, [{ id: 1 }, { id: 2, v: 'set' }])
    await merge(table, items([1, 2], 'new'), { on: `${on} AND t.v IS NULL`, whenMatched: [{ update: '*' }] })
    expect(await shown(table)).toBe('1:new 2:set')
  })

  test('matches that no clause takes make no commit', async () => {
    const { table } = await tableOf({ properties }, items([1]))
    const result = await merge(table, items([1]), { ...UPSERT, whenMatched: [{ where: 't.v != s.v', update: '*' }] })
    expect(result).toMatchObject({ version: 0, committed: false })
  })

  test('evolution adds columns and fields, keeps those the source lacks, and leaves null structs null', async () => {
    const old = { v: 'old', s: { a: 1, own: 2 } }
    const { table } = await tableOf(
      { properties, schema: 'id INT, v STRING, s STRUCT<a: INT, own: INT>, l ARRAY<STRUCT<a: INT>>' },
      [1, 2, 5].map((id) => ({ id, ...old })),
    )
    const source = await typed('id INT, extra INT, s STRUCT<b: STRUCT<c: INT>, a: INT>, l ARRAY<STRUCT<b: INT>>', [
      { id: 1, extra: 9, s: { a: 3 }, l: [null, { b: 1 }] },
      { id: 2 },
      { id: 3 },
    ])
    await expect(merge(table, source, UPSERT)).rejects.toMatchObject({ code: 'SCHEMA_MISMATCH', column: 'v' })
    await merge(table, source, { ...UPSERT, mergeSchema: true })
    expect(await rowsOf(table)).toEqual([
      { id: 1, v: 'old', s: { a: 3, own: 2, b: null }, l: [null, { a: null, b: 1 }], extra: 9 },
      { id: 2, v: 'old', s: null, l: null, extra: null },
      { id: 3, v: null, s: null, l: null, extra: null },
      { id: 5, v: 'old', s: { a: 1, own: 2, b: null }, l: null, extra: null },
    ])
  })
})

test('without a star, evolution adds only what is assigned, and widens where the table allows', async () => {
  const { table } = await tableOf({ properties: { 'delta.enableTypeWidening': true } }, items([1, 2]))
  const source = await typed('id BIGINT, a INT, b INT', [{ id: 1, a: 5 }, { id: 2n ** 40n }])
  await merge(table, source, {
    on,
    whenMatched: [{ update: { a: 'a' } }],
    whenNotMatched: [{ insert: { id: 'id' } }],
    mergeSchema: true,
  })
  expect(await rowsOf(table)).toEqual([
    { id: '1', v: 'old', a: 5 },
    { id: '2', v: 'old', a: null },
    { id: '1099511627776', v: null, a: null },
  ])
})

test('text that is no number fails, and never becomes null', async () => {
  const { table } = await tableOf({ schema: 'id INT, v INT' }, [{ id: 1, v: 1 }])
  for (const source of [items([1], 'abc'), await typed('id INT, v STRING', items([1], 'abc'))])
    await expect(merge(table, source, { ...UPSERT, mergeSchema: true })).rejects.toThrow(/abc/)
  expect((await table.snapshot()).version).toBe(0)
})

test.for([
  ['DOUBLE', 'FLOAT', [-0, NaN, 1.5, 2], [0, NaN, 1.5, 3]],
  ['INT', 'BIGINT', [1, -2, 3, 4], [1, -2, 3, 2n ** 32n + 4n]],
  ['TINYINT', 'TINYINT', [1, -2, 3, 4], [1, -2, 3, 5]],
  ['BIGINT', 'STRING', [1, 2, 3, 4], ['1', '02', ' 3', '5']],
  ['DECIMAL(5,1)', 'DECIMAL(20,3)', ['1.5', '-2', 0, 4], ['1.500', '-2', 0, '4.001']],
  ['STRING', 'STRING', ['', 'é😀', 'a longer key', 'a'], ['', 'é😀', 'a longer key', 'A']],
  [
    'DATE',
    'TIMESTAMP',
    ['1969-01-01', '2024-01-01', '2024-01-02', '2024-01-03'],
    ['1969-01-01', '2024-01-01', '2024-01-02', '2024-01-03T01:00:00Z'],
  ],
  ['ARRAY<DOUBLE>', 'ARRAY<FLOAT>', [[], [-0, null], [NaN], [1]], [[], [0, null], [NaN], [1, 1]]],
  ['STRUCT<a: INT>', 'STRUCT<a: BIGINT>', [{ a: 1 }, {}, { a: 2 }, { a: 3 }], [{ a: 1 }, {}, { a: 2 }, { a: 4 }]],
] as [string, string, unknown[], unknown[]][])(
  'keys of %s match keys of %s as in Spark',
  async ([ours, theirs, stored, given]) => {
    const rows = (keys: unknown[]) => [...keys, null].map((k, id) => ({ id, k }))
    // Files are skipped by a list of keys for a small source, and by their range for a larger one.
    for (const copies of [1, 300]) {
      const { table } = await tableOf({ schema: `id INT, k ${ours}` }, ...rows(stored).map((row) => [row]))
      const source = await typed(
        `id INT, k ${theirs}`,
        range(0, copies).flatMap(() => rows(given)),
      )
      await merge(table, source, { on: 's.k = t.k', whenMatched: [{ delete: true }] })
      expect((await rowsOf(table)).map(({ id }) => id)).toEqual([3, 4])
      await merge(table, source, { on: 't.k <=> s.k', whenMatched: [{ delete: true }] })
      expect((await rowsOf(table)).map(({ id }) => id)).toEqual([3])
    }
  },
)

test('joins on any condition', async () => {
  const { table } = await tableOf({}, items(range(1, 7)))
  const bands = [
    { low: 2, high: 3, v: 'a' },
    { low: 5, high: 5, v: 'b' },
    { low: 8, high: 9, v: 'c' },
  ]
  await merge(table, bands, {
    on: 'id BETWEEN low AND high',
    whenMatched: [{ update: { v: 'band.v' } }],
    whenNotMatched: [{ insert: { id: 'low', v: 'v' } }],
    sourceAlias: 'band',
  })
  expect(await shown(table)).toBe('1:old 2:a 3:a 4:old 5:b 6:old 8:c')
  await merge(
    table,
    [
      { n: 1, v: 'A' },
      { n: 2, v: 'A' },
    ],
    { on: 'upper(t.v) = s.v AND t.id > n + 1', whenMatched: [{ update: { v: 'int(n)' } }] },
  )
  expect(await shown(table)).toBe('1:old 2:a 3:1 4:old 5:b 6:old 8:c')
})

test('names resolve as in Spark', async () => {
  const { table } = await tableOf({}, items([1]))
  const tryWith = (options: Partial<MergeOptions>) => merge(table, items([1]), { ...UPSERT, ...options })
  await expect(tryWith({ on: 'id = s.id' })).rejects.toThrow('write t.id or s.id')
  await expect(tryWith({ whenNotMatched: [{ insert: { id: 't.id' } }] })).rejects.toThrow('no target row')
  await expect(tryWith({ whenNotMatchedBySource: [{ where: 's.id = 1', delete: true }] })).rejects.toThrow(
    'no source row',
  )
  await expect(tryWith({ whenMatched: [{ update: '*' }, { delete: true }] })).rejects.toThrow('Only the last clause')
  await expect(tryWith({ whenMatched: [{ insert: '*' } as any] })).rejects.toThrow('no option')
  await expect(merge(table, [], { on })).rejects.toThrow('needs a clause')
  await tryWith({
    whenMatched: [{ update: { v: 'concat(to_json(struct(S.*)), transform(array(1), id -> id + T.ID)[0])' } }],
  })
  expect(await shown(table)).toBe('1:{"id":1,"v":"old"}2')
})

test('a stream is read once, and may bring columns late or no rows at all', async () => {
  const { table } = await tableOf({}, items([1, 2]))
  function* source() {
    yield tableFromArrays({ id: Int8Array.of(1) })
    yield { id: 3, v: 'new', late: true }
  }
  await merge(table, source(), { ...UPSERT, mergeSchema: true })
  expect(await rowsOf(table)).toEqual([
    { id: 1, v: null, late: null },
    { id: 2, v: 'old', late: null },
    { id: 3, v: 'new', late: true },
  ])
  await merge(table, [], {
    on,
    whenMatched: [{ where: "op = 'x' AND s.other > 1", update: '*' }],
    whenNotMatched: [{ insert: { id: 'id', v: 'upper(op)' } }],
    whenNotMatchedBySource: [{ where: 'id > 1', delete: true }],
  })
  expect(await shown(table)).toBe('1:null')
})

test('inserts get defaults, identities and generated values, row by row', async () => {
  const schema = `id INT, v STRING DEFAULT 'd', n BIGINT GENERATED ALWAYS AS IDENTITY, g INT GENERATED ALWAYS AS (length(v))`
  const { table } = await tableOf({ schema }, items([1]))
  await merge(table, [{ id: 1, v: 'four' }, { id: 2 }, { id: 3, v: null }], UPSERT)
  await merge(table, [{ id: 4 }], { on, whenNotMatched: [{ insert: { id: 'id' } }] })
  expect((await rowsOf(table)).map((row) => Object.values(row))).toEqual([
    [1, 'four', '1', 4],
    [2, 'd', '2', 1],
    [3, null, '3', null],
    [4, 'd', '4', 1],
  ])
})

test('an append-only table takes inserts alone', async () => {
  const { table } = await tableOf({ properties: { 'delta.appendOnly': true } }, items([1]))
  await merge(table, items([2]), UPSERT)
  await expect(merge(table, items([2]), UPSERT)).rejects.toMatchObject({ code: 'APPEND_ONLY' })
})

test("reads only files that overlap the source's keys, and only the key when nothing needs more", async () => {
  const wide = (from: number) =>
    range(from, from + 2000).map((id) => ({
      id,
      v: range(0, 30)
        .map(() => crypto.randomUUID())
        .join(),
    }))
  const { table, store, reads } = await tableOf({ properties: VECTORS }, wide(0), wide(2000), wide(4000))
  await merge(table, items([5, 4005]), { on, whenMatched: [{ delete: true }] })
  expect(reads()).toHaveLength(2)
  let bytes = 0
  store.intercept = async ({ method, path }, proceed) => {
    const result = await proceed()
    if (method === 'read' && path.endsWith('.parquet')) bytes += (result as Uint8Array).length
    return result
  }
  await merge(table, items(range(2000, 3500)), UPSERT)
  expect(reads()).toHaveLength(1)
  // The file has over 2 MB.
  expect(bytes).toBeLessThan(200_000)
})

test('the fields of a source column that has no value are null', async () => {
  const { table } = await tableOf({}, items([1, 2]))
  const options = {
    on: 't.id = coalesce(s.after.id, before.id)',
    whenMatched: [{ where: 's.after IS NULL', delete: true }, { update: { v: 's.after.v' } }],
  } as const
  expect(await merge(table, [], options)).toMatchObject({ committed: false })
  await merge(table, [{ before: { id: 1 }, after: null }], options)
  expect(await shown(table)).toBe('2:old')
})

test('a dry run refuses what an append-only table would', async () => {
  const { table } = await tableOf({ properties: { 'delta.appendOnly': true } }, items([1]))
  await expect(merge(table, items([1]), { ...UPSERT, dryRun: true })).rejects.toMatchObject({ code: 'APPEND_ONLY' })
})
