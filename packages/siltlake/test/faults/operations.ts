// A table with a past, and the operations that the store fails in.
import { DAY } from '@siltlake/testkit'
import {
  checkpoint,
  clone,
  deleteRows,
  type DeltaTable,
  deltaTable,
  merge,
  optimize,
  restore,
  type Store,
  vacuum,
  write,
} from 'siltlake'
import { vi } from 'vitest'

const VECTORS_AND_FEED = { 'delta.enableDeletionVectors': true, 'delta.enableChangeDataFeed': true }

export const TABLES = {
  Iceberg: { ...VECTORS_AND_FEED, 'delta.universalFormat.enabledFormats': 'iceberg' },
  'deletion vectors, change feed and V2 checkpoints': {
    ...VECTORS_AND_FEED,
    'delta.checkpointPolicy': 'v2',
    'delta.enableInCommitTimestamps': true,
  },
  plain: {},
}

export const rowsOf = (...ids: number[]) => ids.map((id) => ({ id, n: 1, p: id % 2 ? 'odd' : 'even' }))

/** The last version of `makeTable`. The next is due a checkpoint. */
export const LAST = 3

/** Versions 0 to 2 are `days` old, with a checkpoint at 2 and a file that it has removed. Needs a fake `Date`. */
export async function makeTable(storage: Store, properties: object, days: number) {
  const table = deltaTable('t', { storage })
  await write(table, rowsOf(0), { partitionBy: ['p'], properties: { ...properties, 'delta.checkpointInterval': 2 } })
  await write(table, rowsOf(2, 3, 4, 5), { mode: 'overwrite' })
  await write(table, rowsOf(6, 8))
  vi.setSystemTime(Date.now() + days * DAY)
  await deleteRows(table, { where: 'id = 2' })
  vi.setSystemTime(Date.now() + 1000)
}

export interface Operation {
  run(table: DeltaTable, storage: Store): Promise<unknown>
  /** How old the first versions are. */
  days?: number
  /** The table that it changes, if not `t`. */
  target?: string
  /** Whether it rightly removes rows that were appended before it began. */
  replaces?: boolean
}

const txn = { appId: 'job', version: 1 }

export const OPERATIONS: Record<string, Operation> = {
  append: { run: (table) => write(table, rowsOf(10, 11), { txn }) },
  MERGE: {
    run: (table) =>
      merge(table, rowsOf(3, 4, 12), {
        on: 't.id = s.id',
        whenMatched: [{ update: { n: 't.n + s.n' } }],
        whenNotMatched: [{ insert: '*' }],
        txn,
      }),
  },
  checkpoint: { run: (table) => checkpoint(table) },
  'log clean-up': { run: (table) => checkpoint(table), days: 40 },
  OPTIMIZE: { run: (table) => optimize(table) },
  VACUUM: { run: (table) => vacuum(table), days: 10 },
  'deep clone': {
    run: (table, storage) => clone(table, deltaTable('copy', { storage }), { replace: true }),
    target: 'copy',
  },
  RESTORE: { run: (table) => restore(table, { version: 1 }), replaces: true },
}
