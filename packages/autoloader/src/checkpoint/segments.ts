import {
  concatBatches,
  concatBytes,
  fromScalars,
  hasCode,
  schema,
  toScalars,
  types,
  type Batch,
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

/** Reads and writes segments: Parquet files of entries in order of name. Keeps the last few that it has read. */
export class Segments {
  readonly #files: CheckpointFiles
  readonly #kept = new Map<string, ReadonlyMap<string, Seen>>()

  constructor(files: CheckpointFiles) {
    this.#files = files
  }

  async read({ file }: SegmentRef): Promise<ReadonlyMap<string, Seen>> {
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
    for await (const chunk of writeBatches(SEGMENT, [rows], { compression: 'gzip' })) chunks.push(chunk)
    const file = `${padded(batch)}-${crypto.randomUUID()}.parquet`
    await this.#files.put(`segments/${file}`, concatBytes(chunks))
    return { file, first: entries[0][0] }
  }

  async #decode(path: string): Promise<Map<string, Seen>> {
    const bytes = await this.#files.readBytes(path)
    if (!bytes) throw this.#files.mismatch(`has lost its file ${path}`)
    const batches: Batch[] = []
    try {
      const parquet = await openParquet(bytesSource(bytes))
      for await (const batch of readBatches(parquet, planRead(parquet, SEGMENT))) batches.push(batch)
    } catch (error) {
      throw hasCode(error, 'CORRUPT_FILE') ? this.#files.damaged(path, error) : error
    }
    const { columns } = concatBatches(batches)
    const [names, loaded] = [toScalars(columns[0]) as string[], toScalars(columns[3]) as boolean[]]
    const [sizes, times, firsts, lasts] = [1, 2, 4, 5].map((at) => columns[at].values)
    const entries = new Map<string, Seen>()
    names.forEach((name, row) =>
      entries.set(name, {
        size: Number(sizes[row]),
        modifiedAt: Number(times[row]),
        loaded: loaded[row],
        firstBatch: Number(firsts[row]),
        lastBatch: Number(lasts[row]),
      }),
    )
    return entries
  }
}

/** The position of the one segment that may hold a name. */
export function segmentFor(segments: readonly SegmentRef[], name: string): number {
  let [low, high] = [0, segments.length - 1]
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if (segments[middle].first <= name) low = middle
    else high = middle - 1
  }
  return low
}
