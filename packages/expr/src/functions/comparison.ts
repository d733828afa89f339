import {
  andBits,
  type Bitmap,
  compareScalars,
  type DataType,
  fromScalars,
  fullBitmap,
  isNumeric,
  notBits,
  rescaleExactly,
  type Scalar,
  type ScaledNumber,
} from '@siltlake/core/internal'
import { besideDecimal, convert, unify } from '../bind/coerce.ts'
import { argsOf, type Bound, call, type Call, literal, strictCall } from '../bound.ts'
import type { Evaluator } from '../evaluate/frame.ts'
import { ACCEPTED, compareColumns, findInSorted, GREATER, LESS } from '../evaluate/ordering.ts'
import { booleanColumn, orBits } from '../evaluate/truth.ts'
import { allOf, anyOf } from '../predicates.ts'
import { checkOrderable, comparableType, widerUnlessText } from '../types/common-type.ts'
import { exactRange, exactScalar, isExact, rescale, scaledOf, scaleOf } from '../types/numeric.ts'
import { BOOLEAN, intervalKind } from '../types/sql-types.ts'
import { type FunctionDefinition, type Functions, rewrite } from './definition.ts'

const MIRRORED: Readonly<Record<string, string>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' }

/** What is under a cast between exact types that loses nothing, or else the expression itself. */
function beneathWidening(expr: Bound): Bound {
  const inner = argsOf(expr, 'cast')?.[0]
  if (!inner || !isExact(inner.type) || !isExact(expr.type) || scaleOf(expr.type) < scaleOf(inner.type)) return expr
  const [least] = exactRange(inner.type)
  const holdsAll = exactScalar(rescale(least, scaleOf(inner.type), scaleOf(expr.type)), expr.type) !== undefined
  return holdsAll ? inner : expr
}

/** The digits of a constant that can be compared with `type` exactly. */
function exactConstant(expr: Bound, type: DataType): ScaledNumber | undefined {
  if (expr.op !== 'literal' || expr.value === null || !isExact(type)) return undefined
  const counts = isExact(expr.type) || (expr.origin === 'param' && isNumeric(expr.type))
  return counts ? scaledOf(expr.value, expr.type) : undefined
}

function inType(number: ScaledNumber, type: DataType): Scalar | undefined {
  const unscaled = rescaleExactly(number, scaleOf(type))
  return unscaled === undefined ? undefined : exactScalar(unscaled, type)
}

/** Compares in the type of `subject`, so that no column is converted: `i < 6.5` becomes `i <= 6`. */
function narrowed(name: string, subject: Bound, number: ScaledNumber): Bound {
  const { type } = subject
  const against = (operator: string, unscaled: bigint): Bound =>
    comparison(operator, subject, literal(type, exactScalar(unscaled, type) as Scalar))
  const same = inType(number, type)
  if (same !== undefined) return comparison(name, subject, literal(type, same))
  if (name === '<=>') return literal(BOOLEAN, false)
  const [least, most] = exactRange(type)
  const floor = rescale(number.unscaled, number.scale, scaleOf(type), 'floor')
  const [below, above] = [(ACCEPTED[name] & LESS) !== 0, (ACCEPTED[name] & GREATER) !== 0]
  if (below !== above && floor >= least && floor <= most) return against(below ? '<=' : '>', floor)
  // The answer is the same for every value, but must stay null for null.
  return against((floor < least ? above : below) ? '>=' : '<', least)
}

function comparison(name: string, left: Bound, right: Bound): Bound {
  return name === '<=>' ? call(name, [left, right], BOOLEAN, false) : strictCall(name, [left, right], BOOLEAN)
}

function isParam(expr: Bound): boolean {
  return expr.op === 'literal' && expr.origin === 'param'
}

function bindComparison(name: string, left: Bound, right: Bound): Bound {
  if (left.op === 'literal' && right.op !== 'literal') return bindComparison(MIRRORED[name] ?? name, right, left)
  const given = isParam(right) ? exactConstant(right, left.type) : undefined
  if (given) return narrowed(name, left, given)
  if (left.type.kind === 'string' && intervalKind(right.type)) left = convert(left, right.type)
  if (right.type.kind === 'string' && intervalKind(left.type)) right = convert(right, left.type)
  const operands = [besideDecimal(left, right.type), besideDecimal(right, left.type)]
  const [a, b] = unify(`'${name}'`, operands, comparableType)
  checkOrderable(`'${name}'`, a.type)
  const number = exactConstant(b, a.type)
  return number ? narrowed(name, beneathWidening(a), number) : comparison(name, a, b)
}

function comparisonEvaluator({ name, args: [, second] }: Call, [first, other]: readonly Evaluator[]): Evaluator {
  const constant =
    second.op === 'literal' && second.value !== null ? fromScalars(second.type, [second.value]) : undefined
  return (frame, active) => {
    const { length } = frame
    const left = first(frame, active)
    const right = constant ?? other(frame, name === '<=>' ? active : andBits(active, left.validity, length))
    const bits = compareColumns(left, right, ACCEPTED[name])
    const both = andBits(left.validity, right.validity, length)
    if (name !== '<=>') return booleanColumn(length, bits, both)
    const neither = notBits(orBits(left.validity, right.validity) ?? fullBitmap(length), length)
    return booleanColumn(length, orBits(andBits(bits, both, length), neither) as Bitmap, null)
  }
}

/** Gives `in` only for a list of constants, sorted, with one null first if there is any. */
function bindIn([value, ...written]: readonly Bound[]): Bound {
  if (written.length === 0) return literal(BOOLEAN, false)
  const isGiven = written.every(
    (item) => isParam(item) && (item.type.kind === 'void' || exactConstant(item, value.type)),
  )
  const [converted, ...items] = isGiven ? [value, ...written] : unify('IN', [value, ...written], comparableType)
  checkOrderable('IN', converted.type)
  if (!items.every((item) => item.op === 'literal')) return anyOf(items.map((item) => comparison('=', converted, item)))
  const subject = beneathWidening(converted)
  const values = items.flatMap((item) => {
    const number = exactConstant(item, subject.type)
    const scalar = number ? inType(number, subject.type) : item.value
    return scalar === undefined ? [] : [scalar]
  })
  const distinct = values
    .sort(compareScalars)
    .filter((item, at) => at === 0 || compareScalars(values[at - 1], item) !== 0)
  const list = literal({ kind: 'array', elementType: subject.type, containsNull: true }, distinct)
  return call('in', [subject, list], BOOLEAN, subject.nullable || distinct[0] === null)
}

/** The sorted values of a bound `in`, without the null that its list may have. */
export function listOf({ args: [, list] }: Call): { values: readonly Scalar[]; hasNull: boolean } {
  const all = list.op === 'literal' ? (list.value as Scalar[]) : []
  return all[0] === null ? { values: all.slice(1), hasNull: true } : { values: all, hasNull: false }
}

function inEvaluator(node: Call, [input]: readonly Evaluator[]): Evaluator {
  const { values, hasNull } = listOf(node)
  const sorted = fromScalars(node.args[0].type, values)
  return (frame, active) => {
    const column = input(frame, active)
    const found = findInSorted(column, sorted)
    return booleanColumn(frame.length, found, hasNull ? andBits(found, column.validity, frame.length) : column.validity)
  }
}

/** `greatest` and `least`, which skip nulls. */
function extreme(sign: number): FunctionDefinition {
  return {
    arity: [2, Infinity],
    acceptsNull: true,
    bind(given, { name }) {
      const args = unify(name, given, widerUnlessText)
      checkOrderable(name, args[0].type)
      return call(
        name,
        args,
        args[0].type,
        args.every((arg) => arg.nullable),
      )
    },
    scalar:
      () =>
      (...values: Scalar[]) =>
        extremeOf(values, sign),
  }
}

/** The greatest value for a `sign` of 1 and the least for -1; null only when all are. */
export function extremeOf(values: readonly Scalar[], sign: number): Scalar {
  return values.reduce(
    (best, value) => (value !== null && (best === null || sign * compareScalars(value, best) > 0) ? value : best),
    null,
  )
}

export const COMPARISON: Functions = {
  '=, !=, <, <=, >, >=, <=>': {
    arity: [2, 2],
    bind: ([left, right], { name }) => bindComparison(name, left, right),
    columnar: comparisonEvaluator,
  },
  equal_null: rewrite(2, 2, ([left, right]) => bindComparison('<=>', left, right)),
  between: rewrite(3, 3, ([value, low, high]) =>
    allOf([bindComparison('>=', value, low), bindComparison('<=', value, high)]),
  ),
  in: { arity: [1, Infinity], bind: bindIn, columnar: inEvaluator },
  greatest: extreme(1),
  least: extreme(-1),
}
