import { addConstraint, setProperties } from '@siltlake/alter'
import type { ErrorCode } from '@siltlake/core'
import type { Context } from '../context.ts'

/** A `silt` command, with the error that it should meet, if any; or a call of the API, for what has no command. */
export type Step =
  | { readonly args: readonly string[]; readonly refusal?: ErrorCode }
  | { readonly code: string; readonly run: (context: Context) => Promise<unknown> }

const SCHEMA = 'id BIGINT, country STRING, customer STRING, amount DECIMAL(9,2), placed TIMESTAMP'

export const TOUR: readonly { readonly topic: string; readonly steps: readonly Step[] }[] = [
  {
    topic: 'A CSV file becomes a partitioned Delta table',
    steps: [{ args: ['write', 'orders', 'january.csv', '--partition-by', 'country', '--schema', SCHEMA] }],
  },
  {
    topic: 'Every digit comes back: 64-bit ids, decimals, microseconds',
    steps: [{ args: ['read', 'orders', '--where', "placed < '2025-01-01 00:16'"] }],
  },
  {
    topic: 'New columns join the schema when you ask',
    steps: [
      { args: ['write', 'orders', 'february.jsonl', '--merge-schema'] },
      { args: ['read', 'orders', '--columns', 'customer, amount, gift', '--where', 'id >= 9007199254750992'] },
    ],
  },
  {
    topic: 'Partitions and statistics skip the files that cannot match',
    steps: [{ args: ['read', 'orders', '--where', "country = 'NZ' AND placed >= '2025-02-01'", '--explain'] }],
  },
  {
    topic: 'A write that would lose a digit or break a constraint is refused whole',
    steps: [
      { args: ['write', 'orders', 'rounding.csv'], refusal: 'INVALID_VALUE' },
      {
        code: "await addConstraint('orders', 'positive', 'amount > 0')",
        run: (context) => addConstraint(context.table('orders'), 'positive', 'amount > 0', context.operation),
      },
      { args: ['write', 'orders', 'refund.csv'], refusal: 'CONSTRAINT_VIOLATION' },
    ],
  },
  {
    topic: 'A merge updates and inserts by key, and the change feed says what it did',
    steps: [
      {
        code: "await setProperties('orders', { 'delta.enableChangeDataFeed': true })",
        run: (context) =>
          setProperties(context.table('orders'), { 'delta.enableChangeDataFeed': true }, context.operation),
      },
      { args: ['merge', 'orders', 'corrections.csv', '--on', 'id'] },
      { args: ['changes', 'orders', '--from', '4', '--columns', 'id, customer, amount, _change_type'] },
    ],
  },
  {
    topic: 'OPTIMIZE merges small files, and changes no row',
    steps: [{ args: ['optimize', 'orders'] }],
  },
  {
    topic: 'Every version is on record, and can still be read or restored',
    steps: [
      { args: ['read', 'orders', '--count', '--version', '0'] },
      { args: ['restore', 'orders', '--version', '3'] },
      { args: ['read', 'orders', '--count'] },
      { args: ['history', 'orders'] },
    ],
  },
]
