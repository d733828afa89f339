import type { Column } from '@siltlake/core/internal'
import { findRanges, type Ranges, rangesOf } from './ranges.ts'

/** A path through the ranges of some columns, on which rows that are close have close values in all. Plain data. */
export interface Curve {
  readonly hilbert: boolean
  /** How many bits of a key each column gives. */
  readonly bits: number
  readonly ranges: readonly Ranges[]
}

/** Keys stay small integers, which JavaScript handles fastest. */
const KEY_BITS = 30
/** Finer ranges would cost time, and narrow no row group. */
const MOST_BITS = { alone: 16, together: 12 }
/** The table of a Hilbert curve grows fourfold with each column. */
const MOST_HILBERT_COLUMNS = 4

export function fitCurve(sample: readonly Column[], hilbert: boolean): Curve {
  const count = sample.length
  const bits = count === 1 ? MOST_BITS.alone : Math.min(MOST_BITS.together, Math.floor(KEY_BITS / count))
  return {
    hilbert: hilbert && count > 1 && count <= MOST_HILBERT_COLUMNS,
    bits,
    ranges: sample.map((column) => rangesOf(column, bits)),
  }
}

/** Each row's place on the curve. */
export function curveKeys({ hilbert, bits, ranges }: Curve, columns: readonly Column[]): Int32Array {
  const count = columns.length
  const keys = new Int32Array(columns[0].length)
  for (const [index, column] of columns.entries()) {
    const spread = ranges[index].ranks.map((rank) => spreadBits(rank, count) << (count - 1 - index))
    addBits(keys, findRanges(column, ranges[index]), spread)
  }
  if (hilbert) toHilbert(keys, count, bits)
  return keys
}

function addBits(keys: Int32Array, found: Int32Array, spread: Int32Array): void {
  for (let row = 0; row < keys.length; row++) keys[row] |= spread[found[row]]
}

function spreadBits(rank: number, stride: number): number {
  let spread = 0
  for (let bit = 0; rank >> bit > 0; bit++) spread |= ((rank >> bit) & 1) << (bit * stride)
  return spread
}

/** Turns Z-order keys into Hilbert keys. Each digit of `count` bits picks a corner of the cell that those above chose. */
function toHilbert(keys: Int32Array, count: number, bits: number): void {
  const steps = hilbertSteps(count)
  const mask = (1 << count) - 1
  for (let row = 0; row < keys.length; row++) {
    let key = 0
    let step = 0
    for (let shift = (bits - 1) * count; shift >= 0; shift -= count) {
      step = steps[(step & ~mask) | ((keys[row] >> shift) & mask)]
      key = (key << count) | (step & mask)
    }
    keys[row] = key
  }
}

/**
 * The curve visits the corners of a cell in Gray code order, reflected so that it enters at a given corner and rotated so
 * that it leaves along a given axis. For each axis, entry and corner, packed in that order, this gives the axis and entry
 * of the smaller cell at that corner, and its place in the visit.
 */
function hilbertSteps(count: number): Int32Array {
  const corners = 1 << count
  const gray = (place: number): number => place ^ (place >> 1)
  const rotate = (corner: number, by: number): number => ((corner << by) | (corner >> (count - by))) & (corners - 1)
  const trailingOnes = (place: number): number => 31 - Math.clz32(place ^ (place + 1))
  const pack = (axis: number, entry: number, last: number): number => (axis * corners + entry) * corners + last
  const steps = new Int32Array(count * corners * corners)
  for (let axis = 0; axis < count; axis++) {
    for (let entry = 0; entry < corners; entry++) {
      for (let place = 0; place < corners; place++) {
        const innerEntry = place === 0 ? 0 : gray((place - 1) & ~1)
        const innerAxis = place === 0 ? 0 : trailingOnes((place - 1) | 1)
        steps[pack(axis, entry, rotate(gray(place), axis + 1) ^ entry)] = pack(
          (axis + innerAxis + 1) % count,
          entry ^ rotate(innerEntry, axis + 1),
          place,
        )
      }
    }
  }
  return steps
}
