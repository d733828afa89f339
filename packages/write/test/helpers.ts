import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { scan } from '@siltlake/scan'

/** The actions of one kind in a commit, straight from its file. */
export function logged(folder: string, version: number, kind: string): any[] {
  const text = readFileSync(join(folder, '_delta_log', `${String(version).padStart(20, '0')}.json`), 'utf8')
  return text
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line)[kind] ?? [])
}

export function statsOf(folder: string, version = 0) {
  return JSON.parse(logged(folder, version, 'add')[0].stats)
}

/** Every file outside the log. */
export function dataFiles(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !path.startsWith('_delta_log'))
    .sort()
}

/** A table's rows in the order of their `id`. */
export async function byId(table: any, options: any = {}): Promise<any[]> {
  const rows: any[] = await scan(table, options).toArray()
  return rows.sort((a, b) => Number(a.id) - Number(b.id))
}

export async function ids(table: any, where?: string): Promise<number[]> {
  return (await byId(table, { where })).map(({ id }) => Number(id))
}
