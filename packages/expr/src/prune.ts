import { type ColumnStats, compareScalars, type Scalar, UNKNOWN_STATS } from '@siltlake/core/internal'
import type { Bound, Call } from './bound.ts'
import { ACCEPTED, EQUAL, GREATER, LESS } from './evaluate/ordering.ts'
import { unlessFailing } from './failure.ts'
import { listOf } from './functions/comparison.ts'
import { likePrefix } from './functions/matching.ts'
import { requireFunction } from './functions/registry.ts'

/** What is known of each of a pruner's `paths`, over the rows of one file or row group. */
export type PathStats = readonly (ColumnStats | undefined)[]

export interface Pruner {
  readonly paths: string[][]
  /** False only when the predicate is true for no row. */
  mayMatch(stats: PathStats): boolean
  /** True only when the predicate is true for every row. */
  mustMatch(stats: PathStats): boolean
}

/** Sets of what a predicate may be for some row. */
const [TRUE, FALSE, NULL] = [1, 2, 4]
const ANYTHING = TRUE | FALSE | NULL

type Outcomes = (stats: PathStats) => number
type Range = (stats: PathStats) => ColumnStats
/** Gives a path its position in the stats. */
type Slots = (path: readonly string[]) => number

export function compilePruner(predicate: Bound): Pruner {
  const paths: string[][] = []
  const positions = new Map<string, number>()
  const outcomes = outcomesOf(predicate, (path) => {
    const key = JSON.stringify(path)
    if (!positions.has(key)) positions.set(key, paths.push([...path]) - 1)
    return positions.get(key) as number
  })
  return {
    paths,
    mayMatch: (stats) => (outcomes(stats) & TRUE) !== 0,
    mustMatch: (stats) => (outcomes(stats) & ~TRUE) === 0,
  }
}

/** The bounds of an expression's values, where they follow from those of a column. */
function rangeOf(expr: Bound, slots: Slots): Range {
  if (expr.op === 'column') {
    const slot = slots(expr.path)
    return (stats) => stats[slot] ?? UNKNOWN_STATS
  }
  if (expr.op === 'literal') {
    const { value } = expr
    const range = { min: value, max: value, mayHaveNulls: value === null, mayHaveValues: value !== null }
    return () => range
  }
  return (expr.op === 'call' && ascendingRange(expr, slots)) || (() => UNKNOWN_STATS)
}

function ascendingRange(node: Call, slots: Slots): Range | undefined {
  const { ascending, scalar } = requireFunction(node.name)
  const varying = node.args.filter((arg) => arg.op !== 'literal' || arg.value === null)
  if (node.lenient || varying.length !== 1 || !scalar || !ascending?.(node)) return undefined
  const inner = rangeOf(varying[0], slots)
  const compute = scalar(node) as (...values: Scalar[]) => Scalar
  const values = node.args.map((arg) => (arg.op === 'literal' ? arg.value : null))
  const position = node.args.indexOf(varying[0])
  const moved = (bound: Scalar | undefined): Scalar | undefined =>
    bound == null ? undefined : (unlessFailing(() => compute(...values.with(position, bound))) ?? undefined)
  return (stats) => {
    const { min, max, mayHaveNulls, mayHaveValues } = inner(stats)
    return { min: moved(min), max: moved(max), mayHaveNulls, mayHaveValues }
  }
}

/** The outcomes of a test that is null for null, given what it may be for the values in a range. */
function overRange(range: Range, test: (range: ColumnStats) => number): Outcomes {
  return (stats) => {
    const known = range(stats)
    return (known.mayHaveNulls ? NULL : 0) | (known.mayHaveValues ? test(known) : 0)
  }
}

function negated(outcomes: number): number {
  return (outcomes & NULL) | (outcomes & TRUE ? FALSE : 0) | (outcomes & FALSE ? TRUE : 0)
}

function outcomesOf(expr: Bound, slots: Slots): Outcomes {
  if (expr.op !== 'call') {
    return overRange(rangeOf(expr, slots), ({ min, max }) => (max === false ? 0 : TRUE) | (min === true ? 0 : FALSE))
  }
  const [first, second, third] = expr.args
  switch (expr.name) {
    case 'and':
      return connective(
        expr.args.map((arg) => outcomesOf(arg, slots)),
        FALSE,
        TRUE,
      )
    case 'or':
      return connective(
        expr.args.map((arg) => outcomesOf(arg, slots)),
        TRUE,
        FALSE,
      )
    case 'not': {
      const inner = outcomesOf(first, slots)
      return (stats) => negated(inner(stats))
    }
    case 'is true': {
      const inner = outcomesOf(first, slots)
      return (stats) => {
        const outcomes = inner(stats)
        return outcomes & NULL ? (outcomes & TRUE) | FALSE : outcomes
      }
    }
    case 'isnull': {
      const range = rangeOf(first, slots)
      return (stats) => {
        const known = range(stats)
        return (known.mayHaveNulls ? TRUE : 0) | (known.mayHaveValues ? FALSE : 0)
      }
    }
    case 'in':
      return overRange(rangeOf(first, slots), membership(expr))
    case 'startswith':
    case 'like': {
      if (first.type.kind !== 'string' || second.op !== 'literal' || typeof second.value !== 'string') break
      const isLike = third?.op === 'literal'
      const test = prefixTest(isLike ? likePrefix(second.value, third.value as string) : second.value)
      return overRange(rangeOf(first, slots), isLike ? (range) => test(range) | FALSE : test)
    }
    default:
      if (Object.hasOwn(ACCEPTED, expr.name))
        return comparison(expr.name, rangeOf(first, slots), rangeOf(second, slots))
  }
  return () => ANYTHING
}

function connective(operands: readonly Outcomes[], decisive: number, neutral: number): Outcomes {
  return (stats) => {
    let some = 0
    let allMayBeNeutral = true
    for (const operand of operands) {
      const outcomes = operand(stats)
      if (outcomes === decisive) return decisive
      some |= outcomes
      allMayBeNeutral &&= (outcomes & neutral) !== 0
    }
    return allMayBeNeutral ? some : some & ~neutral
  }
}

/** Orders a lower bound against an upper one. An unknown bound leaves room for anything. */
function gap(low: Scalar | undefined, high: Scalar | undefined): number {
  return low == null || high == null ? -1 : compareScalars(low, high)
}

function comparison(name: string, left: Range, right: Range): Outcomes {
  const accepted = ACCEPTED[name]
  return (stats) => {
    const a = left(stats)
    const b = right(stats)
    let outcomes = 0
    if (a.mayHaveValues && b.mayHaveValues) {
      const below = gap(a.min, b.max)
      const above = gap(b.min, a.max)
      const orders = (below < 0 ? LESS : 0) | (above < 0 ? GREATER : 0) | (below <= 0 && above <= 0 ? EQUAL : 0)
      outcomes = (orders & accepted ? TRUE : 0) | (orders & ~accepted ? FALSE : 0)
    }
    if (name !== '<=>') return a.mayHaveNulls || b.mayHaveNulls ? outcomes | NULL : outcomes
    if (a.mayHaveNulls && b.mayHaveNulls) outcomes |= TRUE
    return (a.mayHaveNulls && b.mayHaveValues) || (a.mayHaveValues && b.mayHaveNulls) ? outcomes | FALSE : outcomes
  }
}

function membership(node: Call): (range: ColumnStats) => number {
  const { values, hasNull } = listOf(node)
  const absent = hasNull ? NULL : FALSE
  return ({ min, max }) => {
    let low = 0
    for (let high = min == null ? 0 : values.length; low < high;) {
      const middle = (low + high) >>> 1
      if (compareScalars(values[middle], min as Scalar) < 0) low = middle + 1
      else high = middle
    }
    if (low === values.length || gap(values[low], max) > 0) return absent
    return gap(min, max) === 0 ? TRUE : TRUE | absent
  }
}

function prefixTest(prefix: string): (range: ColumnStats) => number {
  const starts = (bound: Scalar | undefined): boolean => typeof bound === 'string' && bound.startsWith(prefix)
  return ({ min, max }) => {
    if (gap(prefix, max) > 0 || (gap(min, prefix) > 0 && !starts(min))) return FALSE
    return starts(min) && starts(max) ? TRUE : TRUE | FALSE
  }
}
