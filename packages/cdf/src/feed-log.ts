import { mapAll, mapOrdered } from '@siltlake/compute/internal'
import { getProperty } from '@siltlake/config/internal'
import { DeltaError, hasCode, throwIfAborted } from '@siltlake/core/internal'
import {
  type ChangeFile,
  checkReadable,
  type FileAction,
  fitsInMemory,
  JsonLogFile,
  type ListedCommit,
  ofKind,
  TableLayout,
  type TableSnapshot,
} from '@siltlake/log/internal'
import { changeActions, commitMillis, type FeedFile, feedFiles } from './commit-changes.ts'
import { incompatibility } from './feed-schema.ts'
import { requireFile } from './missing-files.ts'

type Changed = ChangeFile | FileAction

/** The commits of a range, checked as they are read. They stay in memory between passes only if they are small. */
export class FeedLog {
  readonly #first: TableSnapshot
  readonly #layout: TableLayout
  readonly #commits: readonly { readonly commit: ListedCommit; readonly file: JsonLogFile }[]
  readonly #signal: AbortSignal | undefined

  /** `first` is the snapshot of the first commit, and `layout` the one that rows are given in. */
  constructor(first: TableSnapshot, layout: TableLayout, commits: readonly ListedCommit[], signal?: AbortSignal) {
    this.#first = first
    this.#layout = layout
    this.#commits = commits.map((commit) => ({ commit, file: new JsonLogFile(first.table.root, commit.info) }))
    this.#signal = signal
  }

  /** Each commit's files, oldest first. */
  async *files(): AsyncGenerator<FeedFile[]> {
    const { root, shards } = this.#first.table
    const options = { signal: this.#signal, keep: fitsInMemory(this.#commits.map(({ file }) => file)) }
    const commits = mapOrdered(
      this.#commits,
      async ({ commit, file }) => ({ commit, actions: await file.read(options) }),
      {
        concurrency: shards,
        weigh: ({ commit }) => commit.info.size * 3,
      },
    )
    let { layout } = this.#first
    for await (const { commit, actions } of commits) {
      throwIfAborted(this.#signal)
      const { version } = commit
      const isFirst = version === this.#first.version
      const [metadata, protocol] = [ofKind(actions, 'metaData').at(-1), ofKind(actions, 'protocol').at(-1)]
      const changed = changeActions(actions)
      if (isFirst || metadata || protocol) {
        if (protocol) checkReadable(protocol, root.location)
        layout = new TableLayout(metadata ?? layout.metadata, protocol ?? layout.protocol)
        this.#checkRecorded(layout, version)
        this.#checkSchema(layout, version)
      }
      if (isFirst && metadata && changed.some(({ kind }) => kind === 'remove')) await this.#checkRemovedRows(version)
      yield feedFiles(root, version, commitMillis(commit, actions), await this.#completed(changed, version))
    }
  }

  #checkRecorded({ properties }: TableLayout, version: number): void {
    const { location: table, session } = this.#first.table
    if (getProperty(session, properties, 'delta.enableChangeDataFeed')) return
    const message = `The changes of version ${version} of ${table} were not recorded, as delta.enableChangeDataFeed was off. Choose a range in which it is on`
    throw new DeltaError('CHANGES_NOT_RECORDED', message, { table, version })
  }

  #checkSchema(written: TableLayout, version: number): void {
    const reason = incompatibility(written, this.#layout)
    if (!reason) return
    const { location: table } = this.#first
    const message = `The changes of ${table} have no one schema: after version ${version}, ${reason}. Read the versions before and after that change apart`
    throw new DeltaError('SCHEMA_MISMATCH', message, { table, version })
  }

  /** The rows that a commit removes were written under the schema before it. */
  async #checkRemovedRows(version: number): Promise<void> {
    try {
      if (version > 0) this.#checkSchema((await this.#first.table.at(version - 1, this.#signal)).layout, version - 1)
    } catch (error) {
      if (!hasCode(error, 'VERSION_NOT_FOUND')) throw error
    }
  }

  /** Older writers leave the size and the partition values out of a remove. */
  async #completed(changed: readonly Changed[], version: number): Promise<readonly Changed[]> {
    const { table } = this.#first
    const { root } = table
    const partitioned = this.#layout.partitionFields.length > 0
    const lacksPartition = ({ partitionValues = {} }: Changed): boolean =>
      partitioned && Object.keys(partitionValues).length === 0
    const bare = new Set(
      ofKind(changed, 'remove')
        .filter(lacksPartition)
        .map(({ path }) => root.pathKey(path)),
    )
    if (bare.size === 0 && changed.every(({ size }) => size)) return changed
    const added = new Map<string, FileAction>()
    if (bare.size > 0) {
      for await (const page of (await table.at(version - 1, this.#signal)).filePages(this.#signal))
        for (const add of page) if (bare.has(root.pathKey(add.path))) added.set(root.pathKey(add.path), add)
    }
    const wasLive = ({ kind, path }: Changed): boolean =>
      kind !== 'remove' || !bare.has(root.pathKey(path)) || added.has(root.pathKey(path))
    return mapAll(changed.filter(wasLive), table.shards, async (action) => ({
      ...action,
      partitionValues: (added.get(root.pathKey(action.path)) ?? action).partitionValues ?? {},
      size: action.size || (await requireFile(root, root.resolve(action.path), version, this.#signal)),
    }))
  }
}
