import { column, schema, types } from '@siltlake/core'
import { deleteRows, merge, update, upsert } from '@siltlake/dml'
import { deltaTable } from '@siltlake/log'
import { expectTypeOf, test } from 'vitest'

const table = deltaTable('orders', {
  schema: schema({
    id: column(types.long, { nullable: false }),
    note: types.string,
    place: types.struct({ city: types.string }),
  }),
})
const on = 't.id = s.id'

test('assignments name columns and their fields', async () => {
  const { metrics } = await update(table, { set: { note: "'x'", 'place.city': 'note' } })
  expectTypeOf(metrics.numUpdatedRows).toBeNumber()
  expectTypeOf((await deleteRows(table)).metrics.numDeletedRows).toBeNumber()
  await update('a/path', { set: { anything: '1' } })
  // @ts-expect-error no such column
  await update(table, { set: { nose: "'x'" } })
  // @ts-expect-error a value is SQL
  await update(table, { set: { id: 1n } })
})

test("a merge's source may lack columns and have others, but not mistype one", async () => {
  await merge(table, [{ id: 1, op: 'delete' }, { note: 'x' }], { on, whenMatched: [{ delete: true }] })
  await merge('a/path', [{ a: 1 }], { on, whenNotMatched: [{ insert: { a: 'a' } }] })
  // @ts-expect-error id is a long
  await merge(table, [{ id: true }], { on, whenMatched: [{ update: '*' }] })
  // @ts-expect-error no such column
  await merge(table, [], { on, whenNotMatched: [{ insert: { nose: '1' } }] })
  // @ts-expect-error one action a clause
  await merge(table, [], { on, whenMatched: [{ update: '*', delete: true }] })
  // @ts-expect-error there is no source row to take every column from
  await merge(table, [], { on, whenNotMatchedBySource: [{ update: '*' }] })
})

test("an upsert takes the table's rows and column names", async () => {
  await upsert(table, [{ id: '1' }], { key: ['id'], latestBy: 'note' })
  // @ts-expect-error no such column
  await upsert(table, [], { key: 'di' })
  // @ts-expect-error id is required
  await upsert(table, [{ note: 'x' }], { key: 'id' })
})
