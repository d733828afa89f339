import { viewOf } from '@siltlake/core/internal'
import { PhysicalType } from '../format.ts'
import type { StoredValues } from './convert.ts'
import { corrupt } from './faults.ts'
import type { LeafType } from './leaf-type.ts'

/** A word times 10^6, plus a carry, is exact in a double. */
const DIGITS_PER_STEP = 6

/** Integers or decimals, as Arrow's four words each, at a scale no less than their own. */
export function toDecimals(values: StoredValues, { physical, width, form, own }: LeafType, scale: number): Uint32Array {
  const words = new Uint32Array(values.length * 4)
  if (physical >= PhysicalType.BYTE_ARRAY) fromBigEndian(values, width, words)
  else fromIntegers(values, width / 4, form === 'unsigned', words)
  for (let digits = scale - (own?.kind === 'decimal' ? own.scale : 0); digits > 0; digits -= DIGITS_PER_STEP) {
    multiply(words, 10 ** Math.min(digits, DIGITS_PER_STEP))
  }
  return words
}

function fromIntegers({ bytes, length }: StoredValues, size: number, unsigned: boolean, words: Uint32Array): void {
  const source = new Int32Array(bytes.buffer, bytes.byteOffset, length * size)
  for (let from = 0, to = 0; from < source.length; from += size, to += 4) {
    const top = source[from + size - 1]
    const sign = unsigned ? 0 : top >> 31
    words[to] = source[from]
    words[to + 1] = size === 2 ? top : sign
    words[to + 2] = words[to + 3] = sign
  }
}

function fromBigEndian({ bytes, offsets, length }: StoredValues, width: number, words: Uint32Array): void {
  const view = viewOf(bytes)
  for (let i = 0; i < length; i++) {
    let start = offsets ? offsets[i] : i * width
    let end = offsets ? offsets[i + 1] : start + width
    if (start === end) continue
    const sign = view.getInt8(start) >> 7
    for (; end - start > 16; start++) {
      if (view.getInt8(start) !== sign || view.getInt8(start + 1) >> 7 !== sign) corrupt('a decimal has over 38 digits')
    }
    for (let to = i * 4; to < i * 4 + 4; to++, end -= 4) {
      let word = sign
      if (end - start >= 4) word = view.getInt32(end - 4)
      else for (let at = start; at < end; at++) word = (word << 8) | bytes[at]
      words[to] = word
    }
  }
}

/** In two's complement, which needs no care for the sign. */
function multiply(words: Uint32Array, factor: number): void {
  for (let i = 0, carry = 0; i < words.length; i++) {
    const product = words[i] * factor + (i & 3 ? carry : 0)
    carry = Math.floor(product / 2 ** 32)
    words[i] = product - carry * 2 ** 32
  }
}
