// Clients quote names and values by PostgreSQL's rules, under which a backslash is an ordinary character and double
// quotes hold a name. Read by Spark's rules, such text would change, or end early and become SQL. So each quoted part
// is read here as the client meant it, and written again in Spark's form.
import { DeltaError } from '@siltlake/core/internal'
import { quoteName, quoteString } from '@siltlake/sql/internal'
import { strictUtf8 } from '../../text.ts'

const NEXT =
  /--[^\r\n]*|\/\*|['"`]|\$(?:[A-Za-z_\x80-\uffff][\w\x80-\uffff]*)?\$|[A-Za-z_\x80-\uffff][\w$\x80-\uffff]*/g
const ESCAPE = /(?:\\(?:[0-7]{1,3}|x[\da-fA-F]{1,2}))+|\\u([\da-fA-F]{4})|\\U([\da-fA-F]{8})|\\([^])|''/g
const ESCAPED: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }

/** What was read from one place: where it ends, and what stands for it. */
type Piece = readonly [end: number, sql: string]

/** The same statements for Spark's tokenizer, with blanks for comments. */
export function requote(text: string): string {
  let sql = ''
  let at = 0
  let last = ' '
  let followsEscapes = false
  for (let match; (NEXT.lastIndex = at), (match = NEXT.exec(text));) {
    const between = text.slice(at, match.index)
    followsEscapes &&= between.trim() === ''
    // PostgreSQL would go on reading escapes in it.
    if (followsEscapes && match[0] === "'") throw syntaxError("a string cannot continue an E'' string")
    const [end, piece] = readPiece(text, match.index, match[0])
    // Two quotes in a row would be one inside the text, and an r before a quote would make it raw.
    const gap = /^['`]/.test(piece) && /['`rR]/.test(between.at(-1) ?? last) ? ' ' : ''
    sql += between + gap + piece
    if (piece.trim() !== '') followsEscapes = /^e$/i.test(match[0]) && piece[0] === "'"
    ;[at, last] = [end, piece[piece.length - 1]]
  }
  return sql + text.slice(at)
}

function readPiece(text: string, start: number, found: string): Piece {
  const after = start + found.length
  if (found.startsWith('--')) return [after, ' ']
  if (found === '/*') return readComment(text, start)
  if (found === "'" || found === '"' || found === '`') return readQuoted(text, start)
  if (found[0] === '$') {
    const close = text.indexOf(found, after)
    if (close < 0) throw syntaxError(`the quote ${found} is never closed`)
    return [close + found.length, quoteString(text.slice(after, close))]
  }
  if (/^e$/i.test(found) && text[after] === "'") return readEscaped(text, after)
  if (/^[rn]$/i.test(found) && text[after] === "'") return readQuoted(text, after)
  if (/^u$/i.test(found) && /^&['"]/.test(text.slice(after, after + 2)))
    throw syntaxError('U& quoting is not supported')
  return [after, found]
}

function readComment(text: string, start: number): Piece {
  const marks = /\/\*|\*\//g
  marks.lastIndex = start
  for (let mark, depth = 0; (mark = marks.exec(text));) {
    depth += mark[0] === '/*' ? 1 : -1
    if (depth === 0) return [marks.lastIndex, text.slice(start, marks.lastIndex).replace(/[^\r\n]/g, ' ')]
  }
  throw syntaxError('a comment is never closed')
}

function readQuoted(text: string, start: number): Piece {
  const mark = text[start]
  const end = closingQuote(text, start, false)
  const value = text.slice(start + 1, end).replaceAll(mark + mark, mark)
  // A client does not know backticks, so it would disagree about where the strings after this one start.
  if (mark === '`' && /['"$]|--|\/\*/.test(value))
    throw syntaxError('put a name like this in double quotes, not backticks')
  return [end + 1, mark === "'" ? quoteString(value) : quoteName(value)]
}

function readEscaped(text: string, start: number): Piece {
  const end = closingQuote(text, start, true)
  const value = text.slice(start + 1, end).replace(ESCAPE, unescape)
  if (!value.isWellFormed()) throw syntaxError('a string has half of a surrogate pair')
  return [end + 1, quoteString(value)]
}

function unescape(whole: string, unit?: string, point?: string, other?: string): string {
  if (whole === "''") return "'"
  const code = parseInt(unit ?? point ?? '', 16)
  if (code > 0x10ffff || other === 'u' || other === 'U') throw syntaxError('a string has a wrong Unicode escape')
  if (code >= 0) return String.fromCodePoint(code)
  if (other !== undefined) return ESCAPED[other] ?? other
  const bytes = whole.split('\\').slice(1)
  return strictUtf8(
    Buffer.from(bytes.map((byte) => (byte[0] === 'x' ? parseInt(byte.slice(1), 16) : parseInt(byte, 8)))),
  )
}

function closingQuote(text: string, start: number, hasEscapes: boolean): number {
  for (let at = start + 1; at < text.length; at++) {
    if (hasEscapes && text[at] === '\\') at++
    else if (text[at] === text[start] && text[++at] !== text[start]) return at - 1
  }
  throw syntaxError(`a quote (${text[start]}) is never closed`)
}

function syntaxError(problem: string): DeltaError {
  return new DeltaError('SYNTAX_ERROR', `Syntax error: ${problem}`)
}
