import { upsert } from '@siltlake/dml'
import { scan } from '@siltlake/scan'
import { tableFromArrays } from 'apache-arrow'
import { expect, test } from 'vitest'
import { FEED, feedOf, items, rowsOf, shown, tableOf, VECTORS } from './helpers.ts'

test('creates the table, keeps the last row for each key and leaves identical rows alone', async () => {
  const { table } = await tableOf({})
  const options = { key: 'id', properties: { ...VECTORS, ...FEED } }
  expect(await upsert(table, items([1]), { ...options, dryRun: true })).toMatchObject({ version: -1, committed: false })
  expect(await table.exists()).toBe(false)
  await upsert(table, [...items([1, 2, 3], 'first'), ...items([1, 2, 3])], options)
  expect(await upsert(table, items([1, 2]), options)).toMatchObject({ committed: false })
  await upsert(table, [...items([1]), ...items([2, 4], 'new')], { ...options, deleteMissing: true })
  expect(await feedOf(table, 1)).toEqual([
    'delete 3:old',
    'insert 4:new',
    'update_postimage 2:new',
    'update_preimage 2:old',
  ])
  await upsert(table, [], { key: 'id', deleteMissing: true })
  expect(await shown(table)).toBe('')
})

test("latestBy picks among the given rows and the table's", async () => {
  const row = (id: number, at: number | null, v: string) => ({ id, at, v })
  const { table } = await tableOf({ schema: 'id INT, at INT, v STRING' }, [
    row(1, 5, 'kept'),
    row(2, 5, 'x'),
    row(3, null, 'x'),
  ])
  const rows = [
    row(1, 4, 'x'),
    row(2, 7, 'x'),
    row(2, 7, 'tie'),
    row(2, 6, 'x'),
    row(3, -1, 'dated'),
    row(3, null, 'x'),
  ]
  await upsert(table, rows, { key: 'id', latestBy: 'at' })
  expect(await shown(table)).toBe('1:kept 2:tie 3:dated')
})

test('takes rows as node-postgres gives them, and compares every type exactly', async () => {
  const schema =
    'id BIGINT, price DECIMAL(20,2), doc STRING, tags MAP<STRING, ARRAY<INT>>, at TIMESTAMP, x DOUBLE, ok BOOLEAN, raw BINARY'
  const { table } = await tableOf({ schema }, [])
  const row = {
    id: '9007199254740993',
    price: '123456789012345678.90',
    doc: { a: [1] },
    tags: { k: [1, null] },
    at: new Date(0),
    x: 0,
    ok: true,
    raw: Buffer.of(1),
  }
  await upsert(table, [row], { key: 'id' })
  expect(await rowsOf(table)).toMatchObject([{ id: row.id, price: row.price, doc: '{"a":[1]}', tags: row.tags }])
  expect(await upsert(table, [row], { key: 'id' })).toMatchObject({ committed: false })
  for (const change of [{ x: -0 }, { tags: { k: [1, 0] } }, { ok: false }, { raw: Buffer.of(1, 0) }, { at: null }])
    expect(
      (await upsert(table, [{ ...row, ...change }], { key: 'id', dryRun: true })).metrics.numTargetRowsUpdated,
    ).toBe(1)
})

test('null and an empty partition value are keys, and columns left out keep their values', async () => {
  const { table } = await tableOf({ schema: 'id INT, v STRING, a INT, b INT', partitionBy: ['v'] }, [])
  await upsert(table, [{ id: null, v: '', a: 1, b: 1 }], { key: ['id', 'v'] })
  await upsert(table, [{ id: null, v: '', a: 2 }], { key: ['id', 'v'] })
  expect(await scan(table).toArray()).toEqual([{ id: null, v: null, a: 2, b: 1 }])
  expect(await upsert(table, [{ id: null, v: '', a: 2 }], { key: ['id', 'v'] })).toMatchObject({ committed: false })
})

test('refuses lossy values, unknown columns and missing keys', async () => {
  const { table } = await tableOf({}, items([1]))
  const key = 'id'
  await expect(upsert(table, tableFromArrays({ id: Float64Array.of(1.5) }), { key })).rejects.toMatchObject({
    code: 'INVALID_VALUE',
  })
  await expect(upsert(table, [{ id: 1, w: 2 }], { key })).rejects.toMatchObject({
    code: 'SCHEMA_MISMATCH',
    column: 'w',
  })
  await expect(upsert(table, [{ v: 'x' }], { key })).rejects.toThrow('no column id to upsert by')
  await expect(upsert(table, [], { key: [] })).rejects.toThrow('needs key')
  await expect(upsert(table, [{ id: 1, w: null }], { key, mergeSchema: true })).rejects.toMatchObject({
    code: 'INVALID_SCHEMA',
  })
  await upsert(table, [{ id: 1, w: 2 }], { key, mergeSchema: true })
  expect(await rowsOf(table)).toEqual([{ id: 1, v: 'old', w: 2 }])
})

test.each([
  { schema: 'id CHAR(3), v CHAR(2)', rows: [{ id: 'a', v: 'b' }] },
  { schema: 'id VARCHAR(2)', rows: [{ id: 'a  ' }, { id: 'a   ' }] },
  { schema: 'id BINARY, v INT', partitionBy: ['id'], rows: [{ id: Buffer.of(), v: 1 }] },
  { schema: "id INT, v STRING DEFAULT 'd'", rows: [{ id: 1, v: 'x' }, { id: 1 }] },
])('rows are compared as $schema stores them', async ({ rows, ...definition }) => {
  const properties = { 'delta.feature.allowColumnDefaults': 'supported' }
  const { table } = await tableOf({ ...definition, properties }, [])
  await upsert(table, rows, { key: 'id' })
  expect(await upsert(table, rows, { key: 'id' })).toMatchObject({ committed: false })
  expect(await scan(table).count()).toBe(1)
})

test('rows that leave an identity key out are refused, not taken for one row', async () => {
  const { table } = await tableOf({ schema: 'id BIGINT GENERATED BY DEFAULT AS IDENTITY, v STRING' }, [])
  const rows = [{ v: 'a' }, { v: 'b' }, { id: 9, v: 'c' }]
  await expect(upsert(table, rows, { key: 'id' })).rejects.toThrow('leaves out the key id')
})

test.each([[[{ a: 1 }, { a: 'x' }]], [[{ a: null }]], [[{}]], [[[]]], [[true, 5, [1], { a: 1, A: 2 }]]])(
  'a new table holds the irregular documents %j as JSON text',
  async (docs: unknown[]) => {
    const { table } = await tableOf({})
    const rows = docs.map((doc, id) => ({ id, doc, regular: { n: id } }))
    expect((await upsert(table, rows, { key: 'id' })).warnings).toMatchObject([{ code: 'STORED_AS_JSON' }])
    expect(await rowsOf(table)).toEqual(rows.map((row) => ({ ...row, doc: JSON.stringify(row.doc) })))
    expect(await upsert(table, rows, { key: 'id' })).toMatchObject({ committed: false })
  },
)

test('a document that JSON cannot hold is refused', async () => {
  const { table } = await tableOf({}, [])
  const loop: unknown[] = []
  loop.push(loop)
  for (const a of [1n, NaN, new Map([[1, 2]]), loop]) {
    const result = upsert(table, [{ id: 1, v: { a } }], { key: 'id' })
    await expect(result).rejects.toMatchObject({ code: 'INVALID_VALUE', column: 'v' })
  }
})

test("documents keep their values when a stream reuses them, and a class's getters stay columns", async () => {
  const { table } = await tableOf({}, [])
  function* reusing() {
    const v = { list: [0] }
    for (const id of [1, 2]) {
      v.list[0] = id
      yield { id, v }
    }
  }
  class Item {
    v = { list: [3] }
    get id() {
      return 3
    }
  }
  await upsert(table, reusing(), { key: 'id' })
  await upsert(table, [new Item()], { key: 'id' })
  expect(await shown(table)).toBe('1:{"list":[1]} 2:{"list":[2]} 3:{"list":[3]}')
})
