import {
  arrayType,
  compareScalars,
  type DataType,
  field,
  makeColumn,
  type MapType,
  mapType,
  type Scalar,
  structType,
} from '@siltlake/core/internal'
import { memberOf } from '../bind/access.ts'
import { ARRAY, coerceArgument, constantOf, convert, INTEGRAL, MAP, unify } from '../bind/coerce.ts'
import { type Bound, call } from '../bound.ts'
import { showValue } from '../cast/to-text.ts'
import { failure, mismatch } from '../failure.ts'
import { compileJavaRegex } from '../text/java-regex.ts'
import { checkOrderable, commonType } from '../types/common-type.ts'
import { asStruct, BOOLEAN, INTEGER, sqlTypeName, STRING } from '../types/sql-types.ts'
import { elementType, identityOf, zeroIndex } from './arrays.ts'
import {
  type CallSite,
  type FunctionDefinition,
  type Functions,
  rewrite,
  type Signature,
  signature,
  simple,
} from './definition.ts'
import { split } from './regex.ts'
import { rememberLast } from './remember.ts'

export type Entries = readonly (readonly Scalar[])[]

export function mapTypeOf([map]: readonly Bound[]): MapType {
  return map.type as MapType
}

/** Refuses null and repeated keys. */
export function checkedEntries(entries: Entries, type: DataType): Entries {
  const seen = new Set<unknown>()
  for (const [key] of entries) {
    if (key === null) throw failure('NULL_MAP_KEY', "A map's key cannot be null")
    if (seen.size === seen.add(identityOf(key)).size) {
      const text = showValue(key, (type as MapType).keyType)
      throw failure('DUPLICATED_MAP_KEY', `The key ${text} appears twice in a map`, text)
    }
  }
  return entries
}

function building(
  shape: Pick<FunctionDefinition, 'arity' | 'bind' | 'acceptsNull'>,
  entriesOf: (...values: never[]) => Entries | null,
): FunctionDefinition {
  return {
    ...shape,
    scalar:
      ({ type }) =>
      (...values: never[]) => {
        const entries = entriesOf(...values)
        return entries && checkedEntries(entries, type)
      },
  }
}

function lookUp(entries: Entries, key: Scalar): readonly Scalar[] | undefined {
  return entries.find(([other]) => compareScalars(other, key) === 0)
}

function bindLookUp([given, key]: readonly Bound[], name: string, gives: Signature['gives']): Bound {
  const map = coerceArgument(name, 0, given, MAP)
  const { keyType, valueType } = mapTypeOf([map])
  const type = keyType.kind === 'string' ? keyType : commonType(name, [keyType, key.type])
  checkOrderable(name, type)
  const args = [convert(map, mapType(type, valueType)), coerceArgument(name, 1, key, type)]
  return call(name, args, typeof gives === 'function' ? gives(args) : gives)
}

/** `value[key]`, which counts from 0, and `element_at`, which counts from 1. */
function indexing(
  pick: (list: readonly Scalar[], index: number) => Scalar | undefined,
  condition?: string,
): FunctionDefinition {
  return {
    arity: [2, 2],
    bind(args, site) {
      const [of, key] = args
      if (of.type.kind === 'map') return bindLookUp(args, site.name, (converted) => mapTypeOf(converted).valueType)
      if (site.name === '[]' && asStruct(of.type) && key.op === 'literal' && typeof key.value === 'string')
        return memberOf(of, key.value)
      return signature({ takes: [ARRAY, INTEGRAL], gives: elementType }).bind(args, site)
    },
    scalar({ args }) {
      if (args[0].type.kind === 'map') return (entries: Entries, key: Scalar) => lookUp(entries, key)?.[1] ?? null
      return (list: Scalar[], index: number | bigint) => {
        const item = pick(list, Number(index))
        if (item !== undefined || !condition) return item ?? null
        const hint = 'get and try_element_at give null instead'
        throw failure(
          condition,
          `The index ${index} is outside an array of length ${list.length}; ${hint}`,
          String(index),
        )
      }
    },
  }
}

function fromOne(list: readonly Scalar[], index: number): Scalar | undefined {
  return index === 0 ? zeroIndex('element_at') : list.at(index > 0 ? index - 1 : index)
}

/** The arguments at even positions, and those at odd ones. */
function pairsOf(args: readonly Bound[], { name }: CallSite): [Bound[], Bound[]] {
  if (args.length % 2) throw mismatch(`${name} takes an even number of arguments, not ${args.length}`, 'WRONG_NUM_ARGS')
  return [args.filter((_, at) => at % 2 === 0), args.filter((_, at) => at % 2 === 1)]
}

function structOf(names: readonly string[], values: readonly Bound[]): Bound {
  return call(
    'struct',
    values,
    structType(values.map((value, at) => field(names[at], value.type, value.nullable))),
    false,
  )
}

export const MAPS: Functions = {
  struct: {
    arity: [0, Infinity],
    bind: (args, { names }) =>
      structOf(
        args.map((_, at) => names[at] ?? `col${at + 1}`),
        args,
      ),
    columnar:
      ({ type }, inputs) =>
      (frame, active) =>
        makeColumn(type, frame.length, { children: inputs.map((input) => input(frame, active)) }),
  },
  named_struct: rewrite(0, Infinity, (args, site) => {
    const [labels, values] = pairsOf(args, site)
    const names = labels.map((label) => constantOf(site.name, 'field names', label))
    if (!names.every((name) => typeof name === 'string'))
      throw mismatch('The field names of named_struct must be strings')
    return structOf(names, values)
  }),
  '[]': indexing((list, index) => list[index], 'INVALID_ARRAY_INDEX'),
  element_at: indexing(fromOne, 'INVALID_ARRAY_INDEX_IN_ELEMENT_AT'),
  try_element_at: indexing(fromOne),
  'size, cardinality': simple(
    [{ ...ARRAY, label: 'an array or a map', has: (type) => ARRAY.has(type) || MAP.has(type) }],
    INTEGER,
    (items: Scalar[]) => items.length,
  ),
  map: building(
    {
      arity: [0, Infinity],
      acceptsNull: true,
      bind(args, site) {
        const [keyType, valueType] = pairsOf(args, site).map((side) =>
          commonType(
            'map',
            side.map((arg) => arg.type),
          ),
        )
        checkOrderable('map', keyType)
        return call(
          'map',
          args.map((arg, at) => convert(arg, at % 2 ? valueType : keyType)),
          mapType(keyType, valueType),
          false,
        )
      },
    },
    (...items: Scalar[]) => Array.from({ length: items.length / 2 }, (_, at) => items.slice(at * 2, at * 2 + 2)),
  ),
  map_from_arrays: building(
    signature({
      takes: [ARRAY, ARRAY],
      gives: ([keys, values]) => mapType(elementType([keys]), elementType([values])),
    }),
    (keys: Scalar[], values: Scalar[]) => {
      if (keys.length === values.length) return keys.map((key, at) => [key, values[at]])
      throw failure(
        'INVALID_PARAMETER_VALUE',
        `map_from_arrays was given ${keys.length} keys and ${values.length} values`,
      )
    },
  ),
  map_from_entries: building(
    signature({
      takes: [ARRAY],
      gives(args) {
        const fields = asStruct(elementType(args))?.fields
        if (fields?.length === 2) return mapType(fields[0].type, fields[1].type)
        throw mismatch(`map_from_entries takes an array of structs with two fields, not ${sqlTypeName(args[0].type)}`)
      },
    }),
    (entries: (Scalar[] | null)[]) => (entries.every((entry) => entry !== null) ? entries : null),
  ),
  map_concat: building(
    {
      arity: [1, Infinity],
      bind(given, { name }) {
        const args = unify(
          name,
          given.map((arg, index) => coerceArgument(name, index, arg, MAP)),
        )
        return call(name, args, args[0].type)
      },
    },
    (...maps: Entries[]) => maps.flat(),
  ),
  str_to_map: {
    ...signature({ takes: [STRING, STRING, STRING], least: 1, gives: mapType(STRING, STRING) }),
    scalar({ type }) {
      const [outer, inner] = [rememberLast(compileJavaRegex), rememberLast(compileJavaRegex)]
      return (text: string, between: string = ',', within: string = ':') =>
        checkedEntries(
          split(text, outer(between)).map((pair) => [...split(pair, inner(within), 2), null].slice(0, 2)),
          type,
        )
    },
  },
  map_keys: simple(
    [MAP],
    (args) => arrayType(mapTypeOf(args).keyType),
    (entries: Entries) => entries.map(([key]) => key),
  ),
  map_values: simple(
    [MAP],
    (args) => arrayType(mapTypeOf(args).valueType),
    (entries: Entries) => entries.map(([, value]) => value),
  ),
  map_entries: simple(
    [MAP],
    (args) =>
      arrayType(structType([field('key', mapTypeOf(args).keyType, false), field('value', mapTypeOf(args).valueType)])),
    (entries: Entries) => entries,
  ),
  map_contains_key: {
    arity: [2, 2],
    bind: (args, { name }) => bindLookUp(args, name, BOOLEAN),
    scalar: () => (entries: Entries, key: Scalar) => lookUp(entries, key) !== undefined,
  },
}
