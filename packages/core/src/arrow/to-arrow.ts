import * as arrow from 'apache-arrow'
import { type Batch, type Column, nullCount } from '../column/column.ts'
import type { DataType, StructType } from '../schema/types.ts'
import { EXTENSION_KEY, VARIANT_EXTENSION } from './arrow-shapes.ts'

const schemas = new WeakMap<StructType, arrow.Schema>()

export function schemaToArrow(schema: StructType): arrow.Schema {
  let converted = schemas.get(schema)
  if (!converted)
    schemas.set(schema, (converted = new arrow.Schema(schema.fields.map((f) => toField(f.name, f.type, f.nullable)))))
  return converted
}

/** Shares the batch's buffers. */
export function batchToArrow(batch: Batch): arrow.RecordBatch {
  const schema = schemaToArrow(batch.schema)
  const children = batch.columns.map((column, index) => toData(column, schema.fields[index].type))
  const data = new arrow.Data(new arrow.Struct(schema.fields), 0, batch.length, 0, undefined, children)
  const converted = new arrow.RecordBatch(schema, data)
  // The constructor takes the length from the columns, and so loses it when there are none.
  return children.length > 0 ? converted : Object.assign(converted, { data })
}

export function tableToArrow(schema: StructType, batches: readonly Batch[]): arrow.Table {
  return new arrow.Table(schemaToArrow(schema), batches.map(batchToArrow))
}

function toField(name: string, type: DataType, nullable: boolean): arrow.Field {
  const metadata = new Map(type.kind === 'variant' ? [[EXTENSION_KEY, VARIANT_EXTENSION]] : [])
  return new arrow.Field(name, toType(type), nullable || type.kind === 'void', metadata)
}

function toType(type: DataType): arrow.DataType {
  switch (type.kind) {
    case 'void':
      return new arrow.Null()
    case 'boolean':
      return new arrow.Bool()
    case 'byte':
      return new arrow.Int8()
    case 'short':
      return new arrow.Int16()
    case 'integer':
      return new arrow.Int32()
    case 'long':
      return new arrow.Int64()
    case 'float':
      return new arrow.Float32()
    case 'double':
      return new arrow.Float64()
    case 'decimal':
      return new arrow.Decimal(type.scale, type.precision, 128)
    case 'string':
      return new arrow.Utf8()
    case 'binary':
      return new arrow.Binary()
    case 'date':
      return new arrow.DateDay()
    case 'timestamp':
      return new arrow.TimestampMicrosecond('UTC')
    case 'timestamp_ntz':
      return new arrow.TimestampMicrosecond()
    case 'variant':
      return new arrow.Struct(['metadata', 'value'].map((name) => new arrow.Field(name, new arrow.Binary(), false)))
    case 'array':
      return new arrow.List(toField('element', type.elementType, type.containsNull))
    case 'map': {
      const entry = new arrow.Struct([
        toField('key', type.keyType, false),
        toField('value', type.valueType, type.valueContainsNull),
      ])
      return new arrow.Map_(new arrow.Field('entries', entry, false))
    }
    case 'struct':
      return new arrow.Struct(type.fields.map((f) => toField(f.name, f.type, f.nullable)))
  }
}

function toData(column: Column, type: arrow.DataType): arrow.Data {
  const { length, offsets, values, validity } = column
  if (column.type.kind === 'void') return new arrow.Data(type, 0, length, length)
  const nulls = nullCount(column)
  const buffers = [offsets.length > 0 ? offsets : undefined, values, nulls > 0 ? validity : new Uint8Array(0)]
  const members = (parent: arrow.DataType): arrow.Data[] =>
    column.children.map((child, i) => toData(child, parent.children[i].type))
  const entry: arrow.DataType | undefined = column.type.kind === 'map' ? type.children[0].type : undefined
  const children = entry ? [new arrow.Data(entry, 0, offsets[length], 0, undefined, members(entry))] : members(type)
  return new arrow.Data(type, 0, length, nulls, buffers as never, children)
}
