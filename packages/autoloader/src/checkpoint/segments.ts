import {
  type Batch,
  type Column,
  concatBatches,
  concatBytes,
  decodeUtf8,
  fromScalars,
  getBit,
  hasCode,
  schema,
  toScalars,
  types,
} from '@siltlake/core/internal'
import { bytesSource, openParquet, planRead, readBatches, writeBatches } from '@siltlake/parquet-io/internal'
import type { CheckpointFiles } from './files.ts'
import { padded, type SegmentRef } from './plans.ts'

/** What a checkpoint knows of a file. */
export interface Seen {
  readonly size: number
  readonly modifiedAt: number
  /** False if it has only been set aside. */
  readonly loaded: boolean
  /** The batch that first loaded it, or that set it aside. */
  readonly firstBatch: number
  readonly lastBatch: number
}

export type Entry = readonly [name: string, seen: Seen]

export const SEGMENT_FILES = 16_384
const SEGMENTS_KEPT = 4

const SEGMENT = schema({
  name: types.string,
  size: types.long,
  modified_at: types.long,
  loaded: types.boolean,
  first_batch: types.long,
  last_batch: types.long,
})

/** One segment's entries, kept as its columns. */
export class Segment {
  readonly #names: readonly string[]
  readonly #columns: readonly Column[]
  /** Names tend to be asked for in order. */
  #next = 0

  constructor({ columns }: Batch) {
    const [{ values, offsets, length }] = columns
    const text = decodeUtf8(values as Uint8Array)
    const isAscii = text.length === values.length
    this.#names = isAscii
      ? Array.from({ length }, (_, row) => text.slice(offsets[row], offsets[row + 1]))
      : (toScalars(columns[0]) as string[])
    this.#columns = columns
  }

  get(name: string): Seen | undefined {
    let row = this.#next
    if (this.#names[row] !== name && this.#names[(row = positionIn(this.#names, name))] !== name) return undefined
    this.#next = row + 1
    return this.#seen(row)
  }

  entries(): Entry[] {
    return this.#names.map((name, row) => [name, this.#seen(row)])
  }

  #seen(row: number): Seen {
    const columns = this.#columns
    return {
      size: Number(columns[1].values[row]),
      modifiedAt: Number(columns[2].values[row]),
      loaded: getBit(columns[3].values as Uint8Array, row),
      firstBatch: Number(columns[4].values[row]),
      lastBatch: Number(columns[5].values[row]),
    }
  }
}

/** Reads and writes segments: Parquet files of entries in order of name. Keeps the last few that it has read. */
export class Segments {
  readonly #files: CheckpointFiles
  readonly #kept = new Map<string, Segment>()

  constructor(files: CheckpointFiles) {
    this.#files = files
  }

  async read({ file }: SegmentRef): Promise<Segment> {
    const entries = this.#kept.get(file) ?? (await this.#decode(`segments/${file}`))
    this.#kept.delete(file)
    this.#kept.set(file, entries)
    if (this.#kept.size > SEGMENTS_KEPT) this.#kept.delete([...this.#kept.keys()][0])
    return entries
  }

  async write(batch: number, entries: readonly Entry[]): Promise<SegmentRef> {
    const values = [
      entries.map(([name]) => name),
      entries.map(([, { size }]) => BigInt(size)),
      entries.map(([, { modifiedAt }]) => BigInt(modifiedAt)),
      entries.map(([, { loaded }]) => loaded),
      entries.map(([, { firstBatch }]) => BigInt(firstBatch)),
      entries.map(([, { lastBatch }]) => BigInt(lastBatch)),
    ]
    const columns = SEGMENT.fields.map(({ type }, at) => fromScalars(type, values[at]))
    const chunks: Uint8Array[] = []
    const rows = { schema: SEGMENT, length: entries.length, columns }
    for await (const chunk of writeBatches(SEGMENT, [rows], { compression: 'zstd' })) chunks.push(chunk)
    const file = `${padded(batch)}-${crypto.randomUUID()}.parquet`
    await this.#files.put(`segments/${file}`, concatBytes(chunks))
    return { file, first: entries[0][0] }
  }

  async #decode(path: string): Promise<Segment> {
    const bytes = await this.#files.readBytes(path)
    if (!bytes) throw this.#files.mismatch(`has lost its file ${path}`)
    const batches: Batch[] = []
    try {
      const parquet = await openParquet(bytesSource(bytes))
      for await (const batch of readBatches(parquet, planRead(parquet, SEGMENT))) batches.push(batch)
    } catch (error) {
      throw hasCode(error, 'CORRUPT_FILE') ? this.#files.damaged(path, error) : error
    }
    return new Segment(concatBatches(batches))
  }
}

/** The position of the last of some sorted names that is at most `name`; 0 if there is none. */
export function positionIn(names: readonly string[], name: string): number {
  let [low, high] = [0, names.length - 1]
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if (names[middle] <= name) low = middle
    else high = middle - 1
  }
  return low
}
