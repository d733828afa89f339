import {
  checkOptions,
  DeltaError,
  isJsonObject,
  type OperationOptions,
  quote,
  type Row,
  type StructType,
} from '@siltlake/core/internal'
import { bindPredicate, type Params } from '@siltlake/expr/internal'
import type { AddFile, FileAction, Metadata, Protocol, StringMap } from './actions/actions.ts'
import { readChecksum, type Totals } from './checksum.ts'
import { fileFilter } from './files/file-filter.ts'
import { parseStats } from './files/stats-json.ts'
import { TableLayout } from './layout.ts'
import { checkReadable, featuresOf } from './protocol/protocol.ts'
import { checkTypeChanges } from './protocol/widening.ts'
import type { LoadedVersion } from './segment/load.ts'
import { replayFiles } from './segment/replay.ts'
import type { Segment } from './segment/segment.ts'
import type { TableState } from './segment/table-state.ts'
import type { TableHandle } from './table-handle.ts'

export interface FilesOptions extends OperationOptions {
  /** A SQL predicate. Files that cannot hold a matching row are left out. */
  readonly where?: string
  /** Values for the predicate's `:name` markers. */
  readonly params?: Params
}

/** One version of a table. It never changes, and readers accept it in place of the table. */
export interface Snapshot<Output = Row> {
  readonly location: string
  readonly version: number
  /** The table's identity, which a table created anew at this location does not share. */
  readonly id: string
  readonly schema: StructType
  readonly partitionColumns: readonly string[]
  readonly properties: StringMap
  readonly protocol: Protocol
  /** The table features, those that a legacy protocol version implies included. */
  readonly features: readonly string[]
  /** The live data files. */
  files(options?: FilesOptions): AsyncIterable<AddFile>
  /** The last version that an application recorded with the `txn` option, if any. */
  txnVersion(appId: string): bigint | undefined
  /** The configuration that a metadata domain holds, if any. */
  domainMetadata(domain: string): string | undefined
  /** For the compiler only. */
  readonly '~output'?: Output
}

export const SNAPSHOT_BRAND: unique symbol = Symbol.for('siltlake.Snapshot')
export const CLUSTERING_DOMAIN = 'delta.clustering'

export class TableSnapshot implements Snapshot, LoadedVersion {
  readonly #table: TableHandle
  readonly #loaded: LoadedVersion
  readonly #layout: TableLayout
  #totals: Totals | undefined
  readonly location: string
  readonly version: number
  readonly id: string
  readonly schema: StructType
  readonly partitionColumns: readonly string[]
  readonly properties: StringMap
  readonly protocol: Protocol
  readonly features: readonly string[]

  constructor(table: TableHandle, loaded: LoadedVersion, earlier?: TableSnapshot) {
    const { metadata, protocol } = loaded.state
    const unchanged = earlier?.metadata === metadata && earlier.protocol === protocol
    this.#table = table
    this.#loaded = { segment: loaded.segment, state: loaded.state }
    this.#layout = unchanged ? earlier.layout : readableLayout(metadata, protocol, table.location)
    this.#totals = earlier?.state === loaded.state ? earlier.knownTotals : undefined
    this.location = table.location
    this.version = loaded.segment.version
    this.id = metadata.id
    this.schema = this.#layout.schema
    this.partitionColumns = Object.freeze(this.#layout.partitionFields.map(({ name }) => name))
    this.properties = Object.freeze(metadata.configuration)
    this.protocol = protocol
    this.features = unchanged ? earlier.features : Object.freeze(featuresOf(protocol))
    Object.freeze(this)
  }

  get [SNAPSHOT_BRAND](): true {
    return true
  }

  get table(): TableHandle {
    return this.#table
  }

  get segment(): Segment {
    return this.#loaded.segment
  }

  get state(): TableState {
    return this.#loaded.state
  }

  get metadata(): Metadata {
    return this.state.metadata
  }

  get layout(): TableLayout {
    return this.#layout
  }

  /** The physical paths of the columns that the table is clustered by. */
  get clusteringColumns(): string[][] {
    const columns = parseStats(this.domainMetadata(CLUSTERING_DOMAIN), false)?.clusteringColumns
    if (!Array.isArray(columns)) return []
    return columns.map(
      (column: unknown) => (isJsonObject(column) ? [column.physicalName] : [column]).flat() as string[],
    )
  }

  async *files(options: FilesOptions = {}): AsyncGenerator<AddFile> {
    checkOptions('files', options, ['where', 'params'])
    const { where, params, signal } = options
    const filter = fileFilter(
      this.layout,
      where === undefined ? undefined : bindPredicate(where, this.schema, { params }),
    )
    for await (const page of this.filePages(signal)) yield* filter(page)
  }

  filePages(signal?: AbortSignal): AsyncGenerator<AddFile[]> {
    return replayFiles(this.table.root, this.segment, { shards: this.table.shards, signal })
  }

  /** Live files and tombstones. */
  fileActionPages(signal?: AbortSignal): AsyncGenerator<FileAction[]> {
    return replayFiles(this.table.root, this.segment, { shards: this.table.shards, signal, tombstones: true })
  }

  txnVersion(appId: string): bigint | undefined {
    return this.state.transactions.get(appId)?.version
  }

  domainMetadata(domain: string): string | undefined {
    return this.state.domains.get(domain)?.configuration
  }

  get knownTotals(): Totals | undefined {
    return this.#totals
  }

  rememberTotals(totals: Totals): void {
    this.#totals = totals
  }

  /** The number and size of the live files, from the version's checksum file if it has one. */
  async totals(signal?: AbortSignal): Promise<Totals> {
    return (this.#totals ??= (await readChecksum(this, signal)) ?? (await this.countFiles(signal)))
  }

  async countFiles(signal?: AbortSignal): Promise<Totals> {
    let [numFiles, sizeInBytes] = [0, 0]
    for await (const page of this.filePages(signal)) {
      numFiles += page.length
      for (const { size } of page) sizeInBytes += size
    }
    return { numFiles, sizeInBytes }
  }
}

function readableLayout(metadata: Metadata, protocol: Protocol, table: string): TableLayout {
  checkReadable(protocol, table)
  const { provider } = metadata.format
  if (provider.toLowerCase() !== 'parquet') {
    throw new DeltaError('UNSUPPORTED_FEATURE', `Cannot read ${table}: its files are ${quote(provider)}, not Parquet`, {
      table,
    })
  }
  const layout = new TableLayout(metadata, protocol)
  checkTypeChanges(layout.schema, table)
  deepFreeze([layout.schema, protocol])
  return layout
}

function deepFreeze(value: unknown): void {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze)
}
