import {
  type ArrayType,
  arrayType,
  compareScalars,
  type DataType,
  field,
  type Scalar,
  structType,
} from '@siltlake/core/internal'
import { ANY, ARRAY, coerceArgument, convert, INTEGRAL, unify } from '../bind/coerce.ts'
import { type Bound, call } from '../bound.ts'
import { failure } from '../failure.ts'
import { checkValueSize } from '../limits.ts'
import { checkOrderable, commonType, tightestType, widerUnlessText } from '../types/common-type.ts'
import { BOOLEAN, INTEGER, LONG, STRING } from '../types/sql-types.ts'
import { extremeOf } from './comparison.ts'
import {
  firstType,
  type FunctionDefinition,
  type Functions,
  type ScalarFunction,
  type Signature,
  signature,
  simple,
} from './definition.ts'

type List = readonly Scalar[]

export function elementType([list]: readonly Bound[]): DataType {
  return (list.type as ArrayType).elementType
}

/** A key that is the same for two values of one type exactly when they are equal. */
export function identityOf(value: Scalar): unknown {
  if (value === null || typeof value !== 'object') return value
  return JSON.stringify(value, (_, item: unknown) =>
    typeof item === 'number' || typeof item === 'bigint' ? `${item}` : item,
  )
}

function distinct(list: List): List {
  const seen = new Set<unknown>()
  return list.filter((item) => seen.size < seen.add(identityOf(item)).size)
}

function memberTest(list: List): (item: Scalar) => boolean {
  const members = new Set(list.map(identityOf))
  return (item) => members.has(identityOf(item))
}

function ordered(definition: FunctionDefinition): FunctionDefinition {
  return {
    ...definition,
    bind(args, site) {
      checkOrderable(site.name, args[0].type)
      return definition.bind(args, site)
    },
  }
}

/** A function of an array, perhaps a position, and a value, which is brought to one type with the elements. */
function withElement(
  count: number,
  gives: Signature['gives'],
  compute: ScalarFunction,
  widen = widerUnlessText,
): FunctionDefinition {
  return {
    arity: [count, count],
    bind(given, site) {
      const list = coerceArgument(site.name, 0, given[0], ARRAY)
      const type = commonType(site.name, [elementType([list]), given[count - 1].type], widen)
      const takes = count === 2 ? [arrayType(type), type] : [arrayType(type), INTEGER, type]
      const args = [convert(list, arrayType(type)), ...given.slice(1, -1), convert(given[count - 1], type)]
      return signature({ takes, gives }).bind(args, site)
    },
    scalar: () => compute,
  }
}

function adding(count: number, compute: (list: List, ...rest: never[]) => Scalar): FunctionDefinition {
  return {
    ...withElement(
      count,
      firstType,
      (list: List | null, ...rest: never[]) => list && compute(list, ...rest),
      tightestType,
    ),
    acceptsNull: true,
  }
}

function ofTwo(gives: Signature['gives'], compute: (a: List, b: List) => Scalar): FunctionDefinition {
  const definition = simple([ARRAY, ARRAY], gives, compute)
  return ordered({ ...definition, bind: (args, site) => definition.bind(unify(site.name, args), site) })
}

export function zeroIndex(name: string): never {
  throw failure('INVALID_INDEX_OF_ZERO', `${name} counts from 1, or back from -1, so the index cannot be 0`, '0')
}

function insert(list: List, position: number | null, item: Scalar): Scalar {
  if (position === null) return null
  if (position === 0) zeroIndex('array_insert')
  checkValueSize('array_insert', Math.abs(position))
  const gap = new Array<Scalar>(Math.max(0, Math.abs(position) - 1 - list.length)).fill(null)
  const padded = position > 0 ? [...list, ...gap] : [...gap, ...list]
  return padded.toSpliced(position > 0 ? position - 1 : padded.length + position + 1, 0, item)
}

function slice(list: List, start: number, length: number): List {
  if (start === 0 || length < 0) {
    const text = `${start}, ${length}`
    throw failure(
      'INVALID_PARAMETER_VALUE',
      `slice needs a start other than 0 and a length of 0 or more, not ${text}`,
      text,
    )
  }
  const first = start > 0 ? start - 1 : list.length + start
  return first < 0 ? [] : list.slice(first, first + length)
}

function positionOf(list: List, item: Scalar): number {
  return list.findIndex((other) => compareScalars(other, item) === 0)
}

export const ARRAYS: Functions = {
  array: {
    arity: [0, Infinity],
    acceptsNull: true,
    bind(given, { name }) {
      const args = unify(name, given)
      return call(
        name,
        args,
        arrayType(
          commonType(
            name,
            args.map((arg) => arg.type),
          ),
        ),
        false,
      )
    },
    scalar:
      () =>
      (...items: Scalar[]) =>
        items,
  },
  array_size: simple([ARRAY], INTEGER, (list: List) => list.length),
  get: simple([ARRAY, INTEGRAL], elementType, (list: List, index: number | bigint) => list[Number(index)] ?? null),
  array_contains: ordered(
    withElement(2, BOOLEAN, (list: List, item: Scalar) => positionOf(list, item) >= 0 || (list.includes(null) && null)),
  ),
  array_position: ordered(withElement(2, LONG, (list: List, item: Scalar) => BigInt(positionOf(list, item) + 1))),
  array_remove: ordered(
    withElement(2, firstType, (list: List, item: Scalar) => list.filter((other) => compareScalars(other, item) !== 0)),
  ),
  array_append: adding(2, (list, item: Scalar) => [...list, item]),
  array_prepend: adding(2, (list, item: Scalar) => [item, ...list]),
  array_insert: adding(3, insert),
  array_distinct: ordered(simple([ARRAY], firstType, distinct)),
  array_compact: simple([ARRAY], firstType, (list: List) => list.filter((item) => item !== null)),
  array_union: ofTwo(firstType, (a, b) => distinct([...a, ...b])),
  array_intersect: ofTwo(firstType, (a, b) => distinct(a).filter(memberTest(b))),
  array_except: ofTwo(firstType, (a, b) => {
    const isExcluded = memberTest(b)
    return distinct(a).filter((item) => !isExcluded(item))
  }),
  arrays_overlap: ofTwo(BOOLEAN, (a, b) => {
    if (a.filter((item) => item !== null).some(memberTest(b))) return true
    return a.length > 0 && b.length > 0 && (a.includes(null) || b.includes(null)) ? null : false
  }),
  array_min: ordered(simple([ARRAY], elementType, (list: List) => extremeOf(list, -1))),
  array_max: ordered(simple([ARRAY], elementType, (list: List) => extremeOf(list, 1))),
  sort_array: ordered(
    simple(
      [ARRAY, BOOLEAN],
      firstType,
      (list: List, ascending: boolean = true) =>
        list.toSorted((a, b) => (ascending ? compareScalars(a, b) : compareScalars(b, a))),
      1,
    ),
  ),
  slice: simple([ARRAY, INTEGER, INTEGER], firstType, slice),
  array_join: simple(
    [arrayType(STRING), STRING, STRING],
    STRING,
    (list: (string | null)[], separator: string, forNull?: string) =>
      list.flatMap((item) => item ?? forNull ?? []).join(separator),
    2,
  ),
  array_repeat: {
    ...signature({ takes: [ANY, INTEGER], gives: ([item]) => arrayType(item.type) }),
    acceptsNull: true,
    scalar:
      ({ name }) =>
      (item: Scalar, count: number | null) => {
        checkValueSize(name, count ?? 0)
        return count === null ? null : new Array<Scalar>(Math.max(count, 0)).fill(item)
      },
  },
  flatten: simple(
    [
      {
        label: 'an array of arrays',
        has: (type) => type.kind === 'array' && type.elementType.kind === 'array',
        fallback: arrayType(ARRAY.fallback),
      },
    ],
    elementType,
    (lists: (List | null)[]) => (lists.includes(null) ? null : lists.flat()),
  ),
  arrays_zip: {
    arity: [0, Infinity],
    bind(given, { name, names }) {
      const args = given.map((arg, index) => coerceArgument(name, index, arg, ARRAY))
      return call(
        name,
        args,
        arrayType(structType(args.map((arg, index) => field(names[index] ?? String(index), elementType([arg]))))),
      )
    },
    scalar:
      () =>
      (...lists: List[]) =>
        Array.from({ length: Math.max(0, ...lists.map((list) => list.length)) }, (_, at) =>
          lists.map((list) => list[at] ?? null),
        ),
  },
}
