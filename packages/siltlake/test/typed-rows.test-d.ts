import {
  column,
  type Decimal,
  deltaTable,
  type PlainDate,
  type Row,
  type RowOf,
  scan,
  schema,
  type Timestamp,
  types,
  write,
} from 'siltlake'
import { expectTypeOf, test } from 'vitest'

const orders = schema({
  id: column(types.long, { nullable: false }),
  serial: column(types.long, { nullable: false, identity: {} }),
  total: types.decimal(10, 2),
  at: types.timestamp,
  tags: types.array(types.string),
  place: types.struct({ day: column(types.date, { nullable: false }) }),
})
const table = deltaTable('orders', { schema: orders })

interface Order {
  id: bigint
  serial: bigint
  total: Decimal | null
  at: Timestamp | null
  tags: (string | null)[] | null
  place: { day: PlainDate } | null
}

test('a schema types what a scan gives', async () => {
  expectTypeOf<RowOf<typeof orders>>().toEqualTypeOf<Order>()
  expectTypeOf(await scan(table).toArray()).toEqualTypeOf<Order[]>()
  expectTypeOf(await scan(await table.snapshot(), { limit: 1 }).toArray()).toEqualTypeOf<Order[]>()
  expectTypeOf(await scan(table, { columns: ['id', 'at'] }).toArray()).toEqualTypeOf<
    { id: bigint; at: Timestamp | null }[]
  >()
  expectTypeOf(await scan(table, { columns: ['id', 'total'], values: 'json' }).toArray()).toEqualTypeOf<
    { id: string; total: string | null }[]
  >()
  expectTypeOf(await scan(table, { columns: 'id + 1 AS next' }).toArray()).toEqualTypeOf<Row[]>()
  // @ts-expect-error there is no such column
  scan(table, { columns: ['idd'] })
})

test('a schema types what a write takes', async () => {
  await write(table, [{ id: 1n }, { id: 2, total: '1.50', at: new Date(), place: { day: '2024-01-01' } }], {
    partitionBy: ['at'],
  })
  await write(table, await scan(table).toArray())
  await write(table, scan(table))
  // @ts-expect-error id is NOT NULL
  await write(table, [{ total: 1 }])
  // @ts-expect-error tags are strings
  await write(table, [{ id: 1n, tags: [true] }])
  // @ts-expect-error there is no such column
  await write(table, [{ id: 1n, totl: 1 }])
  // @ts-expect-error there is no such column
  await write(table, [], { partitionBy: ['day'] })
})

test('a row type does the same', async () => {
  const events = deltaTable<{ id: bigint; name: string | null }>('events')
  await write(events, [{ id: 1n }])
  expectTypeOf(await scan(events, { columns: ['name'] }).toArray()).toEqualTypeOf<{ name: string | null }[]>()
  // @ts-expect-error id is not a boolean
  await write(events, [{ id: true }])
})

test('without either, any object is a row', async () => {
  await write('anything', [{ a: 1 }, {} as Order], { partitionBy: ['a'] })
  expectTypeOf(await scan('anything', { columns: ['a'] }).toArray()).toEqualTypeOf<Row[]>()
  expectTypeOf(await scan(deltaTable('anything')).toArray()).toEqualTypeOf<Row[]>()
})
