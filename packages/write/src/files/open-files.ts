import { DeltaError, type StructType } from '@siltlake/core/internal'
import {
  type AddFile,
  encodeLogPath,
  icebergTags,
  type PartitionValues,
  type TableTransaction,
} from '@siltlake/log/internal'
import { ParquetLayout, type RowGroupBytes } from '@siltlake/parquet-io/internal'
import { type FileKind, fileNamer } from './file-names.ts'
import { FileSink } from './file-sink.ts'
import { FileStatistics, type StatsPolicy } from './file-statistics.ts'
import type { Partition } from './partition-buffers.ts'

interface FileRules {
  readonly kind: FileKind
  readonly dataChange: boolean
  readonly targetBytes: number
  readonly capped: boolean
  readonly maxRows: number
}

interface OpenFile {
  readonly path: string
  readonly sink: FileSink
  readonly parquet: ParquetLayout
  readonly statistics: FileStatistics
}

type GroupSize = Omit<RowGroupBytes, 'parts'>

/** About what a footer says of one column chunk. */
const CHUNK_FOOTER_BYTES = 100
const MOST_OPEN_FILES = 64
const MOST_CLOSING_FILES = 16

/** The file that each partition's row groups go to, and the actions of the files that have ended. */
export class OpenFiles {
  readonly #txn: TableTransaction
  readonly #policy: StatsPolicy
  readonly #rules: FileRules
  readonly #nextPath: (partition: PartitionValues) => string
  /** Least recently written first. */
  readonly #open = new Map<Partition, OpenFile>()
  readonly #closing: Promise<AddFile>[] = []

  constructor(txn: TableTransaction, policy: StatsPolicy, rules: FileRules) {
    this.#txn = txn
    this.#policy = policy
    this.#rules = rules
    this.#nextPath = fileNamer(txn.layout, txn.table.session, rules.kind)
  }

  get(partition: Partition): OpenFile | undefined {
    return this.#open.get(partition)
  }

  /** The partition's file, or a new one if the row group does not fit it. */
  async fileFor(partition: Partition, schema: StructType, group: GroupSize): Promise<OpenFile> {
    const current = this.#open.get(partition)
    if (current && !(current.parquet.takes(group) && this.#hasRoom(current, group))) await this.end(partition)
    if (!this.#open.has(partition) && this.#open.size >= MOST_OPEN_FILES) await this.end([...this.#open.keys()][0])
    const file = this.#open.get(partition) ?? this.#start(partition.values, schema)
    this.#open.delete(partition)
    this.#open.set(partition, file)
    return file
  }

  /** Starts closing a file. Syncing is slow, so several close at once. */
  async end(partition: Partition): Promise<void> {
    await this.#closing.at(-MOST_CLOSING_FILES)
    const file = this.#open.get(partition) as OpenFile
    this.#open.delete(partition)
    const closed = this.#close(file, partition.values)
    closed.catch(() => {})
    this.#closing.push(closed)
  }

  async endAll(): Promise<void> {
    for (const partition of this.#open.keys()) await this.end(partition)
  }

  /** Makes every file durable, and gives their actions. */
  async finish(): Promise<AddFile[]> {
    await this.endAll()
    return Promise.all(this.#closing)
  }

  async abort(): Promise<void> {
    const reason = new DeltaError('ABORTED', 'The write was given up')
    await Promise.allSettled([...this.#closing, ...[...this.#open.values()].map(({ sink }) => sink.abort(reason))])
  }

  #hasRoom({ parquet, statistics }: OpenFile, { numRows, byteLength, chunks }: GroupSize): boolean {
    const { targetBytes, capped, maxRows } = this.#rules
    const footer = (parquet.rowGroups + 2) * chunks.length * CHUNK_FOOTER_BYTES
    const size = parquet.size + (capped ? byteLength + footer : byteLength / 2)
    return size <= targetBytes && statistics.rows + numRows <= maxRows
  }

  #start(partitionValues: PartitionValues, schema: StructType): OpenFile {
    const { root } = this.#txn.table
    const path = this.#nextPath(partitionValues)
    this.#txn.stage(root.child(path))
    const sink = new FileSink(root, root.child(path), this.#txn.options.signal)
    return { path, sink, parquet: new ParquetLayout(schema), statistics: new FileStatistics(this.#policy) }
  }

  async #close({ path, sink, parquet, statistics }: OpenFile, partitionValues: PartitionValues): Promise<AddFile> {
    await sink.write([parquet.footer()])
    const { size, modifiedAt } = await sink.close()
    const { stats, tags } = statistics.finish()
    const forIceberg = icebergTags(this.#txn.layout)
    return {
      kind: 'add',
      path: encodeLogPath(path),
      partitionValues,
      size,
      modificationTime: modifiedAt,
      dataChange: this.#rules.dataChange,
      stats,
      tags: forIceberg ? { ...tags, ...forIceberg } : tags,
    }
  }
}
