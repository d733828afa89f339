import {
  type DataType,
  DeltaError,
  field,
  findField,
  isNested,
  someType,
  structType,
  type StructType,
  childTypes,
} from '@siltlake/core/internal'
import { type Bound, call } from '../bound.ts'
import { canCast } from '../cast/rules.ts'
import { mismatch } from '../failure.ts'
import type { Expr, SelectItem } from '../syntax/ast.ts'
import { outputName } from '../syntax/display.ts'
import { parseExpression } from '../syntax/expression.ts'
import { asStruct, BOOLEAN, sqlTypeName, unitsOf } from '../types/sql-types.ts'
import { bindExpr, expandStar, type NamedExpr, type Scope } from './binder.ts'
import { besideDecimal, cast, convert } from './coerce.ts'
import { checkConstants, fold } from './fold.ts'
import type { Params } from './params.ts'

export interface BindOptions {
  readonly params?: Params
  /** What `current_timestamp()` gives, in microseconds, for expressions that must agree on it. */
  readonly now?: bigint
}

function scopeOf(schema: StructType, { params, now }: BindOptions): Scope {
  return { schema, params: params ?? {}, now: now ?? BigInt(Date.now()) * 1000n, variables: [], depth: 0 }
}

function bindWhole(expr: Expr | string, scope: Scope): Bound {
  const bound = bindExpr(typeof expr === 'object' && expr !== null ? expr : parseExpression(expr), scope)
  if (someType(bound.type, (type) => unitsOf(type) !== undefined)) {
    const problem = `The result is ${sqlTypeName(bound.type)}, and Delta has no interval types`
    throw new DeltaError('UNSUPPORTED_TYPE', `${problem}; cast it to a number or a string`)
  }
  checkConstants(bound)
  return bound
}

/** Resolves names, checks and converts types, and computes what is constant. */
export function bind(expr: Expr | string, schema: StructType, options: BindOptions = {}): Bound {
  return bindWhole(expr, scopeOf(schema, options))
}

/** As `bind`, for a part of a larger expression: it may be an interval, and a failure waits for a row to reach it. */
export function bindPart(expr: Expr, schema: StructType, options: BindOptions = {}): Bound {
  return bindExpr(expr, scopeOf(schema, options))
}

export function bindPredicate(expr: Expr | string, schema: StructType, options: BindOptions = {}): Bound {
  const bound = bind(expr, schema, options)
  if (bound.type.kind === 'boolean' || bound.type.kind === 'void') return convert(bound, BOOLEAN)
  throw mismatch(`A condition must be boolean, not ${sqlTypeName(bound.type)}`, 'DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN')
}

/** The columns of a select list, with stars expanded, under the names that Spark gives them. */
export function bindSelect(items: readonly SelectItem[], schema: StructType, options: BindOptions = {}): NamedExpr[] {
  const scope = scopeOf(schema, options)
  return items.flatMap(({ expr, alias }) =>
    expr.kind === 'star' ? expandStar(expr, scope) : { expr: bindWhole(expr, scope), name: alias ?? outputName(expr) },
  )
}

/**
 * Converts to exactly `type`, nested names and metadata included; NOT NULL is not checked. `assign` is what Delta does
 * to a value that is stored in a column: an ANSI cast, in which structs with the same field names pair them by name.
 */
export function castTo(expr: Bound, type: DataType, mode: 'cast' | 'assign'): Bound {
  let source = besideDecimal(expr, type)
  if (mode === 'assign') {
    const ordered = inOrderOf(source.type, type)
    if (sqlTypeName(ordered) !== sqlTypeName(source.type)) source = call('by name', [source], ordered, source.nullable)
    if (!canCast(ordered, type))
      throw mismatch(`Cannot store ${sqlTypeName(expr.type)} in a column of type ${sqlTypeName(type)}`)
  }
  const result = cast(source, type)
  return fold(isNested(type) && result.type !== type ? call('cast', [result], type, result.nullable) : result)
}

/** `from`, with the fields of each struct in the order of `to` wherever the two have the same names. */
function inOrderOf(from: DataType, to: DataType): DataType {
  const [first, second] = childTypes(to)
  if (from.kind === 'array' && to.kind === 'array') return { ...from, elementType: inOrderOf(from.elementType, first) }
  if (from.kind === 'map' && to.kind === 'map') {
    return { ...from, keyType: inOrderOf(from.keyType, first), valueType: inOrderOf(from.valueType, second) }
  }
  const [source, target] = [asStruct(from), asStruct(to)]
  if (!source || !target || source.fields.length !== target.fields.length) return from
  const named = target.fields.map(({ name }) => findField(source, name))
  const members = named.every((member) => member !== undefined) ? named : source.fields
  return structType(members.map(({ name, type }, index) => field(name, inOrderOf(type, target.fields[index].type))))
}
