import { Basic, fitsPrecision, readUnscaled, Tag } from '@siltlake/core/internal'

/*
 * A typed column does not say how wide its numbers were, and they are read back in the narrowest form. So only numbers
 * in that form are shredded; the others stay encoded, and every value comes back with the type that it had.
 */

export function isString(tag: number): boolean {
  return (tag & 3) === Basic.SHORT_STRING || tag === Tag.STRING
}

/** The bytes of the integer at `at`; 0 if it is no integer, or is wider than it need be. */
export function integerWidth(view: DataView, at: number): number {
  switch (view.getUint8(at)) {
    case Tag.INT8:
      return 1
    case Tag.INT16:
      return view.getInt16(at + 1, true) === view.getInt8(at + 1) ? 0 : 2
    case Tag.INT32:
      return view.getInt32(at + 1, true) === view.getInt16(at + 1, true) ? 0 : 4
    case Tag.INT64:
      return view.getInt32(at + 5, true) === view.getInt32(at + 1, true) >> 31 ? 0 : 8
    default:
      return 0
  }
}

/** The bytes of the digits of the decimal at `at`; 0 if it is no decimal, or is not in the width that they call for. */
export function decimalWidth(view: DataView, at: number): number {
  const tag = view.getUint8(at)
  if (tag !== Tag.DECIMAL4 && tag !== Tag.DECIMAL8 && tag !== Tag.DECIMAL16) return 0
  const scale = view.getUint8(at + 1)
  if (tag === Tag.DECIMAL4) return scale <= 9 && Math.abs(view.getInt32(at + 2, true)) < 1e9 ? 4 : 0
  const unscaled = readUnscaled(view, at)
  const fits = (digits: number): boolean => scale <= digits && fitsPrecision(unscaled, digits)
  if (tag === Tag.DECIMAL8) return fits(18) && !fits(9) ? 8 : 0
  return fits(18) ? 0 : 16
}

/** The low 32 bits of a signed number of `width` bytes. */
export function lowWord(view: DataView, at: number, width: number): number {
  return width === 1 ? view.getInt8(at) : width === 2 ? view.getInt16(at, true) : view.getInt32(at, true)
}
