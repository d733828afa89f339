import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { tempFolder } from '@siltlake/testkit'
import type { Row } from 'siltlake'
import { spark } from './engines.ts'
import { identifiers } from './literal.ts'

/** The columns of `items`. */
export const ITEMS = 'id bigint, name string, part string'

/** Plain rows, for tests that are not about values. `part` is `even` or `odd`. */
export function items(...ids: number[]): Row[] {
  return ids.map((id) => ({ id: BigInt(id), name: `item ${id}`, part: id % 2 ? 'odd' : 'even' }))
}

/** A path for a table, removed when the test ends. Its name needs escaping in a URL. */
export function newTable(): string {
  return join(tempFolder(), 'a table')
}

export function logFiles(table: string): string[] {
  return readdirSync(join(table, '_delta_log')).sort()
}

export function logPath(table: string, version: number, extension: string): string {
  return join(table, '_delta_log', `${String(version).padStart(20, '0')}.${extension}`)
}

/** The bodies of one kind of action in a commit. */
export function actionsOf(table: string, version: number, kind: string): any[] {
  const text = readFileSync(logPath(table, version, 'json'), 'utf8')
  return text.split('\n').flatMap((line) => (line && JSON.parse(line)[kind]) || [])
}

/** Deletes the log files below a version, so that no reader can fall back on them. */
export async function truncateLog(table: string, version: number): Promise<void> {
  for (const name of logFiles(table)) {
    if (Number(/^\.?(\d{20})\./.exec(name)?.[1]) < version) rmSync(join(table, '_delta_log', name))
  }
  await spark.forget()
}

/** A column's DDL type, and its values from the first row on. */
export type Columns = Record<string, [type: string, ...values: unknown[]]>

/** A schema and rows from columns, numbered by an `id`. Every column ends in at least one null. */
export function fromColumns(columns: Columns): { schema: string; rows: Row[] } {
  const entries = Object.entries(columns)
  const length = Math.max(...entries.map(([, column]) => column.length))
  return {
    schema: ['id bigint', ...entries.map(([name, [type]]) => `${identifiers([name])} ${type}`)].join(', '),
    rows: Array.from({ length }, (_, row) => ({
      id: BigInt(row),
      ...Object.fromEntries(entries.map(([name, column]) => [name, column[row + 1] ?? null])),
    })),
  }
}
