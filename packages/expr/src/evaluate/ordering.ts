import { type Bitmap, bitmapBytes, type Column, compareScalars, layoutOf, scalarReader } from '@siltlake/core/internal'
import { wordCount, wordsOf } from './doubles.ts'

/** Sets of the three ways in which two values can be ordered. */
export const [LESS, EQUAL, GREATER] = [1, 2, 4]

/** The orders for which each comparison is true. */
export const ACCEPTED: Readonly<Record<string, number>> = {
  '=': EQUAL,
  '<=>': EQUAL,
  '!=': LESS | GREATER,
  '<': LESS,
  '<=': LESS | EQUAL,
  '>': GREATER,
  '>=': GREATER | EQUAL,
}

/** Orders a row of one column against a row of another. Nulls are the caller's concern. */
type RowOrder = (left: number, right: number) => number

function orderNumbers(a: number, b: number): number {
  if (a < b) return LESS
  if (a > b) return GREATER
  return a === b ? EQUAL : a === a ? LESS : b === b ? GREATER : EQUAL
}

/** Two kinds of array, not five, keep the loops that read them fast. */
function numbersOf({ values }: Column): Int32Array | Float64Array {
  if (values instanceof Int32Array || values instanceof Float64Array) return values
  return values instanceof Float32Array ? new Float64Array(values) : new Int32Array(values as Int8Array)
}

export function rowOrder(left: Column, right: Column): RowOrder {
  const layout = layoutOf(left.type)
  if (layout === 'bytes') return byteOrder(left, right)
  if (layout !== 'fixed') {
    const [a, b] = [scalarReader(left), scalarReader(right)]
    return (i, j) => 1 << (Math.sign(compareScalars(a(i), b(j))) + 1)
  }
  const width = wordCount(left.type)
  if (width === 0) {
    const [a, b] = [numbersOf(left), numbersOf(right)]
    return (i, j) => orderNumbers(a[i], b[j])
  }
  const [a, b] = [wordsOf(left.values), wordsOf(right.values)]
  return (i, j) => {
    const x = i * width
    const y = j * width
    let word = width - 1
    if (a[x + word] !== b[y + word]) return a[x + word] < b[y + word] ? LESS : GREATER
    while (--word >= 0) if (a[x + word] !== b[y + word]) return a[x + word] >>> 0 < b[y + word] >>> 0 ? LESS : GREATER
    return EQUAL
  }
}

function byteOrder(left: Column, right: Column): RowOrder {
  const [a, b] = [left.values as Uint8Array, right.values as Uint8Array]
  const [aOffsets, bOffsets] = [left.offsets, right.offsets]
  return (i, j) => {
    let x = aOffsets[i]
    let y = bOffsets[j]
    const xEnd = aOffsets[i + 1]
    const yEnd = bOffsets[j + 1]
    for (; x < xEnd && y < yEnd; x++, y++) if (a[x] !== b[y]) return a[x] < b[y] ? LESS : GREATER
    return x < xEnd ? GREATER : y < yEnd ? LESS : EQUAL
  }
}

/** The rows whose order is among `accepted`. A `right` of one row is compared with every row of `left`. */
export function compareColumns(left: Column, right: Column, accepted: number): Bitmap {
  const { length, type } = left
  const bits = new Uint8Array(bitmapBytes(length))
  const step = right.length === length ? 1 : 0
  const width = layoutOf(type) === 'fixed' ? wordCount(type) : -1
  if (width === 0) compareNumbers(numbersOf(left), numbersOf(right), step, accepted, bits)
  else if (width === 2) compareLongs(wordsOf(left.values), wordsOf(right.values), step * 2, accepted, bits)
  else {
    const order = rowOrder(left, right)
    for (let row = 0; row < length; row++)
      bits[row >>> 3] |= Number((order(row, row * step) & accepted) !== 0) << (row & 7)
  }
  return bits
}

// These two loops do not branch on the data, which in a filter is often unpredictable.

function compareNumbers(
  a: ArrayLike<number>,
  b: ArrayLike<number>,
  step: number,
  accepted: number,
  bits: Bitmap,
): void {
  for (let row = 0, at = 0; row < a.length; row++, at += step) {
    const x = a[row]
    const y = b[at]
    const order = x === x && y === y ? 1 << (+(x >= y) + +(x > y)) : orderNumbers(x, y)
    bits[row >>> 3] |= +((order & accepted) !== 0) << (row & 7)
  }
}

function compareLongs(a: Int32Array, b: Int32Array, step: number, accepted: number, bits: Bitmap): void {
  for (let row = 0, x = 0, y = 0; x < a.length; row++, x += 2, y += step) {
    const low = a[x] ^ 0x80000000
    const otherLow = b[y] ^ 0x80000000
    const shift = a[x + 1] === b[y + 1] ? +(low >= otherLow) + +(low > otherLow) : 2 * +(a[x + 1] > b[y + 1])
    bits[row >>> 3] |= ((accepted >>> shift) & 1) << (row & 7)
  }
}

/** The rows whose value is in `sorted`, which is in order and has no nulls. */
export function findInSorted(column: Column, sorted: Column): Bitmap {
  const bits = new Uint8Array(bitmapBytes(column.length))
  const order = rowOrder(column, sorted)
  for (let row = 0; row < column.length; row++) {
    for (let low = 0, high = sorted.length; low < high;) {
      const middle = (low + high) >>> 1
      const found = order(row, middle)
      if (found === LESS) high = middle
      else if (found === GREATER) low = middle + 1
      else {
        bits[row >>> 3] |= 1 << (row & 7)
        break
      }
    }
  }
  return bits
}
