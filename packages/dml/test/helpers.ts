import { changes } from '@siltlake/cdf'
import { deltaTable, type TableRef } from '@siltlake/log'
import { resolveTable } from '@siltlake/log/internal'
import { toRows } from '@siltlake/core/internal'
import { scan } from '@siltlake/scan'
import { planQuery, readFiles } from '@siltlake/scan/internal'
import { memoryStore } from '@siltlake/storage'
import { collect, watchStore } from '@siltlake/testkit'
import { write, type WriteOptions } from '@siltlake/write'

export const VECTORS = { 'delta.enableDeletionVectors': true }
export const FEED = { 'delta.enableChangeDataFeed': true }
/** Properties for the two ways in which rows leave a file. */
export const MODES = [
  { mode: 'deletion vectors', properties: VECTORS },
  { mode: 'rewriting', properties: {} },
]
export const UPSERT = { on: 't.id = s.id', whenMatched: [{ update: '*' }], whenNotMatched: [{ insert: '*' }] } as const

export const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, at) => from + at)
export const items = (ids: number[], v = 'old') => ids.map((id) => ({ id, v }))

/** A table in memory with a commit for each list of rows. Its columns are `id INT, v STRING` unless given. */
export async function tableOf(options: WriteOptions, ...commits: object[][]) {
  const store = watchStore(memoryStore())
  const open = (config = {}) => deltaTable('t', { storage: store, config })
  const table = open()
  for (const rows of commits) await write(table, rows, { schema: 'id INT, v STRING', ...options })
  store.calls.length = 0
  return {
    table,
    store,
    open,
    /** The data files that have been read since the last call. */
    reads: () => [
      ...new Set(
        store.calls
          .splice(0)
          .filter(isDataRead)
          .map(({ path }) => path),
      ),
    ],
    /** Every file outside the log. */
    stored: async () => {
      const entries = await collect(store.list('t', { recursive: true }))
      return entries.map(({ path }) => path).filter((path) => !path.includes('_delta_log'))
    },
    /** Lets `rivals` commit just before the next commit is tried. */
    beforeCommit: (rivals: () => Promise<unknown>) => {
      store.intercept = async ({ method, path }, proceed) => {
        if (method !== 'create' || !path.endsWith('.json')) return proceed()
        store.intercept = undefined
        await rivals()
        return proceed()
      }
    },
  }
}

const isDataRead = ({ method, path }: { method: string; path: string }) =>
  method === 'read' && /^t\/[^_].*\.parquet$/.test(path)

/** A table's rows, in JSON form and in the order of `id`. */
export async function rowsOf(table: TableRef): Promise<any[]> {
  const rows: any[] = await scan(table, { values: 'json' }).toArray()
  return rows.sort((a, b) => Number(a.id) - Number(b.id))
}

/** Each row as `id:v`. */
export async function shown(table: TableRef): Promise<string> {
  return (await rowsOf(table)).map(({ id, v }) => `${id}:${v}`).join(' ')
}

/** One commit's changes, each as `type id:v`. */
export async function feedOf(table: TableRef, version: number): Promise<string[]> {
  const rows: any[] = await changes(table, { from: version, to: version }).toArray()
  return rows.map((row) => `${row._change_type} ${row.id}:${row.v}`).sort()
}

export async function liveFiles(table: TableRef) {
  return collect((await resolveTable(table).snapshot()).files())
}

/** Each `id` with its row id and row commit version. */
export async function tracking(table: TableRef): Promise<Record<number, number[]>> {
  const snapshot = await resolveTable(table).snapshot()
  const batches = await collect(readFiles(snapshot, planQuery(snapshot.layout, { rowIds: true }), snapshot.files()))
  const rows = batches.flatMap(({ batch }) => toRows(batch))
  return Object.fromEntries(rows.map((row) => [row.id, Object.values(row).slice(-2).map(Number)]))
}
