import { addColumns, addConstraint, alterColumn, dropConstraint, setProperties } from '@siltlake/alter'
import type { DeltaTable } from '@siltlake/log'
import { write } from '@siltlake/write'
import { expect, test } from 'vitest'
import { lastCommit, racing, refusal, tableOf } from './tables.ts'

const ROWS = [
  { id: 1n, n: 5, s: { a: 1 } },
  { id: 2n, n: null, s: null },
]
const SCHEMA = 'id BIGINT, n INT, s STRUCT<a: INT>'

test('a constraint binds later writes until it is dropped', async () => {
  const table = await tableOf(SCHEMA, ROWS)
  await addConstraint(table, 'Positive', 'id > 0 -- always')
  expect(await lastCommit(table)).toEqual({ operation: 'ADD CONSTRAINT', name: 'Positive', expr: 'id > 0 -- always' })
  expect((await table.snapshot()).properties).toEqual({ 'delta.constraints.positive': 'id > 0 -- always' })
  expect((await addConstraint(table, 'positive', 'id > 0 -- always')).committed).toBe(false)
  expect(await refusal(addConstraint(table, 'POSITIVE', 'id > -1'))).toMatch(/exists already/)
  expect(await refusal(write(table, [{ id: 0n }]))).toMatch(/CONSTRAINT_VIOLATION/)

  expect(await refusal(dropConstraint(table, 'positiv'))).toMatch(/Did you mean 'positive'/)
  await dropConstraint(table, 'POSITIVE')
  expect(await lastCommit(table)).toMatchObject({ operation: 'DROP CONSTRAINT', existed: 'true' })
  expect((await dropConstraint(table, 'positive', { ifExists: true })).committed).toBe(false)
  expect((await write(table, [{ id: 0n }])).version).toBe(3)
})

test('a row for which the condition is false or null is shown', async () => {
  const table = await tableOf(SCHEMA, ROWS)
  await expect(addConstraint(table, 'c', 'n > 0')).rejects.toMatchObject({
    code: 'CONSTRAINT_VIOLATION',
    constraint: 'c',
    row: ROWS[1],
    message: expect.stringContaining('{"n":null,"id":"2","s":null}'),
  })
  await expect(addConstraint(table, 'c', 'id > 1')).rejects.toMatchObject({ row: ROWS[0] })
  expect(await refusal(addConstraint(table, 'c', 'false'))).toMatch(/CONSTRAINT_VIOLATION/)
  expect((await table.snapshot()).version).toBe(0)
})

test.each([
  ['nope > 0', /COLUMN_NOT_FOUND/],
  ['id + 1', /TYPE_MISMATCH/],
  ['id > 0) OR (true', /SYNTAX_ERROR/],
])('%s is no constraint', async (sql, message) => {
  expect(await refusal(addConstraint(await tableOf(SCHEMA, []), 'c', sql))).toMatch(message)
})

test('a constraint cannot be set as a property', async () => {
  const table = await tableOf(SCHEMA, ROWS)
  expect(await refusal(setProperties(table, { 'Delta.Constraints.c': 'n > 0' }))).toMatch(/use addConstraint/)
})

test('NOT NULL is checked against old rows, nested and added columns included', async () => {
  const table = await tableOf(SCHEMA, ROWS, {}, ['n'])
  await addColumns(table, '`null` INT, l ARRAY<STRUCT<a: INT>>')
  for (const column of ['n', ['s', 'a']]) {
    await expect(alterColumn(table, column, { nullable: false })).rejects.toMatchObject({ row: ROWS[1] })
  }
  expect(await refusal(alterColumn(table, 'null', { nullable: false }))).toMatch(/Cannot make null NOT NULL/)
  expect(await refusal(alterColumn(table, ['l', 'element', 'a'], { nullable: false }))).toMatch(/inside an array/)
  await alterColumn(table, 'id', { nullable: false })
  await expect(write(table, [{ id: null, n: 1 }])).rejects.toMatchObject({ column: 'id' })
  await alterColumn(table, 'id', { nullable: true })
  expect((await write(table, [{ id: null, n: 1 }])).committed).toBe(true)
})

test.each([
  ['CHECK', (table: DeltaTable) => addConstraint(table, 'c', 'id > 0')],
  ['NOT NULL', (table: DeltaTable) => alterColumn(table, 'id', { nullable: false })],
])('a blind append during the validation of %s is a conflict', async (_, change) => {
  const table = await tableOf(SCHEMA, ROWS)
  const raced = racing(table, async () => (await write(table, [{ id: null }])).committed)
  await expect(change(raced)).rejects.toMatchObject({ code: 'CONCURRENT_APPEND', retryable: true })
})

test('a change that reads no rows passes a concurrent append', async () => {
  const table = await tableOf(SCHEMA, ROWS)
  const raced = racing(table, async () => (await write(table, [{ id: null }])).committed)
  expect((await alterColumn(raced, 'id', { comment: 'key' })).version).toBe(2)
})
