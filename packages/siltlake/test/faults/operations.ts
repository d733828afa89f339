// A table with a past, and the operations that the store fails in.
import { DAY, ROUNDS } from '@siltlake/testkit'
import {
  checkpoint,
  clone,
  deleteRows,
  type DeltaTable,
  deltaTable,
  merge,
  optimize,
  reorg,
  restore,
  revert,
  setProperties,
  type Store,
  vacuum,
  write,
} from 'siltlake'
import { vi } from 'vitest'

const VECTORS_AND_FEED = { 'delta.enableDeletionVectors': true, 'delta.enableChangeDataFeed': true }

export const TABLES = {
  'deletion vectors, change feed and V2 checkpoints': {
    ...VECTORS_AND_FEED,
    'delta.checkpointPolicy': 'v2',
    'delta.enableInCommitTimestamps': true,
  },
  plain: {},
  Iceberg: { ...VECTORS_AND_FEED, 'delta.universalFormat.enabledFormats': 'iceberg' },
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
  run(table: DeltaTable, options: { signal?: AbortSignal }, storage: Store): Promise<unknown>
  /** How old the first versions are. */
  days?: number
  /** The table that it changes, if not `t`. */
  target?: string
  /** Whether it rightly removes rows that were appended before it began. */
  replaces?: boolean
}

const txn = { appId: 'job', version: 1 }

/** For the longer runs. */
const MORE_OPERATIONS: Record<string, Operation> = {
  creation: {
    run: (_, options, storage) => write(deltaTable('new', { storage }), rowsOf(1, 2), { ...options, txn }),
    target: 'new',
  },
  DELETE: { run: (table, options) => deleteRows(table, { ...options, where: 'id IN (3, 4)' }) },
  replaceWhere: {
    run: (table, options) =>
      write(table, rowsOf(4, 7), { ...options, mode: 'overwrite', replaceWhere: 'id IN (4, 7, 8)', txn }),
  },
  'Z-order': { run: (table, options) => optimize(table, { ...options, zOrderBy: ['id'] }) },
  REORG: { run: (table, options) => reorg(table, { ...options, apply: 'purge' }) },
  revert: { run: (table, options) => revert(table, { ...options, version: 2, txn }) },
  backfill: { run: (table, options) => setProperties(table, { 'delta.enableRowTracking': true }, options) },
}

export const OPERATIONS: Record<string, Operation> = {
  MERGE: {
    run: (table, options) =>
      merge(table, rowsOf(3, 4, 12), {
        ...options,
        on: 't.id = s.id',
        whenMatched: [{ update: { n: 't.n + s.n' } }],
        whenNotMatched: [{ insert: '*' }],
        txn,
      }),
  },
  checkpoint: { run: (table, options) => checkpoint(table, options) },
  append: { run: (table, options) => write(table, rowsOf(10, 11), { ...options, txn }) },
  'log clean-up': { run: (table, options) => checkpoint(table, options), days: 40 },
  OPTIMIZE: { run: (table, options) => optimize(table, options) },
  VACUUM: { run: (table, options) => vacuum(table, options), days: 10 },
  RESTORE: { run: (table, options) => restore(table, { ...options, version: 1 }), replaces: true },
  'deep clone': {
    run: (table, options, storage) => clone(table, deltaTable('copy', { storage }), { ...options, replace: true }),
    target: 'copy',
  },
  ...(ROUNDS > 1 && MORE_OPERATIONS),
}
