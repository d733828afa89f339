import { type DataType, isFloating, type Scalar } from '@siltlake/core/internal'
import { coerceArgument, constantOf, convert, INTEGRAL, NUMERIC, oneOf, unify } from '../bind/coerce.ts'
import { type Bound, call, type Call, literal, strictCall } from '../bound.ts'
import { showValue } from '../cast/to-text.ts'
import { failure } from '../failure.ts'
import {
  bitsOf,
  boundedDecimal,
  decimalFor,
  exactScalar,
  isExact,
  rescale,
  type Rounding,
  scaledOf,
  scaleOf,
} from '../types/numeric.ts'
import { BOOLEAN, BYTE, DOUBLE, FLOAT, INTEGER, LONG, STRING } from '../types/sql-types.ts'
import { overflow } from './arithmetic.ts'
import {
  firstType,
  type FunctionDefinition,
  type Functions,
  rewrite,
  type ScalarFunction,
  signature,
  simple,
} from './definition.ts'

/** No number has digits further than this from the point. */
const MAX_PLACES = 400
const FLOATING = oneOf(DOUBLE, FLOAT)

function roundedType(type: DataType, places: number): DataType {
  if (type.kind !== 'decimal') return type
  const whole = type.precision - type.scale + 1
  const scale = Math.max(0, Math.min(type.scale, places))
  return boundedDecimal(places < 0 ? Math.max(whole, 1 - places) : whole + scale, scale)
}

function rounder(mode: Rounding): (node: Call) => ScalarFunction {
  return ({ name, args, type }) =>
    (value: Scalar, wanted: number) => {
      const places = Math.max(wanted, -MAX_PLACES)
      const number = scaledOf(value, args[0].type)
      if (!number || places >= number.scale) return value
      const rounded = rescale(number.unscaled, number.scale, places, mode)
      if (isFloating(type)) return (type.kind === 'float' ? Math.fround : Number)(Number(`${rounded}e${-places}`))
      const result = exactScalar(rescale(rounded, places, scaleOf(type)), type)
      if (result === undefined) throw overflow(`${name}(${showValue(value, args[0].type)}, ${wanted})`, type)
      return result
    }
}

function bindRounding(name: string, value: Bound, given = literal(INTEGER, 0)): Bound {
  const places = coerceArgument(name, 1, given, INTEGER)
  return call(name, [value, places], roundedType(value.type, (constantOf(name, 'scale', places) as number | null) ?? 0))
}

function rounding(mode: Rounding): FunctionDefinition {
  return {
    arity: [1, 2],
    bind: ([value, places], { name }) => bindRounding(name, coerceArgument(name, 0, value, NUMERIC), places),
    scalar: rounder(mode),
  }
}

/** `floor` and `ceil`: a long for a double, and a decimal whenever a scale is given. */
function stepping(mode: Rounding, step: (value: number) => number): FunctionDefinition {
  return {
    arity: [1, 2],
    bind([given, places], { name }) {
      const value = coerceArgument(name, 0, given, NUMERIC)
      const { type } = value
      if (places) {
        const decimal = isExact(type)
          ? decimalFor(type)
          : type.kind === 'float'
            ? boundedDecimal(14, 7)
            : boundedDecimal(30, 15)
        return bindRounding(name, convert(value, decimal), places)
      }
      if (type.kind === 'decimal') return type.scale === 0 ? value : bindRounding(name, value)
      return isFloating(type) ? call(name, [value], LONG) : convert(value, LONG)
    },
    scalar: (node) => (node.args.length === 2 ? rounder(mode)(node) : (value: number) => saturatedLong(step(value))),
  }
}

function saturatedLong(value: number): bigint {
  return value >= 2 ** 63 ? 2n ** 63n - 1n : BigInt(Math.max(value || 0, -(2 ** 63)))
}

function ofDouble(compute: (value: number) => number | null): FunctionDefinition {
  return simple([DOUBLE], DOUBLE, compute)
}

function logarithm(compute: (value: number) => number, least = 0): FunctionDefinition {
  return ofDouble((value) => (value <= least ? null : compute(value)))
}

function widthBucket(value: number, from: number, to: number, count: bigint): bigint | null {
  if (
    count <= 0n ||
    count === 2n ** 63n - 1n ||
    Number.isNaN(value) ||
    from === to ||
    !Number.isFinite(from) ||
    !Number.isFinite(to)
  )
    return null
  const sign = Math.sign(to - from)
  if (sign * value < sign * from) return 0n
  return sign * value >= sign * to
    ? count + 1n
    : saturatedLong(Math.trunc((Number(count) * (value - from)) / (to - from))) + 1n
}

/** Runs on the bits of any integer type, and wraps the result to that type. */
function onBits(compute: (value: bigint, other: bigint, width: number) => bigint): (node: Call) => ScalarFunction {
  return ({ type }) =>
    (value: number | bigint, other: number | bigint = 0) =>
      exactScalar(BigInt.asIntN(bitsOf(type), compute(BigInt(value), BigInt(other), bitsOf(type))), type) as Scalar
}

function bitwise(count: number, compute: (a: bigint, b: bigint) => bigint): FunctionDefinition {
  return {
    arity: [count, count],
    bind(given, { name }) {
      const args = unify(`'${name}'`, given).map((arg, index) => coerceArgument(`'${name}'`, index, arg, INTEGRAL))
      return strictCall(name, args, args[0].type)
    },
    scalar: onBits(compute),
  }
}

function shift(compute: (value: bigint, by: bigint, width: number) => bigint): FunctionDefinition {
  return {
    ...signature({ takes: [oneOf(INTEGER, LONG), INTEGER], gives: firstType }),
    scalar: onBits((value, by, width) => compute(value, by & BigInt(width - 1), width)),
  }
}

function random(gives: DataType, compute: () => Scalar): FunctionDefinition {
  return { arity: [0, 0], volatile: true, bind: (_, { name }) => call(name, [], gives, false), scalar: () => compute }
}

const SAME_AS_MATH = [
  'sqrt',
  'cbrt',
  'exp',
  'expm1',
  'sin',
  'cos',
  'tan',
  'asin',
  'acos',
  'atan',
  'sinh',
  'cosh',
  'tanh',
  'asinh',
  'acosh',
  'atanh',
] as const

export const MATHS: Functions = {
  ...Object.fromEntries(SAME_AS_MATH.map((name) => [name, ofDouble(Math[name])])),
  round: rounding('half-up'),
  bround: rounding('half-even'),
  floor: stepping('floor', Math.floor),
  'ceil, ceiling': stepping('ceiling', Math.ceil),
  rint: ofDouble((value) => (Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value))),
  'sign, signum': ofDouble(Math.sign),
  cot: ofDouble((value) => 1 / Math.tan(value)),
  sec: ofDouble((value) => 1 / Math.cos(value)),
  csc: ofDouble((value) => 1 / Math.sin(value)),
  degrees: ofDouble((value) => value * (180 / Math.PI)),
  radians: ofDouble((value) => value * (Math.PI / 180)),
  ln: logarithm(Math.log),
  log10: logarithm(Math.log10),
  log2: logarithm((value) => Math.log(value) / Math.LN2),
  log1p: logarithm(Math.log1p, -1),
  log: simple(
    [DOUBLE, DOUBLE],
    DOUBLE,
    (first: number, second?: number) => {
      if (first <= 0 || (second !== undefined && second <= 0)) return null
      return second === undefined ? Math.log(first) : Math.log(second) / Math.log(first)
    },
    1,
  ),
  'pow, power': simple([DOUBLE, DOUBLE], DOUBLE, Math.pow),
  atan2: simple([DOUBLE, DOUBLE], DOUBLE, (y: number, x: number) => Math.atan2(y + 0, x + 0)),
  hypot: simple([DOUBLE, DOUBLE], DOUBLE, Math.hypot),
  pi: rewrite(0, 0, () => literal(DOUBLE, Math.PI)),
  e: rewrite(0, 0, () => literal(DOUBLE, Math.E)),
  factorial: simple([INTEGER], LONG, (count: number) =>
    count < 0 || count > 20
      ? null
      : Array.from({ length: count }, (_, at) => BigInt(at + 1)).reduce((a, b) => a * b, 1n),
  ),
  isnan: { ...signature({ takes: [FLOATING], gives: BOOLEAN }), acceptsNull: true, scalar: () => Number.isNaN },
  nanvl: rewrite(2, 2, (given, site) => {
    const [value, other] = given.map((arg, index) => coerceArgument(site.name, index, arg, FLOATING))
    return site.call('if', site.call('isnan', value), other, value)
  }),
  width_bucket: simple([DOUBLE, DOUBLE, DOUBLE, LONG], LONG, widthBucket),
  '&': bitwise(2, (a, b) => a & b),
  '|': bitwise(2, (a, b) => a | b),
  '^': bitwise(2, (a, b) => a ^ b),
  '~': bitwise(1, (a) => ~a),
  '<<, shiftleft': shift((value, by) => value << by),
  '>>, shiftright': shift((value, by) => value >> by),
  '>>>, shiftrightunsigned': shift((value, by, width) => BigInt.asUintN(width, value) >> by),
  bit_count: simple(
    [oneOf(LONG, BOOLEAN)],
    INTEGER,
    (value: bigint | boolean) => BigInt.asUintN(64, BigInt(value)).toString(2).replaceAll('0', '').length,
  ),
  'bit_get, getbit': {
    ...signature({ takes: [INTEGRAL, INTEGER], gives: BYTE }),
    scalar:
      ({ args }) =>
      (value: number | bigint, at: number) => {
        if (at >= 0 && at < bitsOf(args[0].type)) return Number((BigInt(value) >> BigInt(at)) & 1n)
        throw failure('INVALID_PARAMETER_VALUE', `There is no bit ${at} in ${bitsOf(args[0].type)} bits`, String(at))
      },
  },
  'rand, random': random(DOUBLE, Math.random),
  randn: random(DOUBLE, () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random())),
  uuid: random(STRING, () => crypto.randomUUID()),
}
