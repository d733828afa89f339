import { join } from 'node:path'
import { collect, tempFolder } from '@siltlake/testkit'
import { type AddFile, deltaTable, scan, type Snapshot, type TableRef, write } from 'siltlake'

export const VECTORS = { 'delta.enableDeletionVectors': 'true' }
export const FEED = { 'delta.enableChangeDataFeed': 'true' }
export const ROW_IDS = { 'delta.enableRowTracking': 'true' }

export const rows = (...ids: number[]) => ids.map((id) => ({ id }))

/** Its name needs escaping in a URI. */
export const newPath = (): string => join(tempFolder(), 'a 100% table')

export async function tableOf(ids: number[], properties: Record<string, string> = {}): Promise<string> {
  const table = newPath()
  await write(table, rows(...ids), { schema: 'id int', properties })
  return table
}

export async function idsOf(table: TableRef, version?: number): Promise<number[]> {
  const found = await scan(table, { version }).toArray()
  return found.map((row) => Number((row as { id: unknown }).id)).sort((a, b) => a - b)
}

export const latest = (table: string): Promise<Snapshot> => deltaTable(table).snapshot()

export const filesOf = async (table: string): Promise<AddFile[]> => collect((await latest(table)).files())
