import {
  DeltaError,
  type Field,
  FIELD_KEYS,
  formatPath,
  formatType,
  isJsonObject,
  type JsonValue,
  parseJson,
  quote,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { bind, bindPredicate, type Bound, castTo } from '@siltlake/expr/internal'
import { CONSTRAINT_PREFIX, type TableShape } from '../protocol/features.ts'

/** A predicate that every row must make true. */
export interface Constraint {
  readonly name: string
  readonly sql: string
}

export interface Identity {
  readonly start: bigint
  readonly step: bigint
  readonly highWaterMark?: bigint
  readonly allowExplicitInsert: boolean
}

/** The CHECK constraints, and the invariants of older tables. */
export function constraintsOf({ schema, properties }: TableShape): Constraint[] {
  const checks = Object.entries(properties).filter(([key]) => key.toLowerCase().startsWith(CONSTRAINT_PREFIX))
  return [
    ...checks.map(([key, sql]) => ({ name: key.slice(CONSTRAINT_PREFIX.length), sql })),
    ...invariantsOf(schema, []),
  ]
}

export function bindConstraint({ sql }: Constraint, schema: StructType): Bound {
  return bindPredicate(sql, schema)
}

function invariantsOf(struct: StructType, parents: readonly string[]): Constraint[] {
  return struct.fields.flatMap(({ name, type, metadata }) => {
    const path = [...parents, name]
    const stored = metadata[FIELD_KEYS.invariant]
    const own =
      stored === undefined ? [] : [{ name: `invariant of ${formatPath(path)}`, sql: invariantSql(stored, path) }]
    return type.kind === 'struct' ? [...own, ...invariantsOf(type, path)] : own
  })
}

function invariantSql(stored: JsonValue, path: readonly string[]): string {
  let json: JsonValue | undefined
  try {
    json = typeof stored === 'string' ? parseJson(stored) : stored
  } catch {
    json = undefined
  }
  const sql = isJsonObject(json) && isJsonObject(json.expression) ? json.expression.expression : undefined
  if (typeof sql === 'string') return sql
  const column = formatPath(path)
  throw new DeltaError('UNSUPPORTED_FEATURE', `The invariant of ${column} is of a kind that Siltlake cannot check`, {
    column,
    feature: 'invariants',
  })
}

function sqlOf({ metadata }: Field, key: string): string | undefined {
  const sql = metadata[key]
  return typeof sql === 'string' ? sql : undefined
}

/** A generated column's expression over the table's other columns, in the column's type. */
export function generationOf(field: Field, schema: StructType): Bound | undefined {
  const sql = sqlOf(field, FIELD_KEYS.generatedAs)
  return sql === undefined ? undefined : castTo(bind(sql, schema), field.type, 'assign')
}

/** A column's default, in the column's type. Binding fixes the current time, so each write binds it afresh. */
export function defaultOf(field: Field): Bound | undefined {
  const sql = sqlOf(field, FIELD_KEYS.default)
  if (sql === undefined) return undefined
  const bound = bind(sql, structType([]))
  return castTo(bound, field.type, bound.type.kind === 'string' ? 'cast' : 'assign')
}

export function identityOf({ name, type, metadata }: Field): Identity | undefined {
  const long = (key: string): bigint | undefined => {
    const value = metadata[key]
    return typeof value === 'bigint' || Number.isInteger(value) ? BigInt(value as number) : undefined
  }
  if (metadata[FIELD_KEYS.identityStart] === undefined) return undefined
  const [start, step] = [long(FIELD_KEYS.identityStart), long(FIELD_KEYS.identityStep)]
  if (type.kind !== 'long' || start === undefined || !step) {
    const fault =
      type.kind === 'long' ? 'needs a whole start, and a step other than 0' : `must be long, not ${formatType(type)}`
    throw new DeltaError('INVALID_SCHEMA', `The identity column ${quote(name)} ${fault}`, { column: name })
  }
  return {
    start,
    step,
    highWaterMark: long(FIELD_KEYS.identityHighWaterMark),
    allowExplicitInsert: metadata[FIELD_KEYS.identityAllowsInsert] === true,
  }
}
