// Expressions that may hold subqueries, and queries that may be just VALUES.
import { type Expr, type Grammar, readArgument, readExpression, type Token } from '@siltlake/expr/internal'
import { endToken, Parser } from './parser.ts'
import type { Query } from './statements.ts'
import type { Fragment, SqlText, Subquery } from './text.ts'

export function readFragment(parser: Parser): Fragment {
  const names: Token[][] = []
  const subqueries: Subquery[] = []
  let expr: Expr | undefined
  parser.grammar = subqueryGrammar(parser, names, subqueries)
  const text = parser.span(() => (expr = readExpression(parser)))
  parser.grammar = undefined
  return { ...text, expr: expr as Expr, names, subqueries }
}

function subqueryGrammar(parser: Parser, names: Token[][], found: Subquery[]): Grammar {
  const opensQuery = (ahead: number): boolean =>
    parser.peek(ahead).key === '(' && (parser.seesQuery(ahead + 1) ? isWholeQuery(parser, ahead + 1) : false)

  function readSubquery(kind: Subquery['kind'], start: number): Expr {
    const inner = found.filter((other) => other.start >= start)
    found.length -= inner.length
    const outside = names.filter(([first]) => first.start >= start).flat()
    let tokens: Token[] = []
    const operator = parser.peek().start
    const negated = parser.skip('(')[0]?.key === 'NOT'
    parser.expect('(')
    const query = parser.span(() => (tokens = parser.skip()))
    const { end } = parser.peek()
    parser.expect(')')
    found.push({
      kind,
      operator,
      negated,
      start,
      end,
      query,
      tokens: [...outside, ...inner.flatMap((other) => other.tokens), ...tokens],
    })
    return { kind: 'foreign', label: 'A subquery' }
  }

  return {
    primary() {
      const { start } = parser.peek()
      if (opensQuery(0)) return readSubquery('scalar', start)
      if (parser.sees('EXISTS') && opensQuery(1)) return readSubquery('exists', start)
      if (parser.seesName()) names.push(peekPath(parser))
      return undefined
    },
    predicate(_cursor, _value, first) {
      const ahead = parser.sees('IN') ? 1 : parser.sees('NOT', 'IN') ? 2 : 0
      return ahead > 0 && opensQuery(ahead) ? readSubquery('in', first.start) : undefined
    },
    suffix: () => undefined,
    operator: () => undefined,
  }
}

/** Tells `(SELECT 1) UNION (SELECT 2)` from `(SELECT 1) + 2`, and the keyword VALUES from a column of that name. */
function isWholeQuery(parser: Parser, ahead: number): boolean {
  const { key } = parser.peek(ahead)
  if (key === 'VALUES') return parser.peek(ahead + 1).key === '('
  if (key !== '(') return true
  for (let depth = 1; depth > 0 && parser.peek(++ahead).kind !== 'end';)
    depth += Number(parser.peek(ahead).key === '(') - Number(parser.peek(ahead).key === ')')
  return ['UNION', 'EXCEPT', 'INTERSECT', 'MINUS', 'ORDER', 'LIMIT'].includes(parser.peek(ahead + 1).key)
}

function peekPath(parser: Parser): Token[] {
  const path = [parser.peek()]
  for (let at = 1; parser.peek(at).key === '.' && parser.seesName(at + 1); at += 2) path.push(parser.peek(at + 1))
  return path
}

/** Passes over a query, which only the engine reads. */
export function readQueryText(parser: Parser): SqlText {
  if (!parser.seesQuery()) throw parser.unexpected('a query')
  return parser.span(() => parser.skip())
}

/** A query that ends as `Parser.skip` does. */
export function readQuery(parser: Parser, ...stops: string[]): Query {
  if (!parser.seesQuery()) throw parser.unexpected('VALUES or a query')
  let tokens: Token[] = []
  const text = parser.span(() => (tokens = parser.skip(...stops)))
  if (tokens[0].key !== 'VALUES' || tokens.some(({ key }) => key === 'SELECT')) return { text }
  const inner = new Parser(parser.sql, [...tokens, endToken(text.end)], parser.markers)
  inner.expect('VALUES')
  const rows = readRows(inner)
  const { columns } = readAlias(inner, ['UNION', 'EXCEPT', 'INTERSECT', 'MINUS', 'ORDER', 'LIMIT'])
  return inner.atEnd ? { text, rows, columns } : { text }
}

export function readRows(parser: Parser): Expr[][] {
  let width: number | undefined
  return parser.list(() => {
    const first = parser.peek()
    const row = parser.sees('(') ? parser.group(() => readArgument(parser)) : [readExpression(parser)]
    if (row.length === (width ??= row.length)) return row
    throw parser.error(`this row has ${row.length} of the ${width} values that the first has`, first)
  })
}

/** `[AS] name [(columns)]`, if it comes next. Without its AS, the name is none of `keywords`. */
export function readAlias(parser: Parser, keywords: readonly string[]): { alias?: string; columns?: string[] } {
  if (!parser.accept('AS') && (!parser.seesName() || keywords.includes(parser.peek().key))) return {}
  return { alias: parser.name(), columns: parser.sees('(') ? parser.group(() => parser.name()) : undefined }
}
