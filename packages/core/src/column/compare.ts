import type { Scalar } from './scalar.ts'

/**
 * Orders two scalars of one type as Spark does: null first, NaN last and equal to itself, -0 equal to 0, strings by
 * their UTF-8 bytes, and arrays and structs member by member.
 */
export function compareScalars(a: Scalar, b: Scalar): number {
  if (a === null || b === null) return Number(b === null) - Number(a === null)
  if (typeof a === 'string') return compareStrings(a, b as string)
  if (typeof a === 'object') {
    const other = b as readonly Scalar[]
    for (let i = 0; i < a.length && i < other.length; i++) {
      const order = compareScalars(a[i], other[i])
      if (order !== 0) return order
    }
    return a.length - other.length
  }
  if (a < b) return -1
  if (a > b) return 1
  return Number(Number.isNaN(a)) - Number(Number.isNaN(b))
}

/** UTF-8 order. JavaScript's own puts emoji below U+E000 to U+FFFF. */
export function compareStrings(a: string, b: string): number {
  for (let i = 0; i < a.length && i < b.length; i++) {
    const [x, y] = [a.charCodeAt(i), b.charCodeAt(i)]
    if (x !== y) return rank(x) - rank(y)
  }
  return a.length - b.length
}

function rank(unit: number): number {
  return unit >= 0xd800 && unit < 0xe000 ? unit + 0x10000 : unit
}
