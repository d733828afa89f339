import { addColumns, addConstraint, alterColumn, dropColumns, renameColumn, setProperties } from '@siltlake/alter'
import { types } from '@siltlake/core'
import { begin, describeTable } from '@siltlake/log/internal'
import { write } from '@siltlake/write'
import { describe, expect, test } from 'vitest'
import { lastCommit, MAPPED, refusal, rowsOf, shapeOf, tableOf } from './tables.ts'

const NESTED =
  'id INT, s STRUCT<a: INT, b: INT>, l ARRAY<STRUCT<a: INT, b: INT>>, m MAP<STRING, STRUCT<a: INT, b: INT>>'
const NESTED_ROW = { id: 1, s: { a: 2, b: 3 }, l: [{ a: 4, b: 5 }], m: { k: { a: 6, b: 7 } } }
const STATS = 'delta.dataSkippingStatsColumns'

describe('addColumns', () => {
  test('adds columns in order, from SQL or types, that are null in old rows', async () => {
    const table = await tableOf('id INT, z INT', [{ id: 1, z: 2 }])
    await addColumns(table, "a DECIMAL(5, 2) COMMENT 'new', b STRING", { position: { after: 'ID' } })
    const { operation, columns } = await lastCommit(table)
    expect(operation).toBe('ADD COLUMNS')
    expect(JSON.parse(columns)).toEqual([
      {
        column: { name: 'a', type: 'decimal(5,2)', nullable: true, metadata: { comment: 'new' } },
        position: 'AFTER ID',
      },
      { column: { name: 'b', type: 'string', nullable: true, metadata: {} }, position: 'AFTER a' },
    ])
    await addColumns(table, { kind: types.long }, { position: 'first' })
    expect(await shapeOf(table)).toBe('struct<kind:long,id:integer,a:decimal(5,2),b:string,z:integer>')
    expect(await rowsOf(table)).toEqual([{ kind: null, id: 1, a: null, b: null, z: 2 }])
  })

  test.each([{}, MAPPED])('adds fields inside structs, arrays and maps with %j', async (properties) => {
    const table = await tableOf(NESTED, [NESTED_ROW], properties)
    for (const parent of ['s', ['l', 'element'], ['m', 'value']]) await addColumns(table, 'c INT', { parent })
    expect(await rowsOf(table)).toEqual([
      { id: 1, s: { a: 2, b: 3, c: null }, l: [{ a: 4, b: 5, c: null }], m: { k: { a: 6, b: 7, c: null } } },
    ])
  })

  test.each([
    ['x INT NOT NULL', {}, /x is new, so it cannot be NOT NULL/],
    ['x STRUCT<y: INT NOT NULL>', {}, /x.y is new, so it cannot be NOT NULL/],
    ['x INT DEFAULT 1', {}, /cannot have a default/],
    ['x INT GENERATED ALWAYS AS (id + 1)', {}, /cannot be generated/],
    ['x BIGINT GENERATED ALWAYS AS IDENTITY', {}, /cannot be an identity/],
    ['ID STRING', {}, /ID exists already/],
    ['`a b` STRING', {}, /delta.columnMapping.mode/],
    ['x INT', { parent: 'l' }, /not a struct; what it holds is l.element/],
    ['x INT', { parent: 's.a' }, /COLUMN_NOT_FOUND.*array of names/],
    ['x INT', { position: { after: 'idd' } }, /Did you mean 'id'/],
    ['x INT', { position: 'last' }, /position must be/],
    ['x INT', { after: 'id' }, /no option 'after'/],
  ])('refuses %s with %j', async (ddl, options, message) => {
    const table = await tableOf(NESTED, [])
    expect(await refusal(addColumns(table, ddl, options as object))).toMatch(message)
  })

  test('is skipped when its txn has been applied', async () => {
    const table = await tableOf('id INT', [])
    const txn = { appId: 'migrations', version: 1 }
    await addColumns(table, 'a INT', { txn })
    expect(await addColumns(table, 'a INT', { txn })).toMatchObject({ version: 1, committed: false })
  })
})

describe('renameColumn and dropColumns', () => {
  test('say how to turn column mapping on', async () => {
    const table = await tableOf('a INT, b INT', [])
    for (const change of [() => renameColumn(table, 'a', 'c'), () => dropColumns(table, ['a'])]) {
      expect(await refusal(change())).toMatch(/UNSUPPORTED_FEATURE.*delta.columnMapping.mode to 'name'/)
    }
  })

  test('a name that passes to another column filters on that column', async () => {
    const table = await tableOf('a INT, b INT', [{ a: 1, b: 100 }])
    await setProperties(table, MAPPED)
    await renameColumn(table, 'a', 'c')
    await renameColumn(table, 'B', 'a')
    expect(await lastCommit(table)).toEqual({ operation: 'RENAME COLUMN', oldColumnPath: 'b', newColumnPath: 'a' })
    expect(await rowsOf(table, 'a = 100')).toEqual([{ c: 1, a: 100 }])
    expect(await refusal(renameColumn(table, 'a', 'C'))).toMatch(/C exists already/)
    expect((await renameColumn(table, 'A', 'a')).committed).toBe(false)
  })

  test.each(['name', 'id'])('a dropped name comes back empty in mode %s, even from the old schema', async (mode) => {
    const table = await tableOf('a INT, b INT', [{ a: 1, b: 2 }], { 'delta.columnMapping.mode': mode })
    const { schema } = await table.snapshot()
    await dropColumns(table, 'b')
    expect(await lastCommit(table)).toEqual({ operation: 'DROP COLUMNS', columns: '["b"]' })
    await addColumns(table, { kind: 'struct', fields: [schema.fields[1]] })
    expect(await rowsOf(table, 'b IS NULL')).toEqual([{ a: 1, b: null }])
  })

  test('reach nested fields', async () => {
    const table = await tableOf(NESTED, [NESTED_ROW])
    await setProperties(table, MAPPED)
    await renameColumn(table, ['l', 'element', 'a'], 'x y')
    await dropColumns(table, [['m', 'value', 'a'], 's', ['s', 'a']])
    await addColumns(table, 'a INT', { parent: ['m', 'value'] })
    expect(await rowsOf(table)).toEqual([{ id: 1, l: [{ 'x y': 4, b: 5 }], m: { k: { b: 7, a: null } } }])
    expect(await refusal(dropColumns(table, [['l', 'element']]))).toMatch(/part of an array/)
    const all = ['a', 'b'].map((name) => ['m', 'value', name])
    expect(await refusal(dropColumns(table, all))).toMatch(/struct would be empty/)
  })

  test('a partition column can be renamed, and not dropped or left alone', async () => {
    const table = await tableOf('p INT, v INT', [{ p: 1, v: 2 }], MAPPED, ['p'])
    await renameColumn(table, 'p', 'q')
    await write(table, [{ q: 1, v: 3 }])
    expect((await table.snapshot()).partitionColumns).toEqual(['q'])
    expect((await rowsOf(table, 'q = 1')).map(({ v }) => v)).toEqual([2, 3])
    expect(await refusal(dropColumns(table, 'q'))).toMatch(/is a partition column/)
    expect(await refusal(dropColumns(table, 'v'))).toMatch(/only partition columns/)
  })

  test('a clustering column can be renamed, and not dropped', async () => {
    const table = await tableOf(NESTED, [], { 'delta.feature.clustering': 'supported' })
    const configuration = '{"clusteringColumns":[["s","a"]]}'
    const actions = [{ kind: 'domainMetadata', domain: 'delta.clustering', configuration, removed: false } as const]
    await (await begin(table, {})).commit({ operation: 'CLUSTER BY', actions })
    await setProperties(table, MAPPED)
    await renameColumn(table, 's', 't')
    expect((await describeTable(table)).clusteringColumns).toEqual(['t.a'])
    expect(await refusal(dropColumns(table, 't'))).toMatch(/used for clustering/)
  })

  test('respect constraints and generated columns', async () => {
    const table = await tableOf(`${NESTED}, twice INT GENERATED ALWAYS AS (id * 2)`, [NESTED_ROW], MAPPED)
    await addConstraint(table, 'ok', "s IS NOT NULL AND s.a > 0 AND l[0].a > 0 AND m['k'].a > 0")
    for (const column of ['s', ['s', 'a'], ['l', 'element', 'a'], ['m', 'value', 'a']]) {
      expect(await refusal(renameColumn(table, column, 'x'))).toMatch(/the constraint 'ok' uses it/)
    }
    await dropColumns(table, [
      ['s', 'b'],
      ['l', 'element', 'b'],
      ['m', 'value', 'b'],
    ])
    expect(await refusal(dropColumns(table, 'id'))).toMatch(/the generated column 'twice' uses it/)
    await dropColumns(table, ['id', 'twice'])
    expect(await rowsOf(table)).toEqual([{ s: { a: 2 }, l: [{ a: 4 }], m: { k: { a: 6 } } }])
  })

  test('keep the statistics columns in step', async () => {
    const table = await tableOf(NESTED, [], { ...MAPPED, [STATS]: 'ID, s.a, s.b' })
    await renameColumn(table, 's', 'my s')
    await dropColumns(table, [['my s', 'a']])
    expect((await table.snapshot()).properties[STATS]).toBe('ID,`my s`.b')
  })

  test("keep Spark's text of a type with VARCHAR in step", async () => {
    const table = await tableOf('s STRUCT<string: STRING, `a,b`: VARCHAR(3), c: MAP<CHAR(2), INT>>', [], MAPPED)
    await renameColumn(table, ['s', 'a,b'], 'v')
    await dropColumns(table, [['s', 'string']])
    await addColumns(table, 'n VARCHAR(9)', { parent: 's' })
    await alterColumn(table, ['s', 'v'], { type: 'VARCHAR(4)' })
    const [{ metadata }] = (await table.snapshot()).schema.fields
    expect(metadata['__CHAR_VARCHAR_TYPE_STRING']).toBe('struct<v:varchar(4),c:map<char(2),int>,n:varchar(9)>')
    expect(await refusal(alterColumn(table, ['s', 'v'], { type: 'VARCHAR(3)' }))).toMatch(/not a widening/)
  })
})
