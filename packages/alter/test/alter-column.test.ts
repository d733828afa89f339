import { addConstraint, alterColumn } from '@siltlake/alter'
import { types } from '@siltlake/core'
import { checkpoint, deltaTable } from '@siltlake/log'
import { write } from '@siltlake/write'
import { describe, expect, test } from 'vitest'
import { lastCommit, MAPPED, refusal, rowsOf, shapeOf, tableOf, WIDENING } from './tables.ts'

describe('types', () => {
  test.each([
    ['TINYINT', 'BIGINT', -7, '-7', 'v = -7'],
    ['INT', 'DOUBLE', 7, 7, 'v = 7'],
    ['FLOAT', 'DOUBLE', Math.fround(0.1), Math.fround(0.1), 'v > 0.1D'],
    ['BIGINT', 'DECIMAL(22, 2)', 7n, '7.00', 'v = 7'],
    ['DECIMAL(3, 1)', 'DECIMAL(30, 4)', '1.5', '1.5000', 'v = 1.5'],
    ['DATE', 'TIMESTAMP_NTZ', '2024-02-29', expect.stringMatching(/^2024-02-29T00:00:00/), "v = '2024-02-29'"],
  ])('%s widens to %s, and old statistics still find the row', async (from, type, v, widened, where) => {
    const table = await tableOf(`v ${from}`, [{ v }], { ...WIDENING, 'delta.feature.timestampNtz': 'supported' })
    await checkpoint(table)
    await alterColumn(table, 'v', { type })
    expect(await rowsOf(table, where)).toEqual([{ v: widened }])
    await checkpoint(table)
    expect(await rowsOf(deltaTable(table.location), where)).toEqual([{ v: widened }])
  })

  test('each change is recorded on the nearest field', async () => {
    const table = await tableOf('m MAP<STRING, ARRAY<SMALLINT>>', [{ m: { k: [1] } }], WIDENING)
    await alterColumn(table, ['m', 'value', 'element'], { type: types.integer })
    await alterColumn(table, ['m', 'value', 'element'], { type: 'BIGINT' })
    expect((await table.snapshot()).schema.fields[0].metadata['delta.typeChanges']).toEqual([
      { fromType: 'short', toType: 'integer', fieldPath: 'value.element' },
      { fromType: 'integer', toType: 'long', fieldPath: 'value.element' },
    ])
    expect(await rowsOf(table)).toEqual([{ m: { k: ['1'] } }])
  })

  test('void becomes anything, with no feature', async () => {
    const table = await tableOf('id INT, v VOID', [{ id: 1 }], MAPPED)
    expect(await refusal(alterColumn(table, 'id', { type: 'BIGINT' }))).toMatch(/delta.enableTypeWidening to true/)
    await alterColumn(table, 'v', { type: 'STRUCT<a: STRING>' })
    await write(table, [{ id: 2, v: { a: 'x' } }])
    expect((await rowsOf(table)).map(({ v }) => v)).toEqual([null, { a: 'x' }])
    expect((await table.snapshot()).features).not.toContain('typeWidening')
  })

  test.each([
    ['n', 'SMALLINT', /from integer to short: that is not a widening/],
    ['n', 'BIGINT NOT NULL', /SYNTAX_ERROR/],
    ['l', 'ARRAY<BIGINT>', /one at a time/],
    ['source', 'BIGINT', /the generated column 'g' uses it/],
    ['g', 'BIGINT', /is generated/],
    ['n', 'DOUBLE', /the constraint 'c' uses it/],
  ])('%s cannot become %s', async (column, type, message) => {
    const table = await tableOf('n INT, l ARRAY<INT>, source INT, g INT GENERATED ALWAYS AS (source + 1)', [], WIDENING)
    await addConstraint(table, 'c', "CAST(n AS STRING) = '1'")
    expect(await refusal(alterColumn(table, column, { type }))).toMatch(message)
  })

  test('a partition column widens only if its values stay the same', async () => {
    const row = { i: 1, half: 0.5, tenth: Math.fround(0.1), v: 1 }
    const table = await tableOf('i INT, half FLOAT, tenth FLOAT, v INT', [row], WIDENING, ['i', 'half', 'tenth'])
    await alterColumn(table, 'i', { type: 'DECIMAL(12, 2)' })
    await alterColumn(table, 'half', { type: 'DOUBLE' })
    expect(await refusal(alterColumn(table, 'tenth', { type: 'DOUBLE' }))).toMatch(/'0.1' would become another number/)
    expect(await rowsOf(table, 'i = 1 AND half = 0.5')).toMatchObject([{ i: '1.00', half: 0.5 }])
  })
})

test('comments and defaults are set and removed, and no change is no commit', async () => {
  const table = await tableOf('id INT, n INT', [{ id: 1 }])
  await alterColumn(table, 'n', { comment: 'count', default: '2 + 3' })
  const { operation, column } = await lastCommit(table)
  expect([operation, JSON.parse(column).metadata]).toEqual([
    'CHANGE COLUMN',
    { comment: 'count', CURRENT_DEFAULT: '2 + 3' },
  ])
  const same = { comment: 'count', type: 'INT', nullable: true, position: { after: 'n' } }
  expect(await alterColumn(table, 'n', same)).toMatchObject({ version: 1, committed: false })
  await write(table, [{ id: 2 }])
  await alterColumn(table, 'n', { comment: null, default: null })
  await write(table, [{ id: 3 }])
  expect((await rowsOf(table)).map(({ n }) => n)).toEqual([null, 5, null])
  expect((await table.snapshot()).schema.fields[1].metadata).toEqual({})
  expect(await refusal(alterColumn(table, 'n', { default: "'many'" }))).toMatch(/many/)
  expect(await refusal(alterColumn(table, 'n', { default: 'id' }))).toMatch(/default of n/)
  expect(await refusal(alterColumn(table, 'n', { nulable: false } as object))).toMatch(/Did you mean 'nullable'/)
})

test('a column that moves into or out of the indexed ones is still found', async () => {
  const properties = { 'delta.dataSkippingNumIndexedCols': 1 }
  const table = await tableOf('a INT, s STRUCT<x: INT, y: INT>', [{ a: 1, s: { x: 2, y: 3 } }], properties)
  await alterColumn(table, 'a', { position: { after: 's' } })
  await alterColumn(table, ['s', 'y'], { position: 'first' })
  expect((await lastCommit(table)).position).toBe('FIRST')
  await write(table, [{ a: 3, s: { x: 2, y: 1 } }])
  await checkpoint(table)
  expect(await shapeOf(table)).toBe('struct<s:struct<y:integer,x:integer>,a:integer>')
  const reopened = deltaTable(table.location)
  expect(await rowsOf(reopened, 's.y = 3')).toEqual([{ a: 1, s: { x: 2, y: 3 } }])
  expect(await rowsOf(reopened, 'a = 3')).toEqual([{ a: 3, s: { x: 2, y: 1 } }])
})

test('the fields of a struct that a constraint uses whole keep their order', async () => {
  const table = await tableOf('s STRUCT<x: INT, y: INT>', [])
  await addConstraint(table, 'named', 's.x < s.y')
  await alterColumn(table, ['s', 'y'], { position: 'first' })
  await addConstraint(table, 'whole', "CAST(s AS STRING) <> '{1, 2}'")
  expect(await refusal(alterColumn(table, ['s', 'x'], { position: 'first' }))).toMatch(/the constraint 'whole' uses it/)
})
