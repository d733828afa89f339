import { checkNesting } from '../limits.ts'
import { VOID } from '../types/sql-types.ts'
import { callOf, type Expr, type SelectItem, textOf } from './ast.ts'
import { parseWhole, type TokenCursor } from './cursor.ts'
import { readCastType } from './data-type.ts'
import { readKeywordArguments } from './keyword-calls.ts'
import { readLiteral } from './literal.ts'
import { readVariantPath } from './variant-path.ts'

/** How tightly each operator on values binds. */
const PRECEDENCE = new Map(
  ['= == <=> <> != < <= > >= !< !>', '|', '^', '&', '<< >> >>>', '+ - ||', '* / % DIV'].flatMap((level, rank) =>
    level.split(' ').map((operator) => [operator, rank] as const),
  ),
)
const SPELLINGS: Readonly<Record<string, string>> = { '==': '=', '<>': '!=', '!<': '>=', '!>': '<=', DIV: 'div' }

/** Words that start a clause, and so are never an alias that lacks its AS. */
const CLAUSE_WORDS = new Set(
  'FROM WHERE GROUP HAVING ORDER LIMIT UNION EXCEPT INTERSECT ON USING WHEN THEN ELSE END AND OR SET'.split(' '),
)

export function parseExpression(sql: string): Expr {
  return parseWhole(sql, readExpression)
}

export function parseSelectList(sql: string): SelectItem[] {
  return parseWhole(sql, (cursor) => cursor.list(readSelectItem))
}

export function parseColumnPaths(text: string): string[][] {
  return parseWhole(text, (cursor) => cursor.list(() => cursor.path()))
}

export function readSelectItem(cursor: TokenCursor): SelectItem {
  const expr = readExpression(cursor)
  if (expr.kind === 'star') return { expr }
  const aliased = cursor.accept('AS') || (cursor.seesName() && !CLAUSE_WORDS.has(cursor.peek().key))
  return aliased ? { expr, alias: cursor.name() } : { expr }
}

/** Reads as much as forms one expression. */
export function readExpression(cursor: TokenCursor): Expr {
  return cursor.nested(() => readChain(cursor, 'OR', () => readChain(cursor, 'AND', readNegation)))
}

function readChain(cursor: TokenCursor, keyword: string, read: (cursor: TokenCursor) => Expr): Expr {
  const args = [read(cursor)]
  while (cursor.accept(keyword)) args.push(read(cursor))
  return args.length === 1 ? args[0] : { kind: 'call', name: keyword.toLowerCase(), args }
}

function readNegation(cursor: TokenCursor): Expr {
  if (cursor.acceptOneOf('NOT', '!')) return callOf('not', cursor.nested(readNegation))
  const first = cursor.peek()
  const value = readValue(cursor)
  const added = cursor.grammar?.predicate(cursor, value, first)
  if (added) return added
  if (cursor.accept('IS')) return readIs(cursor, value)
  const negated = ['BETWEEN', 'IN', 'LIKE', 'ILIKE', 'RLIKE', 'REGEXP'].some((word) => cursor.sees('NOT', word))
  if (negated) cursor.next()
  const keyword = cursor.acceptOneOf('BETWEEN', 'IN', 'LIKE', 'ILIKE', 'RLIKE', 'REGEXP')
  if (keyword === 'LIKE' || keyword === 'ILIKE') return readLike(cursor, keyword.toLowerCase(), value, negated)
  if (keyword === undefined) return value
  if (keyword === 'IN') {
    return negate(negated, { kind: 'call', name: 'in', args: [value, ...readParenthesised(cursor, readExpression)] })
  }
  const operand = readValue(cursor)
  if (keyword !== 'BETWEEN') return negate(negated, callOf('rlike', value, operand))
  cursor.expect('AND')
  return negate(negated, callOf('between', value, operand, readValue(cursor)))
}

function negate(negated: boolean, expr: Expr): Expr {
  return negated ? callOf('not', expr) : expr
}

function readIs(cursor: TokenCursor, value: Expr): Expr {
  const negated = cursor.accept('NOT')
  if (cursor.acceptOneOf('NULL', 'UNKNOWN')) return callOf(negated ? 'isnotnull' : 'isnull', value)
  if (cursor.accept('DISTINCT', 'FROM')) return negate(!negated, callOf('<=>', value, readValue(cursor)))
  if (!cursor.sees('TRUE') && !cursor.sees('FALSE')) throw cursor.unexpected('NULL, TRUE, FALSE or DISTINCT FROM')
  return negate(negated, callOf('<=>', value, readLiteral(cursor) as Expr))
}

function readLike(cursor: TokenCursor, name: string, value: Expr, negated: boolean): Expr {
  const quantifier = cursor.peek(1).key === '(' ? cursor.acceptOneOf('ANY', 'SOME', 'ALL') : undefined
  if (quantifier) {
    const args = readParenthesised(cursor, readExpression).map((item) => negate(negated, callOf(name, value, item)))
    return { kind: 'call', name: quantifier === 'ALL' ? 'and' : 'or', args }
  }
  const args = [value, readValue(cursor)]
  if (cursor.accept('ESCAPE')) args.push(textOf(cursor.string()))
  return negate(negated, callOf(name, ...args))
}

function readParenthesised(cursor: TokenCursor, read: (cursor: TokenCursor) => Expr): Expr[] {
  cursor.expect('(')
  if (cursor.sees('SELECT')) throw cursor.error('a subquery cannot be used here')
  const items = cursor.list(read)
  cursor.expect(')')
  return items
}

/** An expression with no AND, OR, NOT, IN, IS, LIKE or BETWEEN outside parentheses. */
export function readValue(cursor: TokenCursor, least = 0): Expr {
  let left = readUnary(cursor)
  let joined: Expr[] | undefined
  for (let depth = 0; ;) {
    const added = cursor.grammar?.operator(cursor)
    const operator = added?.name ?? peekOperator(cursor)
    const rank = PRECEDENCE.get(added?.like ?? operator) ?? -1
    if (rank < least) return left
    for (let tokens = added?.tokens ?? (operator.startsWith('>>') ? operator.length : 1); tokens > 0; tokens--)
      cursor.next()
    const right = readValue(cursor, rank + 1)
    if (operator === '||' && joined) joined.push(right)
    else {
      const args = [left, right]
      joined = operator === '||' ? args : undefined
      left = { kind: 'call', name: joined ? 'concat' : (SPELLINGS[operator] ?? operator), args }
      checkNesting(++depth)
    }
  }
}

function peekOperator(cursor: TokenCursor): string {
  const { key, start } = cursor.peek()
  return key === '>' ? (['>>>', '>>'].find((shift) => cursor.sql.startsWith(shift, start)) ?? key) : key
}

function readUnary(cursor: TokenCursor): Expr {
  const signedNumber = cursor.sees('-') && cursor.peek(1).kind === 'number'
  const sign = signedNumber ? undefined : cursor.acceptOneOf('-', '+', '~')
  if (sign) return callOf(sign === '~' ? sign : `unary ${sign}`, cursor.nested(readUnary))
  let of = readPrimary(cursor)
  for (let depth = 0; ; checkNesting(++depth)) {
    const added = cursor.grammar?.suffix(cursor, of)
    if (added) of = added
    else if (cursor.accept('::')) of = { kind: 'cast', of, type: readCastType(cursor), lenient: false }
    else if (cursor.accept(':')) of = readVariantPath(cursor, of)
    else if (cursor.accept('.')) of = { kind: 'field', of, name: cursor.name() }
    else if (cursor.accept('[')) {
      of = callOf('[]', of, readExpression(cursor))
      cursor.expect(']')
    } else return of
  }
}

function readPrimary(cursor: TokenCursor): Expr {
  const literal = cursor.grammar?.primary(cursor) ?? readLiteral(cursor)
  if (literal) return literal
  if (cursor.accept(':')) return { kind: 'param', name: cursor.name() }
  if (cursor.accept('*')) return readStar(cursor, [])
  if (cursor.accept('CASE')) return readCase(cursor)
  if (cursor.sees('(')) {
    const args = readParenthesised(cursor, readArgument)
    return args.length === 1 && args[0].kind !== 'alias' ? args[0] : { kind: 'call', name: 'struct', args }
  }
  if (!cursor.seesName()) throw cursor.unexpected('an expression')
  if (cursor.peek(1).key === '(') return readCall(cursor)
  const parts = cursor.path()
  return cursor.accept('.', '*') ? readStar(cursor, parts) : { kind: 'name', parts }
}

function readStar(cursor: TokenCursor, parts: string[]): Expr {
  if (!cursor.accept('EXCEPT', '(')) return { kind: 'star', parts, except: [] }
  const except = cursor.list(() => cursor.name())
  cursor.expect(')')
  return { kind: 'star', parts, except }
}

/** The arguments of `case` are each condition and its result, then the default. */
function readCase(cursor: TokenCursor): Expr {
  const subject = cursor.sees('WHEN') ? undefined : readExpression(cursor)
  const args: Expr[] = []
  do {
    cursor.expect('WHEN')
    const test = readExpression(cursor)
    cursor.expect('THEN')
    args.push(subject ? callOf('=', subject, test) : test, readExpression(cursor))
  } while (cursor.sees('WHEN'))
  args.push(cursor.accept('ELSE') ? readExpression(cursor) : { kind: 'literal', type: VOID, value: null })
  cursor.expect('END')
  return { kind: 'call', name: 'case', args }
}

function readCall(cursor: TokenCursor): Expr {
  const name = cursor.name().toLowerCase()
  cursor.expect('(')
  if (cursor.sees('SELECT')) throw cursor.error('a subquery cannot be used here')
  const call = cursor.sees(')')
    ? callOf(name)
    : readKeywordArguments(cursor, name, {
        value: () => cursor.nested(() => readValue(cursor)),
        argument: () => readArgument(cursor),
        expression: () => readExpression(cursor),
      })
  cursor.expect(')')
  return call
}

export function readArgument(cursor: TokenCursor): Expr {
  const variables = readLambdaHead(cursor)
  const of = readExpression(cursor)
  if (variables) return { kind: 'lambda', variables, of }
  return cursor.accept('AS') ? { kind: 'alias', of, name: cursor.name() } : of
}

function readLambdaHead(cursor: TokenCursor): string[] | undefined {
  const bracketed = cursor.sees('(')
  let ahead = Number(bracketed)
  if (bracketed) while (cursor.seesName(ahead) && cursor.peek(ahead + 1).key === ',') ahead += 2
  if (!cursor.seesName(ahead++) || (bracketed && cursor.peek(ahead++).key !== ')')) return undefined
  if (cursor.peek(ahead).key !== '->') return undefined
  cursor.accept('(')
  const variables = cursor.list(() => cursor.name())
  cursor.accept(')')
  cursor.expect('->')
  return variables
}
