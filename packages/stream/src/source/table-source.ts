import { commitsInRange, feedFiles, feedLayout, incompatibility, openChanges, parseBound } from '@siltlake/cdf/internal'
import type { Batch, StructType } from '@siltlake/core/internal'
import { bindPredicate } from '@siltlake/expr/internal'
import {
  type AddFile,
  commitTime,
  fileFilter,
  type TableHandle,
  type TableLayout,
  type TableSnapshot,
} from '@siltlake/log/internal'
import { bindColumns, planQuery, readFiles } from '@siltlake/scan/internal'
import type { BatchOutput, Operator, RunContext, Step } from '../stream.ts'
import { checkFeedIsOn, Commits } from './commits.ts'
import { Allowance, type SourceKind, type StreamTableOptions } from './options.ts'
import { checkSameSource, definitionFrom, lastVersionRead, layoutAt, type Position } from './position.ts'
import { compareCursors, type FileCursor, SnapshotFiles } from './snapshot-files.ts'

interface SourcePlan {
  readonly from: Position
  readonly to: Position
  readonly files: number
  /** The version whose columns the rows are given in. */
  readonly schemaVersion: number
  /** The `_commit_timestamp` of the rows of a change feed's initial snapshot. */
  readonly snapshotTime?: number
}

interface Rows {
  readonly schema: StructType
  batches(): AsyncIterable<Batch>
}

/** Reads a table's rows, or its changes, one position at a time. */
export class TableSource implements Operator<Position, SourcePlan> {
  readonly #kind: SourceKind
  readonly #table: TableHandle
  readonly #options: StreamTableOptions
  readonly #context: RunContext
  readonly #commits: Commits
  #lastVersion: number | undefined
  /** The newest version that planning has seen, until the batch runs. */
  #seen: TableSnapshot | undefined
  #initial: SnapshotFiles | undefined

  constructor(kind: SourceKind, table: TableHandle, options: StreamTableOptions, context: RunContext) {
    this.#kind = kind
    this.#table = table
    this.#options = options
    this.#context = context
    this.#commits = new Commits(kind, options.skipChangeCommits ?? false, context.signal)
  }

  async plan(state: Position | undefined): Promise<Step<SourcePlan>> {
    const latest = (this.#seen = await this.#latest())
    const last = this.#context.availableNow ? (this.#lastVersion ??= latest.version) : latest.version
    const from = state ?? (await this.#start(latest))
    checkSameSource(from, latest)
    const allowance = new Allowance(this.#options)
    const reached = from.snapshot
      ? await this.#advanceInSnapshot(latest, from, allowance)
      : await this.#commits.advance(latest, from, last, allowance)
    const { files } = allowance
    // A start such as `latest` must be remembered before there is anything to read.
    const moves = !state || files > 0 || reached.version !== from.version
    const to = moves ? await this.#commits.stamped(latest, from, reached) : from
    // The newest columns serve if they can, so that a column which the stream names may be younger than its start.
    const outdated = incompatibility(layoutAt(to, latest), latest.layout)
    const schemaVersion = from.snapshot ? from.version : outdated ? lastVersionRead(to) : latest.version
    const snapshotTime =
      from.snapshot && this.#kind === 'changes' ? await this.#timeOf(latest, from.version) : undefined
    return { plan: { from, to, files, schemaVersion, snapshotTime }, moves, inputFiles: files }
  }

  async schemaOf(plan: SourcePlan): Promise<StructType> {
    return (await this.#rows(this.#seen ?? (await this.#latest()), { ...plan, files: 0 })).schema
  }

  async run(_: Position | undefined, plan: SourcePlan): Promise<BatchOutput<Position>> {
    const { to, schemaVersion } = plan
    const seen = this.#seen
    const latest = seen && seen.version >= Math.max(to.version - 1, schemaVersion) ? seen : await this.#latest()
    this.#seen = undefined
    checkSameSource(to, latest)
    const rows = await this.#rows(latest, plan)
    if (!to.snapshot) this.#initial = undefined
    return { ...rows, state: to, lateRows: 0, inSnapshot: to.snapshot !== undefined, close: () => Promise.resolve() }
  }

  filesOf(): [] {
    return []
  }

  #latest(): Promise<TableSnapshot> {
    return this.#table.requireLatest({ signal: this.#context.signal, fresh: true })
  }

  async #at(latest: TableSnapshot, version: number): Promise<TableSnapshot> {
    return version === latest.version ? latest : this.#table.at(version, this.#context.signal)
  }

  async #start(latest: TableSnapshot): Promise<Position> {
    const { from } = this.#options
    const version = from === undefined ? latest.version : await this.#firstVersion(latest, from)
    const first = await this.#at(latest, Math.min(version, latest.version))
    if (this.#kind === 'changes') checkFeedIsOn(first.layout, first.version, latest)
    const snapshot = from === undefined ? {} : undefined
    return { tableId: latest.id, version, index: 0, snapshot, definition: definitionFrom(first.layout) }
  }

  async #firstVersion(latest: TableSnapshot, from: NonNullable<StreamTableOptions['from']>): Promise<number> {
    const next = latest.version + 1
    const bound = from === 'latest' ? next : parseBound('from', from)
    if (bound === next) return next
    return (await commitsInRange(latest, bound, undefined, this.#context.signal)).at(0)?.version ?? next
  }

  async #timeOf(latest: TableSnapshot, version: number): Promise<number> {
    const { signal } = this.#context
    const [commit] = await commitsInRange(latest, version, version, signal)
    return commitTime(latest, commit, signal)
  }

  async #snapshotFiles(latest: TableSnapshot, version: number): Promise<SnapshotFiles> {
    if (this.#initial?.snapshot.version === version) return this.#initial
    return (this.#initial = new SnapshotFiles(await this.#at(latest, version), this.#context.signal))
  }

  async #advanceInSnapshot(latest: TableSnapshot, from: Position, allowance: Allowance): Promise<Position> {
    let after: FileCursor | undefined = from.snapshot?.after
    for await (const file of (await this.#snapshotFiles(latest, from.version)).after(after)) {
      if (allowance.spent) return { ...from, snapshot: { after } }
      allowance.take(file)
      after = { modificationTime: file.modificationTime, path: file.path }
    }
    return { ...from, version: from.version + 1, snapshot: undefined }
  }

  async #rows(latest: TableSnapshot, plan: SourcePlan): Promise<Rows> {
    const { from, to, files, schemaVersion, snapshotTime } = plan
    const { columns, where, params } = this.#options
    const isFeed = this.#kind === 'changes'
    const initial = from.snapshot && files > 0 ? await this.#snapshotFiles(latest, from.version) : undefined
    const shown = initial?.snapshot ?? (await this.#at(latest, schemaVersion))
    const layout = isFeed ? feedLayout(shown.layout, 'data files') : shown.layout
    if (files === 0) return this.#read(layout, shown.version, () => [])
    if (initial) {
      const asRead = (file: AddFile): AddFile[] =>
        isFeed ? feedFiles(latest.table.root, from.version, snapshotTime as number, [file]) : [file]
      return this.#read(layout, from.version, async function* () {
        for await (const file of initial.after(from.snapshot?.after)) {
          if (to.snapshot?.after && compareCursors(file, to.snapshot.after) > 0) return
          yield* asRead(file)
        }
      })
    }
    if (!isFeed) return this.#read(layout, from.version, () => this.#commits.appendedBetween(latest, from, to))
    const range = { from: from.version, to: lastVersionRead(to) }
    const feed = await openChanges(shown, { ...range, columns, where, params, signal: this.#context.signal })
    return { schema: feed.schema, batches: () => feed.batches }
  }

  #read(layout: TableLayout, version: number, files: () => AsyncIterable<AddFile> | AddFile[]): Rows {
    const { columns, where, params } = this.#options
    const { signal } = this.#context
    const origin = { table: this.#table, version }
    const predicate = where === undefined ? undefined : bindPredicate(where, layout.schema, { params })
    const select = columns === undefined ? undefined : bindColumns(columns, layout.schema, params)
    const [query, keep] = [planQuery(layout, { select, predicate }), fileFilter(layout, predicate)]
    async function* kept(): AsyncGenerator<AddFile> {
      for await (const file of files()) yield* keep([file])
    }
    return {
      schema: query.outputSchema,
      async *batches() {
        for await (const { batch } of readFiles(origin, query, kept(), { signal })) yield batch
      },
    }
  }
}
