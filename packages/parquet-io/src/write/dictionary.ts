import { arena } from './arena.ts'
import { type Dictionary, findDistinct } from './distinct.ts'
import { bitWidth } from './hybrid.ts'
import { type ByteValues, type LeafValues, selectValues, type WordValues } from './leaf-values.ts'
import { plainSize } from './plain.ts'
import { scratchWords } from './scratch.ts'

type Hashable = WordValues | ByteValues

/** A reader holds the whole dictionary of each column in memory. */
const MOST_BYTES = 2 << 20
/** Plain values compress better than indices do, so a dictionary has to save at least a fifth. */
const BEST_SHARE = 0.8
/** Fewer values than this cannot repay the header of a dictionary page. */
const LEAST_VALUES = 8
const LEAST_SAMPLED = 256
const DRAWS_PER_ROOT = 5

/** A dictionary for the whole chunk, or null where plain values are better. */
export function buildDictionary(values: LeafValues): Dictionary | null {
  if (values.kind === 'bits' || values.length < LEAST_VALUES) return null
  const { distinct, valueBytes } = arena.scoped(() => estimate(values))
  const bytesLeft = Math.min(MOST_BYTES, values.length * (valueBytes * BEST_SHARE - bitWidth(distinct) / 8))
  const most = Math.floor(bytesLeft / valueBytes)
  if (distinct > most) return null
  const found = findDistinct(values, most, Math.ceil(distinct))
  return found && plainSize(found.entries, 0, found.entries.length) <= MOST_BYTES ? found : null
}

/**
 * Estimates the count of distinct values from the repeats in a sample: where each of n values occurs m times, k of them
 * hold about k²(m-1)/2n repeats. The sample is scattered, as the first values say nothing of a long cycle or of sorted
 * data. Skew makes the estimate low, which costs time and never space.
 */
function estimate(values: Hashable): { distinct: number; valueBytes: number } {
  const { length } = values
  if (length < LEAST_SAMPLED) return { distinct: 1, valueBytes: plainSize(values, 0, length) / length }
  const sample = selectValues(values, scatteredRows(DRAWS_PER_ROOT * Math.sqrt(length), length)) as Hashable
  const draws = sample.length
  const seen = findDistinct(sample, draws, draws)?.entries.length ?? draws
  const occurrences = 1 + (2 * length * (draws - seen)) / draws ** 2
  return { distinct: seen * 2 < draws ? seen : length / occurrences, valueBytes: plainSize(sample, 0, draws) / draws }
}

/** About `count` rows, each as likely as any other. The seed is fixed, so the same rows always give the same file. */
function scatteredRows(count: number, length: number): Int32Array {
  const rows = scratchWords(Math.ceil(count * 2))
  const gapScale = 1 / Math.log(1 - count / length)
  let taken = 0
  for (let row = 0, state = 0x2545f491; row < length && taken < rows.length;) {
    rows[taken++] = row
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    row += 1 + Math.floor(Math.log((state >>> 0) / 2 ** 32) * gapScale)
  }
  return rows.subarray(0, taken)
}
