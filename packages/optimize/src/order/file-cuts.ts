import { countBelow } from '@siltlake/compute/internal'

/** The least and the most that a file may hold, as parts of the target. One is twice the other, so a round key lies between. */
const LEAST = 0.6
const MOST = 1.2
/** What a cut leaves for the last file. */
const LEAST_LAST = 0.45

/**
 * The key that ends the file which starts at the key `first`, or Infinity for the last file. `share` is how many keys of
 * the sorted sample fill a file of the target size. The roundest key in reach is chosen: a file that crosses from one
 * large cell of the curve into another has wide bounds, and can seldom be skipped.
 */
export function fileCut(sample: Int32Array, first: number, share: number): number {
  const start = countBelow(sample, first)
  const rest = sample.length - start
  if (rest <= share * MOST) return Infinity
  const keyAt = (offset: number): number => sample[start + Math.max(0, Math.floor(offset))]
  const above = keyAt(share * LEAST - 1)
  const most = keyAt(Math.min(share * MOST, rest - share * LEAST_LAST))
  // Where one key fills the whole stretch, the next file starts with the next key.
  return most > above ? most & -(2 ** (31 - Math.clz32(above ^ most))) : above + 1
}
