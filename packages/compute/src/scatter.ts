import type { Batch } from '@siltlake/core/internal'
import { rowsByGroup } from './group-rows.ts'
import { sortKeys } from './sort-task.ts'
import { takeEach } from './take-each.ts'

/** The rows of one batch that fall in one bucket of a sort, in buffers of their own. */
export interface BucketRows {
  readonly bucket: number
  readonly batch: Batch
  readonly least: number
  readonly greatest: number
}

/** More buckets would each get only a sliver of a batch. One that grows too large is split again. */
export const MOST_BUCKETS = 256
/** A bucket of this size is sorted within a processor's cache. */
const BUCKET_BYTES = 4 * 2 ** 20

/** The keys at which the buckets of a sort of about `bytes` start, after the first, from a sorted sample of its keys. */
export function chooseSplitters(sample: Int32Array, bytes: number): Int32Array {
  const count = Math.min(MOST_BUCKETS, sample.length, Math.ceil(bytes / BUCKET_BYTES))
  const starts = Array.from({ length: count }, (_, index) => sample[Math.floor((index * sample.length) / count)])
  return Int32Array.from(new Set(starts.slice(1)))
}

/** How many of some ascending keys are less than `key`. */
export function countBelow(sorted: Int32Array, key: number): number {
  let at = 0
  let size = sorted.length
  // The steps do not branch on the data, which a processor could not predict.
  for (; size > 1; size -= size >> 1) at += (size >> 1) & ((sorted[at + (size >> 1) - 1] - key) >> 31)
  return size === 1 && sorted[at] < key ? at + 1 : at
}

/** Deals rows into buckets by their `sortKeys`. Runs on any thread. */
export async function scatter(parts: readonly Batch[], splitters: Int32Array): Promise<BucketRows[]> {
  const keys = sortKeys(parts)
  const bucketOf = new Int32Array(keys.length)
  const least = new Int32Array(splitters.length + 1).fill(0x7fffffff)
  const greatest = new Int32Array(splitters.length + 1)
  for (let row = 0; row < keys.length; row++) {
    const key = keys[row]
    const bucket = (bucketOf[row] = countBelow(splitters, key + 1))
    if (key < least[bucket]) least[bucket] = key
    if (key > greatest[bucket]) greatest[bucket] = key
  }
  const filled = [...rowsByGroup(bucketOf, least.length).entries()].filter(([, rows]) => rows.length > 0)
  const lists = filled.map(([, rows]) => rows)
  const taken = await takeEach(parts, lists)
  return filled.map(([bucket], index) => ({
    bucket,
    batch: taken[index],
    least: least[bucket],
    greatest: greatest[bucket],
  }))
}
