import {
  type Batch,
  type DataType,
  DeltaError,
  encodeUtf8,
  exactConverter,
  type Field,
  formatTimestamp,
  formatType,
  fromScalars,
  getOwn,
  getScalar,
  parseTimestamp,
  quote,
  sameName,
  type Scalar,
  structType,
} from '@siltlake/core/internal'
import { castTo, evaluate, literal } from '@siltlake/expr/internal'
import type { PartitionValues } from '../actions/actions.ts'
import type { TableLayout } from '../layout.ts'

interface Partitioned {
  readonly path: string
  readonly partitionValues?: PartitionValues
}

const ONE_ROW: Batch = { schema: structType([]), length: 1, columns: [] }
const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })

/** A value as the log holds it. It is spelt as Spark spells it, since Spark compares partitions as text. */
export function formatPartitionValue({ name, type }: Field, value: Scalar): string | null {
  if (value === null) return null
  switch (type.kind) {
    case 'string':
      return (value as string) || null
    case 'binary':
      try {
        return strictUtf8.decode(value as Uint8Array) || null
      } catch {
        const message = `The partition column ${quote(name)} holds bytes that are not UTF-8, which the log cannot store`
        throw new DeltaError('INVALID_VALUE', message, { column: name })
      }
    case 'timestamp':
      return `${formatTimestamp(value as bigint)}Z`
    default:
      return getScalar(evaluate(castTo(literal(type, value), { kind: 'string' }, 'cast'), ONE_ROW), 0) as string
  }
}

function parseValue(type: DataType, text: string): Scalar | undefined {
  switch (type.kind) {
    case 'string':
      return text
    case 'binary':
      return encodeUtf8(text)
    case 'timestamp':
    case 'timestamp_ntz':
      return parseTimestamp(text)?.micros
    case 'float':
    case 'double': {
      const value = Number.isNaN(Number(text)) ? (exactConverter(type)(text) as number | undefined) : Number(text)
      return type.kind === 'float' && value !== undefined ? Math.fround(value) : value
    }
    default:
      return exactConverter(type)(text)
  }
}

/** One partition column's value for a file. It comes from the log alone, never from the folder's name. */
export function partitionScalar(
  layout: TableLayout,
  field: Field,
  { path, partitionValues = {} }: Partitioned,
): Scalar {
  const key = layout.physicalName(field)
  const text =
    getOwn(partitionValues, key) ?? Object.entries(partitionValues).find(([name]) => sameName(name, key))?.[1]
  if (!text) return null
  const value = parseValue(field.type, text)
  if (value !== undefined) return value
  const message = `The log gives ${path} the partition value ${quote(text)} for ${quote(field.name)}, which is not a ${formatType(field.type)}`
  throw new DeltaError('CORRUPT_LOG', message, { path, column: field.name, value: text })
}

export function partitionScalars(layout: TableLayout, file: Partitioned): Scalar[] {
  return layout.partitionFields.map((field) => partitionScalar(layout, field, file))
}

/** One row for each file, of the given partition columns. */
export function partitionBatch(layout: TableLayout, fields: readonly Field[], files: readonly Partitioned[]): Batch {
  const columns = fields.map((field) =>
    fromScalars(
      field.type,
      files.map((file) => partitionScalar(layout, field, file)),
    ),
  )
  return { schema: structType(fields), length: files.length, columns }
}

/** Equal for two files exactly when they are in one partition, however their writers spelt the values. */
export function partitionKey(layout: TableLayout, file: Partitioned): string {
  return JSON.stringify(partitionScalars(layout, file).map((value) => (value === null ? null : value.toString())))
}
