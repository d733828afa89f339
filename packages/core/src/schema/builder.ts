import { DeltaError } from '../errors.ts'
import type { JsonValue } from '../json.ts'
import { checkOptions } from '../operation.ts'
import { isRecord } from '../records.ts'
import { quote } from '../text.ts'
import type { Decimal } from '../values/decimal.ts'
import type { PlainDate } from '../values/plain-date.ts'
import type { Timestamp } from '../values/timestamp.ts'
import type { Variant } from '../values/variant.ts'
import { checkNames, childTypes } from './inspect.ts'
import { FIELD_KEYS } from './metadata-keys.ts'
import type { Flatten, Row, RowInput } from './row-types.ts'
import {
  arrayType,
  type DataType,
  decimalType,
  field,
  type Field,
  mapType,
  structType,
  type StructType,
} from './types.ts'

/** A Delta type that also tells the compiler which values it holds. */
export type TypeOf<Value> = DataType & { readonly '~value'?: Value }

/** A table's columns, and the rows that reading gives (`Output`) and writing takes (`Input`). */
export type Schema<Output = Row, Input = RowInput<Output>> = StructType & {
  readonly '~value'?: Output
  readonly '~input'?: Input
}

/** The rows that a table of this schema gives. */
export type RowOf<S extends Schema<unknown, unknown>> = NonNullable<S['~value']>

export interface ColumnOptions {
  /** `false` is NOT NULL. */
  readonly nullable?: boolean
  readonly comment?: string
  /** A SQL expression for rows that leave the column out. */
  readonly default?: string
  /** A SQL expression over the other columns, which this column always equals. */
  readonly generatedAs?: string
  /** Unique `long` values, from `start` (1) by `step` (1). Rows may bring their own only if `allowExplicitInsert`. */
  readonly identity?: { readonly start?: bigint; readonly step?: bigint; readonly allowExplicitInsert?: boolean }
}

/** A type with its options, as `column` returns it. */
export interface ColumnSpec<Value = unknown, Options extends ColumnOptions = ColumnOptions> {
  readonly type: TypeOf<Value>
  readonly options: Options
}

/** Column names, each with a type or a `column(type, options)`. */
export type ColumnSpecs = Readonly<Record<string, TypeOf<unknown> | ColumnSpec>>

type ValueOfSpec<Spec> =
  Spec extends ColumnSpec<infer Value, infer Options>
    ? Value | (Options extends { nullable: false } ? never : null)
    : Spec extends { readonly '~value'?: infer Value }
      ? Value | null
      : never

type FilledIn = { options: { default: string } | { generatedAs: string } | { identity: object } }
type FilledKeys<Specs> = { [Name in keyof Specs]: Specs[Name] extends FilledIn ? Name : never }[keyof Specs]
type OutputOf<Specs> = Flatten<{ -readonly [Name in keyof Specs]: ValueOfSpec<Specs[Name]> }>
type InputOf<Specs> = Flatten<
  RowInput<Omit<OutputOf<Specs>, FilledKeys<Specs>>> & Partial<RowInput<OutputOf<Pick<Specs, FilledKeys<Specs>>>>>
>

/** Gives a column options. Without them a column is nullable and plain. */
export function column<Value, const Options extends ColumnOptions>(
  type: TypeOf<Value>,
  options: Options,
): ColumnSpec<Value, Options> {
  return { type, options }
}

/** Declares a table's columns, in order. The result types the rows of a handle that is given it. */
export function schema<Specs extends ColumnSpecs>(columns: Specs): Schema<OutputOf<Specs>, InputOf<Specs>> {
  const struct = structType(Object.entries(columns).map(([name, spec]) => toField(name, spec)))
  checkNames(struct)
  return struct
}

export function toField(name: string, spec: DataType | ColumnSpec): Field {
  if (!isType(isRecord(spec) && 'options' in spec ? spec.type : spec)) {
    throw new DeltaError('INVALID_SCHEMA', `The column ${quote(name)} needs a type such as types.long`, {
      column: name,
    })
  }
  if ('kind' in spec) return field(name, spec)
  checkOptions(`The column ${quote(name)}`, spec.options, ['nullable', 'comment', 'default', 'generatedAs', 'identity'])
  const { nullable = true, identity, ...texts } = spec.options
  const metadata: Record<string, JsonValue> = {}
  for (const key of ['comment', 'default', 'generatedAs'] as const) {
    if (texts[key] !== undefined) metadata[FIELD_KEYS[key]] = texts[key]
  }
  if (identity) {
    metadata[FIELD_KEYS.identityStart] = identity.start ?? 1
    metadata[FIELD_KEYS.identityStep] = identity.step ?? 1
    metadata[FIELD_KEYS.identityAllowsInsert] = identity.allowExplicitInsert ?? false
  }
  return field(name, spec.type, nullable, metadata)
}

/** In JavaScript a misspelt `types.int` is undefined, at any depth. */
function isType(value: unknown): boolean {
  return isRecord(value) && typeof value.kind === 'string' && childTypes(value as unknown as DataType).every(isType)
}

/** Delta's types, for `schema`. */
export const types = {
  boolean: { kind: 'boolean' } as TypeOf<boolean>,
  byte: { kind: 'byte' } as TypeOf<number>,
  short: { kind: 'short' } as TypeOf<number>,
  integer: { kind: 'integer' } as TypeOf<number>,
  long: { kind: 'long' } as TypeOf<bigint>,
  float: { kind: 'float' } as TypeOf<number>,
  double: { kind: 'double' } as TypeOf<number>,
  string: { kind: 'string' } as TypeOf<string>,
  binary: { kind: 'binary' } as TypeOf<Uint8Array>,
  date: { kind: 'date' } as TypeOf<PlainDate>,
  timestamp: { kind: 'timestamp' } as TypeOf<Timestamp>,
  timestampNtz: { kind: 'timestamp_ntz' } as TypeOf<Timestamp>,
  variant: { kind: 'variant' } as TypeOf<Variant>,
  void: { kind: 'void' } as TypeOf<null>,
  decimal: (precision: number, scale = 0): TypeOf<Decimal> => decimalType(precision, scale),
  array: <Element>(element: TypeOf<Element>): TypeOf<(Element | null)[]> => arrayType(element),
  map: <Key, Value>(key: TypeOf<Key>, value: TypeOf<Value>): TypeOf<Map<Key, Value | null>> => mapType(key, value),
  struct: <Specs extends ColumnSpecs>(fields: Specs): TypeOf<OutputOf<Specs>> => schema(fields),
} as const
