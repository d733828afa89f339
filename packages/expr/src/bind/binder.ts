import {
  type DataType,
  DeltaError,
  findField,
  formatPath,
  requireField,
  sameName,
  type StructType,
} from '@siltlake/core/internal'
import { type Bound, literal, type Variable } from '../bound.ts'
import { mismatch } from '../failure.ts'
import type { CallSite } from '../functions/definition.ts'
import { requireFunction } from '../functions/registry.ts'
import { checkNesting } from '../limits.ts'
import type { Expr } from '../syntax/ast.ts'
import { namedTime } from '../time/parse-time.ts'
import { asStruct, isDatetime, sqlTypeName, TIMESTAMP, VOID } from '../types/sql-types.ts'
import { columnOf, columnRef, memberOf } from './access.ts'
import { padCharOperands } from './char-padding.ts'
import { cast } from './coerce.ts'
import { fold } from './fold.ts'
import { paramItems, paramLiteral, type Params, requireParam } from './params.ts'

/** What names mean at one place in an expression. */
export interface Scope {
  readonly schema: StructType
  readonly params: Params
  readonly now: bigint
  /** Lambda variables, innermost last. A variable's id is its position here. */
  readonly variables: readonly (readonly [name: string, variable: Variable])[]
  readonly depth: number
}

export interface NamedExpr {
  readonly name: string
  readonly expr: Bound
}

/** Functions that SQL calls without parentheses, unless a column has the name. */
const BARE_FUNCTIONS = /^current_(?:date|timestamp)$/i

export function bindExpr(expr: Expr, outer: Scope): Bound {
  const scope = { ...outer, depth: outer.depth + 1 }
  checkNesting(outer.depth)
  switch (expr.kind) {
    case 'literal':
      return { op: 'literal', type: expr.type, nullable: expr.value === null, value: expr.value, origin: 'text' }
    case 'param':
      return paramLiteral(expr.name, requireParam(scope.params, expr.name))
    case 'name':
      return bindName(expr.parts, scope)
    case 'field':
      return fold(memberOf(bindExpr(expr.of, scope), expr.name))
    case 'cast': {
      const of = bindExpr(expr.of, scope)
      const mayBeNamed = isDatetime(expr.type) && of.op === 'literal'
      const time = mayBeNamed && typeof of.value === 'string' ? namedTime(of.value, scope.now) : undefined
      return fold(cast(time === undefined ? of : literal(TIMESTAMP, time), expr.type, expr.lenient))
    }
    case 'alias':
      return bindExpr(expr.of, scope)
    case 'call':
      return fold(bindCall(expr.name, expr.args, scope))
    case 'foreign':
      if (expr.bound) return expr.bound
      throw mismatch(`${expr.label} cannot be used here`)
    case 'star':
      throw mismatch(
        "'*' stands only in a select list or among a function's arguments",
        'INVALID_USAGE_OF_STAR_OR_REGEX',
      )
    case 'lambda':
      throw mismatch(
        'A lambda stands only as the argument of a function that takes one',
        'INVALID_LAMBDA_FUNCTION_CALL',
      )
  }
}

function bindName(parts: readonly string[], scope: Scope): Bound {
  const [first, ...rest] = parts
  const variable = scope.variables.findLast(([name]) => sameName(name, first))
  if (variable) return rest.reduce(memberOf, variable[1])
  const isFunction = rest.length === 0 && BARE_FUNCTIONS.test(first) && !findField(scope.schema, first)
  return isFunction ? bindCall(first.toLowerCase(), [], scope) : columnRef(scope.schema, parts)
}

export function expandStar({ parts, except }: Expr & { kind: 'star' }, scope: Scope): NamedExpr[] {
  const of = parts.length > 0 ? bindName(parts, scope) : undefined
  const struct = of ? asStruct(of.type) : scope.schema
  if (!struct) throw mismatch(`${formatPath(parts)}.* needs a struct, not ${sqlTypeName(of?.type ?? VOID)}`)
  const omitted = except.map((name) => requireField(struct, name))
  const kept = struct.fields.filter((member) => !omitted.includes(member))
  return kept.map((member) => ({ name: member.name, expr: of ? memberOf(of, member.name) : columnOf(member) }))
}

function fieldName(expr: Expr): string | undefined {
  return expr.kind === 'name'
    ? expr.parts.at(-1)
    : expr.kind === 'alias' || expr.kind === 'field' || expr.kind === 'foreign'
      ? expr.name
      : undefined
}

function bindCall(name: string, written: readonly Expr[], scope: Scope): Bound {
  requireFunction(name)
  const args: Bound[] = []
  const names: (string | undefined)[] = []
  const add = (arg: Bound, label?: string): void => {
    args.push(arg)
    names.push(label)
  }
  for (const expr of written) {
    const mayBeList = name === 'in' && expr.kind === 'param' && args.length > 0 && args[0].type.kind !== 'array'
    const items = mayBeList ? paramItems(expr.name, requireParam(scope.params, expr.name)) : undefined
    if (items) for (const item of items) add(item)
    else if (expr.kind === 'star') for (const member of expandStar(expr, scope)) add(member.expr, member.name)
    else add(expr.kind === 'lambda' ? literal(VOID, null) : bindExpr(expr, scope), fieldName(expr))
  }
  const unused = new Set(written.filter((expr) => expr.kind === 'lambda'))
  const apply = (callee: string, given: readonly Bound[]): Bound => {
    const { arity, bind } = requireFunction(callee)
    checkArity(callee, arity, given.length)
    const padded = padCharOperands(callee, given, scope.schema, (text, length) => site.call('rpad', text, length))
    return bind(padded, { ...site, name: callee })
  }
  const site: CallSite = {
    name,
    names,
    now: scope.now,
    call: (callee, ...given) => apply(callee, given.map(fold)),
    lambda(index, types, least = types.length) {
      const expr = written[index]
      if (expr.kind !== 'lambda' || expr.variables.length < least || expr.variables.length > types.length) {
        const example = least === 1 ? 'x' : `(${['x', 'y', 'z'].slice(0, least).join(', ')})`
        throw mismatch(
          `Argument ${index + 1} of ${name} must be a lambda such as ${example} -> ...`,
          'INVALID_LAMBDA_FUNCTION_CALL',
        )
      }
      unused.delete(expr)
      return bindLambda(expr, types, scope)
    },
  }
  const result = apply(name, args)
  if (unused.size > 0) throw mismatch(`${name} takes no lambda there`, 'INVALID_LAMBDA_FUNCTION_CALL')
  return result
}

function checkArity(name: string, [least, most]: readonly [number, number], count: number): void {
  if (count >= least && count <= most) return
  const range = least === most ? `${least}` : most === Infinity ? `at least ${least}` : `${least} to ${most}`
  const noun = (most === Infinity ? least : most) === 1 ? 'argument' : 'arguments'
  throw new DeltaError('TYPE_MISMATCH', `${name} takes ${range} ${noun}, not ${count}`, { condition: 'WRONG_NUM_ARGS' })
}

function bindLambda(expr: Expr & { kind: 'lambda' }, types: readonly DataType[], scope: Scope): Bound {
  const own = expr.variables.map((name, index) => {
    const variable: Variable = {
      op: 'variable',
      id: scope.variables.length + index,
      type: types[index],
      nullable: true,
    }
    return [name, variable] as const
  })
  const body = bindExpr(expr.of, { ...scope, variables: [...scope.variables, ...own] })
  return {
    op: 'lambda',
    variables: own.map(([, variable]) => variable),
    body,
    type: body.type,
    nullable: body.nullable,
  }
}
