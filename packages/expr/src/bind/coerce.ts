import { type DataType, isIntegral, isNumeric, isTimestamp, type Scalar, MAX_PRECISION } from '@siltlake/core/internal'
import { hasVariant } from '@siltlake/variant/internal'
import { type Bound, call, literal } from '../bound.ts'
import { canAssign, canCast } from '../cast/rules.ts'
import { converter } from '../cast/scalar-cast.ts'
import { mismatch } from '../failure.ts'
import { commonType, widerType } from '../types/common-type.ts'
import { decimalHolding, scaledOf } from '../types/numeric.ts'
import {
  BINARY,
  DOUBLE,
  INTEGER,
  isAtomic,
  sameSqlType,
  sqlTypeName,
  STRING,
  TIMESTAMP,
  VOID,
} from '../types/sql-types.ts'

/** A family of types that a function takes as they are, and the type to which it converts any other. */
export interface TypeFamily {
  readonly label: string
  readonly has: (type: DataType) => boolean
  readonly fallback: DataType
}

export type Parameter = DataType | TypeFamily

export const ANY: TypeFamily = { label: 'any value', has: () => true, fallback: VOID }
export const NUMERIC: TypeFamily = { label: 'a number', has: isNumeric, fallback: DOUBLE }
export const INTEGRAL: TypeFamily = { label: 'a whole number', has: isIntegral, fallback: INTEGER }
export const ANY_TIMESTAMP: TypeFamily = { label: 'a timestamp', has: isTimestamp, fallback: TIMESTAMP }
export const TEXT_OR_BYTES = oneOf(STRING, BINARY)
export const ARRAY: TypeFamily = {
  label: 'an array',
  has: (type) => type.kind === 'array',
  fallback: { kind: 'array', elementType: VOID, containsNull: true },
}
export const MAP: TypeFamily = {
  label: 'a map',
  has: (type) => type.kind === 'map',
  fallback: { kind: 'map', keyType: VOID, valueType: VOID, valueContainsNull: true },
}

export function oneOf(...types: DataType[]): TypeFamily {
  return {
    label: types.map(sqlTypeName).join(' or '),
    has: (type) => types.some(({ kind }) => kind === type.kind),
    fallback: types[0],
  }
}

/** A cast that is known to be allowed. */
export function convert(expr: Bound, type: DataType, lenient = false): Bound {
  if (sameSqlType(expr.type, type)) return expr
  if (expr.op === 'literal' && expr.value === null) return literal(type, null)
  const ofVariants = hasVariant(expr.type) || hasVariant(type)
  const constant = expr.op === 'literal' && !ofVariants ? converter(expr.type, type)(expr.value) : undefined
  if (constant !== undefined) return literal(type, constant)
  // NaN has no decimal, and becomes null, as does the variant null.
  const node = call(
    'cast',
    [expr],
    type,
    expr.nullable || lenient || type.kind === 'decimal' || expr.type.kind === 'variant',
  )
  return lenient ? { ...node, lenient } : node
}

/** An explicit CAST. */
export function cast(expr: Bound, type: DataType, lenient = false): Bound {
  const mayLoseKeys =
    lenient && expr.type.kind === 'map' && type.kind === 'map' && !canAssign(expr.type.keyType, type.keyType)
  if (mayLoseKeys || !canCast(expr.type, type))
    throw mismatch(`Cannot cast ${sqlTypeName(expr.type)} to ${sqlTypeName(type)}`)
  const result = convert(expr, type, lenient)
  return result.op === 'literal' ? literal(type, result.value) : result
}

/** Converts an argument as Spark does by itself. */
export function coerceArgument(name: string, index: number, arg: Bound, wanted: Parameter): Bound {
  if ('has' in wanted && wanted.has(arg.type)) return arg
  const type = 'has' in wanted ? wanted.fallback : wanted
  const fromText = arg.type.kind === 'string' && isAtomic(type) && type.kind !== 'variant'
  if (fromText || (canAssign(arg.type, type) && (wanted !== INTEGRAL || arg.type.kind === 'void')))
    return convert(arg, type)
  const label = 'has' in wanted ? wanted.label : sqlTypeName(wanted)
  throw mismatch(`Argument ${index + 1} of ${name} must be ${label}, not ${sqlTypeName(arg.type)}`)
}

/** Brings expressions to their common type. */
export function unify(what: string, exprs: readonly Bound[], widen = widerType): Bound[] {
  const type = commonType(
    what,
    exprs.map((expr) => expr.type),
    widen,
  )
  return exprs.map((expr) => convert(expr, type))
}

/** Beside a decimal, a whole literal or any numeric parameter is the decimal that has just its digits. */
export function besideDecimal(expr: Bound, other: DataType): Bound {
  if (other.kind !== 'decimal' || expr.op !== 'literal' || expr.value === null || !expr.origin) return expr
  const counts = expr.origin === 'param' ? isNumeric(expr.type) : isIntegral(expr.type) && expr.type.kind !== 'byte'
  const number = counts ? scaledOf(expr.value, expr.type) : undefined
  const type = number && decimalHolding(number)
  return number && type && type.precision <= MAX_PRECISION ? { ...expr, type, value: number.unscaled } : expr
}

/** The value of an argument that must be the same for every row. */
export function constantOf(name: string, what: string, arg: Bound): Scalar {
  if (arg.op === 'literal') return arg.value
  throw mismatch(`The ${what} of ${name} must be a constant`)
}
