/** Node's hook for `console.log`. */
export const INSPECT: unique symbol = Symbol.for('nodejs.util.inspect.custom')

/** Value classes are told by their tag, so that one copy of this package accepts another's values. */
export function hasTag(value: unknown, tag: string): boolean {
  return typeof value === 'object' && value !== null && (value as Record<symbol, unknown>)[Symbol.toStringTag] === tag
}
