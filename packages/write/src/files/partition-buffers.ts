import {
  groupRows,
  heldBytes,
  memoryLimit,
  Reservation,
  rowsByGroup,
  type SpilledBatch,
  SpillFile,
} from '@siltlake/compute/internal'
import {
  type Batch,
  batchBytes,
  concatBatches,
  scalarReader,
  sliceBatch,
  type StructType,
  takeBatch,
} from '@siltlake/core/internal'
import {
  type AddFile,
  formatPartitionValue,
  partitionScalars,
  type PartitionValues,
  type TableLayout,
} from '@siltlake/log/internal'

/** The rows of one partition that are not in a row group yet. */
export interface Partition {
  readonly values: PartitionValues
  spilled: SpilledBatch[]
  held: Batch[]
  heldBytes: number
  rows: number
  bytes: number
}

/** The rows of one row group. `owned` says that nothing else uses their buffers. */
export interface RowGroupRows {
  readonly partition: Partition
  readonly batch: Batch
  readonly owned: boolean
  /** The partition has no more rows. */
  readonly last: boolean
}

export interface GroupLimits {
  readonly rows: number
  readonly bytes: number
}

const SPILL_WRITE_BYTES = 8 * 2 ** 20

/**
 * Sorts rows into partitions and cuts them into row groups. When memory runs short, rows wait on disk, so that any
 * number of partitions in any order still gives each one few, large files.
 */
export class PartitionBuffers {
  readonly #layout: TableLayout
  readonly #limits: GroupLimits
  readonly #emit: (rows: RowGroupRows) => Promise<void>
  readonly #spill: SpillFile
  readonly #memory = new Reservation()
  readonly #partitions = new Map<string, Partition>()
  /** Rows are sorted a window at a time: many small batches would each give a sliver to every partition. */
  #window: { rows: Batch[]; keys: Batch[]; bytes: number } = { rows: [], keys: [], bytes: 0 }

  constructor(
    layout: TableLayout,
    schema: StructType,
    limits: GroupLimits,
    emit: (rows: RowGroupRows) => Promise<void>,
  ) {
    this.#layout = layout
    this.#limits = limits
    this.#emit = emit
    this.#spill = new SpillFile(schema)
  }

  /** `keys` holds the partition columns of the same rows. */
  async add(rows: Batch, keys: Batch): Promise<void> {
    if (keys.columns.length === 0) return this.#hold(this.#partitionOf([]), rows)
    for (const [start, end] of this.#pieces(rows.length, batchBytes(rows))) {
      const piece = sliceBatch(rows, start, end)
      this.#window.rows.push(piece)
      this.#window.keys.push(sliceBatch(keys, start, end))
      this.#window.bytes += heldBytes(piece)
      if (this.#window.bytes >= this.#limits.bytes / 2) await this.#sortWindow()
    }
  }

  /** The partition of an existing file, however its writer spelt the values. */
  partitionOfFile(file: AddFile): Partition {
    const values = partitionScalars(this.#layout, file)
    return this.#partitionOf(this.#layout.partitionFields.map((f, index) => formatPartitionValue(f, values[index])))
  }

  /** Hands on every row that is held. With `last` false, more may follow into the same files. */
  async finish({ last } = { last: true }): Promise<void> {
    await this.#sortWindow()
    for (const partition of this.#partitions.values()) await this.#flush(partition, last)
  }

  async close(): Promise<void> {
    this.#memory.release()
    await this.#spill.close()
  }

  async #sortWindow(): Promise<void> {
    const window = this.#window
    if (window.rows.length === 0) return
    this.#window = { rows: [], keys: [], bytes: 0 }
    const [rows, keys] = [concatBatches(window.rows), concatBatches(window.keys)]
    const { groupOf, firstRows } = groupRows(keys.columns, keys.length)
    const readers = keys.columns.map(scalarReader)
    const lists = rowsByGroup(groupOf, firstRows.length)
    for (const [group, first] of firstRows.entries()) {
      const partition = this.#partitionOf(
        keys.schema.fields.map((field, index) => formatPartitionValue(field, readers[index](first))),
      )
      await this.#hold(partition, lists.length === 1 ? rows : takeBatch(rows, lists[group]))
    }
  }

  #partitionOf(texts: readonly (string | null)[]): Partition {
    const key = JSON.stringify(texts)
    let partition = this.#partitions.get(key)
    if (!partition) {
      const values = Object.fromEntries(
        this.#layout.partitionFields.map((f, index) => [this.#layout.physicalName(f), texts[index]]),
      )
      this.#partitions.set(key, (partition = { values, spilled: [], held: [], heldBytes: 0, rows: 0, bytes: 0 }))
    }
    return partition
  }

  async #hold(partition: Partition, batch: Batch): Promise<void> {
    const [bytes, weight] = [batchBytes(batch), heldBytes(batch)]
    // Rows that nearly fill a group make one as they are, which spares joining them to the next.
    const overflows = partition.rows + batch.length > this.#limits.rows || partition.bytes + bytes > this.#limits.bytes
    if (overflows && this.#fullness(partition) >= 0.5) await this.#flush(partition, false)
    partition.held.push(batch)
    partition.heldBytes += weight
    partition.rows += batch.length
    partition.bytes += bytes
    const fits = this.#memory.bytes + weight <= memoryLimit() / 8 && this.#memory.tryGrow(weight)
    if (!fits) this.#memory.grow(weight)
    if (this.#fullness(partition) >= 1) await this.#flush(partition, false)
    else if (!fits && this.#memory.bytes > this.#limits.bytes) await this.#spillAll()
  }

  #fullness({ rows, bytes }: Partition): number {
    return Math.max(rows / this.#limits.rows, bytes / this.#limits.bytes)
  }

  #release(partition: Partition): Batch[] {
    this.#memory.shrink(partition.heldBytes)
    partition.heldBytes = 0
    return partition.held.splice(0)
  }

  async #flush(partition: Partition, last: boolean): Promise<void> {
    if (partition.rows === 0) return
    const parts = [
      ...(await Promise.all(partition.spilled.splice(0).map((spilled) => this.#spill.read(spilled)))),
      ...this.#release(partition),
    ]
    const pieces = this.#pieces(partition.rows, partition.bytes)
    partition.rows = partition.bytes = 0
    for (const [index, [start, end]] of pieces.entries()) {
      const slices = sliceAcross(parts, start, end)
      await this.#emit({
        partition,
        batch: concatBatches(slices),
        owned: slices.length > 1,
        last: last && index === pieces.length - 1,
      })
    }
  }

  /** Even ranges of rows that each keep within the limits. */
  #pieces(rows: number, bytes: number): [number, number][] {
    const count = Math.min(rows, Math.max(Math.ceil(rows / this.#limits.rows), Math.round(bytes / this.#limits.bytes)))
    return Array.from({ length: count }, (_, index) => [
      Math.floor((rows * index) / count),
      Math.floor((rows * (index + 1)) / count),
    ])
  }

  async #spillAll(): Promise<void> {
    const waiting = [...this.#partitions.values()].filter(({ held }) => held.length > 0)
    while (waiting.length > 0) {
      const run: Partition[] = []
      for (let bytes = 0; bytes < SPILL_WRITE_BYTES && waiting.length > 0; bytes += run[run.length - 1].heldBytes)
        run.push(waiting.pop() as Partition)
      const places = await this.#spill.write(run.map((partition) => concatBatches(this.#release(partition))))
      run.forEach((partition, index) => partition.spilled.push(places[index]))
    }
  }
}

/** Rows `start` to `end` of batches that lie end to end. */
function sliceAcross(parts: readonly Batch[], start: number, end: number): Batch[] {
  let offset = 0
  return parts.flatMap((part) => {
    const [from, to] = [Math.max(0, start - offset), Math.min(part.length, end - offset)]
    offset += part.length
    return from < to ? [sliceBatch(part, from, to)] : []
  })
}
