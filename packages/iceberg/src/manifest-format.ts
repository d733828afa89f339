// https://iceberg.apache.org/spec/#manifests and #manifest-lists. Members have the names that the files give them.
import type { DataType, Scalar } from '@siltlake/core/internal'
import { type AvroField, type AvroRecord, type AvroType, optional, record, required } from './avro.ts'
import type { ColumnMetrics } from './bounds.ts'
import { FIRST_PARTITION_ID } from './schema.ts'

export const Status = { EXISTING: 0, ADDED: 1, DELETED: 2 } as const
export const Content = { DATA: 0, DELETES: 1 } as const

/** A data file, or a deletion vector in a Puffin file. */
export interface ContentFile extends ColumnMetrics {
  readonly content: number
  readonly file_path: string
  readonly file_format: 'PARQUET' | 'PUFFIN'
  /** By `partitionName`. */
  readonly partition: Readonly<Record<string, Scalar | undefined>>
  readonly record_count: bigint
  readonly file_size_in_bytes: bigint
  readonly first_row_id?: bigint
  readonly referenced_data_file?: string
  readonly content_offset?: bigint
  readonly content_size_in_bytes?: bigint
}

export interface ManifestEntry {
  readonly status: number
  readonly snapshot_id: bigint
  readonly sequence_number: bigint
  readonly file_sequence_number: bigint
  readonly data_file: ContentFile
}

export interface PartitionSummary {
  readonly contains_null: boolean
  readonly contains_nan: boolean
  readonly lower_bound?: Uint8Array
  readonly upper_bound?: Uint8Array
}

/** A manifest, as a manifest list describes it. */
export interface Manifest {
  readonly manifest_path: string
  readonly manifest_length: bigint
  readonly partition_spec_id: number
  readonly content: number
  readonly sequence_number: bigint
  readonly min_sequence_number: bigint
  readonly added_snapshot_id: bigint
  readonly added_files_count: number
  readonly existing_files_count: number
  readonly deleted_files_count: number
  readonly added_rows_count: bigint
  readonly existing_rows_count: bigint
  readonly deleted_rows_count: bigint
  readonly partitions: readonly PartitionSummary[]
  readonly first_row_id?: bigint
}

const PARTITION_TYPES: Partial<Record<DataType['kind'], AvroType>> = {
  byte: 'int',
  short: 'int',
  integer: 'int',
  binary: 'bytes',
  date: { type: 'int', logicalType: 'date' },
  timestamp: { type: 'long', logicalType: 'timestamp-micros', 'adjust-to-utc': true },
  timestamp_ntz: { type: 'long', logicalType: 'timestamp-micros', 'adjust-to-utc': false },
}

/** Readers go by field id, and a column's own name may not be one that Avro allows. */
export function partitionName(index: number): string {
  return `p${FIRST_PARTITION_ID + index}`
}

export function liveCount({ added_files_count, existing_files_count }: Manifest): number {
  return added_files_count + existing_files_count
}

export function manifestSchema(formatVersion: number, partitionTypes: readonly DataType[]): AvroRecord {
  const partition = partitionTypes.map(({ kind }, index) =>
    optional(FIRST_PARTITION_ID + index, partitionName(index), PARTITION_TYPES[kind] ?? kind),
  )
  const sinceV3 = [
    optional(142, 'first_row_id', 'long'),
    optional(143, 'referenced_data_file', 'string'),
    optional(144, 'content_offset', 'long'),
    optional(145, 'content_size_in_bytes', 'long'),
  ]
  const file = record('r2', [
    required(134, 'content', 'int'),
    required(100, 'file_path', 'string'),
    required(101, 'file_format', 'string'),
    required(102, 'partition', record('r102', partition)),
    required(103, 'record_count', 'long'),
    required(104, 'file_size_in_bytes', 'long'),
    byColumn(109, 'value_counts', 119, 'long'),
    byColumn(110, 'null_value_counts', 121, 'long'),
    byColumn(125, 'lower_bounds', 126, 'bytes'),
    byColumn(128, 'upper_bounds', 129, 'bytes'),
    ...(formatVersion >= 3 ? sinceV3 : []),
  ])
  return record('manifest_entry', [
    required(0, 'status', 'int'),
    optional(1, 'snapshot_id', 'long'),
    optional(3, 'sequence_number', 'long'),
    optional(4, 'file_sequence_number', 'long'),
    required(2, 'data_file', file),
  ])
}

function byColumn(id: number, name: string, keyId: number, type: AvroType): AvroField {
  const pair = record(`k${keyId}_v${keyId + 1}`, [required(keyId, 'key', 'int'), required(keyId + 1, 'value', type)])
  return optional(id, name, { type: 'array', logicalType: 'map', items: pair })
}

export function manifestListSchema(formatVersion: number): AvroRecord {
  const summary = record('r508', [
    required(509, 'contains_null', 'boolean'),
    optional(518, 'contains_nan', 'boolean'),
    optional(510, 'lower_bound', 'bytes'),
    optional(511, 'upper_bound', 'bytes'),
  ])
  return record('manifest_file', [
    required(500, 'manifest_path', 'string'),
    required(501, 'manifest_length', 'long'),
    required(502, 'partition_spec_id', 'int'),
    required(517, 'content', 'int'),
    required(515, 'sequence_number', 'long'),
    required(516, 'min_sequence_number', 'long'),
    required(503, 'added_snapshot_id', 'long'),
    required(504, 'added_files_count', 'int'),
    required(505, 'existing_files_count', 'int'),
    required(506, 'deleted_files_count', 'int'),
    required(512, 'added_rows_count', 'long'),
    required(513, 'existing_rows_count', 'long'),
    required(514, 'deleted_rows_count', 'long'),
    optional(507, 'partitions', { type: 'array', items: summary, 'element-id': 508 }),
    ...(formatVersion >= 3 ? [optional(520, 'first_row_id', 'long')] : []),
  ])
}
