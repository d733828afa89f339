import {
  type Batch,
  type Column,
  type DataType,
  inVariantColumn,
  structField,
  type StructType,
} from '@siltlake/core/internal'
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
    return stored(column, fileSchema.fields[index].type, type, [name])
  })
  return encodeRowGroup({ schema: fileSchema, length: batch.length, columns }, { compression })
}

function stored(column: Column, type: DataType, logical: DataType, path: readonly string[]): Column {
  if (type.kind !== 'struct' || !hasVariant(logical)) {
    checkVariants(column, logical, path)
    return column
  }
  if (logical.kind === 'struct') {
    const children = logical.fields.map(({ name, type: inner }, index) =>
      stored(structField(column, index), type.fields[index].type, inner, [...path, name]),
    )
    return { ...column, type, children }
  }
  try {
    return shredColumn(column, type)
  } catch (error) {
    throw inVariantColumn(error, path)
  }
}
