import { readdirSync } from 'node:fs'
import { toScalars } from '@siltlake/core/internal'
import { type AddFile, history, type TableRef } from '@siltlake/log'
import { resolveTable } from '@siltlake/log/internal'
import { openParquet, type ParquetFile } from '@siltlake/parquet-io/internal'
import { scan } from '@siltlake/scan'
import { planQuery, readFiles } from '@siltlake/scan/internal'
import { collect } from '@siltlake/testkit'
import { write, type WriteOptions } from '@siltlake/write'

export const ITEMS = 'id int, name string, part string'

export function range(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, index) => from + index)
}

export function items(from: number, to: number): { id: number; name: string; part: string }[] {
  return range(from, to).map((id) => ({ id, name: `item ${id}`, part: id % 2 ? 'odd' : 'even' }))
}

/** Appends `commits` times `rows` items, with ids from 0. */
export async function fill(table: TableRef, commits: number, rows: number, options: WriteOptions = {}): Promise<void> {
  for (const at of range(0, commits))
    await write(table, items(at * rows, (at + 1) * rows), { schema: ITEMS, ...options })
}

export async function deleteWhere(table: TableRef, replaceWhere: string): Promise<void> {
  await write(table, [], { replaceWhere })
}

export async function filesOf(table: TableRef): Promise<AddFile[]> {
  return collect((await resolveTable(table).snapshot()).files())
}

export async function idsOf(table: TableRef, where?: string): Promise<number[]> {
  const rows = (await scan(table, { columns: ['id'], where }).toArray()) as { id: number }[]
  return rows.map(({ id }) => id).sort((a, b) => a - b)
}

/** Every row as scalars, with its row id and commit version if it has them, in order of the first column. */
export async function contentsOf(table: TableRef): Promise<unknown[][]> {
  const snapshot = await resolveTable(table).snapshot()
  const batches = await collect(readFiles(snapshot, planQuery(snapshot.layout, { rowIds: true }), snapshot.files()))
  const rows = batches.flatMap(({ batch }) => {
    const columns = batch.columns.map(toScalars)
    return range(0, batch.length).map((row) => columns.map((values) => values[row]))
  })
  return rows.sort((a, b) => Number(a[0]) - Number(b[0]))
}

export function footerOf(table: TableRef, { path, size }: AddFile): Promise<ParquetFile> {
  const { root } = resolveTable(table)
  return openParquet(root.source(root.resolve(path), size))
}

export async function operationsOf(table: TableRef): Promise<(string | undefined)[]> {
  return (await history(table)).map(({ operation }) => operation).reverse()
}

/** Everything in a table's folder but the log. */
export function storedFiles(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true })
  return entries.filter((entry) => entry.isFile() && !entry.parentPath.includes('_delta_log')).map(({ name }) => name)
}
