import { mapOrdered } from '@siltlake/compute/internal'
import { DeltaError, throwIfAborted } from '@siltlake/core/internal'
import {
  type Action,
  fromMillis,
  isFileAction,
  JsonLogFile,
  type ListedCommit,
  listedCommits,
  listLog,
  readChecksum,
  type TableSnapshot,
} from '@siltlake/log/internal'
import { keysOf, type NamesFile } from './names.ts'
import { PathSet } from './path-set.ts'
import { orphanCutoff, tableRetention } from './retention.ts'
import type { VacuumRetention } from './types.ts'

/** What the log says of a table's files, as of one version and one cutoff. */
export class Retained {
  readonly snapshot: TableSnapshot
  readonly retention: VacuumRetention
  /** The newest commits, with no gap. */
  readonly commits: readonly ListedCommit[]
  /** The files of the retained versions. A listing marks those that it finds. */
  readonly needed: PathSet = new PathSet()
  /** Files that have expired, and are known not to be a running writer's. Filled only where that makes a difference. */
  readonly expired: PathSet = new PathSet()
  readonly signal: AbortSignal | undefined

  private constructor(
    snapshot: TableSnapshot,
    retention: VacuumRetention,
    commits: readonly ListedCommit[],
    signal?: AbortSignal,
  ) {
    this.snapshot = snapshot
    this.retention = retention
    this.commits = commits
    this.signal = signal
  }

  static async read(snapshot: TableSnapshot, retention: VacuumRetention, signal?: AbortSignal): Promise<Retained> {
    const listed = listedCommits(await listLog(snapshot.table.root, { to: snapshot.version, signal }))
    const unbroken = listed.filter(({ version }, index) => snapshot.version - version === listed.length - 1 - index)
    const retained = new Retained(snapshot, retention, unbroken, signal)
    retained.#checkReach()
    await retained.#fill()
    return retained
  }

  /** The newest version whose commit, like all before it, is older than the cutoff; -1 if there is none. */
  get lastExpiredVersion(): number {
    return this.#lastVersionUpTo(this.retention.cutoff)
  }

  /** The path keys of the needed files, some more than once. The log is read again, as `needed` cannot list them. */
  async *neededKeys(): AsyncGenerator<string[]> {
    const { root } = this.snapshot.table
    for await (const { actions, isNeeded } of this.#pages())
      yield actions.filter(isNeeded).flatMap((action) => keysOf(root, action))
  }

  /** The file actions of the commits in an inclusive range, in pages. */
  async *commitActions(from: number, to: number): AsyncGenerator<{ version: number; actions: NamesFile[] }> {
    const { table, segment } = this.snapshot
    const { signal } = this
    const parsed = new Map(segment.tail.map((file) => [file.info.path, file]))
    const opened = mapOrdered(
      this.commits.filter(({ version }) => version >= from && version <= to),
      async ({ version, info }) => {
        const pages = (parsed.get(info.path) ?? new JsonLogFile(table.root, info)).pages({ signal })
        return { version, pages, first: await pages.next() }
      },
      { concurrency: table.shards },
    )
    for await (const { version, pages, first } of opened) {
      for (let page = first; !page.done; page = await pages.next()) {
        throwIfAborted(signal)
        yield { version, actions: page.value.filter(namesFile) }
      }
    }
  }

  #lastVersionUpTo(time: number): number {
    return (this.commits.find(({ info }) => info.modifiedAt > time)?.version ?? this.snapshot.version + 1) - 1
  }

  /** Checkpoints drop tombstones at the table's retention, so only the commits can vouch for a longer one. */
  #checkReach(): void {
    const { snapshot, retention } = this
    const oldest = this.commits.at(0)
    if (retention.millis <= tableRetention(snapshot).millis) return
    if (oldest && (oldest.version === 0 || oldest.info.modifiedAt <= retention.cutoff)) return
    const reach = oldest ? `goes back only to ${fromMillis(oldest.info.modifiedAt).toString()}` : 'holds no commits'
    const message = `The log of ${snapshot.location} ${reach}, so it cannot tell which files a retention that long needs. Retain fewer hours`
    throw new DeltaError('UNSAFE_VACUUM', message, { table: snapshot.location, version: oldest?.version })
  }

  /** The snapshot's files, then those of recent commits: change files, and tombstones that a checkpoint has dropped. */
  async *#pages(): AsyncGenerator<{ actions: readonly NamesFile[]; isNeeded: (action: NamesFile) => boolean }> {
    const { cutoff } = this.retention
    const removedSince = (action: NamesFile): boolean =>
      action.kind === 'remove' && (action.deletionTimestamp ?? -Infinity) > cutoff
    for await (const actions of this.snapshot.fileActionPages(this.signal))
      yield { actions, isNeeded: (action) => action.kind === 'add' || removedSince(action) }
    const { lastExpiredVersion } = this
    for await (const { version, actions } of this.commitActions(
      this.#lastVersionUpTo(orphanCutoff(this.retention)) + 1,
      Infinity,
    )) {
      const isUndated = (action: NamesFile): boolean => action.kind !== 'remove' || !action.deletionTimestamp
      yield {
        actions: actions.filter(({ kind }) => kind !== 'add'),
        isNeeded: (action) => (isUndated(action) ? version > lastExpiredVersion : removedSince(action)),
      }
    }
  }

  async #fill(): Promise<void> {
    const { snapshot, retention } = this
    const { root, location: table } = snapshot.table
    const tellsOrphans = orphanCutoff(retention) < retention.cutoff
    let [numFiles, sizeInBytes] = [0, 0]
    for await (const { actions, isNeeded } of this.#pages()) {
      for (const action of actions) {
        if (action.kind === 'add') {
          numFiles++
          sizeInBytes += action.size
        }
        const set = isNeeded(action) ? this.needed : tellsOrphans ? this.expired : undefined
        if (set) for (const key of keysOf(root, action)) set.add(key)
      }
    }
    // The files that a damaged log has lost would look like garbage.
    const recorded = (await readChecksum(snapshot, this.signal))?.numFiles ?? 0
    if (recorded <= numFiles) return snapshot.rememberTotals({ numFiles, sizeInBytes })
    const message = `Cannot vacuum ${table}: its log names ${numFiles} live files, but the checksum of version ${snapshot.version} counts ${recorded}. Repair the log first`
    throw new DeltaError('CORRUPT_LOG', message, { table, version: snapshot.version })
  }
}

function namesFile(action: Action): action is NamesFile {
  return isFileAction(action) || action.kind === 'cdc'
}
