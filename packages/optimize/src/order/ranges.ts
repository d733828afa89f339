// A curve is drawn through ranks, not values, so that skew and long common prefixes cost it nothing.
import {
  type Column,
  compareScalars,
  getBit,
  isValid,
  layoutOf,
  nullCount,
  scalarReader,
  takeColumn,
} from '@siltlake/core/internal'

/** One column's values, divided into ranges of about as many rows each. Plain data. */
export interface Ranges {
  /** The greatest value of each range, ascending. Greater values count as in the last. */
  readonly bounds: Column
  /** For each range, and then for null: the share of rows that lie below its middle, in steps of one in `2 ** bits`. */
  readonly ranks: Int32Array
}

const WORD = 2 ** 32
const CELLS = 2 ** 14
/** As many bytes as a double holds exactly. */
const DIGEST_BYTES = 6

export function rangesOf(sample: Column, bits: number): Ranges {
  const steps = 2 ** bits
  const digests = digestsOf(sample, commonPrefix(sample))
  const exact = exactOrder(sample, sample)
  const compare = (a: number, b: number): number =>
    digests[a] < digests[b] ? -1 : digests[a] > digests[b] ? 1 : exact(a, b, digests[a])
  const rows = Array.from({ length: sample.length }, (_, row) => row)
  const sorted = rows.filter((row) => isValid(sample, row)).sort(compare)
  const nulls = nullCount(sample)
  const rankOf = (position: number): number => Math.floor((position / sample.length) * steps)

  const [bounds, ranks]: number[][] = [[], []]
  for (let at = 0, start = 0; at < sorted.length; at++) {
    const last = at === sorted.length - 1
    if (!last && (rankOf(nulls + at + 1) === rankOf(nulls + start) || compare(sorted[at], sorted[at + 1]) === 0))
      continue
    bounds.push(sorted[at])
    ranks.push(rankOf(nulls + (start + at) / 2))
    start = at + 1
  }
  return { bounds: takeColumn(sample, Int32Array.from(bounds)), ranks: Int32Array.from([...ranks, rankOf(nulls / 2)]) }
}

/** The range of each row, as an index into `ranks`. */
export function findRanges(column: Column, { bounds }: Ranges): Int32Array {
  const count = bounds.length
  const found = new Int32Array(column.length)
  if (count === 0) return found
  const prefix = commonPrefix(bounds)
  const [digests, limits] = [digestsOf(column, prefix), digestsOf(bounds, prefix)]
  const exact = exactOrder(column, bounds)
  const { low, scale, firsts } = gridOver(limits)
  for (let row = 0; row < found.length; row++) {
    const digest = digests[row]
    const cell = cellOf(digest, low, scale)
    let at = firsts[cell]
    for (let size = firsts[cell + 1] - at + 1; size > 1; size -= size >> 1)
      at += (size >> 1) & -Number(limits[at + (size >> 1) - 1] < digest)
    if (limits[at] === digest && exact(row, at, digest) > 0) {
      for (let end = count - 1; at < end;) {
        const middle = (at + end) >> 1
        if (limits[middle] === digest && exact(row, middle, digest) > 0) at = middle + 1
        else end = middle
      }
    }
    found[row] = isValid(column, row) ? at : count
  }
  return found
}

/** Equal cells over the span of some ascending limits. A search needs only the limits from its cell's first to the next's. */
function gridOver(limits: Float64Array): { low: number; scale: number; firsts: Int32Array } {
  const finite = limits.filter(Number.isFinite)
  const low = finite.at(0) ?? 0
  const scale = CELLS / ((finite.at(-1) ?? 0) - low)
  const firsts = new Int32Array(CELLS + 1)
  for (let cell = 0, at = 0; cell <= CELLS; cell++) {
    while (at < limits.length - 1 && cellOf(limits[at], low, scale) < cell) at++
    firsts[cell] = at
  }
  return { low, scale, firsts }
}

/** Never less for a greater digest, even where the span is empty or too wide for a double. */
function cellOf(digest: number, low: number, scale: number): number {
  const cell = (digest - low) * scale
  return cell >= CELLS ? CELLS - 1 : cell > 0 ? cell | 0 : 0
}

/** Compares a row of one column with a row of another that has the same digest. */
function exactOrder(left: Column, right: Column): (a: number, b: number, digest: number) => number {
  if (layoutOf(left.type) === 'bytes') {
    const [x, y] = [left.values as Uint8Array, right.values as Uint8Array]
    return (a, b) => {
      let i = left.offsets[a]
      let j = right.offsets[b]
      const iEnd = left.offsets[a + 1]
      const jEnd = right.offsets[b + 1]
      for (; i < iEnd && j < jEnd; i++, j++) if (x[i] !== y[j]) return x[i] - y[j]
      return iEnd - i - (jEnd - j)
    }
  }
  const [readLeft, readRight] = [scalarReader(left), scalarReader(right)]
  return (a, b, digest) => (Math.abs(digest) <= Number.MAX_SAFE_INTEGER ? 0 : compareScalars(readLeft(a), readRight(b)))
}

/** The bytes that all the values of a string or binary column start with. */
function commonPrefix(column: Column): Uint8Array {
  const { values, offsets } = column
  let prefix: Uint8Array | undefined
  for (let row = 0; row < offsets.length - 1; row++) {
    if (!isValid(column, row)) continue
    const value = values.subarray(offsets[row], offsets[row + 1]) as Uint8Array
    prefix ??= value
    let same = 0
    while (same < prefix.length && prefix[same] === value[same]) same++
    prefix = prefix.subarray(0, same)
  }
  return prefix ?? new Uint8Array(0)
}

/** A double for each value, quick to compare. They order as the values do, but unequal values may share one. */
function digestsOf(column: Column, prefix: Uint8Array): Float64Array {
  const { type, length, values } = column
  const digests = new Float64Array(length)
  if (layoutOf(type) === 'bytes') digestBytes(column, prefix, digests)
  else if (type.kind === 'boolean') {
    for (let row = 0; row < length; row++) digests[row] = Number(getBit(values as Uint8Array, row))
  } else if (type.kind === 'decimal' || values instanceof BigInt64Array) {
    const words = new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4)
    const width = type.kind === 'decimal' ? 4 : 2
    for (let row = 0; row < length; row++) {
      let digest = words[(row + 1) * width - 1]
      for (let word = width - 2; word >= 0; word--) digest = digest * WORD + (words[row * width + word] >>> 0)
      digests[row] = digest
    }
  } else {
    digests.set(values)
    for (let row = 0; row < length; row++) if (Number.isNaN(digests[row])) digests[row] = Infinity
  }
  return digests
}

function digestBytes({ values, offsets }: Column, prefix: Uint8Array, digests: Float64Array): void {
  const bytes = values as Uint8Array
  for (let row = 0; row < digests.length; row++) {
    const end = offsets[row + 1]
    const start = offsets[row]
    let same = 0
    while (same < prefix.length && start + same < end && bytes[start + same] === prefix[same]) same++
    const at = start + same
    if (same < prefix.length) {
      digests[row] = at < end && bytes[at] > prefix[same] ? Infinity : -Infinity
      continue
    }
    let digest = 0
    for (let i = at; i < at + DIGEST_BYTES; i++) digest = digest * 256 + (i < end ? bytes[i] : 0)
    digests[row] = digest
  }
}
