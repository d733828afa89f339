import { DeltaError } from '@siltlake/core/internal'
import { MAX_SQL_LENGTH } from '../limits.ts'

/** A `word` is a keyword or a bare name; a `quoted` name stood in backticks. Any other character is a `symbol`. */
export type TokenKind = 'word' | 'quoted' | 'string' | 'number' | 'symbol' | 'end'

export interface Token {
  readonly kind: TokenKind
  /** Without quotes, and with escapes resolved. */
  readonly text: string
  /** What keywords and symbols are matched against: a word in capitals, a symbol itself, and otherwise empty. */
  readonly key: string
  readonly start: number
  readonly end: number
}

const SPACE = /\s+|--[^\r\n]*/y
const NUMBER = /(?:(?:\d+\.\d*|\.\d+|\d+)(?:e[-+]?\d+)?(?:bd|[df])?|\d+[lsy])(?![\w\u00c0-\u1fff])/iy
const WORD = /[\p{L}\p{M}\p{N}_]+/uy
// `>>` is two tokens, since it also closes nested types.
const SYMBOL = /<=>|<>|<=|>=|!=|==|!<|!>|<<|\|\||::|->|=>|[^]/uy
const ESCAPE = /\\(?:u([\da-fA-F]{4})|U(000[\da-fA-F]{5}|0010[\da-fA-F]{4})|([01][0-7]{2})|([^]))/g
// `\%` and `\_` keep their backslash for LIKE.
const ESCAPED: Readonly<Record<string, string>> = {
  0: '\0',
  b: '\b',
  n: '\n',
  r: '\r',
  t: '\t',
  Z: '\x1a',
  '%': '\\%',
  _: '\\_',
}

export function syntaxError(
  sql: string,
  offset: number,
  problem: string,
  condition = 'PARSE_SYNTAX_ERROR',
): DeltaError {
  const lines = sql.slice(0, offset).split(/\r\n?|\n/)
  const line = lines.length
  const position = Array.from(lines[line - 1]).length + 1
  const message = `Syntax error at line ${line}, position ${position}: ${problem}`
  return new DeltaError('SYNTAX_ERROR', message, { line, position, condition })
}

/** The tokens of Spark SQL text, without spaces and comments. The last is always of kind `end`. */
export function tokenize(sql: string): Token[] {
  if (typeof sql !== 'string') throw new DeltaError('INVALID_ARGUMENT', `SQL text must be a string, not ${typeof sql}`)
  if (sql.length > MAX_SQL_LENGTH) {
    throw new DeltaError('LIMIT_EXCEEDED', `SQL text is at most ${MAX_SQL_LENGTH} characters long`)
  }
  const tokens: Token[] = []
  for (let at = skipBlanks(sql, 0); at < sql.length;) {
    const token = readToken(sql, at)
    tokens.push(token)
    at = skipBlanks(sql, token.end)
  }
  tokens.push({ kind: 'end', text: '', key: '', start: sql.length, end: sql.length })
  return tokens
}

function matchAt(pattern: RegExp, sql: string, at: number): string | undefined {
  pattern.lastIndex = at
  return pattern.exec(sql)?.[0]
}

function skipBlanks(sql: string, at: number): number {
  for (;;) {
    const space = matchAt(SPACE, sql, at)
    if (space) at += space.length
    else if (sql.startsWith('/*', at)) at = commentEnd(sql, at)
    else return at
  }
}

function commentEnd(sql: string, start: number): number {
  for (let at = start, depth = 0; at < sql.length;) {
    const step = sql.startsWith('/*', at) ? 1 : sql.startsWith('*/', at) ? -1 : 0
    depth += step
    at += step === 0 ? 1 : 2
    if (depth === 0) return at
  }
  throw syntaxError(sql, start, 'this comment is never closed')
}

function readToken(sql: string, start: number): Token {
  const isQuote = (at: number): boolean => sql[at] === "'" || sql[at] === '"'
  if (sql[start] === '`') return readQuoted(sql, start, 'quoted', false)
  if (isQuote(start)) return readQuoted(sql, start, 'string', true)
  if ((sql[start] === 'r' || sql[start] === 'R') && isQuote(start + 1)) {
    const close = sql.indexOf(sql[start + 1], start + 2)
    if (close < 0) throw syntaxError(sql, start, 'this quote is never closed')
    return { kind: 'string', text: sql.slice(start + 2, close), key: '', start, end: close + 1 }
  }
  const number = matchAt(NUMBER, sql, start)
  if (number) return { kind: 'number', text: number, key: '', start, end: start + number.length }
  const word = matchAt(WORD, sql, start)
  const text = word ?? (matchAt(SYMBOL, sql, start) as string)
  return { kind: word ? 'word' : 'symbol', text, key: text.toUpperCase(), start, end: start + text.length }
}

function readQuoted(sql: string, start: number, kind: TokenKind, hasEscapes: boolean): Token {
  const mark = sql[start]
  const pieces: string[] = []
  for (let from = start + 1, at = from; at < sql.length; at++) {
    if (hasEscapes && sql[at] === '\\') at++
    else if (sql[at] === mark) {
      pieces.push(hasEscapes ? unescape(sql.slice(from, at)) : sql.slice(from, at))
      if (sql[++at] !== mark) return { kind, text: pieces.join(mark), key: '', start, end: at }
      from = at + 1
    }
  }
  throw syntaxError(sql, start, 'this quote is never closed')
}

function unescape(text: string): string {
  return text.replace(ESCAPE, (_, unit?: string, point?: string, octal?: string, other: string = '') => {
    const hex = unit ?? point
    if (hex) return String.fromCodePoint(parseInt(hex, 16))
    return octal ? String.fromCharCode(parseInt(octal, 8)) : (ESCAPED[other] ?? other)
  })
}
