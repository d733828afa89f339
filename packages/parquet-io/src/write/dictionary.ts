import { findDistinct } from './distinct.ts'
import { bitWidth } from './hybrid.ts'
import { type ByteValues, type LeafValues, selectValues, type WordValues } from './leaf-values.ts'
import { plainSize } from './plain.ts'
import { scratchWords, withScratch } from './scratch.ts'

export interface Dictionary {
  readonly entries: LeafValues
  /** Each value's position in `entries`. */
  readonly indices: Int32Array
}

type Hashable = WordValues | ByteValues

/** A reader holds the whole dictionary of each column in memory. */
const MOST_BYTES = 2 << 20
/** Plain values compress better than indices do, so a dictionary has to save at least a fifth. */
const BEST_SHARE = 0.8
/** Fewer values than this cannot repay the header of a dictionary page. */
const LEAST_VALUES = 8
const LEAST_SAMPLED = 512
/** An estimate may be this far above the limit, and the true count still below it. */
const ESTIMATE_SLACK = 1.25

/** A dictionary for the whole chunk, or null where plain values are better. */
export function buildDictionary(values: LeafValues): Dictionary | null {
  if (values.kind === 'bits' || values.length < LEAST_VALUES) return null
  const { distinct, valueBytes } = withScratch(() => estimate(values))
  const budget = (count: number): number =>
    Math.min(MOST_BYTES, values.length * (valueBytes * BEST_SHARE - bitWidth(count) / 8))
  const most = Math.floor(budget(Math.min(distinct, values.length)) / valueBytes)
  if (most < 1 || distinct > most * ESTIMATE_SLACK) return null
  const found = findDistinct(values, most, Math.ceil(distinct))
  if (found === null) return null
  const entries = selectValues(values, found.firsts)
  return plainSize(entries, 0, entries.length) <= MOST_BYTES ? { entries, indices: found.indices } : null
}

/**
 * Estimates the count of distinct values from the repeats in a sample: k draws from d values repeat about k²/2d times.
 * The draws are scattered, as the first values say nothing of a long cycle or of sorted data. Skew makes the estimate
 * low, which costs time and never space.
 */
function estimate(values: Hashable): { distinct: number; valueBytes: number } {
  if (values.length < LEAST_SAMPLED) {
    return { distinct: 1, valueBytes: plainSize(values, 0, values.length) / values.length }
  }
  const draws = Math.ceil(10 * Math.sqrt(values.length))
  const sample = selectValues(values, scatteredRows(draws, values.length)) as Hashable
  const seen = findDistinct(sample, draws, draws)?.firsts.length ?? draws
  const distinct = seen * 2 < draws ? seen : (draws * draws) / (2 * (draws - seen))
  return { distinct, valueBytes: plainSize(sample, 0, draws) / draws }
}

/** The seed is fixed, so the same rows always give the same file. */
function scatteredRows(count: number, length: number): Int32Array {
  const rows = scratchWords(count)
  for (let i = 0, state = 0x2545f491; i < count; i++) {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    rows[i] = ((state >>> 0) / 2 ** 32) * length
  }
  return rows
}
