import {
  appender,
  type ChangeType,
  deltaTable,
  foreachBatch,
  joinStreams,
  joinTable,
  merge,
  type Row,
  type Stream,
  streamChanges,
  streamTable,
  write,
  writeStream,
} from 'siltlake'
import { expectTypeOf, test } from 'vitest'

const orders = deltaTable<{ id: bigint; user: number }>('orders')
const users = deltaTable<{ user: number; name: string }>('users')

test('streams carry their rows through columns and joins', () => {
  expectTypeOf(streamTable(orders, { columns: ['id'] })).toEqualTypeOf<Stream<{ id: bigint }>>()
  expectTypeOf(streamChanges(orders, { columns: ['_change_type'] })).toEqualTypeOf<
    Stream<{ _change_type: ChangeType }>
  >()
  expectTypeOf(joinTable(streamTable(orders), users, { on: '', type: 'left' })).toEqualTypeOf<
    Stream<{ id: bigint; name: string | null; user: number }>
  >()
  expectTypeOf(joinStreams(streamTable(orders), streamTable(users), { on: '', columns: 'id' })).toEqualTypeOf<
    Stream<Row>
  >()
  // @ts-expect-error There is no such column.
  streamTable(orders, { columns: ['total'] })
  // @ts-expect-error A table never knows that a row has no match to come.
  joinTable(streamTable(orders), users, { on: '', type: 'full' })
})

test('batches and appenders are typed', async () => {
  await foreachBatch(
    streamTable(orders),
    async (batch) => {
      expectTypeOf(await batch.toArray()).toEqualTypeOf<{ id: string; user: number }[]>()
      await write(orders, batch, { txn: batch.txn })
      await merge(orders, batch, { on: '', txn: batch.txn })
    },
    { values: 'json' },
  )
  await appender(orders).append({ id: 1, user: 1 })
  // @ts-expect-error The user is missing.
  await appender(orders).append({ id: 1 })
  // @ts-expect-error There is no such column.
  await writeStream(orders, streamTable(orders), { checkpoint: 'c', partitionBy: ['day'] })
})
