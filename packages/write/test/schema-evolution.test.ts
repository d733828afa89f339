import { formatType } from '@siltlake/core'
import { deltaTable } from '@siltlake/log'
import { scan } from '@siltlake/scan'
import { tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { tableFromArrays } from 'apache-arrow'
import { expect, test } from 'vitest'
import { byId, ids } from './helpers.ts'

const typeOf = async (folder: string) => formatType(await scan(folder).schema())

test.each(['none', 'name', 'id'])(
  'mergeSchema adds fields at any depth, ignoring case, with column mapping %s',
  async (mode) => {
    const folder = tempFolder()
    const schema = 'id INT NOT NULL, s STRUCT<a: INT>, l ARRAY<STRUCT<a: INT>>, v VOID'
    await write(folder, [{ id: 1, s: { a: 1 }, l: [{ a: 1 }] }], {
      schema,
      properties: { 'delta.columnMapping.mode': mode },
    })
    await write(folder, [{ extra: 'x', ID: 2, S: { b: true }, l: [{ A: 2, b: 1n }], v: 'now' }], { mergeSchema: true })
    expect(await typeOf(folder)).toBe(
      'struct<id:integer,s:struct<a:integer,b:boolean>,l:array<struct<a:integer,b:long>>,v:string,extra:string>',
    )
    expect(await byId(folder)).toEqual([
      { id: 1, s: { a: 1, b: null }, l: [{ a: 1, b: null }], v: null, extra: null },
      { id: 2, s: { a: null, b: true }, l: [{ a: 2, b: 1n }], v: 'now', extra: 'x' },
    ])
  },
)

test('the option overrides autoMerge', async () => {
  const table = deltaTable(tempFolder(), { config: { 'spark.databricks.delta.schema.autoMerge.enabled': true } })
  await write(table, [{ id: 1 }])
  await write(table, [{ id: 2, a: 1 }])
  await expect(write(table, [{ id: 3, b: 1 }], { mergeSchema: false })).rejects.toMatchObject({
    code: 'SCHEMA_MISMATCH',
    column: 'b',
  })
  expect(await byId(table)).toEqual([
    { id: 1, a: null },
    { id: 2, a: 1 },
  ])
})

test('a stream may bring new columns halfway, in one commit', async () => {
  const folder = tempFolder()
  const { version } = await write(folder, [
    tableFromArrays({ id: Int32Array.of(1) }),
    tableFromArrays({ id: Int32Array.of(2), x: Int32Array.of(5) }),
  ])
  expect([version, await byId(folder)]).toEqual([
    0,
    [
      { id: 1, x: null },
      { id: 2, x: 5 },
    ],
  ])
})

test('types widen only with type widening, but for the small integers', async () => {
  const wide = tableFromArrays({
    id: BigInt64Array.of(2n ** 40n),
    b: Int16Array.of(300),
    f: Float64Array.of(0.123456789),
  })
  const [plain, widening] = [tempFolder(), tempFolder()]
  const schema = 'id INT, b TINYINT, f FLOAT'
  await write(plain, [{ id: 1, b: 1, f: 0.1 }], { schema })
  await expect(write(plain, wide, { mergeSchema: true })).rejects.toMatchObject({ code: 'INVALID_VALUE' })
  await write(plain, wide.select(['b']), { mergeSchema: true })
  expect(await typeOf(plain)).toBe('struct<id:integer,b:short,f:float>')

  await write(widening, [{ id: 1, b: 1, f: 0.1 }], { schema, properties: { 'delta.enableTypeWidening': true } })
  await write(widening, wide, { mergeSchema: true })
  expect(await byId(widening)).toEqual([
    { id: 1n, b: 1, f: Math.fround(0.1) },
    { id: 2n ** 40n, b: 300, f: 0.123456789 },
  ])
  expect((await deltaTable(widening).snapshot()).schema.fields[0].metadata).toEqual({
    'delta.typeChanges': [{ fromType: 'integer', toType: 'long' }],
  })
  // The old file's maximum was printed as the float 0.1, which is less than its value as a double.
  expect(await ids(widening, 'f > 0.1D AND f < 0.11D')).toEqual([1])
})

test('a column that a constraint uses keeps its type', async () => {
  const folder = tempFolder()
  await write(folder, [], {
    schema: 'id INT, h INT GENERATED ALWAYS AS (hash(id))',
    properties: { 'delta.enableTypeWidening': true },
  })
  await expect(write(folder, tableFromArrays({ id: BigInt64Array.of(1n) }), { mergeSchema: true })).rejects.toThrow(
    /type of id cannot change/,
  )
})

test.each(['none', 'name'])(
  'overwriteSchema replaces columns and partitioning, and old versions stay, with column mapping %s',
  async (mode) => {
    const folder = tempFolder()
    await write(folder, [{ id: 1, p: 'a' }], { partitionBy: ['p'], properties: { 'delta.columnMapping.mode': mode } })
    await write(folder, [{ id: 'one', q: 2n }], { mode: 'overwrite', overwriteSchema: true, partitionBy: ['q'] })
    expect(await scan(folder).toArray()).toEqual([{ id: 'one', q: 2n }])
    expect(await scan(folder, { version: 0 }).toArray()).toEqual([{ id: 1, p: 'a' }])
  },
)

test('names that Delta forbids turn column mapping on for a new table, and are refused for an old one', async () => {
  const [fresh, old] = [tempFolder(), tempFolder()]
  const { warnings } = await write(fresh, [{ 'first name': 'Zoë', 'a=b': 1 }], { partitionBy: ['a=b'] })
  expect([warnings[0].code, await scan(fresh, { where: '`a=b` = 1' }).toArray()]).toEqual([
    'COLUMN_MAPPING_ENABLED',
    [{ 'first name': 'Zoë', 'a=b': 1 }],
  ])
  await write(old, [{ id: 1 }])
  await expect(write(old, [{ 'first name': 'x' }], { mergeSchema: true })).rejects.toThrow(/delta.columnMapping.mode/)
})

test('a declared schema is checked against the table', async () => {
  const folder = tempFolder()
  await write(folder, [{ id: 1, extra: true }])
  await expect(write(deltaTable(folder, { schema: 'id BIGINT' }), [])).rejects.toThrow(
    /id is declared long, but is double/,
  )
  await expect(scan(deltaTable(folder, { schema: 'other INT' })).toArray()).rejects.toThrow(/other is not in the table/)
  expect(await ids(deltaTable(folder, { schema: 'id DOUBLE' }))).toEqual([1])
})

test('a column that a declared schema adds keeps its length and comment, and cannot be generated', async () => {
  const table = deltaTable(tempFolder())
  await write(table, [{ id: 1 }], { schema: 'id INT' })
  const adding = (column: string, row: object) =>
    write(table, [{ id: 2, ...row }], { schema: `id INT, ${column}`, mergeSchema: true })
  await expect(adding('twice INT GENERATED ALWAYS AS (id * 2)', {})).rejects.toThrow(/cannot add twice/)
  await expect(adding('code VARCHAR(2)', { code: 'abc' })).rejects.toThrow(/VARCHAR\(2\)/)
  await adding("code STRING COMMENT 'ISO'", { code: 'NZ' })
  expect((await table.snapshot()).schema.fields[1].metadata).toEqual({ comment: 'ISO' })
})
