import { mapOrdered } from '@siltlake/compute/internal'
import { getProperty } from '@siltlake/config/internal'
import { hasCode, type OperationOptions } from '@siltlake/core/internal'
import {
  CHUNK_BYTES,
  commitName,
  JsonLogFile,
  type LogEntry,
  type TableHandle,
  type TableSnapshot,
} from '@siltlake/log/internal'
import { amount, Faults, orFault, silt } from './findings.ts'
import type { Finding } from './report.ts'

/** A log is long once this many checkpoints are overdue. */
const MISSED_CHECKPOINTS = 2
/** Fewer commits than this replay in no time, whatever the interval. */
const FEWEST_LONG_COMMITS = 20

const FROM_BACKUP = 'Put the commit files back from a backup, or from older versions of the objects in the store'
const HISTORY_ONLY = `${FROM_BACKUP}. If those versions do not matter, do nothing: log clean-up passes them in time`

/** Finds the versions that have no commit. Those after the checkpoint `base` are needed; those before it are history. */
export async function findGaps(
  { root }: TableHandle,
  entries: readonly LogEntry[],
  base: number,
  { signal }: OperationOptions,
): Promise<Finding[]> {
  const commits = entries.filter(({ kind }) => kind === 'commit').map(({ version }) => version)
  // A checksum or a checkpoint is written after its commit, so it shows that a last commit has been lost.
  const last = entries[entries.length - 1].version
  const [needed, history] = [new Gaps(), new Gaps()]
  let expected = Math.min(commits[0] ?? Infinity, base + 1)
  for (const version of [...commits, last + 1]) {
    const path = root.logFile(commitName(expected))
    // A listing can miss a commit that lands while it runs.
    if (version > expected && !(await root.store.stat(path, { signal }))) {
      history.add(expected, Math.min(version - 1, base))
      needed.add(Math.max(expected, base + 1), version - 1)
    }
    expected = version + 1
  }
  return [
    ...needed.report('damage', 'and no checkpoint that can be read stands for what is lost', FROM_BACKUP),
    ...history.report('warning', 'so time travel and the change feed cannot pass there', HISTORY_ONLY),
  ]
}

class Gaps {
  #first: { from: number; to: number } | undefined
  #count = 0

  add(from: number, to: number): void {
    if (from > to) return
    this.#first ??= { from, to }
    this.#count += to - from + 1
  }

  report(severity: Finding['severity'], effect: string, advice: string): Finding[] {
    if (!this.#first) return []
    const { from, to } = this.#first
    const later = this.#count - (to - from + 1)
    const versions = from === to ? `version ${from}` : `versions ${from} to ${to}`
    const message = `The log lacks ${versions}${later > 0 ? ` and ${amount(later, 'later one')}` : ''}, ${effect}`
    return [{ code: 'LOG_GAP', severity, message, facts: { version: from, count: this.#count }, advice }]
  }
}

/** Parses every commit and compaction file. */
export async function checkCommits(
  { root, shards }: TableHandle,
  entries: readonly LogEntry[],
  base: number,
  { signal, onProgress }: OperationOptions,
): Promise<Finding[]> {
  async function read(entry: LogEntry): Promise<{ entry: LogEntry; fault: Error | void }> {
    const fault = await orFault(async () => {
      if (entry.info.size === 0) throw new Error(`${root.display(entry.info.path)} is empty`)
      const pages = new JsonLogFile(root, entry.info).pages({ signal })
      while (!(await pages.next()).done);
    })
    return { entry, fault }
  }

  const files = entries.filter(({ kind }) => kind === 'commit' || kind === 'compaction')
  const [needed, history, compactions] = [new Faults(), new Faults(), new Faults()]
  const weigh = ({ info }: LogEntry): number => Math.min(info.size, CHUNK_BYTES) * 3
  let done = 0
  for await (const { entry, fault } of mapOrdered(files, read, { concurrency: shards, weigh })) {
    onProgress?.({ phase: 'check log', unit: 'files', done: ++done, total: files.length })
    // What has gone since the listing was cleaned up.
    if (!fault || hasCode(fault, 'FILE_NOT_FOUND')) continue
    const faults = entry.kind === 'compaction' ? compactions : entry.version > base ? needed : history
    faults.add(root.display(entry.info.path), fault.message)
  }
  return [
    ...needed.report({
      code: 'UNREADABLE_COMMITS',
      severity: 'damage',
      message: `${amount(needed.count, 'commit')} that the newest version needs cannot be read`,
      advice: FROM_BACKUP,
    }),
    ...history.report({
      code: 'UNREADABLE_COMMITS',
      severity: 'warning',
      message: `${amount(history.count, 'commit')} that only the history needs cannot be read`,
      advice: HISTORY_ONLY,
    }),
    ...compactions.report({
      code: 'UNREADABLE_COMPACTIONS',
      severity: 'warning',
      message: `${amount(compactions.count, 'log compaction file')} cannot be read`,
      advice: 'Delete them: they only repeat what the commits hold',
    }),
  ]
}

export function checkLength({ table, properties, version, location }: TableSnapshot, base: number): Finding[] {
  const count = version - base
  const interval = getProperty(table.session, properties, 'delta.checkpointInterval')
  if (count <= Math.max(FEWEST_LONG_COMMITS, MISSED_CHECKPOINTS * interval)) return []
  const message = `Every reader replays ${count} commits, as no checkpoint covers them`
  const command = silt('checkpoint', location)
  return [{ code: 'LONG_LOG', severity: 'warning', message, facts: { version: base + 1, count }, command }]
}
