import { DeltaError } from '@siltlake/core/internal'
import { checkNesting, type Token, TokenCursor } from '@siltlake/expr/internal'
import type { Marker, Span, SqlText } from './text.ts'

const QUERY_WORDS = ['SELECT', 'WITH', 'VALUES', 'TABLE', 'FROM']
const MOST_PARAMETERS = 65_535

/** The tokens of one statement. In them a `?` or a `$1` has become a named marker, whose name is its number. */
export class Parser extends TokenCursor {
  readonly markers: readonly Marker[]

  constructor(script: string, tokens: readonly Token[], markers: readonly Marker[]) {
    super(script, tokens)
    this.markers = markers
  }

  get atEnd(): boolean {
    return this.peek().kind === 'end'
  }

  get seesString(): boolean {
    return this.peek().kind === 'string'
  }

  textAt({ start, end }: Span): SqlText {
    return { script: this.sql, start, end, markers: this.markers }
  }

  /** What `read` passes over, which must be something. */
  span(read: () => unknown): SqlText {
    const { start } = this.peek()
    return this.textAt({ start, end: start + this.source(read).length })
  }

  /** Whether a query comes next, perhaps in parentheses. */
  seesQuery(ahead = 0): boolean {
    while (this.peek(ahead).key === '(') checkNesting(++ahead)
    const { key } = this.peek(ahead)
    // These two may as well name a column.
    if (key === 'PIVOT' || key === 'UNPIVOT') return ahead === 0
    return QUERY_WORDS.includes(key)
  }

  /** Passes tokens up to a `)` that closes nothing, the end, or one of `stops` outside parentheses. */
  skip(...stops: string[]): Token[] {
    const tokens: Token[] = []
    let depth = 0
    while (!this.atEnd) {
      const { key } = this.peek()
      if (depth === 0 && (key === ')' || stops.includes(key))) break
      if (key === '(') checkNesting(++depth)
      else if (key === ')') depth--
      tokens.push(this.next())
    }
    if (depth > 0) throw this.unexpected("')'")
    return tokens
  }

  /** Items with commas between them, in parentheses. */
  group<T>(read: () => T): T[] {
    this.expect('(')
    const items = this.list(read)
    this.expect(')')
    return items
  }

  /** For valid Spark SQL that Siltlake does not run. */
  unsupported(problem: string): DeltaError {
    const { line, position } = this.error(problem)
    return new DeltaError('UNSUPPORTED_FEATURE', problem, { line, position })
  }
}

export function endToken(at: number): Token {
  return { kind: 'end', text: '', key: '', start: at, end: at }
}

/** A parser for a statement's tokens, and the names of the statement's markers. */
export function parserFor(script: string, given: readonly Token[]): { parser: Parser; parameters: string[] } {
  const [tokens, markers, names]: [Token[], Marker[], Set<string>] = [[], [], new Set()]
  for (let at = 0; at < given.length; at++) {
    const token = given[at]
    const next = given[at + 1]?.start === token.end ? given[at + 1] : undefined
    const isNumbered = token.key === '$' && next?.kind === 'number' && /^[1-9]\d*$/.test(next.text)
    if (token.key !== '?' && !isNumbered) {
      if (token.key === ':' && next && isName(next) && !continuesValue(given[at - 1], token)) names.add(next.text)
      tokens.push(token)
      continue
    }
    const span = { start: token.start, end: isNumbered ? given[++at].end : token.end }
    const number = isNumbered ? Number(next.text) : markers.length + 1
    if (number > MOST_PARAMETERS)
      throw new DeltaError('LIMIT_EXCEEDED', `A statement has at most ${MOST_PARAMETERS} numbered parameters`)
    markers.push({ ...span, number })
    names.add(String(number))
    tokens.push(
      { ...span, kind: 'symbol', text: ':', key: ':' },
      { ...span, kind: 'quoted', text: `${number}`, key: '' },
    )
  }
  tokens.push(endToken(given[given.length - 1].end))
  const parser = new Parser(script, tokens, markers)
  const odd = markers.find(({ start }) => script[start] !== script[markers[0].start])
  if (odd) throw parser.error('a statement has either ? or $1 markers, not both', endToken(odd.start))
  return { parser, parameters: [...names] }
}

export function isName({ kind }: Token): boolean {
  return kind === 'word' || kind === 'quoted'
}

/** As the colon does in `v:field` and `STRUCT<a:INT>`. */
function continuesValue(before: Token | undefined, colon: Token): boolean {
  return before?.end === colon.start && (isName(before) || before.key === ')' || before.key === ']')
}
