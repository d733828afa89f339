import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DAY, HandLog, line } from '@siltlake/testkit'

export const UNCHECKED = { 'spark.databricks.delta.retentionDurationCheck.enabled': false }

export const daysAgo = (days: number): number => Date.now() - days * DAY

export function setAge(path: string, days: number): void {
  utimesSync(path, daysAgo(days) / 1000, daysAgo(days) / 1000)
}

/** Makes files that are so many days old. */
export function plant(folder: string, days: number, ...paths: string[]): void {
  for (const path of paths) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), 'ten bytes!')
    setAge(join(folder, path), days)
  }
}

/** Every file and link on the disk, but for the table's own log. */
export function stored(folder: string, under = ''): string[] {
  return readdirSync(join(folder, under), { withFileTypes: true })
    .flatMap((entry) => {
      const path = under + entry.name
      return path === '_delta_log' ? [] : entry.isDirectory() ? stored(folder, `${path}/`) : [path]
    })
    .sort()
}

export const removed = (uri: string, days: number, members: object = {}): object =>
  line.remove(uri, { deletionTimestamp: daysAgo(days), ...members })

/** A table whose two commits are 20 days old. The first adds all these paths, and the second removes the dead ones. */
export function oldTable(
  live: string[],
  dead: string[] = [],
  { log = new HandLog(), metadata = line.metaData() } = {},
): HandLog {
  return log
    .commit(0, line.protocol(), metadata, ...[...live, ...dead].map((uri) => line.add(uri)))
    .commit(1, { commitInfo: {} }, ...dead.map((uri) => removed(uri, 20)))
    .age(1, 20)
}
