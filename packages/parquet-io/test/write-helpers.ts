import {
  type Batch,
  type Column,
  concatBytes,
  type DataType,
  field,
  fromScalars,
  type Scalar,
  structType,
} from '@siltlake/core/internal'
import { writeBatches } from '@siltlake/parquet-io/internal'
import { collect } from '@siltlake/testkit'
import { type ColumnMetaData, type FileMetaData, parquetMetadata, parquetReadObjects } from 'hyparquet'
import { compressors } from 'hyparquet-compressors'

export const INTEGER: DataType = { kind: 'integer' }
export const LONG: DataType = { kind: 'long' }
export const DOUBLE: DataType = { kind: 'double' }
export const STRING: DataType = { kind: 'string' }
export const BINARY: DataType = { kind: 'binary' }

/** A batch whose one column is `x`. */
export function batchOf(column: Column, nullable = true): Batch {
  return { schema: structType([field('x', column.type, nullable)]), length: column.length, columns: [column] }
}

export function valuesBatch(type: DataType, scalars: readonly Scalar[]): Batch {
  return batchOf(fromScalars(type, scalars))
}

export function times<T>(length: number, make: (row: number) => T): T[] {
  return Array.from({ length }, (_, row) => make(row))
}

export async function joined(chunks: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  return concatBytes(await collect(chunks))
}

export function fileOf(batch: Batch, options?: Parameters<typeof writeBatches>[2]): Promise<Uint8Array> {
  return joined(writeBatches(batch.schema, [batch], options))
}

/** The footer as hyparquet, an independent reader, sees it. */
export function footerOf(file: Uint8Array): FileMetaData {
  return parquetMetadata(file.buffer as ArrayBuffer)
}

export function firstChunkOf(file: Uint8Array): ColumnMetaData {
  return footerOf(file).row_groups[0].columns[0].meta_data as ColumnMetaData
}

/** The values of the column `x`, as hyparquet reads them. */
export async function valuesOf(file: Uint8Array): Promise<unknown[]> {
  const exact = (value: unknown): unknown => value
  const parsers = { timestampFromMicroseconds: exact, dateFromDays: exact }
  const rows = await parquetReadObjects({ file: file.buffer as ArrayBuffer, compressors, parsers, utf8: false })
  return rows.map((row) => row.x ?? null)
}
