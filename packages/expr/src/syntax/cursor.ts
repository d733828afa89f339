import { type DeltaError, quote } from '@siltlake/core/internal'
import { checkNesting } from '../limits.ts'
import type { Expr } from './ast.ts'
import { syntaxError, type Token, tokenize } from './tokens.ts'

/** Adds to the grammar of expressions. Each reader is tried first, and reads nothing when it gives undefined. */
export interface Grammar {
  primary(cursor: TokenCursor): Expr | undefined
  /** What may follow a primary, as `[i]` does. */
  suffix(cursor: TokenCursor, of: Expr): Expr | undefined
  /** What may follow a value, as `IN (...)` does. `first` is the value's first token. */
  predicate(cursor: TokenCursor, value: Expr, first: Token): Expr | undefined
  /** The binary operator that comes next, if it is an added one. It binds as tightly as the operator `like`. */
  operator(cursor: TokenCursor): { readonly name: string; readonly like: string; readonly tokens: number } | undefined
}

/** A position in SQL text. Parsers are functions that advance it. Keywords are given in capitals. */
export class TokenCursor {
  readonly sql: string
  readonly #tokens: readonly Token[]
  #at = 0
  #depth = 0
  grammar: Grammar | undefined

  constructor(sql: string, tokens: readonly Token[] = tokenize(sql)) {
    this.#tokens = tokens
    this.sql = sql
  }

  peek(ahead = 0): Token {
    return this.#tokens[Math.min(this.#at + ahead, this.#tokens.length - 1)]
  }

  next(): Token {
    const token = this.peek()
    if (token.kind !== 'end') this.#at++
    return token
  }

  /** Whether these keywords or symbols come next, in this order. */
  sees(...keys: string[]): boolean {
    return keys.every((key, ahead) => this.peek(ahead).key === key)
  }

  /** Passes the keywords or symbols if all of them come next. */
  accept(...keys: string[]): boolean {
    const found = this.sees(...keys)
    if (found) this.#at += keys.length
    return found
  }

  /** Passes and returns whichever of these comes next. */
  acceptOneOf(...keys: string[]): string | undefined {
    return keys.includes(this.peek().key) ? this.next().key : undefined
  }

  expect(...keys: string[]): void {
    for (const key of keys) if (!this.accept(key)) throw this.unexpected(/\w/.test(key) ? key : `'${key}'`)
  }

  seesName(ahead = 0): boolean {
    const { kind } = this.peek(ahead)
    return kind === 'word' || kind === 'quoted'
  }

  name(): string {
    if (!this.seesName()) throw this.unexpected('a name')
    return this.next().text
  }

  /** Names joined by dots. */
  path(): string[] {
    const parts = [this.name()]
    while (this.sees('.') && this.seesName(1)) {
      this.next()
      parts.push(this.name())
    }
    return parts
  }

  /** A string literal; adjacent ones are joined. */
  string(): string {
    if (this.peek().kind !== 'string') throw this.unexpected('a string in quotes')
    let text = ''
    while (this.peek().kind === 'string') text += this.next().text
    return text.toWellFormed()
  }

  /** A whole number with an optional sign. */
  integer(): bigint {
    const sign = this.acceptOneOf('-', '+') ?? ''
    const digits = this.peek().kind === 'number' ? /^(\d{1,38})l?$/i.exec(this.peek().text) : null
    if (!digits) throw this.unexpected('a whole number')
    this.next()
    return BigInt(sign + digits[1])
  }

  /** One or more items with commas between them. */
  list<T>(read: (cursor: TokenCursor) => T): T[] {
    const items = [read(this)]
    while (this.accept(',')) items.push(read(this))
    return items
  }

  /** Reads something that may contain itself, within the nesting limit. */
  nested<T>(read: (cursor: TokenCursor) => T): T {
    checkNesting(++this.#depth)
    const result = read(this)
    this.#depth--
    return result
  }

  /** The text, as written, that `read` passes over. */
  source(read: (cursor: TokenCursor) => unknown): string {
    const { start } = this.peek()
    read(this)
    return this.sql.slice(start, this.#tokens[this.#at - 1].end)
  }

  error(problem: string, token = this.peek(), condition?: string): DeltaError {
    return syntaxError(this.sql, token.start, problem, condition)
  }

  unexpected(wanted: string): DeltaError {
    const { kind, start, end } = this.peek()
    return this.error(
      `expected ${wanted}, but ${kind === 'end' ? 'the text ends' : `found ${quote(this.sql.slice(start, end))}`}`,
    )
  }
}

/** Applies a parser to a text, all of which it must read. */
export function parseWhole<T>(sql: string, read: (cursor: TokenCursor) => T): T {
  const cursor = new TokenCursor(sql)
  const result = read(cursor)
  if (cursor.peek().kind !== 'end') throw cursor.unexpected('the end')
  return result
}
