import { HandLog } from '@siltlake/testkit'
import { changes, type ChangesOptions, type TableRef, write } from 'siltlake'

export const FEED = { 'delta.enableChangeDataFeed': 'true' }

export const items = (...ids: number[]) => ids.map((id) => ({ id, part: id % 2 ? 'odd' : 'even' }))

/** A table with the feed on, and a commit for each list of ids. */
export async function appended(...commits: number[][]): Promise<HandLog> {
  const log = new HandLog()
  await write(log.folder, items(...commits[0]), { properties: FEED })
  for (const ids of commits.slice(1)) await write(log.folder, items(...ids))
  return log
}

/** Each change as `VERSION TYPE ID`. */
export async function feed(table: TableRef, options: Omit<ChangesOptions, 'columns' | 'values'>): Promise<string[]> {
  const rows = await changes(table, {
    ...options,
    columns: "concat_ws(' ', CAST(_commit_version AS STRING), _change_type, CAST(CAST(id AS INT) AS STRING)) AS text",
  }).toArray()
  return rows.map(({ text }) => text as string)
}

/** The first step of a read, which must fail if any would. */
export function firstRow(table: TableRef, options: ChangesOptions): Promise<unknown> {
  return changes(table, options as { from: number })
    .rows()
    [Symbol.asyncIterator]()
    .next()
}
