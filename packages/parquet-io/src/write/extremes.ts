import { countBits, type DataType, getBit, isFloating } from '@siltlake/core/internal'
import { arena } from './arena.ts'
import type { BitValues, LeafValues } from './leaf-values.ts'

/** The positions of the least and the greatest value. */
export type Extremes = readonly [least: number, greatest: number]

/** Finds the extremes with NaN left out. They are null when there is no other value. */
export function findExtremes(values: LeafValues, type: DataType): { extremes: Extremes | null; nanCount: number } {
  if (values.length === 0) return { extremes: null, nanCount: 0 }
  if (values.kind === 'bits') return { extremes: ofBits(values), nanCount: 0 }
  const found = arena.allocate(8)
  let nanCount = 0
  if (values.kind === 'bytes')
    arena.kernels.byteExtremes(values.bytes, values.starts, values.ends, values.length, found)
  else
    nanCount = arena.kernels.numberExtremes(values.words, values.length, values.width, Number(isFloating(type)), found)
  return { extremes: nanCount < values.length ? [arena.word(found, 0), arena.word(found, 1)] : null, nanCount }
}

function ofBits({ bits, length }: BitValues): Extremes {
  const ones = countBits(bits, length)
  if (ones === 0 || ones === length) return [0, 0]
  let other = 1
  while (getBit(bits, other) === getBit(bits, 0)) other++
  return getBit(bits, 0) ? [other, 0] : [0, other]
}
