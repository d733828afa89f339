/**
 * Delta's types, exact values and errors.
 * @module @siltlake/core
 */
export type { ArrowBatchLike, ArrowTableLike } from './arrow/arrow-shapes.ts'
export type { ValueStyle } from './convert/to-values.ts'
export { DeltaError, type DeltaErrorOptions, type ErrorCode, type ErrorFacts } from './errors.ts'
export type { JsonNumber, JsonObject, JsonValue } from './json.ts'
export type { OperationOptions, Progress, Warning } from './operation.ts'
export {
  column,
  type ColumnOptions,
  type ColumnSpec,
  type ColumnSpecs,
  type RowOf,
  schema,
  type Schema,
  type TypeOf,
  types,
} from './schema/builder.ts'
export { formatType } from './schema/inspect.ts'
export type { JsonForm, Row, RowInput, ValueInput } from './schema/row-types.ts'
export type {
  ArrayType,
  DataType,
  DecimalType,
  Field,
  MapType,
  SimpleKind,
  SimpleType,
  StructType,
} from './schema/types.ts'
export { Decimal } from './values/decimal.ts'
export { PlainDate } from './values/plain-date.ts'
export { Timestamp } from './values/timestamp.ts'
export { Variant } from './values/variant.ts'
export type { VariantKind } from './variant/format.ts'
