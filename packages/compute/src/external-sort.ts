import { type Batch, batchBytes, concatBatches, type StructType, throwIfAborted } from '@siltlake/core/internal'
import { heldBytes, memoryLimit, Reservation } from './memory.ts'
import { mapOrdered } from './pipeline.ts'
import { poolSize, runTask } from './pool.ts'
import { type BucketRows, MOST_BUCKETS, scatter } from './scatter.ts'
import { run } from './sort-task.ts'
import { type SpilledBatch, SpillFile } from './spill.ts'
import { defineTask } from './task.ts'

interface Bucket {
  readonly spilled: SpilledBatch[]
  readonly held: Batch[]
  heldBytes: number
  bytes: number
  least: number
  greatest: number
}

/** Less than this is sorted faster than it reaches a worker. */
const INLINE_BYTES = 2 ** 20

const sortTask = defineTask(run, import.meta.url, './sort-task.js')

/**
 * Sorts rows that `scatter` has dealt into buckets, and takes over their buffers. Buckets wait on disk when memory runs
 * short, and each is then sorted alone, so there is nothing to merge. Rows with equal keys keep their order.
 */
export async function* externalSort(
  schema: StructType,
  scattered: AsyncIterable<readonly BucketRows[]>,
  signal?: AbortSignal,
): AsyncGenerator<Batch> {
  const buckets = new Buckets(schema)
  try {
    for await (const pieces of scattered) {
      throwIfAborted(signal)
      await buckets.add(pieces)
    }
    const waiting = buckets.inOrder()
    const largest = memoryLimit() / 32
    while (waiting.length > 0) {
      const oversized = waiting.findIndex(({ bytes }) => bytes > largest)
      const ordinary = waiting.splice(0, oversized < 0 ? waiting.length : oversized)
      yield* mapOrdered(ordinary, (bucket) => sortBucket(buckets, bucket, signal), { concurrency: poolSize() + 1 })
      const bucket = waiting.shift()
      if (!bucket) break
      if (bucket.least === bucket.greatest) yield* buckets.drain(bucket)
      else yield* externalSort(schema, scatterAgain(buckets.drain(bucket), bucket, largest), signal)
    }
  } finally {
    await buckets.close()
  }
}

async function sortBucket(buckets: Buckets, bucket: Bucket, signal?: AbortSignal): Promise<Batch> {
  const parts: Batch[] = []
  for await (const part of buckets.drain(bucket)) parts.push(part)
  const { least, greatest, bytes } = bucket
  return runTask(sortTask, { parts, least, greatest }, { inline: bytes < INLINE_BYTES, move: true, signal })
}

/** Splits a bucket's range of keys evenly. Each part is narrower than the whole, so splitting comes to an end. */
async function* scatterAgain(
  parts: AsyncIterable<Batch>,
  { least, greatest, bytes }: Bucket,
  largest: number,
): AsyncGenerator<BucketRows[]> {
  const count = Math.min(MOST_BUCKETS, 4 * Math.ceil(bytes / largest))
  const step = (greatest - least) / count
  const splitters = Int32Array.from({ length: count - 1 }, (_, index) => least + Math.ceil(step * (index + 1)))
  for await (const part of parts) yield await scatter([part], splitters)
}

/** The rows of each bucket, in memory as far as the budget allows and on disk beyond. */
class Buckets {
  readonly #buckets = new Map<number, Bucket>()
  readonly #memory = new Reservation()
  readonly #spill: SpillFile

  constructor(schema: StructType) {
    this.#spill = new SpillFile(schema)
  }

  async add(pieces: readonly BucketRows[]): Promise<void> {
    let added = 0
    for (const { bucket: index, batch, least, greatest } of pieces) {
      const bucket = this.#buckets.get(index) ?? { spilled: [], held: [], heldBytes: 0, bytes: 0, least, greatest }
      const weight = heldBytes(batch)
      this.#buckets.set(index, bucket)
      bucket.held.push(batch)
      bucket.heldBytes += weight
      bucket.bytes += batchBytes(batch)
      bucket.least = Math.min(bucket.least, least)
      bucket.greatest = Math.max(bucket.greatest, greatest)
      added += weight
    }
    // The rest of the budget is for whatever reads the rows and writes them.
    if (this.#memory.bytes + added <= memoryLimit() / 4 && this.#memory.tryGrow(added)) return
    this.#memory.grow(added)
    if (this.#memory.bytes > memoryLimit() / 32) await this.#spillFullest()
  }

  inOrder(): Bucket[] {
    return [...this.#buckets].sort(([a], [b]) => a - b).map(([, bucket]) => bucket)
  }

  async *drain(bucket: Bucket): AsyncGenerator<Batch> {
    for (const spilled of bucket.spilled) yield await this.#spill.read(spilled)
    yield* this.#release(bucket)
  }

  async close(): Promise<void> {
    this.#memory.release()
    await this.#spill.close()
  }

  #release(bucket: Bucket): Batch[] {
    this.#memory.shrink(bucket.heldBytes)
    bucket.heldBytes = 0
    return bucket.held.splice(0)
  }

  async #spillFullest(): Promise<void> {
    const goal = Math.min(this.#memory.bytes, memoryLimit() / 4) * 0.8
    for (const bucket of [...this.#buckets.values()].sort((a, b) => b.heldBytes - a.heldBytes)) {
      if (this.#memory.bytes <= goal) return
      bucket.spilled.push(...(await this.#spill.write([concatBatches(this.#release(bucket))])))
    }
  }
}
