// Integers below 2^53 are exact as doubles, and nearly all real values are. So arithmetic on every exact type runs as
// one loop over doubles, and only a row that leaves that range, or fails, goes through BigInt.

import {
  allocateValues,
  type Bitmap,
  clearBit,
  type Column,
  type DataType,
  fullBitmap,
  getBit,
  isFloating,
  makeColumn,
  type ScalarReader,
  type Values,
} from '@siltlake/core/internal'
import { bitsOf } from '../types/numeric.ts'

const WORD = 2 ** 32
const SAFE = Number.MAX_SAFE_INTEGER

export function wordsOf(values: Values): Int32Array {
  return new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4)
}

/** How many 32-bit words a value takes; 0 for a type whose values are JS numbers. */
export function wordCount(type: DataType): number {
  return type.kind === 'decimal' ? 4 : !isFloating(type) && bitsOf(type) === 64 ? 2 : 0
}

/** Unscaled values times `factor`, with NaN where that is not exact. A double column gives its own buffer. */
export function toDoubles({ type, values, length }: Column, factor: number): Float64Array {
  if (values instanceof Float64Array) return values
  const width = wordCount(type)
  const doubles = width === 0 ? new Float64Array(values as Int32Array) : new Float64Array(length)
  if (width > 0) {
    const words = wordsOf(values)
    for (let row = 0, at = 0; row < length; row++, at += width) {
      const high = words[at + 1]
      const fits = width === 2 || (words[at + 2] === high >> 31 && words[at + 3] === high >> 31)
      const value = high * WORD + (words[at] >>> 0)
      doubles[row] = fits && Math.abs(value) <= SAFE ? value : NaN
    }
  }
  if (factor !== 1) {
    for (let row = 0; row < length; row++) {
      const value = doubles[row] * factor
      doubles[row] = Math.abs(value) <= SAFE ? value : NaN
    }
  }
  return doubles
}

export function floatingColumn(type: DataType, doubles: Float64Array, validity: Bitmap | null): Column {
  return makeColumn(type, doubles.length, {
    validity,
    values: type.kind === 'float' ? new Float32Array(doubles) : doubles,
  })
}

/** A column of whole, unscaled values. `exactly` decides each live row whose double is NaN or out of range. */
export function fromDoubles(type: DataType, doubles: Float64Array, live: Bitmap | null, exactly: ScalarReader): Column {
  const { length } = doubles
  const width = wordCount(type)
  const limit = Math.min(SAFE, (type.kind === 'decimal' ? Number(`1e${type.precision}`) : 2 ** (bitsOf(type) - 1)) - 1)
  const values = width === 0 ? new Int32Array(length) : allocateValues(type, length)
  const words = wordsOf(values)
  let validity = live
  for (let row = 0; row < length; row++) {
    const value = doubles[row]
    if (Math.abs(value) <= limit) {
      if (width === 0) words[row] = value
      else {
        const at = row * width
        words[at] = value
        words[at + 1] = Math.floor(value / WORD)
        if (width === 4 && value < 0) words[at + 2] = words[at + 3] = -1
      }
    } else if (live === null || getBit(live, row)) {
      const result = exactly(row) as number | bigint | null
      if (result === null) {
        if (validity === live || validity === null) validity = live ? new Uint8Array(live) : fullBitmap(length)
        clearBit(validity, row)
      } else if (typeof result === 'number') words[row] = result
      else
        for (let word = 0; word < width; word++)
          words[row * width + word] = Number(BigInt.asIntN(32, result >> BigInt(32 * word)))
    }
  }
  const narrow = type.kind === 'byte' ? new Int8Array(words) : type.kind === 'short' ? new Int16Array(words) : values
  return makeColumn(type, length, { validity, values: narrow })
}
