import {
  arrayType,
  childTypes,
  type DataType,
  field,
  isFloating,
  isIntegral,
  isNumeric,
  mapType,
  MAX_PRECISION,
  sameName,
  someType,
  structType,
} from '@siltlake/core/internal'
import { mismatch } from '../failure.ts'
import { bitsOf, decimalFor } from './numeric.ts'
import {
  asStruct,
  DOUBLE,
  intervalKind,
  intervalType,
  isAtomic,
  isDatetime,
  LONG,
  sameSqlType,
  sqlTypeName,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  unitsOf,
} from './sql-types.ts'

/** The type to which Spark's ANSI rules bring two types, if there is one. */
export function widerType(a: DataType, b: DataType): DataType | undefined {
  if (a === b || b.kind === 'void') return a
  if (a.kind === 'void') return b
  if (isNumeric(a) && isNumeric(b)) return widerNumber(a, b)
  if (!isAtomic(a) || !isAtomic(b)) return widerNested(a, b)
  const [x, y] = [unitsOf(a), unitsOf(b)]
  if (x && y && intervalKind(a) === intervalKind(b)) return intervalType(Math.min(x.from, y.from), Math.max(x.to, y.to))
  if (x || y) return undefined
  if (a.kind === b.kind) return a
  if (isDatetime(a) && isDatetime(b))
    return a.kind === 'timestamp' || b.kind === 'timestamp' ? TIMESTAMP : TIMESTAMP_NTZ
  const other = a.kind === 'string' ? b : b.kind === 'string' ? a : undefined
  if (!other || other.kind === 'variant') return undefined
  return isIntegral(other) ? LONG : isNumeric(other) ? DOUBLE : other
}

function widerNumber(a: DataType, b: DataType): DataType {
  if (isFloating(a) || isFloating(b)) return a.kind === b.kind ? a : DOUBLE
  if (isIntegral(a) && isIntegral(b)) return bitsOf(a) >= bitsOf(b) ? a : b
  const [x, y] = [decimalFor(a), decimalFor(b)]
  const whole = Math.max(x.precision - x.scale, y.precision - y.scale)
  // Past 38 digits, those before the point win.
  const scale = Math.min(Math.max(x.scale, y.scale), MAX_PRECISION - whole)
  return { kind: 'decimal', precision: whole + scale, scale }
}

function widerNested(a: DataType, b: DataType): DataType | undefined {
  const [left, right] = [childTypes(a), childTypes(b)]
  if (a.kind !== b.kind || left.length !== right.length || isAtomic(a) || isAtomic(b)) return undefined
  const inner = left.map((type, index) => widerType(type, right[index]))
  if (!inner.every((type) => type !== undefined)) return undefined
  if (a.kind === 'array') return arrayType(inner[0])
  if (a.kind === 'map') return mapType(inner[0], inner[1])
  const [ours, theirs] = [asStruct(a)?.fields ?? [], asStruct(b)?.fields ?? []]
  if (!ours.every(({ name }, index) => sameName(name, theirs[index].name))) return undefined
  return structType(ours.map(({ name }, index) => field(name, inner[index])))
}

/** As `widerType`, for the functions in which Spark does not read a string as another type. */
export function widerUnlessText(a: DataType, b: DataType): DataType | undefined {
  const wider = widerType(a, b)
  return wider?.kind === 'string' || (a.kind !== 'string' && b.kind !== 'string') ? wider : undefined
}

/** As `widerUnlessText`, for the functions in which Spark does not make a wider decimal either. */
export function tightestType(a: DataType, b: DataType): DataType | undefined {
  const wider = widerUnlessText(a, b)
  return wider?.kind !== 'decimal' || sameSqlType(wider, a) || sameSqlType(wider, b) ? wider : undefined
}

/** As `widerType`, but structs pair their fields by position whatever their names, as comparisons do. */
export function comparableType(a: DataType, b: DataType): DataType | undefined {
  const [x, y] = [asStruct(a), asStruct(b)]
  if (!x || !y || x.fields.length !== y.fields.length) return widerType(a, b)
  const inner = x.fields.map((member, index) => comparableType(member.type, y.fields[index].type))
  if (!inner.every((type) => type !== undefined)) return undefined
  return structType(x.fields.map(({ name }, index) => field(name, inner[index])))
}

/** The one type for all of `types`, or an error that names `what` needs it. */
export function commonType(what: string, types: readonly DataType[], widen = widerType): DataType {
  return types.reduce<DataType>(
    (common, type) => {
      const wider = widen(common, type)
      if (wider) return wider
      throw mismatch(`${what} cannot mix ${sqlTypeName(common)} and ${sqlTypeName(type)}; cast one of them`)
    },
    { kind: 'void' },
  )
}

export function checkOrderable(what: string, type: DataType): void {
  if (someType(type, (inner) => inner.kind === 'map' || inner.kind === 'variant')) {
    throw mismatch(`${what} cannot compare values of type ${sqlTypeName(type)}`)
  }
}
