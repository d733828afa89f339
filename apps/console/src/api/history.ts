import type { TableName } from '../address.ts'
import { quoteName } from '../format.ts'
import { runStatement } from './client.ts'

type Texts = Readonly<Record<string, string | undefined>>

export interface Commit {
  readonly version: string
  readonly timestamp: string
  readonly operation: string | null
  readonly userName: string | null
  readonly userMetadata: string | null
  readonly engineInfo: string | null
  readonly operationParameters: Texts
  readonly operationMetrics: Texts
}

/** How far back a page looks for the commit that it starts with. */
export const RECENT_COMMITS = 100

/** The newest commits, newest first. */
export async function loadHistory({ schema, name }: TableName, limit: number, signal: AbortSignal): Promise<Commit[]> {
  const sql = `DESCRIBE HISTORY ${quoteName(schema, name)} LIMIT ${limit}`
  const { columns, rows } = await runStatement({ sql, maxRows: limit }, signal)
  return rows.map((row) => Object.fromEntries(columns.map((column, at) => [column.name, row[at]])) as unknown as Commit)
}

export function changesRows({ operation }: Commit): boolean {
  return /^(?:WRITE|STREAMING|COPY|DELETE|UPDATE$|MERGE|TRUNCATE|RESTORE|REVERT)|AS SELECT$/.test(operation ?? '')
}

/** The columns that an OPTIMIZE ordered the rows by. */
export function orderedBy({ operationParameters: { zOrderBy, clusterBy } }: Commit): string[] {
  return [zOrderBy, clusterBy].flatMap((json = '[]') => {
    try {
      return [JSON.parse(json) as unknown].flat().filter((name) => typeof name === 'string')
    } catch {
      return []
    }
  })
}
