// https://iceberg.apache.org/spec/#table-metadata-fields
import {
  expiryCutoff,
  icebergCompat,
  MAX_COLUMN_ID,
  rowIdHighWaterMark,
  supports,
  type TableSnapshot,
} from '@siltlake/log/internal'
import { NAME_MAPPING_KEY, NameMapping } from './name-mapping.ts'
import {
  FIRST_PARTITION_ID,
  type IcebergStruct,
  type PartitionField,
  partitionSpec,
  toIcebergStruct,
  typesById,
} from './schema.ts'

/** Marks metadata as Siltlake's, with the version of the way that it names and fills its files. */
export const LAYOUT_KEY = 'siltlake.layout-version'
export const LAYOUT_VERSION = '1'
export const TABLE_ID_KEY = 'delta-table-id'

export type IcebergSchema = IcebergStruct & { 'schema-id': number }

export interface IcebergSnapshot {
  'snapshot-id': number
  'parent-snapshot-id'?: number
  /** The version of the Delta table. */
  'sequence-number': number
  'timestamp-ms': number
  'manifest-list': string
  summary: Record<string, string>
  'schema-id': number
  'first-row-id'?: number | bigint
  'added-rows'?: number | bigint
}

export interface TableMetadata {
  'format-version': 2 | 3
  'table-uuid': string
  location: string
  'last-sequence-number': number
  'last-updated-ms': number
  'last-column-id': number
  schemas: IcebergSchema[]
  'current-schema-id': number
  'partition-specs': [{ 'spec-id': 0; fields: PartitionField[] }]
  'default-spec-id': 0
  'last-partition-id': number
  'sort-orders': [{ 'order-id': 0; fields: [] }]
  'default-sort-order-id': 0
  properties: Record<string, string>
  'current-snapshot-id': number
  refs: { main: { 'snapshot-id': number; type: 'branch' } }
  /** Oldest first. The last is the current one. */
  snapshots: IcebergSnapshot[]
  'snapshot-log': { 'snapshot-id': number; 'timestamp-ms': number }[]
  'next-row-id'?: number | bigint
}

/** All that is decided about an Iceberg snapshot before its files are written. */
export interface Draft {
  readonly delta: TableSnapshot
  /** The metadata whose history the snapshot continues. */
  readonly parent: TableMetadata | undefined
  readonly formatVersion: 2 | 3
  readonly schema: IcebergSchema
  readonly spec: PartitionField[]
  /** Grows as files with no field ids are added. */
  readonly names: NameMapping
  readonly snapshotId: number
  /** In format 3, the row ids that have been given out since the parent, the last one excluded. */
  readonly rowIds: readonly [first: bigint, next: bigint] | undefined
}

const VECTORIZED_KEY = 'read.parquet.vectorization.enabled'
const MOST_SNAPSHOTS = 100
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i

/** History starts anew where Iceberg's cannot go on: in a table that was copied, re-created or partitioned otherwise. */
export function draftSnapshot(delta: TableSnapshot, previous: TableMetadata | undefined): Draft {
  const formatVersion = icebergCompat(delta) === 3 ? 3 : 2
  const spec = partitionSpec(delta.layout)
  const continues =
    previous &&
    describes(previous, delta) &&
    previous['last-sequence-number'] < delta.version &&
    previous['format-version'] <= formatVersion &&
    JSON.stringify(previous['partition-specs'][0].fields) === JSON.stringify(spec)
  const parent = continues ? previous : undefined
  const [first, mark] = [BigInt(parent?.['next-row-id'] ?? 0), rowIdHighWaterMark(delta)]
  return {
    delta,
    parent,
    formatVersion,
    schema: numbered(toIcebergStruct(delta.schema), parent?.schemas ?? []),
    spec,
    names: new NameMapping(delta.layout, parent?.properties[NAME_MAPPING_KEY]),
    snapshotId: 1 + Math.floor(Math.random() * (Number.MAX_SAFE_INTEGER - 1)),
    rowIds: formatVersion === 3 ? [first, mark < first ? first : mark + 1n] : undefined,
  }
}

export function describes({ properties, location }: TableMetadata, delta: TableSnapshot): boolean {
  return properties[TABLE_ID_KEY] === delta.id && location === locationOf(delta)
}

/** A table at the root of its store has a slash at the end. */
function locationOf({ location }: TableSnapshot): string {
  return location.replace(/\/$/, '')
}

function numbered(struct: IcebergStruct, known: readonly IcebergSchema[]): IcebergSchema {
  const same = known.find(({ fields }) => JSON.stringify(fields) === JSON.stringify(struct.fields))
  return same ?? { ...struct, 'schema-id': Math.max(-1, ...known.map((schema) => schema['schema-id'])) + 1 }
}

/** Whether the parent's manifests hold their values and bounds in the draft's format and types. */
export function keepsManifests({ parent, formatVersion, schema }: Draft): boolean {
  const earlier = parent?.schemas.find((each) => each['schema-id'] === parent['current-schema-id'])
  if (!earlier || parent?.['format-version'] !== formatVersion) return false
  const types = typesById(earlier)
  // A dropped column that RESTORE brings back may have had another type since.
  return [...typesById(schema)].every(([id, type]) => types.get(id) === type || id > parent['last-column-id'])
}

export function toMetadata(draft: Draft, manifestList: string, summary: Record<string, string>): TableMetadata {
  const { delta, parent, schema, spec, snapshotId, rowIds } = draft
  const now = Math.max(Date.now(), (parent?.['last-updated-ms'] ?? 0) + 1)
  const snapshots = unexpired(delta, [
    ...(parent?.snapshots ?? []),
    {
      'snapshot-id': snapshotId,
      'parent-snapshot-id': parent?.['current-snapshot-id'],
      'sequence-number': delta.version,
      'timestamp-ms': now,
      'manifest-list': manifestList,
      summary: { ...summary, 'delta-version': String(delta.version) },
      'schema-id': schema['schema-id'],
      'first-row-id': rowIds?.[0],
      'added-rows': rowIds && rowIds[1] - rowIds[0],
    },
  ])
  const used = new Set(snapshots.map((snapshot) => snapshot['schema-id']))
  const ids = [parent?.['last-column-id'] ?? 0, Number(delta.properties[MAX_COLUMN_ID]) || 0]
  return {
    'format-version': draft.formatVersion,
    'table-uuid': parent?.['table-uuid'] ?? (UUID.test(delta.id) ? delta.id : crypto.randomUUID()),
    location: locationOf(delta),
    'last-sequence-number': delta.version,
    'last-updated-ms': now,
    'last-column-id': Math.max(...ids, ...typesById(schema).keys()),
    schemas: [...new Set([...(parent?.schemas ?? []), schema])].filter((each) => used.has(each['schema-id'])),
    'current-schema-id': schema['schema-id'],
    'partition-specs': [{ 'spec-id': 0, fields: spec }],
    'default-spec-id': 0,
    'last-partition-id': FIRST_PARTITION_ID + spec.length - 1,
    'sort-orders': [{ 'order-id': 0, fields: [] }],
    'default-sort-order-id': 0,
    properties: propertiesOf(draft),
    'current-snapshot-id': snapshotId,
    refs: { main: { 'snapshot-id': snapshotId, type: 'branch' } },
    snapshots,
    'snapshot-log': snapshots.map((each) => ({
      'snapshot-id': each['snapshot-id'],
      'timestamp-ms': each['timestamp-ms'],
    })),
    'next-row-id': rowIds?.[1],
  }
}

/** VACUUM may take a snapshot's files once the next one is older than the retention. */
function unexpired(delta: TableSnapshot, snapshots: readonly IcebergSnapshot[]): IcebergSnapshot[] {
  const cutoff = expiryCutoff(delta, 'delta.deletedFileRetentionDuration')
  return snapshots.filter((_, at) => (snapshots[at + 1]?.['timestamp-ms'] ?? Infinity) > cutoff).slice(-MOST_SNAPSHOTS)
}

function propertiesOf({ delta: { id, version, protocol }, names, parent }: Draft): Record<string, string> {
  const mayBeShredded = supports(protocol, 'variantShredding') || parent?.properties[VECTORIZED_KEY] !== undefined
  return {
    [LAYOUT_KEY]: LAYOUT_VERSION,
    [TABLE_ID_KEY]: id,
    'delta-version': String(version),
    [NAME_MAPPING_KEY]: names.toString(),
    // The data files are Delta's to delete.
    'gc.enabled': 'false',
    // Delta's bounds may be wider than the values, so no engine may answer MIN or MAX from them.
    'write.metadata.metrics.default': 'counts',
    // Iceberg's vectorised Spark reader fails on a shredded file, even if the query has no VARIANT column.
    ...(mayBeShredded && { [VECTORIZED_KEY]: 'false' }),
  }
}
