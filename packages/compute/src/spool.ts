import { type Batch, batchBytes, concatBatches, sliceBatch, type StructType } from '@siltlake/core/internal'
import { memoryLimit, Reservation } from './memory.ts'
import { type SpilledBatch, SpillFile } from './spill.ts'

/** Rows that can be read any number of times. */
export interface StoredRows {
  readonly schema: StructType
  readonly length: number
  readonly bytes: number
  batches(): AsyncIterable<Batch>
}

/** The most that a spool keeps in memory, as a part of the budget. A join fills several at once. */
const HELD_SHARE = 1 / 8
/** Once a spool has spilled, memory only serves to make its writes large. */
const BUFFER_SHARE = 1 / 64

/** Batches in numbered buckets, in memory while they are few and on disk after that. Calls must not overlap. */
export class Spool implements StoredRows {
  readonly schema: StructType
  length = 0
  bytes = 0
  readonly #held = new Map<number, Batch[]>()
  readonly #spilled = new Map<number, SpilledBatch[]>()
  readonly #memory = new Reservation()
  readonly #file: SpillFile

  constructor(schema: StructType) {
    this.schema = schema
    this.#file = new SpillFile(schema)
  }

  async add(batch: Batch, bucket = 0): Promise<void> {
    if (batch.length === 0) return
    const bytes = batchBytes(batch)
    this.length += batch.length
    this.bytes += bytes
    listAt(this.#held, bucket).push(batch)
    const most = memoryLimit() * (this.#spilled.size > 0 ? BUFFER_SHARE : HELD_SHARE)
    if (this.#memory.bytes + bytes > most || !this.#memory.tryGrow(bytes)) await this.#spill()
  }

  /** A bucket's batches, in the order in which they were added. */
  async *batches(bucket = 0): AsyncGenerator<Batch> {
    for (const spilled of this.#spilled.get(bucket) ?? []) yield await this.#file.read(spilled)
    yield* this.#held.get(bucket) ?? []
  }

  async close(): Promise<void> {
    this.#held.clear()
    this.#memory.release()
    await this.#file.close()
  }

  async #spill(): Promise<void> {
    for (const [bucket, batches] of this.#held) {
      for await (const block of inBlocks(batches, memoryLimit() * BUFFER_SHARE))
        listAt(this.#spilled, bucket).push(...(await this.#file.write([block])))
      this.#held.delete(bucket)
    }
    this.#memory.release()
  }
}

function listAt<Item>(lists: Map<number, Item[]>, key: number): Item[] {
  let list = lists.get(key)
  if (!list) lists.set(key, (list = []))
  return list
}

/** The same rows, joined or cut into batches of at most about `most` bytes. */
export async function* inBlocks(batches: Iterable<Batch> | AsyncIterable<Batch>, most: number): AsyncGenerator<Batch> {
  let parts: Batch[] = []
  let total = 0
  const take = (): Batch => {
    const block = concatBatches(parts)
    ;[parts, total] = [[], 0]
    return block
  }
  for await (const batch of batches) {
    const rowBytes = batchBytes(batch) / batch.length
    const step = Math.max(1, Math.floor(most / rowBytes))
    for (let at = 0; at < batch.length; at += step) {
      const part = sliceBatch(batch, at, Math.min(batch.length, at + step))
      if (parts.length > 0 && total + part.length * rowBytes > most) yield take()
      parts.push(part)
      total += part.length * rowBytes
    }
  }
  if (parts.length > 0) yield take()
}
