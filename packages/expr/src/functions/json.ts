import {
  arrayType,
  type DataType,
  DeltaError,
  mapFields,
  mapType,
  quote,
  type Scalar,
  someType,
} from '@siltlake/core/internal'
import { coerceArgument, constantOf } from '../bind/coerce.ts'
import { type Bound, call } from '../bound.ts'
import { failure, mismatch } from '../failure.ts'
import { parseTypeOrSchema } from '../syntax/schema.ts'
import { formatJsonTree, type JsonTree, parseJsonTree } from '../text/json-tree.ts'
import { type JsonOptions, jsonReader, jsonWriter } from '../text/json-values.ts'
import { INTEGER, isAtomic, sqlTypeName, STRING } from '../types/sql-types.ts'
import { type Functions, signature, simple } from './definition.ts'
import { rememberLast } from './remember.ts'

const OPTIONS = ['dateFormat', 'timestampFormat', 'timestampNTZFormat', 'ignoreNullFields', 'mode']
const STEP = /\.([^.[*][^.[]*)|\['([^']+)'\]|\[(\d+)\]|\[\*\]/y

/** A key, an index, or null for every element. */
type Step = string | number | null

function parsePath(path: string): Step[] | undefined {
  const steps: Step[] = []
  for (STEP.lastIndex = 1; STEP.lastIndex < path.length;) {
    const match = STEP.exec(path)
    if (!match) return undefined
    steps.push(match[1] ?? match[2] ?? (match[3] ? Number(match[3]) : null))
  }
  return path.startsWith('$') ? steps : undefined
}

/** What a path reaches. At the outermost `[*]`, a single match is not put in an array. */
function follow(tree: JsonTree | undefined, steps: readonly Step[], outermost = true): JsonTree | undefined {
  for (const [at, step] of steps.entries()) {
    if (typeof step === 'string') tree = tree instanceof Map ? (tree.get(step) ?? undefined) : undefined
    else if (!Array.isArray(tree)) return undefined
    else if (step !== null) tree = tree[step]
    else {
      const found = tree.map((item) => follow(item, steps.slice(at + 1), false)).filter((item) => item !== undefined)
      return found.length === 0 ? undefined : found.length === 1 && outermost ? found[0] : found
    }
  }
  return tree
}

function optionsOf(name: string, arg: Bound | undefined): JsonOptions {
  const entries = (arg && (constantOf(name, 'options', arg) as [string, string][] | null)) ?? []
  for (const [key] of entries) {
    if (OPTIONS.some((known) => known.toLowerCase() === key.toLowerCase())) continue
    throw new DeltaError('INVALID_ARGUMENT', `${name} has no option ${quote(key)}; it takes ${OPTIONS.join(', ')}`)
  }
  return new Map(entries.map(([key, value]) => [key.toLowerCase(), value]))
}

function bindOptions(name: string, index: number, given: Bound | undefined): Bound[] {
  return given ? [coerceArgument(name, index, given, mapType(STRING, STRING))] : []
}

function checkJsonType(name: string, type: DataType): void {
  const isUnfit = (inner: DataType): boolean =>
    name === 'from_json' && (inner.kind === 'variant' || (inner.kind === 'map' && inner.keyType.kind !== 'string'))
  if ((isAtomic(type) && type.kind !== 'variant') || someType(type, isUnfit))
    throw mismatch(`${name} works on structs, arrays and maps of plain values, not ${sqlTypeName(type)}`)
}

export const JSON_FUNCTIONS: Functions = {
  get_json_object: {
    ...signature({ takes: [STRING, STRING], gives: STRING }),
    scalar() {
      const stepsOf = rememberLast(parsePath)
      return (text: string, path: string) => {
        const steps = stepsOf(path)
        const found = steps && follow(parseJsonTree(text), steps)
        return found === undefined
          ? null
          : typeof found === 'string' && !steps?.includes(null)
            ? found
            : formatJsonTree(found)
      }
    },
  },
  json_array_length: simple([STRING], INTEGER, (text: string) => {
    const tree = parseJsonTree(text)
    return Array.isArray(tree) ? tree.length : null
  }),
  json_object_keys: simple([STRING], arrayType(STRING), (text: string) => {
    const tree = parseJsonTree(text)
    return tree instanceof Map ? [...tree.keys()] : null
  }),
  to_json: {
    arity: [1, 2],
    bind([value, options], { name }) {
      checkJsonType(name, value.type)
      return call(name, [value, ...bindOptions(name, 1, options)], STRING)
    },
    scalar: ({ name, args }) => jsonWriter(args[0].type, optionsOf(name, args[1])),
  },
  from_json: {
    arity: [2, 3],
    bind([text, schema, options], { name }) {
      const ddl = constantOf(name, 'schema', schema)
      if (typeof ddl !== 'string') throw mismatch("The schema of from_json must be a string such as 'a INT, b STRING'")
      const type = mapFields(parseTypeOrSchema(ddl), (member) => ({ ...member, nullable: true }))
      checkJsonType(name, type)
      return call(name, [coerceArgument(name, 0, text, STRING), ...bindOptions(name, 2, options)], type)
    },
    scalar({ name, args, type }) {
      const options = optionsOf(name, args[1])
      const failsFast = options.get('mode')?.toUpperCase() === 'FAILFAST'
      const read = jsonReader(type, options, () => (failsFast ? undefined : null))
      const wrapsObject = type.kind === 'array' && type.elementType.kind === 'struct'
      return (text: string): Scalar => {
        if (text.trim() === '') return null
        const tree = parseJsonTree(text)
        const value = tree == null ? undefined : read(wrapsObject && tree instanceof Map ? [tree] : tree)
        if (value !== undefined) return value
        if (failsFast)
          throw failure('MALFORMED_RECORD_IN_PARSING', `${quote(text)} is not JSON for ${sqlTypeName(type)}`, text)
        return type.kind === 'struct' ? type.fields.map(() => null) : null
      }
    },
  },
}
