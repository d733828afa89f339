import { setMemoryLimit, setPoolSize } from '@siltlake/compute/internal'
import { getSetting, type Session, toSession } from '@siltlake/config/internal'
import {
  checkCount,
  checkOptions,
  DeltaError,
  hasCode,
  type OperationOptions,
  type StructType,
  throwIfAborted,
  type Warning,
} from '@siltlake/core/internal'
import { isUrl, resolveLocation } from '@siltlake/storage/internal'
import { checkDeclaredSchema, schemaOption } from './declared-schema.ts'
import { versionAtTime } from './history/commit-times.ts'
import { foreignIcebergTable, hasIcebergMetadata } from './iceberg/foreign-table.ts'
import { loadVersion, tableNotFound } from './segment/load.ts'
import { SharedLog } from './shared-log.ts'
import { TableSnapshot } from './snapshot.ts'
import { TableRoot } from './table-root.ts'
import type { DeltaTable, TableOptions, VersionOptions } from './table.ts'
import type { CommitQueue } from './transaction/commit-queue.ts'
import type { Hook } from './transaction/upkeep.ts'

export const TABLE_BRAND: unique symbol = Symbol.for('siltlake.DeltaTable')

interface LatestOptions {
  readonly signal?: AbortSignal
  /** Look for new versions whatever `maxStaleness` allows. */
  readonly fresh?: boolean
}

const MOST_KEPT_WARNINGS = 100

export class TableHandle implements DeltaTable {
  readonly location: string
  readonly root: TableRoot
  readonly session: Session
  readonly declaredSchema: StructType | undefined
  readonly hooks: readonly Hook[]
  readonly deferUpkeep: boolean
  readonly shared: SharedLog
  readonly commits: CommitQueue
  /** Whom a server writes for. Commits record it. */
  userName: string | undefined
  readonly #maxStaleness: number
  readonly #upkeep = new Set<Promise<void>>()
  #warnings: Warning[] = []

  constructor(location: string, options: TableOptions<unknown, unknown>, shared: SharedLog = new SharedLog()) {
    checkOptions('deltaTable', options, ['schema', 'storage', 'config', 'hooks', 'maxStaleness', 'deferUpkeep'])
    if (options.maxStaleness !== Infinity) checkCount('maxStaleness', options.maxStaleness)
    checkExtensions(options)
    this.root = new TableRoot(resolveLocation(location, options.storage))
    this.location = this.root.location
    this.shared = shared
    this.commits = shared.commits
    this.session = toSession(options.config)
    this.declaredSchema = schemaOption(options.schema)
    this.hooks = [...(options.hooks ?? [])]
    this.deferUpkeep = options.deferUpkeep ?? false
    this.#maxStaleness = options.maxStaleness ?? 0
  }

  get [TABLE_BRAND](): true {
    return true
  }

  /** How many log files are read and parsed at once. */
  get shards(): number {
    return this.root.atOnce(getSetting(this.session, 'spark.databricks.delta.snapshotPartitions'))
  }

  async snapshot(options: VersionOptions = {}): Promise<TableSnapshot> {
    checkOptions('snapshot', options, ['version', 'timestamp'])
    const { version, timestamp, signal } = options
    checkCount('version', version)
    if (version !== undefined && timestamp !== undefined)
      throw new DeltaError('INVALID_ARGUMENT', 'Give a version or a timestamp, not both')
    if (version !== undefined) return this.at(version, signal)
    const latest = await this.requireLatest({ signal })
    if (timestamp !== undefined) return this.at(await versionAtTime(latest, timestamp, signal), signal)
    if (this.declaredSchema) checkDeclaredSchema(this.declaredSchema, latest.schema, this.location)
    return latest
  }

  async exists({ signal }: OperationOptions = {}): Promise<boolean> {
    return (await this.latest({ signal })) !== undefined
  }

  async idle(): Promise<Warning[]> {
    while (this.#upkeep.size > 0) await Promise.all(this.#upkeep)
    return this.#warnings.splice(0)
  }

  /** The newest version; undefined when there is no table. */
  async latest({ signal, fresh }: LatestOptions = {}): Promise<TableSnapshot | undefined> {
    this.#begin(signal)
    const asOf = performance.now()
    const before = this.shared.current
    const previous = before?.snapshot
    if (before && previous?.table === this && !fresh && asOf - before.asOf < this.#maxStaleness) return previous
    const loaded = await loadVersion(this.root, { previous, shards: this.shards, signal })
    const snapshot = loaded && new TableSnapshot(this, loaded, previous)
    // A slow refresh must not replace a newer version that another one, or a commit, has found meanwhile.
    const newer = (snapshot?.version ?? -1) > (this.shared.current?.snapshot?.version ?? -1)
    if (this.shared.current === before || newer) this.shared.current = { snapshot, asOf }
    return snapshot
  }

  /** As `latest`, but a folder that holds another engine's Iceberg table is an error. */
  async latestOrVacant(options: LatestOptions = {}): Promise<TableSnapshot | undefined> {
    const snapshot = await this.latest(options)
    if (snapshot || !(await hasIcebergMetadata(this.root, options.signal))) return snapshot
    // Another writer may just have created the table, and its Iceberg metadata.
    return (await this.latest(options)) ?? Promise.reject(foreignIcebergTable(this.root))
  }

  async requireLatest(options?: LatestOptions): Promise<TableSnapshot> {
    const snapshot = await this.latestOrVacant(options)
    if (!snapshot) throw tableNotFound(this.root)
    return snapshot
  }

  async at(version: number, signal?: AbortSignal): Promise<TableSnapshot> {
    this.#begin(signal)
    const loaded = await loadVersion(this.root, { version, shards: this.shards, signal }).catch((error: unknown) =>
      hasCode(error, 'TABLE_NOT_FOUND') ? undefined : Promise.reject(error),
    )
    if (!loaded) throw await this.notFound(signal)
    return new TableSnapshot(this, loaded)
  }

  /** The error for a folder that has no log. */
  async notFound(signal?: AbortSignal): Promise<DeltaError> {
    return (await hasIcebergMetadata(this.root, signal)) ? foreignIcebergTable(this.root) : tableNotFound(this.root)
  }

  /** Takes note of a version that this handle has just committed. */
  adopt(snapshot: TableSnapshot): void {
    if (snapshot.version > (this.shared.current?.snapshot?.version ?? -1))
      this.shared.current = { snapshot, asOf: performance.now() }
  }

  defer(upkeep: Promise<Warning[]>): void {
    const pending = upkeep.then((warnings) => {
      this.#warnings = [...this.#warnings, ...warnings].slice(-MOST_KEPT_WARNINGS)
      this.#upkeep.delete(pending)
    })
    this.#upkeep.add(pending)
  }

  /** One pool and one budget serve the process, so a session that sets them sets them for all. */
  #begin(signal: AbortSignal | undefined): void {
    throwIfAborted(signal)
    const [memory, threads] = [getSetting(this.session, 'silt.memory.limit'), getSetting(this.session, 'silt.threads')]
    if (memory !== undefined) setMemoryLimit(memory)
    if (threads !== undefined) setPoolSize(threads)
  }
}

function checkExtensions({ storage, hooks = [] }: TableOptions<unknown, unknown>): void {
  const methods = ['read', 'stat', 'list', 'put', 'delete'] as const
  const isStore = typeof storage?.url === 'string' && methods.every((name) => typeof storage[name] === 'function')
  if (storage !== undefined && !(isStore && isUrl(storage.url) && storage.url.endsWith('/'))) {
    const message = `storage must be a Store: an object with a url that ends in a slash, and ${methods.join(', ')}`
    throw new DeltaError('INVALID_ARGUMENT', message)
  }
  if (!Array.isArray(hooks) || !hooks.every((hook?: Hook) => typeof hook?.afterCommit === 'function')) {
    throw new DeltaError('INVALID_ARGUMENT', 'hooks must be an array of objects with a name and an afterCommit method')
  }
}
