import {
  andBits,
  type Bitmap,
  type DataType,
  type DecimalType,
  type DeltaError,
  fromScalars,
  isFloating,
  isIntegral,
  isNumeric,
  MAX_PRECISION,
  pow10,
  type Scalar,
  scalarReader,
  type ScalarReader,
} from '@siltlake/core/internal'
import { besideDecimal, coerceArgument, convert, NUMERIC, unify } from '../bind/coerce.ts'
import { type Bound, call, type Call, strictCall } from '../bound.ts'
import { showValue } from '../cast/to-text.ts'
import { floatingColumn, fromDoubles, toDoubles } from '../evaluate/doubles.ts'
import type { Evaluator, Frame } from '../evaluate/frame.ts'
import { mapRows } from '../evaluate/rows.ts'
import { failure, mismatch } from '../failure.ts'
import { decimalFor, divideRounding, exactScalar, isExact, rescale, scaleOf } from '../types/numeric.ts'
import { DOUBLE, intervalKind, isDatetime, LONG, sqlTypeName } from '../types/sql-types.ts'
import { type CallSite, type FunctionDefinition, type Functions, lenientForm, rewrite } from './definition.ts'
import { bindTimeArithmetic } from './time-arithmetic.ts'

type Operator = '+' | '-' | '*' | '/' | '%' | 'div' | 'pmod'

/** When a result needs over 38 digits, Spark gives up digits after the point, but keeps this many. */
const LEAST_ADJUSTED_SCALE = 6

function decimalResult(operator: Operator, a: DecimalType, b: DecimalType): DecimalType {
  const [aWhole, bWhole] = [a.precision - a.scale, b.precision - b.scale]
  let [whole, scale] = [Math.min(aWhole, bWhole), Math.max(a.scale, b.scale)]
  if (operator === '+' || operator === '-') whole = Math.max(aWhole, bWhole) + 1
  else if (operator === '*') [whole, scale] = [aWhole + bWhole + 1, a.scale + b.scale]
  else if (operator === '/')
    [whole, scale] = [aWhole + b.scale, Math.max(LEAST_ADJUSTED_SCALE, a.scale + b.precision + 1)]
  if (whole + scale <= MAX_PRECISION) return { kind: 'decimal', precision: whole + scale, scale }
  const adjusted = Math.max(MAX_PRECISION - whole, Math.min(scale, LEAST_ADJUSTED_SCALE))
  return { kind: 'decimal', precision: MAX_PRECISION, scale: adjusted }
}

function bindArithmetic([left, right]: readonly Bound[], site: CallSite): Bound {
  const operator = site.name as Operator
  const isTime = [left, right].some(({ type }) => isDatetime(type) || intervalKind(type))
  const time = isTime ? bindTimeArithmetic(operator, left, right, site) : undefined
  if (time) return time
  const refuse = (): DeltaError =>
    mismatch(`'${operator}' cannot be applied to ${sqlTypeName(left.type)} and ${sqlTypeName(right.type)}`)
  const usable = ({ type }: Bound): boolean => isNumeric(type) || type.kind === 'string' || type.kind === 'void'
  if (!usable(left) || !usable(right)) throw refuse()
  let args = [besideDecimal(left, right.type), besideDecimal(right, left.type)]
  if (!args.every((arg) => isExact(arg.type)) || args.every((arg) => isIntegral(arg.type)))
    args = unify(`'${operator}'`, args)
  if (args[0].type.kind === 'string') throw refuse()
  if (args.some((arg) => arg.type.kind === 'decimal')) {
    const [a, b] = args.map((arg) => decimalFor(arg.type))
    return call(operator, args, operator === 'div' ? LONG : decimalResult(operator, a, b))
  }
  if (operator === 'div' && isFloating(args[0].type)) throw refuse()
  const type = operator === 'div' ? LONG : operator === '/' || args[0].type.kind === 'void' ? DOUBLE : args[0].type
  return strictCall(
    operator,
    args.map((arg) => convert(arg, type)),
    type,
  )
}

/** One loop for each operator, so that none branches on it. */
function applyToDoubles(operator: Operator, a: Float64Array, b: Float64Array): Float64Array {
  const { length } = a
  const out = new Float64Array(length)
  if (operator === '+') for (let i = 0; i < length; i++) out[i] = a[i] + b[i]
  else if (operator === '-') for (let i = 0; i < length; i++) out[i] = a[i] - b[i]
  else if (operator === '*') for (let i = 0; i < length; i++) out[i] = a[i] * b[i]
  else if (operator === '/') for (let i = 0; i < length; i++) out[i] = a[i] / b[i]
  else if (operator === 'div') for (let i = 0; i < length; i++) out[i] = Math.trunc(a[i] / b[i])
  else {
    // The remainder of 32-bit integers is several times as fast as that of doubles.
    for (let i = 0; i < length; i++) {
      const x = a[i]
      const y = b[i]
      out[i] = x > 0 && y > 0 && (x | 0) === x && (y | 0) === y ? (x | 0) % (y | 0) : x % y
    }
    if (operator === 'pmod')
      for (let i = 0; i < length; i++) if (out[i] < 0 && b[i] > 0) out[i] = (out[i] + b[i]) % b[i]
  }
  return out
}

function applyExactly(operator: Operator, a: bigint, aScale: number, b: bigint, bScale: number, scale: number): bigint {
  if (operator === '*') return rescale(a * b, aScale + bScale, scale)
  if (operator === '/') return divideRounding(a * pow10(bScale + scale), b * pow10(aScale))
  const common = Math.max(aScale, bScale)
  const [x, y] = [rescale(a, aScale, common), rescale(b, bScale, common)]
  if (operator === 'div') return x / y
  if (operator === '+' || operator === '-') return rescale(operator === '+' ? x + y : x - y, common, scale)
  const rest = x % y
  return rescale(operator === 'pmod' && rest < 0n ? (rest + y) % y : rest, common, scale)
}

export function overflow(text: string, type: DataType, isBinary = false): DeltaError {
  const isSmall = isBinary && (type.kind === 'byte' || type.kind === 'short')
  const condition =
    type.kind === 'decimal'
      ? 'NUMERIC_VALUE_OUT_OF_RANGE'
      : isSmall
        ? 'BINARY_ARITHMETIC_OVERFLOW'
        : 'ARITHMETIC_OVERFLOW'
  return failure(condition, `${text} overflows ${sqlTypeName(type)}`, text)
}

interface Operand {
  readonly validity: Bitmap | null
  readonly read: ScalarReader
  readonly doubles: (factor: number) => Float64Array
}

/** A constant is converted once, not once for each row. */
function operand(arg: Bound, input: Evaluator, frame: Frame, active: Bitmap | null): Operand {
  if (arg.op === 'literal' && arg.value !== null) {
    const one = fromScalars(arg.type, [arg.value])
    return {
      validity: null,
      read: () => arg.value,
      doubles: (factor) => new Float64Array(frame.length).fill(toDoubles(one, factor)[0]),
    }
  }
  const column = input(frame, active)
  return { validity: column.validity, read: scalarReader(column), doubles: (factor) => toDoubles(column, factor) }
}

function arithmeticEvaluator({ name, args, type, lenient }: Call, [first, second]: readonly Evaluator[]): Evaluator {
  const operator = name as Operator
  const divides = operator !== '+' && operator !== '-' && operator !== '*'
  const [aScale, bScale] = args.map((arg) => scaleOf(arg.type))
  const common = operator === '*' ? aScale + bScale : Math.max(aScale, bScale)
  const factor = (scale: number): number => (operator === '*' ? 1 : Number(`1e${common - scale}`))
  const needsRounding = type.kind === 'decimal' && (operator === '/' || type.scale !== common)
  return (frame, active) => {
    const { length } = frame
    const left = operand(args[0], first, frame, active)
    const right = operand(args[1], second, frame, andBits(active, left.validity, length))
    let live = andBits(andBits(left.validity, right.validity, length), active, length)
    const computeRow = (row: number): Scalar => {
      const [a, b] = [left.read(row) as number | bigint, right.read(row) as number | bigint]
      const byZero = divides && (b === 0 || b === 0n)
      const result = byZero
        ? undefined
        : exactScalar(applyExactly(operator, BigInt(a), aScale, BigInt(b), bScale, scaleOf(type)), type)
      if (result !== undefined || lenient) return result ?? null
      const text = `${showValue(a, args[0].type)} ${operator} ${showValue(b, args[1].type)}`
      if (!byZero) throw overflow(text, type, true)
      const isRemainder = operator === '%' || operator === 'pmod'
      const hint = `${isRemainder ? 'try_mod' : 'try_divide'} gives null instead`
      throw failure(isRemainder ? 'REMAINDER_BY_ZERO' : 'DIVIDE_BY_ZERO', `Division by zero in ${text}; ${hint}`, text)
    }
    if (needsRounding) return fromScalars(type, mapRows(length, live, computeRow))
    const divisors = right.doubles(factor(bScale))
    const results = applyToDoubles(operator, left.doubles(factor(aScale)), divisors)
    if (!isFloating(type)) return fromDoubles(type, results, live, computeRow)
    if (divides && divisors.includes(0)) {
      // Only the rows that divide by zero are looked at again, to fail or to become null.
      live = fromDoubles(
        LONG,
        divisors.map((divisor) => (divisor === 0 ? NaN : 0)),
        live,
        computeRow,
      ).validity
    }
    return floatingColumn(type, results, live)
  }
}

/** Negation and `abs`, which can overflow only at the least integer. */
function signChange(applies: (value: number | bigint) => boolean): FunctionDefinition {
  return {
    arity: [1, 1],
    bind([given], site) {
      if (intervalKind(given.type)) return site.call(site.name === 'abs' ? 'interval abs' : 'interval negation', given)
      const arg = coerceArgument(site.name, 0, given, NUMERIC)
      return strictCall(site.name, [arg], arg.type)
    },
    scalar:
      ({ type }) =>
      (value: number | bigint) => {
        if (!applies(value)) return value
        const result = isFloating(type) ? -value : exactScalar(-BigInt(value), type)
        if (result === undefined) throw overflow(`-(${value})`, type)
        return result
      },
  }
}

export const ARITHMETIC: Functions = {
  '+, -, *, /, %, div, pmod': { arity: [2, 2], bind: bindArithmetic, columnar: arithmeticEvaluator },
  mod: rewrite(2, 2, (args, site) => site.call('%', ...args)),
  'unary -, negative': signChange(() => true),
  'unary +, positive': rewrite(1, 1, ([arg], { name }) =>
    intervalKind(arg.type) ? arg : coerceArgument(name, 0, arg, NUMERIC),
  ),
  abs: signChange((value) => value < 0 || Object.is(value, -0)),
  try_add: lenientForm('+', 2),
  try_subtract: lenientForm('-', 2),
  try_multiply: lenientForm('*', 2),
  try_divide: lenientForm('/', 2),
  try_mod: lenientForm('%', 2),
}
