import { type Batch, concatColumns } from '@siltlake/core/internal'
import { takeEach } from './take-each.ts'

const DIGIT_BITS = 11
const DIGITS = 2 ** DIGIT_BITS

/** The sort keys of some batches: their last column, of integers that are neither null nor negative. */
export function sortKeys(parts: readonly Batch[]): Int32Array {
  return concatColumns(parts.map(({ columns }) => columns[columns.length - 1])).values as Int32Array
}

/** Joins batches whose keys lie from `least` to `greatest`, and sorts their rows. Equal keys keep their order. */
export async function run({
  parts,
  least,
  greatest,
}: {
  parts: readonly Batch[]
  least: number
  greatest: number
}): Promise<Batch> {
  const keys = sortKeys(parts)
  let [order, next] = [new Int32Array(keys.length), new Int32Array(keys.length)]
  for (let row = 0; row < order.length; row++) order[row] = row
  for (let shift = 0; 2 ** shift <= greatest - least; shift += DIGIT_BITS) {
    sortByDigit(keys, least, shift, order, next)
    ;[order, next] = [next, order]
  }
  return (await takeEach(parts, [order]))[0]
}

function sortByDigit(keys: Int32Array, least: number, shift: number, from: Int32Array, to: Int32Array): void {
  const starts = new Int32Array(DIGITS + 1)
  for (let row = 0; row < keys.length; row++) starts[(((keys[row] - least) >> shift) & (DIGITS - 1)) + 1]++
  for (let digit = 0; digit < DIGITS; digit++) starts[digit + 1] += starts[digit]
  for (let i = 0; i < from.length; i++) to[starts[((keys[from[i]] - least) >> shift) & (DIGITS - 1)]++] = from[i]
}
