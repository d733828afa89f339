import { countBits, type DataType, getBit, isFloating } from '@siltlake/core/internal'
import { byteExtremes } from './byte-extremes.ts'
import type { BitValues, LeafValues, WordValues } from './leaf-values.ts'

/** The positions of the least and the greatest value. */
export type Extremes = readonly [least: number, greatest: number]

const SIGN = 1 << 31

/** Finds the extremes with NaN left out. They are null when there is no other value. */
export function findExtremes(values: LeafValues, type: DataType): { extremes: Extremes | null; nanCount: number } {
  if (values.length === 0) return { extremes: null, nanCount: 0 }
  if (values.kind === 'bits') return { extremes: ofBits(values), nanCount: 0 }
  if (values.kind === 'bytes') return { extremes: byteExtremes(values), nanCount: 0 }
  if (isFloating(type)) return ofFloats(values)
  return { extremes: [ofInt32s, ofInt64s, ofInt128s][values.width >>> 1](values), nanCount: 0 }
}

function ofBits({ bits, length }: BitValues): Extremes {
  const ones = countBits(bits, length)
  if (ones === 0 || ones === length) return [0, 0]
  let other = 1
  while (getBit(bits, other) === getBit(bits, 0)) other++
  return getBit(bits, 0) ? [other, 0] : [0, other]
}

function ofInt32s({ words, length }: WordValues): Extremes {
  let least = 0
  let greatest = 0
  for (let i = 1, min = words[0], max = min; i < length; i++) {
    if (words[i] > max) max = words[(greatest = i)]
    else if (words[i] < min) min = words[(least = i)]
  }
  return [least, greatest]
}

/** Low words are unsigned; with the top bit flipped they compare as signed ones. */
function ofInt64s({ words, length }: WordValues): Extremes {
  let least = 0
  let greatest = 0
  let minLow = words[0] ^ SIGN
  let minHigh = words[1]
  let maxLow = minLow
  let maxHigh = minHigh
  for (let i = 1; i < length; i++) {
    const low = words[i << 1] ^ SIGN
    const high = words[(i << 1) | 1]
    if (high > maxHigh || (high === maxHigh && low > maxLow)) {
      maxLow = low
      maxHigh = high
      greatest = i
    } else if (high < minHigh || (high === minHigh && low < minLow)) {
      minLow = low
      minHigh = high
      least = i
    }
  }
  return [least, greatest]
}

function ofInt128s({ words, length }: WordValues): Extremes {
  let least = 0
  let greatest = 0
  for (let i = 1; i < length; i++) {
    if (below128(words, greatest * 4, i * 4)) greatest = i
    else if (below128(words, i * 4, least * 4)) least = i
  }
  return [least, greatest]
}

function below128(words: Int32Array, a: number, b: number): boolean {
  if (words[a + 3] !== words[b + 3]) return words[a + 3] < words[b + 3]
  let word = 2
  while (word > 0 && words[a + word] === words[b + word]) word--
  return (words[a + word] ^ SIGN) < (words[b + word] ^ SIGN)
}

function ofFloats({ words, width, length }: WordValues): ReturnType<typeof findExtremes> {
  const numbers = new (width === 1 ? Float32Array : Float64Array)(words.buffer as ArrayBuffer, words.byteOffset, length)
  let nanCount = 0
  while (nanCount < length && Number.isNaN(numbers[nanCount])) nanCount++
  if (nanCount === length) return { extremes: null, nanCount }
  let least = nanCount
  let greatest = least
  for (let i = least, min = numbers[i], max = min; i < length; i++) {
    const value = numbers[i]
    if (value > max) max = numbers[(greatest = i)]
    else if (value < min) min = numbers[(least = i)]
    else if (Number.isNaN(value)) nanCount++
  }
  return { extremes: [least, greatest], nanCount }
}
