// Pieces of a script that are handed on as text: to DuckDB, or to a package that takes SQL expressions.
import type { Expr, Token } from '@siltlake/expr/internal'

export interface Span {
  readonly start: number
  readonly end: number
}

/** Text to put in the place of a span. */
export interface Edit extends Span {
  readonly text: string
}

/** A `?` or a `$1`. */
export interface Marker extends Span {
  readonly number: number
}

export interface SqlText extends Span {
  readonly script: string
  /** Those of the whole statement. */
  readonly markers: readonly Marker[]
}

/** `(query)`, `EXISTS (query)` or `value [NOT] IN (query)`. */
export interface Subquery extends Span {
  readonly kind: 'scalar' | 'exists' | 'in'
  /** Where `[NOT] IN` starts, and the value before it ends. */
  readonly operator: number
  /** Of `NOT IN`. */
  readonly negated: boolean
  readonly query: SqlText
  /** Those of the query, and the names in the value before IN. */
  readonly tokens: readonly Token[]
}

export interface Fragment extends SqlText {
  readonly expr: Expr
  /** The tokens of each dotted name that may be a column, without the dots. */
  readonly names: readonly (readonly Token[])[]
  /** None of them lies in another. */
  readonly subqueries: readonly Subquery[]
}

export function wholeText(script: string): SqlText {
  return { script, start: 0, end: script.length, markers: [] }
}

export function textOf({ script, start, end }: SqlText): string {
  return script.slice(start, end)
}

/** The text for a query, in which each `?` keeps the number that it has in the statement. */
export function queryText(sql: SqlText, edits: readonly Edit[] = []): string {
  return edited(sql, (number) => ` $${number} `, edits)
}

/** The text for an expression, in which every marker has a name. An edit hides those that lie inside it. */
export function expressionText(sql: SqlText, edits: readonly Edit[] = []): string {
  return edited(sql, (number) => ` :\`${number}\``, edits)
}

export function quoteName(...parts: readonly string[]): string {
  return parts.map((part) => `\`${part.replaceAll('`', '``')}\``).join('.')
}

export function quoteString(text: string): string {
  return `'${text.replace(/[\\']/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}'`
}

/** The line and the character in it, both from 1. */
export function positionOf({ script, start }: SqlText): { line: number; position: number } {
  const lines = script.slice(0, start).split(/\r\n?|\n/)
  return { line: lines.length, position: Array.from(lines[lines.length - 1]).length + 1 }
}

function edited(sql: SqlText, spell: (number: number) => string, edits: readonly Edit[]): string {
  const markers = sql.markers.map(({ start, end, number }) => ({ start, end, text: spell(number) }))
  const pieces: string[] = []
  let at = sql.start
  for (const { start, end, text } of [...edits, ...markers].sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (start < at || end > sql.end) continue
    pieces.push(sql.script.slice(at, start), text)
    at = end
  }
  return pieces.join('') + sql.script.slice(at, sql.end)
}
