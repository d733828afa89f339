import { changeActions } from '@siltlake/cdf/internal'
import { mapOrdered } from '@siltlake/compute/internal'
import { getProperty } from '@siltlake/config/internal'
import { DeltaError } from '@siltlake/core/internal'
import {
  type Action,
  type AddFile,
  checkReadable,
  commitName,
  JsonLogFile,
  ofKind,
  readCommitInfo,
  TableLayout,
  type TableSnapshot,
} from '@siltlake/log/internal'
import type { Allowance, SourceKind } from './options.ts'
import { checkSchemaChange, definitionFrom, lastVersionRead, layoutAt, type Position } from './position.ts'

interface Commit {
  readonly version: number
  readonly actions: readonly Action[]
}

/** Commits with nothing to read use up no allowance, and a batch must end somewhere. */
const MOST_COMMITS = 1000

/** The commits after a position, as one kind of source sees them. */
export class Commits {
  readonly #kind: SourceKind
  readonly #skipsChanges: boolean
  readonly #signal: AbortSignal | undefined
  /** A large commit is read over many batches. */
  #unfinished: Commit | undefined

  constructor(kind: SourceKind, skipsChanges: boolean, signal: AbortSignal | undefined) {
    this.#kind = kind
    this.#skipsChanges = skipsChanges
    this.#signal = signal
  }

  /** Where a batch ends. A commit that stops the stream does so only once everything before it has been given. */
  async advance(latest: TableSnapshot, from: Position, last: number, allowance: Allowance): Promise<Position> {
    let [{ version, index }, layout] = [from, layoutAt(from, latest)]
    for await (const commit of this.#read(latest, version, Math.min(last, version + MOST_COMMITS - 1))) {
      let files: readonly { readonly size?: number }[]
      try {
        const next = layoutAfter(layout, commit, latest.location)
        files = this.#kind === 'table' ? this.#appended(commit, latest) : changed(commit, next, latest)
        layout = next
      } catch (error) {
        if (version === from.version) throw error
        break
      }
      // One commit's changes belong together: an update's two rows may lie in different files.
      while (index < files.length && (this.#kind === 'changes' || !allowance.spent)) allowance.take(files[index++])
      if (index < files.length) this.#unfinished = commit
      else [version, index] = [version + 1, 0]
      if (allowance.spent) break
    }
    return { tableId: from.tableId, version, index, definition: definitionFrom(layout) }
  }

  /** The files that were appended between two positions, by commit. */
  async *appendedBetween(latest: TableSnapshot, from: Position, to: Position): AsyncGenerator<AddFile> {
    for await (const { version, actions } of this.#read(latest, from.version, lastVersionRead(to))) {
      const start = version === from.version ? from.index : 0
      // The plan has passed this commit, whatever the options are now.
      if (!removesRows(actions)) yield* addsOf(actions).slice(start, version === to.version ? to.index : undefined)
    }
  }

  /** `to` with its stamp, unless the commit at `from` has been swapped for another. */
  async stamped(latest: TableSnapshot, from: Position, to: Position): Promise<Position> {
    const stamp = from.stamp && (await this.#stampAt(latest, from))
    if (stamp === undefined || stamp === from.stamp) return { ...to, stamp: await this.#stampAt(latest, to) }
    const [{ location: table }, version] = [latest, lastVersionRead(from)]
    const message = `Version ${version} of ${table} is not the one that the checkpoint has read: the table was put back from a copy. Use a new checkpoint`
    throw new DeltaError('CHECKPOINT_MISMATCH', message, { table, version })
  }

  async #stampAt(latest: TableSnapshot, position: Position): Promise<string | undefined> {
    const version = lastVersionRead(position)
    const file = version < 0 ? undefined : await commitFile(latest, version, this.#signal)
    const { txnId, timestamp } = file ? await readCommitInfo(file, this.#signal) : {}
    return typeof txnId === 'string' ? txnId : typeof timestamp === 'number' ? `${timestamp}` : undefined
  }

  #appended({ version, actions }: Commit, { location: table }: TableSnapshot): AddFile[] {
    if (!removesRows(actions)) return addsOf(actions)
    if (this.#skipsChanges) return []
    const message = `Version ${version} of ${table} updates or deletes rows, which a stream of appended rows cannot show. Pass over such commits with skipChangeCommits, or read them with streamChanges`
    throw new DeltaError('SOURCE_CHANGED', message, { table, version })
  }

  #read(latest: TableSnapshot, first: number, last: number): AsyncGenerator<Commit> {
    const { shards, location: table } = latest.table
    const signal = this.#signal
    const read = async (version: number): Promise<Commit> => {
      if (this.#unfinished?.version === version) return this.#unfinished
      const file = await commitFile(latest, version, signal)
      if (file) return { version, actions: await file.read({ signal }) }
      const message = `The stream needs version ${version} of ${table}, which is no longer in the log, so rows may have been missed. Start again with a new checkpoint`
      throw new DeltaError('VERSION_NOT_FOUND', message, { table, version })
    }
    const versions = Array.from({ length: last - first + 1 }, (_, at) => first + at)
    return mapOrdered(versions, read, { concurrency: shards })
  }
}

/** Each commit is asked for by name, so none can be passed over for missing from a listing. */
async function commitFile(
  latest: TableSnapshot,
  version: number,
  signal?: AbortSignal,
): Promise<JsonLogFile | undefined> {
  const { root } = latest.table
  const path = root.logFile(commitName(version))
  const known = latest.segment.tail.findLast(({ info }) => info.path === path)
  const info = known ? undefined : await root.store.stat(path, { signal })
  return known ?? (info && new JsonLogFile(root, info))
}

export function checkFeedIsOn({ properties }: TableLayout, version: number, { table }: TableSnapshot): void {
  if (getProperty(table.session, properties, 'delta.enableChangeDataFeed')) return
  const message = `The changes of ${table.location} are not recorded at version ${version}, as delta.enableChangeDataFeed is off`
  throw new DeltaError('CHANGES_NOT_RECORDED', message, { table: table.location, version })
}

function changed(
  { version, actions }: Commit,
  layout: TableLayout,
  latest: TableSnapshot,
): readonly { size?: number }[] {
  checkFeedIsOn(layout, version, latest)
  return changeActions(actions)
}

function removesRows(actions: readonly Action[]): boolean {
  return ofKind(actions, 'remove').some(({ dataChange }) => dataChange)
}

function addsOf(actions: readonly Action[]): AddFile[] {
  return ofKind(actions, 'add').filter(({ dataChange }) => dataChange)
}

function layoutAfter(before: TableLayout, { version, actions }: Commit, table: string): TableLayout {
  const [metadata, protocol] = [ofKind(actions, 'metaData').at(-1), ofKind(actions, 'protocol').at(-1)]
  if (!metadata && !protocol) return before
  if (protocol) checkReadable(protocol, table)
  const after = new TableLayout(metadata ?? before.metadata, protocol ?? before.protocol)
  checkSchemaChange(before, after, table, version)
  return after
}
