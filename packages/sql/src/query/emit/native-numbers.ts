import {
  type DataType,
  type DecimalType,
  decimalType,
  isFloating,
  isIntegral,
  isNumeric,
  isTimestamp,
  MAX_PRECISION,
} from '@siltlake/core/internal'
import type { Bound } from '@siltlake/expr/internal'
import { castSql, fromMicros } from '../duck/types.ts'
import type { Native } from './native.ts'

const DIGITS: Readonly<Record<string, number>> = { byte: 3, short: 5, integer: 10, long: 19 }

function asDecimal(type: DataType): DecimalType | undefined {
  return type.kind === 'decimal' ? type : isIntegral(type) ? decimalType(DIGITS[type.kind], 0) : undefined
}

/** Whether every value has a nearest value in the other type, on which all engines agree. */
export function isWidening(from: DataType, to: DataType): boolean {
  if (to.kind === 'double') return isIntegral(from) || from.kind === 'float'
  const [a, b] = [asDecimal(from), asDecimal(to)]
  if (!a || !b || (from.kind === 'decimal' && to.kind !== 'decimal')) return false
  return b.scale >= a.scale && b.precision - b.scale >= a.precision - a.scale
}

const cast: Native = ({ args: [arg], type }, out) => {
  const from = arg.type
  if (isWidening(from, type) || (isIntegral(from) && (isIntegral(type) || type.kind === 'string')))
    return castSql(out.emit(arg), type)
  // Up to 15 digits, the digits and the power of ten are exact doubles, and their quotient is rounded once.
  if (from.kind === 'decimal' && from.precision <= 15 && type.kind === 'double') return castSql(out.emit(arg), type)
  if (from.kind === 'decimal' && isIntegral(type)) return castSql(`trunc(${out.emit(arg)})`, type)
  if (isTimestamp(from) && isTimestamp(type)) return fromMicros(`epoch_us(${out.emit(arg)})`, type)
  if (isTimestamp(from) && type.kind === 'date') return castSql(`make_timestamp(epoch_us(${out.emit(arg)}))`, type)
  return undefined
}

/** Decimals are left to `expr` where the result might not fit, since Spark then rounds. */
const arithmetic: Native = ({ name, args, type }, out) => {
  if (type.kind !== 'decimal')
    return isNumeric(type) ? `(${out.emit(args[0])} ${name} ${out.emit(args[1])})` : undefined
  if (type.precision === MAX_PRECISION) return undefined
  const [a, b] = args.map((arg) =>
    castSql(out.emit(arg), name === '*' ? decimalType(type.precision, asDecimal(arg.type)?.scale ?? 0) : type),
  )
  return castSql(`${a} ${name} ${b}`, type)
}

function isSafeDivisor(divisor: Bound): boolean {
  return divisor.op === 'literal' && Number(divisor.value) > 0
}

/** `expr` takes the rows whose divisor is zero, and -1, by which the least integer overflows. */
function division(operator: string): Native {
  return (call, out) => {
    const { args, type } = call
    if (args.some((arg) => arg.type.kind === 'decimal') || (operator === '%' && isFloating(type))) return undefined
    const [a, b] = args.map((arg) => out.emit(arg))
    if (isSafeDivisor(args[1])) return `(${a} ${operator} ${b})`
    if (b.length > 2 ** 10) return undefined
    return `CASE WHEN ${b} IN (0, -1) THEN ${out.callback(call)} ELSE ${a} ${operator} ${b} END`
  }
}

export const NUMBERS: Readonly<Record<string, Native>> = {
  cast,
  '+': arithmetic,
  '-': arithmetic,
  '*': arithmetic,
  '/': division('/'),
  '%': division('%'),
  div: division('//'),
  'unary -': ({ args, type }, out) => castSql(`-(${out.list(args)})`, type),
  abs: ({ args, type }, out) => castSql(`abs(${out.list(args)})`, type),
}
