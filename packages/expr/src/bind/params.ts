import {
  type DataType,
  Decimal,
  DeltaError,
  didYouMean,
  getOwn,
  inferType,
  isList,
  MAX_PRECISION,
  type Scalar,
  scalarMaker,
} from '@siltlake/core/internal'
import type { Bound, Literal } from '../bound.ts'
import { decimalHolding } from '../types/numeric.ts'
import { DOUBLE, INTEGER, LONG } from '../types/sql-types.ts'

/**
 * Values for the `:name` markers in an expression. A whole `number` is an integer, and any other a double that compares
 * exactly with decimals. An array also serves as the list of `x IN (:name)`.
 */
export type Params = Readonly<Record<string, unknown>>

/** A parameter whose SQL type is known, such as a value that a query gave. */
export class TypedValue {
  readonly type: DataType
  readonly value: Scalar

  constructor(type: DataType, value: Scalar) {
    this.type = type
    this.value = value
  }
}

export function requireParam(params: Params, name: string): unknown {
  const value = getOwn(params, name)
  if (value !== undefined) return value
  const hint = Object.hasOwn(params, name) ? ' For SQL NULL, pass null.' : didYouMean(name, Object.keys(params))
  throw new DeltaError('INVALID_ARGUMENT', `No value was given for the parameter :${name}.${hint}`, {
    condition: 'UNBOUND_SQL_PARAMETER',
  })
}

function numberType(values: readonly unknown[]): DataType | undefined {
  if (!values.every((value) => typeof value === 'number')) return undefined
  if (values.every((value) => (value | 0) === value)) return INTEGER
  return values.every(Number.isSafeInteger) ? LONG : DOUBLE
}

function paramType(value: unknown, path: string[]): DataType {
  if (typeof value === 'number') return numberType([value]) as DataType
  const isWide = typeof value === 'bigint' && BigInt.asIntN(64, value) !== value
  const digits = value instanceof Decimal ? value : isWide ? { unscaled: value, scale: 0 } : undefined
  const decimal = digits && decimalHolding(digits)
  if (decimal && decimal.precision <= MAX_PRECISION) return decimal
  const items = isList(value) ? [...value].filter((item) => item != null) : []
  const elementType = items.length > 0 ? numberType(items) : undefined
  return elementType ? { kind: 'array', elementType, containsNull: true } : inferType([value], undefined, path)
}

export function paramLiteral(name: string, given: unknown): Literal {
  if (given instanceof TypedValue)
    return { op: 'literal', type: given.type, value: given.value, nullable: given.value === null }
  const path = [`:${name}`]
  const type = paramType(given, path)
  const value = given === null || given === undefined ? null : scalarMaker(type, path)(given)
  return { op: 'literal', type, nullable: value === null, value, origin: 'param' }
}

/** The members of a list that is given as a parameter; undefined for any other value. */
export function paramItems(name: string, given: unknown): Bound[] | undefined {
  return isList(given) || given instanceof Set ? Array.from(given, (item) => paramLiteral(name, item)) : undefined
}
