import { formatVariantPath } from '@siltlake/core/internal'
import { callOf, type Expr, textOf } from './ast.ts'
import type { TokenCursor } from './cursor.ts'

/** Reads the `a.b[0]['c']` that follows a colon. */
export function readVariantPath(cursor: TokenCursor, of: Expr): Expr {
  const steps = [cursor.sees('[') ? readBracketed(cursor) : readKey(cursor, () => cursor.name())]
  for (;;) {
    if (cursor.accept('.')) steps.push(readKey(cursor, () => cursor.name()))
    else if (cursor.sees('[')) steps.push(readBracketed(cursor))
    else return callOf(':', of, textOf(formatVariantPath(steps)))
  }
}

function readBracketed(cursor: TokenCursor): string | number {
  cursor.expect('[')
  const { kind, text } = cursor.peek()
  const isIndex = kind === 'number' && /^\d+$/.test(text)
  if (!isIndex && kind !== 'string') throw cursor.unexpected('an index or a key in quotes')
  const step = isIndex ? Number(cursor.next().text) : readKey(cursor, () => cursor.string())
  cursor.expect(']')
  return step
}

function readKey(cursor: TokenCursor, read: () => string): string {
  const token = cursor.peek()
  const key = read()
  if (key.includes("'") && key.includes('"') && /[.[]/.test(key))
    throw cursor.error('a path cannot name a key that has both kinds of quote and a dot or a bracket', token)
  return key
}
