import {
  type Batch,
  type Column,
  type DataType,
  field,
  loadArrow,
  storedChildTypes,
  structType,
} from '@siltlake/core/internal'
import type { Field } from 'apache-arrow'

/** Spark reads the members of a VARIANT by position, in the other order than Parquet's. */
const SPARK_VARIANT = structType(['value', 'metadata'].map((name) => field(name, { kind: 'binary' }, false)))

/** One batch as an Arrow IPC stream, laid out as Spark's own are. */
export async function encodeStream({ schema, length, columns }: Batch): Promise<Uint8Array> {
  const [{ RecordBatchStreamWriter }, { batchToArrow }] = await Promise.all([import('apache-arrow'), loadArrow()])
  const own = structType(schema.fields.map((f) => field(f.name, sparkType(f.type))))
  const batch = batchToArrow({ schema: own, length, columns: columns.map(sparkColumn) })
  batch.schema.fields.forEach((arrowField, at) => tagVariants(arrowField, schema.fields[at].type))
  const writer = new RecordBatchStreamWriter()
  writer.write(batch)
  return writer.finish().toUint8Array(true)
}

function sparkType(type: DataType): DataType {
  switch (type.kind) {
    case 'variant':
      return SPARK_VARIANT
    case 'array':
      return { ...type, elementType: sparkType(type.elementType) }
    case 'map':
      return { ...type, keyType: sparkType(type.keyType), valueType: sparkType(type.valueType) }
    case 'struct':
      return structType(type.fields.map((f) => ({ ...f, type: sparkType(f.type) })))
    default:
      return type
  }
}

function sparkColumn(column: Column): Column {
  const { type, children } = column
  return {
    ...column,
    type: sparkType(type),
    children: type.kind === 'variant' ? children.toReversed() : children.map(sparkColumn),
  }
}

function tagVariants({ type: arrowType }: Field, type: DataType): void {
  const members: readonly Field[] = type.kind === 'map' ? arrowType.children[0].type.children : arrowType.children
  if (type.kind === 'variant') members[1].metadata.set('variant', 'true')
  else storedChildTypes(type).forEach((child, at) => tagVariants(members[at], child))
}
