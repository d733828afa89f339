import { defineTask, memoryLimit, poolSize, Reservation, runTask } from '@siltlake/compute/internal'
import { getProperty, getSetting } from '@siltlake/config/internal'
import {
  type Batch,
  batchBytes,
  type Field,
  structType,
  type StructType,
  throwIfAborted,
} from '@siltlake/core/internal'
import {
  type AddFile,
  countShreddable,
  readChecksum,
  shredsVariants,
  statsColumns,
  supports,
  type TableTransaction,
  targetFileSize,
} from '@siltlake/log/internal'
import { type Compression, type EncodedRowGroup, type ParquetFile, spliceRowGroup } from '@siltlake/parquet-io/internal'
import { run } from './encode-task.ts'
import type { FileKind } from './file-names.ts'
import { type FileShape, fileShape } from './file-shape.ts'
import { countNulls, footerNulls, type StatsPolicy } from './file-statistics.ts'
import { OpenFiles } from './open-files.ts'
import { type Partition, PartitionBuffers, type RowGroupRows } from './partition-buffers.ts'
import { Shredder } from './shredder.ts'

export interface DataWriterOptions {
  /** Change files go to their own folder, and have no statistics. */
  readonly kind?: FileKind
  /** Columns that follow the table's in each batch, and are stored under these names. */
  readonly extraFields?: readonly Field[]
  readonly dataChange?: boolean
  /** A file is closed once it is about this large. */
  readonly targetBytes: number
  /** Close a file before it would pass `targetBytes`, and not at the nearest size. */
  readonly capped?: boolean
  /** Whether VARIANT columns are shredded. By default, the table's properties and the session decide. */
  readonly shred?: boolean
}

const ROW_GROUP_ROWS = 2 ** 18
const ROW_GROUP_BYTES = 32 * 2 ** 20
/** Less than this is encoded faster than it reaches a worker. */
const INLINE_BYTES = 2 ** 20
const OPTIMIZED_WRITE_BYTES = 128 * 2 ** 20

const encodeTask = defineTask(run, import.meta.url, './encode-task.js')

/**
 * Writes rows to new files of a transaction, in the layout that the table has now. It checks nothing about the rows.
 * Calls must not overlap, and `close` must follow whether or not `finish` was reached.
 */
export class DataWriter {
  readonly #txn: TableTransaction
  readonly #options: DataWriterOptions
  readonly #shape: FileShape
  readonly #policy: StatsPolicy
  readonly #compression: Compression
  readonly #maxRows: number
  readonly #keyPositions: readonly number[]
  readonly #buffers: PartitionBuffers
  readonly #memory = new Reservation()
  readonly #files: OpenFiles
  /** Each row group is stored after the one before it. */
  readonly #storing: Promise<void>[] = []
  readonly #encoded = { rows: 0, bytes: 0 }
  readonly #shredder: Shredder | undefined
  /** How the file that each partition's next row group goes to is shredded. */
  readonly #shredded = new Map<Partition, StructType>()
  #queuedRows = 0
  #stopped = false

  constructor(txn: TableTransaction, options: DataWriterOptions) {
    const { layout } = txn
    const { session } = txn.table
    const { kind = 'data', extraFields = [], targetBytes } = options
    this.#txn = txn
    this.#options = options
    this.#shape = fileShape(layout, session, extraFields)
    const { shred = shredsVariants(session, layout) } = options
    if (shred && countShreddable(layout.schema) > 0) this.#shredder = new Shredder(this.#shape, layout, session)
    this.#policy = {
      columns: kind === 'data' ? statsColumns(layout, session, txn.clusteringColumns) : [],
      prefixLength: getProperty(session, layout.properties, 'delta.dataSkippingStringPrefixLength'),
      tightBounds: supports(layout.protocol, 'deletionVectors'),
    }
    this.#compression = layout.compression(session)
    this.#maxRows = getSetting(session, 'spark.sql.files.maxRecordsPerFile') || Infinity
    this.#keyPositions = layout.partitionFields.map((field) => layout.schema.fields.indexOf(field))
    const { capped = false, dataChange = true } = options
    this.#files = new OpenFiles(txn, this.#policy, { kind, dataChange, targetBytes, capped, maxRows: this.#maxRows })
    const limits = {
      rows: Math.min(ROW_GROUP_ROWS, this.#maxRows),
      bytes: Math.min(ROW_GROUP_BYTES, memoryLimit() / 16, capped ? targetBytes / 2 : targetBytes),
    }
    this.#buffers = new PartitionBuffers(layout, this.#shape.schema, limits, (rows) => this.#encode(rows))
  }

  async write(batch: Batch): Promise<void> {
    throwIfAborted(this.#txn.options.signal)
    if (batch.length === 0) return
    const schema = structType(this.#keyPositions.map((index) => batch.schema.fields[index]))
    await this.#buffers.add(this.#shape.convert(batch), {
      schema,
      length: batch.length,
      columns: this.#keyPositions.map((index) => batch.columns[index]),
    })
  }

  /**
   * Copies a row group of one of the table's files as bytes, if it is stored just as this writer would store it and has
   * no null in an extra field. Says whether it did. The caller sees to it that none of its rows is deleted.
   */
  async splice(from: AddFile, parquet: ParquetFile, index: number): Promise<boolean> {
    const { extraFields = [], targetBytes } = this.#options
    const partition = this.#buffers.partitionOfFile(from)
    const shredder = this.#shredder
    const schema = shredder ? (this.#shredded.get(partition) ?? shredder.follow(parquet)) : this.#shape.schema
    const group = schema && spliceRowGroup(parquet, index, schema, this.#compression)
    if (!schema || !group || group.numRows > this.#maxRows || group.byteLength > targetBytes) return false
    if (group.leaves.slice(group.leaves.length - extraFields.length).some(({ nullCount }) => nullCount !== 0))
      return false
    await Promise.all(this.#storing)
    if (shredder) this.#shredded.set(partition, schema)
    const file = await this.#files.fileFor(partition, schema, group)
    file.statistics.add(group.numRows, footerNulls(this.#policy, group.leaves), group.leaves)
    if (file.statistics.rows === group.numRows) await file.sink.write([file.parquet.header()])
    file.parquet.add({ ...group, parts: [] })
    for await (const bytes of group.read(this.#txn.options.signal)) await file.sink.write([bytes])
    return true
  }

  /** The mean stored size of a row so far; undefined if there is none. Buffered rows count only if there are no others. */
  async bytesPerRow(): Promise<number | undefined> {
    if (this.#storing.length === 0 && this.#encoded.rows === 0) await this.#buffers.finish({ last: false })
    await Promise.all(this.#storing)
    const { rows, bytes } = this.#encoded
    return rows > 0 ? bytes / rows : undefined
  }

  /** Ends the files here, so that later rows go to new ones. */
  async cut(): Promise<void> {
    await this.#buffers.finish()
    this.#shredded.clear()
    const closed = Promise.resolve(this.#storing.at(-1)).then(async () => {
      if (!this.#stopped) await this.#files.endAll()
    })
    closed.catch(() => {})
    this.#storing.push(closed)
  }

  /** Makes every file durable, and gives their actions. */
  async finish(): Promise<AddFile[]> {
    await this.#buffers.finish()
    await Promise.all(this.#storing)
    return this.#files.finish()
  }

  /** Gives up whatever is unfinished, and waits until nothing is running. */
  async close(): Promise<void> {
    this.#stopped = true
    await Promise.allSettled(this.#storing)
    await this.#files.abort()
    this.#memory.release()
    await this.#buffers.close()
  }

  async #encode({ partition, batch, owned, last }: RowGroupRows): Promise<void> {
    const bytes = batchBytes(batch)
    while (this.#storing.length > 2 * poolSize() || !this.#memory.tryGrow(bytes)) {
      if (this.#storing.length === 0) {
        this.#memory.grow(bytes)
        break
      }
      await this.#storing[0]
      void this.#storing.shift()
    }
    const nulls = countNulls(this.#policy, batch)
    const fileSchema = await this.#schemaFor(partition, batch)
    if (last) this.#shredded.delete(partition)
    this.#queuedRows += batch.length
    const { signal } = this.#txn.options
    const encoded = runTask(
      encodeTask,
      { batch, logicalSchema: this.#shape.logicalSchema, fileSchema, compression: this.#compression },
      { inline: bytes < INLINE_BYTES, move: owned, signal },
    )
    const stored = Promise.allSettled([this.#storing.at(-1), encoded]).then(async ([earlier, group]) => {
      if (earlier.status === 'rejected') throw earlier.reason
      if (group.status === 'rejected') throw group.reason
      if (!this.#stopped) await this.#store(partition, fileSchema, group.value, nulls, last)
      this.#memory.shrink(bytes)
    })
    // The failure is reported by a later call.
    stored.catch(() => {})
    this.#storing.push(stored)
  }

  /** Shredding is chosen for each file, by its first row group. Where a file may be full, the queue drains to tell. */
  async #schemaFor(partition: Partition, batch: Batch): Promise<StructType> {
    if (!this.#shredder) return this.#shape.schema
    const known = this.#shredded.get(partition)
    if (known && this.#seemsToFit(partition, batch)) return known
    if (known) await Promise.all(this.#storing)
    if (known && this.#seemsToFit(partition, batch)) return known
    const schema = this.#shredder.infer(batch)
    this.#shredded.set(partition, schema)
    return schema
  }

  #seemsToFit(partition: Partition, batch: Batch): boolean {
    const file = this.#files.get(partition)
    const { rows, bytes } = this.#encoded
    const ahead = this.#queuedRows - rows
    const rowBytes = rows > 0 ? bytes / rows : batchBytes(batch) / batch.length
    const size = (file?.parquet.size ?? 0) + (ahead + batch.length / (this.#options.capped ? 1 : 2)) * rowBytes
    return size <= this.#options.targetBytes && (file?.statistics.rows ?? 0) + ahead + batch.length <= this.#maxRows
  }

  async #store(
    partition: Partition,
    schema: StructType,
    group: EncodedRowGroup,
    nulls: readonly number[],
    last: boolean,
  ): Promise<void> {
    const file = await this.#files.fileFor(partition, schema, group)
    const header = file.statistics.rows === 0 ? [file.parquet.header()] : []
    file.statistics.add(group.numRows, nulls, group.leaves)
    this.#encoded.rows += group.numRows
    this.#encoded.bytes += group.byteLength
    await file.sink.write([...header, ...file.parquet.add(group)])
    if (last) await this.#files.end(partition)
  }
}

/** The size that this transaction's new files aim at. A table is not listed just to learn its size. */
export async function targetBytesOf(
  { table, layout, snapshot, options }: TableTransaction,
  optimizeWrite?: boolean,
): Promise<number> {
  const optimized =
    optimizeWrite ??
    getSetting(table.session, 'spark.databricks.delta.optimizeWrite.enabled') ??
    getProperty(table.session, layout.properties, 'delta.autoOptimize.optimizeWrite')
  if (optimized) return getProperty(table.session, layout.properties, 'delta.targetFileSize') ?? OPTIMIZED_WRITE_BYTES
  const totals = snapshot && (snapshot.knownTotals ?? (await readChecksum(snapshot, options.signal)))
  if (totals) snapshot.rememberTotals(totals)
  return targetFileSize(table.session, layout.properties, totals?.sizeInBytes ?? 0).bytes
}
