import type { StoredRows } from '@siltlake/compute/internal'
import {
  arrayType,
  type Column,
  compareScalars,
  getScalar,
  isNested,
  isValid,
  nullCount,
  type Scalar,
  toScalars,
} from '@siltlake/core/internal'
import { allOf, anyOf, argsOf, type Bound, conjuncts, evaluate, LESS, literal, rowOrder } from '@siltlake/expr/internal'
import { type Scope, unqualified } from '../clauses/scope.ts'

/** An equality of the condition. Its sides have one type, and each runs on its own relation's rows. */
export interface JoinKey {
  readonly target: Bound
  readonly source: Bound
  readonly nullSafe: boolean
}

/** A merge's `on`, taken apart. */
export interface JoinCondition {
  readonly keys: readonly JoinKey[]
  /** What it asks of the target's rows alone. */
  readonly targetFilter: Bound | undefined
  /** The rest, over joined rows. */
  readonly residual: Bound | undefined
  readonly targetColumns: readonly string[]
}

/** Up to this many source rows, files are skipped by the keys themselves and not just by their range. */
const MOST_LISTED_KEYS = 1024

export function splitCondition(scope: Scope, on: Bound): JoinCondition {
  const uses = (side: 'target' | 'source', expr: Bound): boolean => scope.columnsIn(side, [expr]).length > 0
  const [keys, filters, rest]: [JoinKey[], Bound[], Bound[]] = [[], [], []]
  const shared: Bound[] = []
  for (const part of conjuncts(on)) {
    if (!uses('source', part)) {
      filters.push(unqualified(part))
      continue
    }
    shared.push(part)
    const sides = argsOf(part, '=') ?? argsOf(part, '<=>') ?? []
    const target = sides.find((side) => uses('target', side) && !uses('source', side))
    const source = sides.find((side) => uses('source', side) && !uses('target', side))
    if (!target || !source) rest.push(part)
    else keys.push({ target: unqualified(target), source: unqualified(source), nullSafe: !argsOf(part, '=') })
  }
  return {
    keys,
    targetFilter: filters.length > 0 ? allOf(filters) : undefined,
    residual: rest.length > 0 ? allOf(rest) : undefined,
    targetColumns: scope.columnsIn('target', shared),
  }
}

/** A predicate that is true for every target row that a source row could match. */
export async function reachOf({ keys, targetFilter }: JoinCondition, source: StoredRows): Promise<Bound> {
  const lists = source.length <= MOST_LISTED_KEYS
  const ranges = keys
    .filter(({ target }) => !isNested(target.type))
    .map((key) => ({ key, values: [] as Scalar[], hasNull: false }))
  for await (const batch of ranges.length > 0 ? source.batches() : []) {
    for (const range of ranges) {
      const column = evaluate(range.key.source, batch)
      range.hasNull ||= nullCount(column) > 0
      range.values.push(...(lists ? toScalars(column).filter((value) => value !== null) : extremesOf(column)))
    }
  }
  const tests = ranges.map(({ key: { target, nullSafe }, values, hasNull }) => {
    const sorted = values.sort(compareScalars).filter((value, at) => at === 0 || compareScalars(values[at - 1], value))
    const within = (): Bound =>
      lists
        ? test('in', target, literal(arrayType(target.type), sorted))
        : allOf([
            test('>=', target, literal(target.type, sorted[0])),
            test('<=', target, literal(target.type, sorted[sorted.length - 1])),
          ])
    return anyOf([...(sorted.length > 0 ? [within()] : []), ...(nullSafe && hasNull ? [test('isnull', target)] : [])])
  })
  return allOf([literal({ kind: 'boolean' }, source.length > 0), ...(targetFilter ? [targetFilter] : []), ...tests])
}

function test(name: string, ...args: Bound[]): Bound {
  return { op: 'call', name, args, type: { kind: 'boolean' }, nullable: true }
}

/** The least and the greatest value; none if all are null. */
function extremesOf(column: Column): Scalar[] {
  if (nullCount(column) === column.length) return []
  const order = rowOrder(column, column)
  let [least, most] = [-1, -1]
  for (let row = 0; row < column.length; row++) {
    if (!isValid(column, row)) continue
    if (least < 0) least = most = row
    else if (order(row, least) === LESS) least = row
    else if (order(most, row) === LESS) most = row
  }
  // A binary value is a view, which would keep its whole column in memory.
  return [least, most]
    .map((row) => getScalar(column, row))
    .map((value) => (value instanceof Uint8Array ? value.slice() : value))
}
