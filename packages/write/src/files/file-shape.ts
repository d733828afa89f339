import { getProperty, type Session } from '@siltlake/config/internal'
import {
  type Batch,
  type Column,
  type DataType,
  DeltaError,
  field,
  type Field,
  FIELD_KEYS,
  formatPath,
  someType,
  storedChildTypes,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import {
  icebergCompat,
  ROW_ID_COLUMN_KEY,
  ROW_VERSION_COLUMN_KEY,
  supports,
  type TableLayout,
} from '@siltlake/log/internal'

/** How a table's rows are laid out in its Parquet files. */
export interface FileShape {
  readonly schema: StructType
  /** The same, by the names that users see. */
  readonly logicalSchema: StructType
  /** Takes the table's columns, then the extra ones. Shares their buffers. */
  convert(batch: Batch): Batch
}

/** Physical names and ids, no `void`, and everything optional, as in Spark's files. */
export function fileShape(layout: TableLayout, session: Session, extra: readonly Field[]): FileShape {
  checkStorable(layout.dataSchema, [])
  const compat = icebergCompat(layout)
  const withPartitions =
    compat > 0 ||
    supports(layout.protocol, 'materializePartitionColumns') ||
    getProperty(session, layout.properties, 'delta.writePartitionColumnsToParquet')
  const physical = [...layout.toPhysical(layout.schema).fields, ...extra.map((f) => withLineageId(f, layout))]
  const isPartition = (index: number): boolean => layout.partitionFields.includes(layout.schema.fields[index])
  const isStored = (f: Field, index: number): boolean =>
    f.type.kind !== 'void' && (withPartitions || !isPartition(index))
  const positions = physical.flatMap((f, index) => (isStored(f, index) ? [index] : []))
  // icebergCompatV1 wants the partition columns after the data columns.
  const rank = (index: number): number => (index < layout.schema.fields.length ? Number(isPartition(index)) : 2)
  if (compat === 1) positions.sort((a, b) => rank(a) - rank(b))
  const schema = storedType(structType(positions.map((index) => physical[index]))) as StructType
  const logical = [...layout.schema.fields, ...extra]
  return {
    schema,
    logicalSchema: storedType(structType(positions.map((index) => logical[index]))) as StructType,
    convert: ({ length, columns }) => ({
      schema,
      length,
      columns: positions.map((from, to) => storedColumn(columns[from], schema.fields[to].type)),
    }),
  }
}

/** Iceberg finds the ids and versions of rewritten rows under two reserved field ids. */
function withLineageId(f: Field, layout: TableLayout): Field {
  const { [ROW_ID_COLUMN_KEY]: rowId, [ROW_VERSION_COLUMN_KEY]: rowVersion } = layout.properties
  const id = f.name === rowId ? 2147483540 : f.name === rowVersion ? 2147483539 : undefined
  return id && icebergCompat(layout) === 3 ? { ...f, metadata: { [FIELD_KEYS.parquetId]: id } } : f
}

function storedType(type: DataType): DataType {
  switch (type.kind) {
    case 'struct':
      return structType(
        type.fields
          .filter((f) => f.type.kind !== 'void')
          .map((f) => field(f.name, storedType(f.type), true, f.metadata)),
      )
    case 'array':
      return { kind: 'array', elementType: storedType(type.elementType), containsNull: true }
    case 'map':
      return {
        kind: 'map',
        keyType: storedType(type.keyType),
        valueType: storedType(type.valueType),
        valueContainsNull: true,
      }
    default:
      return type
  }
}

function storedColumn(column: Column, type: DataType): Column {
  const types = storedChildTypes(type)
  const children = column.children
    .filter((child) => child.type.kind !== 'void')
    .map((child, index) => storedColumn(child, types[index]))
  return { ...column, type, children }
}

/** `void` is never written, so it cannot be where leaving it out would lose a length or a null. */
function checkStorable(type: DataType, path: readonly string[]): void {
  const refuse = (fault: string): never => {
    const column = formatPath(path)
    throw new DeltaError(
      'INVALID_SCHEMA',
      `${column || 'The table'} ${fault}, which a data file cannot hold; declare a type in a schema`,
      { column },
    )
  }
  if (type.kind !== 'struct') {
    if (type.kind !== 'void' && someType(type, ({ kind }) => kind === 'void'))
      refuse('has only nulls, of no known type, inside it')
    return
  }
  if (type.fields.every((f) => f.type.kind === 'void')) refuse('has no column of a known type')
  for (const f of type.fields) checkStorable(f.type, [...path, f.name])
}
