import { inBlocks, memoryLimit, Spool } from '@siltlake/compute/internal'
import {
  andBits,
  type Batch,
  batchBytes,
  type Bitmap,
  bitmapBytes,
  countBits,
  field,
  filterBatch,
  findField,
  getBit,
  makeColumn,
  notBits,
  setBit,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import type { StateFile, StateFiles } from '../checkpoint/state-files.ts'
import { type EventTime, type TimeRange, union } from './event-time.ts'

/** A file of one side's rows. Times are decimal text, as JSON would round them. */
export interface Segment extends StateFile {
  /** The size of its rows in memory. */
  readonly weight: number
  readonly times?: readonly [least: string, most: string]
}

/** What one side of a join carries from batch to batch. */
export interface BufferState {
  readonly segments: readonly Segment[]
  /** The greatest event time so far. */
  readonly newest?: string
  /** Rows before this time are late. */
  readonly watermark?: string
}

export interface BufferOptions {
  readonly schema: StructType
  readonly time: EventTime | undefined
  /** Whether rows that never match are wanted. */
  readonly outer: boolean
  readonly files: StateFiles
  readonly batchId: number
}

/** Which rows can match nothing that is yet to come: those with no time, and those before `limit`. */
export interface Expiry {
  readonly limit: bigint | undefined
}

const MOST_SEGMENT_BYTES = 16 * 2 ** 20
/** Small segments are merged once there are this many. */
const MOST_SMALL_SEGMENTS = 8

/**
 * One side's rows during one batch: the segments of earlier batches, and the rows that have just come. On an outer
 * side, rows in memory end in a column that numbers them, and rows in files in one that says if they have matched.
 */
export class SideBuffer {
  readonly fresh: Spool
  lateRows = 0
  freshTimes: TimeRange | undefined
  readonly #state: BufferState
  readonly #options: BufferOptions
  readonly #storedSchema: StructType
  /** The number of each segment's first row. Fresh rows come after the last segment's. */
  readonly #starts: number[] = [0]
  /** By number, the rows that have matched during this batch. */
  #matched: Bitmap = new Uint8Array(0)

  constructor(state: BufferState, options: BufferOptions) {
    const { schema, outer } = options
    this.#state = state
    this.#options = options
    let name = '_silt_matched'
    while (findField(schema, name)) name = `_${name}`
    const extended = (kind: 'integer' | 'boolean'): StructType =>
      outer ? structType([...schema.fields, field(name, { kind }, false)]) : schema
    this.fresh = new Spool(extended('integer'))
    this.#storedSchema = extended('boolean')
    for (const { rows } of state.segments) this.#starts.push(this.#freshStart + rows)
  }

  get #freshStart(): number {
    return this.#starts[this.#starts.length - 1]
  }

  /** Takes in the batch's rows, apart from the late ones. */
  async receive(batches: AsyncIterable<Batch>): Promise<void> {
    const { time, outer } = this.#options
    const { watermark } = this.#state
    for await (const given of batches) {
      const late = time && watermark !== undefined ? time.before(given, BigInt(watermark), false) : undefined
      const batch = late ? filterBatch(given, notBits(late, given.length)) : given
      this.lateRows += given.length - batch.length
      this.freshTimes = union(this.freshTimes, time?.rangeOf(batch))
      await this.fresh.add(this.#numbered(batch, this.#freshStart + this.fresh.length))
    }
    if (outer) this.#matched = new Uint8Array(bitmapBytes(this.#freshStart + this.fresh.length))
  }

  /** The clocks after this batch. Without a delay the watermark waits, as while rows come in no order of time. */
  clocks(delay: string | undefined): Omit<BufferState, 'segments'> {
    const { newest: before, watermark } = this.#state
    const known = before === undefined ? undefined : { least: BigInt(before), most: BigInt(before) }
    const newest = union(known, this.freshTimes)?.most
    if (newest === undefined) return {}
    const reached = delay === undefined ? undefined : newest - BigInt(delay)
    const holds = reached === undefined || (watermark !== undefined && reached < BigInt(watermark))
    return { newest: `${newest}`, watermark: holds ? watermark : `${reached}` }
  }

  /** The rows of earlier batches, from the segments whose times are wanted. */
  async *earlier(wanted: (times: TimeRange) => boolean): AsyncGenerator<Batch> {
    for (const [at, segment] of this.#state.segments.entries()) {
      const { times } = segment
      if (times && !wanted({ least: BigInt(times[0]), most: BigInt(times[1]) })) continue
      yield this.#numbered(await this.#options.files.read(segment, this.#storedSchema), this.#starts[at])
    }
  }

  markMatched({ columns }: Batch, rows: Int32Array): void {
    if (!this.#options.outer) return
    const numbers = columns[columns.length - 1].values as Int32Array
    for (const row of rows) setBit(this.#matched, numbers[row])
  }

  /** Stores what later batches may still match, and hands over the expired rows that never matched. */
  async settle(expiry: Expiry | undefined, release: (rows: Batch) => Promise<void>): Promise<Segment[]> {
    const { time, outer } = this.#options
    const kept: Segment[] = []
    async function* live(batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
      for await (const batch of batches) {
        const expired = expiry && time?.before(batch, expiry.limit, true)
        if (expired && outer) await release(unmatchedAmong(batch, expired))
        yield expired ? filterBatch(batch, notBits(expired, batch.length)) : batch
      }
    }
    // Old rows and new ones go to separate files, so that a file's rows expire at about the same time.
    for (const rows of [this.#outdated(expiry?.limit, kept), this.#arrived()])
      for await (const block of inBlocks(live(rows), segmentBytes())) kept.push(await this.#store(block))
    return kept
  }

  close(): Promise<void> {
    return this.fresh.close()
  }

  /** The rows of the segments that cannot stay as they are. The others go to `unchanged`. */
  async *#outdated(limit: bigint | undefined, unchanged: Segment[]): AsyncGenerator<Batch> {
    const { segments } = this.#state
    const { files, outer } = this.#options
    const small = segments.filter(({ weight }) => weight < segmentBytes() / 4)
    const merged = new Set(small.length >= MOST_SMALL_SEGMENTS ? small : [])
    for (const [at, segment] of segments.entries()) {
      const [someExpire, allExpire] = segment.times?.map((time) => limit !== undefined && BigInt(time) < limit) ?? []
      if (allExpire && !outer) continue
      const moves = someExpire || merged.has(segment)
      const stored = moves || this.#hasMatches(at) ? await files.read(segment, this.#storedSchema) : undefined
      const batch = stored && this.#flagged(stored, this.#starts[at])
      if (batch && (moves || matchCount(batch) > matchCount(stored))) yield batch
      else unchanged.push(segment)
    }
  }

  async *#arrived(): AsyncGenerator<Batch> {
    let start = this.#freshStart
    for await (const batch of this.fresh.batches()) {
      yield this.#flagged(batch, start)
      start += batch.length
    }
  }

  async #store(batch: Batch): Promise<Segment> {
    const { files, batchId, time } = this.#options
    const range = time?.rangeOf(batch)
    const weight = batchBytes(batch)
    return { ...(await files.write(batch, batchId)), weight, times: range && [`${range.least}`, `${range.most}`] }
  }

  #hasMatches(segment: number): boolean {
    if (!this.#options.outer) return false
    for (let row = this.#starts[segment]; row < this.#starts[segment + 1]; row++)
      if (getBit(this.#matched, row)) return true
    return false
  }

  #numbered(batch: Batch, start: number): Batch {
    if (!this.#options.outer) return { ...batch, schema: this.fresh.schema }
    const values = new Int32Array(batch.length)
    for (let row = 0; row < values.length; row++) values[row] = start + row
    return withLast(batch, this.fresh.schema, values)
  }

  /** Rows in their stored form, with the matches of this batch added to any that they show. */
  #flagged(batch: Batch, start: number): Batch {
    if (!this.#options.outer) return batch
    const last = batch.columns[batch.columns.length - 1]
    const flags = new Uint8Array(bitmapBytes(batch.length))
    if (last.type.kind === 'boolean') flags.set((last.values as Bitmap).subarray(0, flags.length))
    for (let row = 0; row < batch.length; row++) if (getBit(this.#matched, start + row)) setBit(flags, row)
    return withLast(batch, this.#storedSchema, flags)
  }
}

function segmentBytes(): number {
  return Math.min(MOST_SEGMENT_BYTES, memoryLimit() / 16)
}

function withLast({ length, columns }: Batch, schema: StructType, values: Int32Array | Bitmap): Batch {
  const at = schema.fields.length - 1
  return { schema, length, columns: [...columns.slice(0, at), makeColumn(schema.fields[at].type, length, { values })] }
}

function flagsOf({ columns }: Batch): Bitmap {
  return columns[columns.length - 1].values as Bitmap
}

function matchCount(batch: Batch): number {
  return countBits(flagsOf(batch), batch.length)
}

function unmatchedAmong(batch: Batch, rows: Bitmap): Batch {
  return filterBatch(batch, andBits(rows, notBits(flagsOf(batch), batch.length), batch.length) as Bitmap)
}
