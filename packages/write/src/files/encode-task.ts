import { type Batch, type Column, type DataType, structField, type StructType } from '@siltlake/core/internal'
import { type Compression, type EncodedRowGroup, encodeRowGroup } from '@siltlake/parquet-io/internal'
import { checkVariants, hasVariant, shredColumn } from '@siltlake/variant/internal'

export interface EncodeInput {
  readonly batch: Batch
  /** The batch's schema, by the names that users see. */
  readonly logicalSchema: StructType
  /** The batch's schema, but for variants that are shredded. */
  readonly fileSchema: StructType
  readonly compression: Compression
}

/** Checks and shreds the variants of one row group, then encodes it, compresses it and takes its statistics. */
export async function run({ batch, logicalSchema, fileSchema, compression }: EncodeInput): Promise<EncodedRowGroup> {
  const columns = batch.columns.map((column, index) => {
    const { name, type } = logicalSchema.fields[index]
    checkVariants(column, type, [name])
    return stored(column, fileSchema.fields[index].type)
  })
  return encodeRowGroup({ schema: fileSchema, length: batch.length, columns }, { compression })
}

function stored(column: Column, type: DataType): Column {
  if (type.kind !== 'struct' || !hasVariant(column.type)) return column
  if (column.type.kind === 'variant') return shredColumn(column, type)
  const children = type.fields.map((member, index) => stored(structField(column, index), member.type))
  return { ...column, type, children }
}
