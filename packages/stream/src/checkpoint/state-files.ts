import { memoryLimit, Reservation } from '@siltlake/compute/internal'
import {
  type Batch,
  batchBytes,
  concatBatches,
  concatBytes,
  crc32,
  DeltaError,
  sameType,
  type StructType,
} from '@siltlake/core/internal'
import { bytesSource, openParquet, planRead, readBatches, writeBatches } from '@siltlake/parquet-io/internal'
import { displayPlace, joinPath, type Place } from '@siltlake/storage/internal'
import { idPrefix } from './records.ts'

/** A Parquet file of buffered rows. It never changes. */
export interface StateFile {
  readonly name: string
  readonly rows: number
  readonly bytes: number
  readonly crc32: number
}

const STATE_NAME = /^\d{20}-[\da-f-]{36}\.parquet$/
/** The most that stays decoded between batches, as a part of the budget. */
const CACHE_SHARE = 1 / 8

export function isStateName(name: string): boolean {
  return STATE_NAME.test(name)
}

/** The rows that a checkpoint holds. They are read from its store whenever they do not fit in memory. */
export class StateFiles {
  readonly folder: string
  readonly #place: Place
  readonly #signal: AbortSignal | undefined
  readonly #cache = new Map<string, Batch>()
  readonly #memory = new Reservation()

  constructor(place: Place, signal: AbortSignal | undefined) {
    this.folder = place.path
    this.#place = place
    this.#signal = signal
  }

  /** Each name is new, so runs that race never touch each other's files. */
  async write(batch: Batch, batchId: number): Promise<StateFile> {
    const signal = this.#signal
    const name = `${idPrefix(batchId)}-${crypto.randomUUID()}.parquet`
    const parts: Uint8Array[] = []
    for await (const part of writeBatches(batch.schema, [batch], { signal })) parts.push(part)
    const bytes = concatBytes(parts)
    const file = { name, rows: batch.length, bytes: bytes.length, crc32: crc32(bytes) }
    await this.#place.store.put(joinPath(this.folder, name), bytes, { signal })
    return file
  }

  /** Columns that were added since the file was written are null. */
  async read({ name, crc32: checksum }: StateFile, schema: StructType): Promise<Batch> {
    const cached = this.#cache.get(name)
    if (cached && sameType(cached.schema, schema)) return cached
    const [{ store }, signal] = [this.#place, this.#signal]
    const path = joinPath(this.folder, name)
    const shown = displayPlace({ store, path })
    const bytes = await store.read(path, { signal })
    if (crc32(bytes) !== checksum)
      throw new DeltaError('CORRUPT_FILE', `The checkpoint file ${shown} is damaged`, { path: shown })
    const file = await openParquet(bytesSource(bytes, shown), { signal })
    const parts: Batch[] = []
    for await (const part of readBatches(file, planRead(file, schema), { signal })) parts.push(part)
    const batch = concatBatches(parts)
    this.#forget(name)
    const size = batchBytes(batch)
    if (this.#memory.bytes + size <= memoryLimit() * CACHE_SHARE && this.#memory.tryGrow(size))
      this.#cache.set(name, batch)
    return batch
  }

  /** Frees the memory of every file but these. */
  retain(files: readonly StateFile[]): void {
    const kept = new Set(files.map(({ name }) => name))
    for (const name of this.#cache.keys()) if (!kept.has(name)) this.#forget(name)
  }

  #forget(name: string): void {
    const batch = this.#cache.get(name)
    if (batch) this.#memory.shrink(batchBytes(batch))
    this.#cache.delete(name)
  }
}
