import { DeltaError, didYouMean, hasCode, quote } from '@siltlake/core/internal'
import { type Token, tokenize } from '@siltlake/expr/internal'
import { withoutFoundText } from '../access/syntax/principals.ts'
import { ACCESS_READERS } from '../access/syntax/readers.ts'
import { readAlter, readCommentOn, readDrop } from './alter.ts'
import { acceptBeforeName, readName } from './clauses.ts'
import { readCopyInto } from './copy-into.ts'
import { readCreate, readTable } from './create.ts'
import { readQueryText } from './fragment.ts'
import { withIdentifiers } from './identifiers.ts'
import { readDescribe, readShow } from './inspect.ts'
import { type Parser, parserFor } from './parser.ts'
import { readDelete, readInsert, readMerge, readTruncate, readUpdate } from './rows.ts'
import { readReset, readSet, readUse } from './settings.ts'
import type { ParsedStatement, Statement } from './statements.ts'
import type { SqlText } from './text.ts'
import { checkSupported } from './unsupported.ts'
import { readConvert, readOptimize, readReorg, readRestore, readVacuum } from './upkeep.ts'

/** By the keywords that start a statement, which are passed before the call. The longest that fit are taken. */
const READERS: Readonly<Record<string, (parser: Parser) => Statement>> = {
  SET: readSet,
  RESET: readReset,
  USE: readUse,
  CREATE: readCreate,
  'REPLACE TABLE': (parser) => readTable(parser, 'replace'),
  ALTER: readAlter,
  'COMMENT ON': readCommentOn,
  DROP: readDrop,
  TRUNCATE: readTruncate,
  REFRESH: (parser) => (acceptBeforeName(parser, 'TABLE'), { kind: 'REFRESH', name: readName(parser) }),
  INSERT: readInsert,
  UPDATE: readUpdate,
  DELETE: readDelete,
  MERGE: readMerge,
  OPTIMIZE: readOptimize,
  OPTIMISE: readOptimize,
  REORG: readReorg,
  VACUUM: readVacuum,
  RESTORE: readRestore,
  CONVERT: readConvert,
  'COPY INTO': readCopyInto,
  DESCRIBE: readDescribe,
  DESC: readDescribe,
  SHOW: readShow,
  EXPLAIN: readExplain,
  CACHE: readCache,
  ...ACCESS_READERS,
}

const STARTS = Object.keys(READERS)
  .map((start) => start.split(' '))
  .sort((a, b) => b.length - a.length)

/** The words that can start a statement. */
export const FIRST_WORDS: readonly string[] = [
  ...new Set(['SELECT', 'WITH', 'VALUES', ...STARTS.map(([word]) => word)]),
]

const ROW_CHANGES = ['INSERT', 'UPDATE', 'DELETE', 'MERGE']

/** The statements between a script's semicolons. `params` gives the names in `IDENTIFIER(:name)`. */
export function parseScript(text: string, params?: unknown): ParsedStatement[] {
  const script = withIdentifiers(text, params)
  // UTF-8 has no way to write one, so it would be stored as U+FFFD.
  if (!script.isWellFormed())
    throw new DeltaError('SYNTAX_ERROR', 'Syntax error: the text has half of a surrogate pair')
  const statements: ParsedStatement[] = []
  let tokens: Token[] = []
  for (const token of tokenize(script)) {
    if (token.key !== ';' && token.kind !== 'end') tokens.push(token)
    else if (tokens.length > 0) {
      try {
        statements.push(parseStatement(script, tokens))
      } catch (error) {
        throw withoutFoundText(error, tokens)
      }
      tokens = []
    }
  }
  return statements
}

/** Whether text ends with a semicolon that is in no quote or comment, or holds nothing but comments. */
export function isComplete(text: string): boolean {
  try {
    return (tokenize(text).at(-2)?.key ?? ';') === ';'
  } catch (error) {
    return !hasCode(error, 'SYNTAX_ERROR')
  }
}

/** The same statements with no line break or comment between their tokens; undefined if a token spans lines. */
export function onOneLine(text: string): string | undefined {
  const tokens = tokenize(text).slice(0, -1)
  const line = tokens
    .map(({ start, end }, at) => (at > 0 && tokens[at - 1].end < start ? ' ' : '') + text.slice(start, end))
    .join('')
  return line === '' || /[\r\n]/.test(line) ? undefined : line
}

function parseStatement(script: string, tokens: readonly Token[]): ParsedStatement {
  const { parser, parameters } = parserFor(script, tokens)
  const source = parser.textAt({ start: tokens[0].start, end: tokens[tokens.length - 1].end })
  const ctes = readLeadingCtes(parser)
  const statement = readStatement(parser)
  if (!parser.atEnd) throw parser.unexpected('the end of the statement')
  return { statement, source, ctes, parameters: statement.kind === 'SET' ? [] : parameters }
}

function readLeadingCtes(parser: Parser): SqlText | undefined {
  if (!parser.sees('WITH')) return undefined
  for (let ahead = 1, depth = 0; parser.peek(ahead).kind !== 'end'; ahead++) {
    const { key } = parser.peek(ahead)
    depth += Number(key === '(') - Number(key === ')')
    if (depth > 0) continue
    if (key === 'SELECT') break
    if (key === ')' && ROW_CHANGES.includes(parser.peek(ahead + 1).key))
      return parser.span(() => parser.skip(...ROW_CHANGES))
  }
  return undefined
}

function readStatement(parser: Parser): Statement {
  if (parser.seesQuery()) return { kind: 'SELECT', query: readQueryText(parser) }
  checkSupported(parser)
  const start = STARTS.find((words) => parser.accept(...words))
  if (start) return READERS[start.join(' ')](parser)
  const { text, key } = parser.peek()
  const second = STARTS.find(([first]) => first === key)?.[1]
  if (!second) throw parser.error(`no statement starts with ${quote(text)}.${didYouMean(key, FIRST_WORDS)}`)
  parser.next()
  throw parser.unexpected(second)
}

function readExplain(parser: Parser): Statement {
  parser.acceptOneOf('EXTENDED', 'FORMATTED', 'COST', 'CODEGEN')
  return { kind: 'EXPLAIN', statement: parser.nested(() => readStatement(parser)) }
}

function readCache(parser: Parser): Statement {
  if (parser.sees('TABLE') || parser.sees('LAZY'))
    throw parser.unsupported('CACHE TABLE is not supported; CACHE SELECT * FROM a table fills the disk cache')
  if (!parser.sees('SELECT')) throw parser.unexpected('SELECT')
  return { kind: 'CACHE SELECT', query: readQueryText(parser) }
}
