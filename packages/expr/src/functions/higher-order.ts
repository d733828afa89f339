import {
  andBits,
  arrayType,
  compareScalars,
  type DataType,
  fromScalars,
  mapType,
  type Scalar,
  toScalars,
} from '@siltlake/core/internal'
import { ARRAY, coerceArgument, convert, MAP } from '../bind/coerce.ts'
import { type Bound, call, type Call, type Lambda } from '../bound.ts'
import { type Evaluator, type Frame, lambdaFrame } from '../evaluate/frame.ts'
import { fastReader, mapRows } from '../evaluate/rows.ts'
import { failure, mismatch } from '../failure.ts'
import { checkOrderable, commonType } from '../types/common-type.ts'
import { BOOLEAN, INTEGER, sameSqlType, sqlTypeName } from '../types/sql-types.ts'
import { elementType, identityOf } from './arrays.ts'
import type { CallSite, FunctionDefinition, Functions } from './definition.ts'
import { checkedEntries, type Entries, mapTypeOf } from './maps.ts'

type List = readonly Scalar[]

/**
 * One row's work. It yields the lambda to apply, by its position among the lambdas, with the lists of values to apply
 * it to, and gets the results back. All rows advance together, so that each lambda still runs over whole columns.
 */
type Steps<Result = Scalar> = Generator<readonly [lambda: number, calls: readonly List[]], Result, Scalar[]>

function applyLambda(
  lambda: Lambda,
  body: Evaluator,
  frame: Frame,
  parents: number[],
  calls: readonly List[],
): Scalar[] {
  if (calls.length === 0) return []
  const columns = lambda.variables.map(
    ({ id, type }, at) =>
      [
        id,
        fromScalars(
          type,
          calls.map((values) => values[at]),
        ),
      ] as const,
  )
  return toScalars(body(lambdaFrame(frame, Int32Array.from(parents), new Map(columns)), null))
}

function higherOrder(
  arity: FunctionDefinition['arity'],
  bind: FunctionDefinition['bind'],
  start: (node: Call, ...values: never[]) => Steps,
): FunctionDefinition {
  const columnar =
    (node: Call, inputs: readonly Evaluator[]): Evaluator =>
    (frame, active) => {
      const count = node.args.filter((arg) => arg.op !== 'lambda').length
      const columns = inputs.slice(0, count).map((input) => input(frame, active))
      const readers = columns.map(fastReader)
      // Only `aggregate` has a value, its start, that may be null.
      const required = /^(?:aggregate|reduce)$/.test(node.name) ? columns.slice(0, 1) : columns
      const live = required.reduce((rows, column) => andBits(rows, column.validity, frame.length), active)
      const waiting = inputs.slice(count).map(() => new Array<{ row: number; steps: Steps; calls: readonly List[] }>())
      const results = new Array<Scalar>(frame.length).fill(null)
      const advance = (row: number, steps: Steps, answers: Scalar[]): null => {
        const next = steps.next(answers)
        if (next.done) results[row] = next.value
        else waiting[next.value[0]].push({ row, steps, calls: next.value[1] })
        return null
      }
      mapRows(frame.length, live, (row) =>
        advance(row, start(node, ...(readers.map((read) => read(row)) as never[])), []),
      )
      for (let which; (which = waiting.findIndex((queue) => queue.length > 0)) >= 0;) {
        const queue = waiting[which].splice(0)
        const parents = queue.flatMap(({ row, calls }) => calls.map(() => row))
        const answers = applyLambda(
          node.args[count + which] as Lambda,
          inputs[count + which],
          frame,
          parents,
          queue.flatMap(({ calls }) => calls),
        )
        let at = 0
        for (const { row, steps, calls } of queue) advance(row, steps, answers.slice(at, (at += calls.length)))
      }
      return fromScalars(node.type, results)
    }
  return { arity, bind, columnar }
}

function requireResult(name: string, lambda: Bound, type: DataType): Bound {
  if (sameSqlType(lambda.type, type)) return lambda
  if (lambda.op === 'lambda' && lambda.type.kind === 'void')
    return { ...lambda, type, body: convert(lambda.body, type) }
  throw mismatch(`The lambda of ${name} must give ${sqlTypeName(type)}, not ${sqlTypeName(lambda.type)}`)
}

/** Binds a function of an array or a map and one lambda. With `tests`, the lambda must be a condition. */
function bindEach(
  family: typeof ARRAY,
  tests: boolean,
  gives: (of: Bound, result: DataType) => DataType,
): FunctionDefinition['bind'] {
  return ([given], site) => {
    const of = coerceArgument(site.name, 0, given, family)
    const indexed = site.name === 'transform' || site.name === 'filter'
    const lambda =
      of.type.kind === 'map'
        ? site.lambda(1, [of.type.keyType, of.type.valueType])
        : site.lambda(1, indexed ? [elementType([of]), INTEGER] : [elementType([of])], 1)
    return call(site.name, [of, tests ? requireResult(site.name, lambda, BOOLEAN) : lambda], gives(of, lambda.type))
  }
}

/** `exists` and `forall`, which look at no element after one that decides. */
function quantifier(decisive: boolean): FunctionDefinition {
  return higherOrder(
    [2, 2],
    bindEach(ARRAY, true, () => BOOLEAN),
    function* (_, list: List) {
      let sawNull = false
      for (const item of list) {
        const [result] = yield [0, [[item]]]
        if (result === decisive) return decisive
        sawNull ||= result === null
      }
      return sawNull ? null : !decisive
    },
  )
}

function bindAggregate([given, start, , finish]: readonly Bound[], site: CallSite): Bound {
  const list = coerceArgument(site.name, 0, given, ARRAY)
  const merge = requireResult(site.name, site.lambda(2, [start.type, elementType([list])]), start.type)
  const last = finish ? [site.lambda(3, [start.type])] : []
  return call(site.name, [list, start, merge, ...last], (last[0] ?? merge).type)
}

function* mergeSort(list: List): Steps<List> {
  if (list.length < 2) return list
  const left = yield* mergeSort(list.slice(0, list.length >> 1))
  const right = yield* mergeSort(list.slice(list.length >> 1))
  const merged: Scalar[] = []
  let [i, j] = [0, 0]
  while (i < left.length && j < right.length) {
    const [order] = yield [0, [[right[j], left[i]]]]
    if (order === null) throw failure('COMPARATOR_RETURNS_NULL', 'The comparator of array_sort gave null')
    merged.push(Number(order) < 0 ? right[j++] : left[i++])
  }
  return [...merged, ...left.slice(i), ...right.slice(j)]
}

function bindSort([given, comparator]: readonly Bound[], site: CallSite): Bound {
  const list = coerceArgument(site.name, 0, given, ARRAY)
  const type = elementType([list])
  if (!comparator) checkOrderable(site.name, type)
  return call(
    site.name,
    comparator ? [list, requireResult(site.name, site.lambda(1, [type, type]), INTEGER)] : [list],
    list.type,
  )
}

function bindZip(given: readonly Bound[], site: CallSite): Bound {
  const lists = given.slice(0, 2).map((arg, index) => coerceArgument(site.name, index, arg, ARRAY))
  const lambda = site.lambda(
    2,
    lists.map((list) => elementType([list])),
  )
  return call(site.name, [...lists, lambda], arrayType(lambda.type))
}

function bindMapZip(given: readonly Bound[], site: CallSite): Bound {
  const maps = given.slice(0, 2).map((arg, index) => coerceArgument(site.name, index, arg, MAP))
  const types = maps.map((map) => mapTypeOf([map]))
  const keyType = commonType(
    site.name,
    types.map((type) => type.keyType),
  )
  const lambda = site.lambda(2, [keyType, ...types.map((type) => type.valueType)])
  return call(
    site.name,
    [...maps.map((map, at) => convert(map, mapType(keyType, types[at].valueType))), lambda],
    mapType(keyType, lambda.type),
  )
}

export const HIGHER_ORDER: Functions = {
  transform: higherOrder(
    [2, 2],
    bindEach(ARRAY, false, (_, result) => arrayType(result)),
    function* (_, list: List) {
      return yield [0, list.map((item, at) => [item, at])]
    },
  ),
  filter: higherOrder(
    [2, 2],
    bindEach(ARRAY, true, (of) => of.type),
    function* (_, list: List) {
      const keep = yield [0, list.map((item, at) => [item, at])]
      return list.filter((_item, at) => keep[at])
    },
  ),
  exists: quantifier(true),
  forall: quantifier(false),
  'aggregate, reduce': higherOrder([3, 4], bindAggregate, function* ({ args }, list: List, start: Scalar) {
    let total = start
    for (const item of list) total = (yield [0, [[total, item]]])[0]
    return args.length === 4 ? (yield [1, [[total]]])[0] : total
  }),
  array_sort: higherOrder([1, 2], bindSort, function* ({ args }, list: List) {
    if (args.length === 2) return yield* mergeSort(list)
    return list.toSorted((a, b) => Number(a === null) - Number(b === null) || compareScalars(a, b))
  }),
  zip_with: higherOrder([3, 3], bindZip, function* (_, a: List, b: List) {
    return yield [0, (a.length > b.length ? a : b).map((_item, at) => [a[at] ?? null, b[at] ?? null])]
  }),
  map_filter: higherOrder(
    [2, 2],
    bindEach(MAP, true, (of) => of.type),
    function* (_, entries: Entries) {
      const keep = yield [0, entries]
      return entries.filter((_entry, at) => keep[at])
    },
  ),
  transform_keys: higherOrder(
    [2, 2],
    bindEach(MAP, false, (of, result) => mapType(result, mapTypeOf([of]).valueType)),
    function* ({ type }, entries: Entries) {
      const keys = yield [0, entries]
      return checkedEntries(
        entries.map(([, value], at) => [keys[at], value]),
        type,
      )
    },
  ),
  transform_values: higherOrder(
    [2, 2],
    bindEach(MAP, false, (of, result) => mapType(mapTypeOf([of]).keyType, result)),
    function* (_, entries: Entries) {
      const values = yield [0, entries]
      return entries.map(([key], at) => [key, values[at]])
    },
  ),
  map_zip_with: higherOrder([3, 3], bindMapZip, function* (_, a: Entries, b: Entries) {
    const joined = new Map(a.map(([key, value]) => [identityOf(key), [key, value, null]]))
    for (const [key, value] of b) joined.set(identityOf(key), [key, joined.get(identityOf(key))?.[1] ?? null, value])
    const calls = [...joined.values()]
    const values = yield [0, calls]
    return calls.map(([key], at) => [key, values[at]])
  }),
}
