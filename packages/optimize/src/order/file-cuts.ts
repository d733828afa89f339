import { countBelow } from '@siltlake/compute/internal'

/** How far a file may be from its fair share of the rows. */
const LEEWAY = 1 / 3

/**
 * The keys at which files start, after the first, from a sorted sample of keys. Each is the roundest near its fair place:
 * a file that crosses from one large cell of the curve into another has wide bounds, and can seldom be skipped.
 */
export function fileCuts(sample: Int32Array, files: number): number[] {
  const cuts: number[] = []
  const share = sample.length / files
  const keyAt = (position: number): number => sample[Math.min(sample.length - 1, Math.floor(position))]
  for (let start = 0; sample.length - start > share * (1 + LEEWAY);) {
    const rest = sample.length - start
    const above = Math.max(sample[start], keyAt(start + Math.max(0, share * (1 - LEEWAY) - 1)))
    const most = keyAt(start + Math.min(share * (1 + LEEWAY), rest - share / 2))
    // Where one key fills the whole stretch, the next file starts with the next key.
    const cut = most > above ? most & -(2 ** (31 - Math.clz32(above ^ most))) : above + 1
    cuts.push(cut)
    start = countBelow(sample, cut)
  }
  return cuts
}
