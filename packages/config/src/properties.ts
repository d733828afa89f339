import type { PropertyDefinition } from './definition.ts'
import { AUTO_COMPACT, BOOLEAN, CODEC, integer, INTERVAL, NAME, oneOf, SIZE, TEXT } from './value-types.ts'

const COUNTER = integer(0, Number.MAX_SAFE_INTEGER)
const FEATURE_SWITCH = { type: BOOLEAN, default: 'false', structural: true } as const
const INTERNAL = { structural: true, internal: true } as const

/** Every table property that has an effect. */
export const PROPERTIES = {
  'delta.appendOnly': { ...FEATURE_SWITCH, doc: 'Refuses every change that removes or alters rows.' },
  'delta.autoOptimize': {
    type: BOOLEAN,
    default: 'false',
    doc: 'An older switch: `true` turns auto compaction on, whatever `delta.autoOptimize.autoCompact` says.',
  },
  'delta.autoOptimize.autoCompact': {
    type: AUTO_COMPACT,
    default: 'false',
    doc: 'Compacts small files after a write. `auto` and `legacy` mean `true`, and are stored so for Delta Spark.',
  },
  'delta.autoOptimize.optimizeWrite': {
    type: BOOLEAN,
    default: 'false',
    doc: 'Writes aim at 128 MiB files in each partition.',
  },
  'delta.checkpoint.writeStatsAsJson': {
    type: BOOLEAN,
    default: 'true',
    doc: 'Checkpoints hold file statistics as JSON text.',
  },
  'delta.checkpoint.writeStatsAsStruct': {
    type: BOOLEAN,
    default: 'true',
    doc: 'Checkpoints hold file statistics and partition values as typed columns.',
  },
  'delta.checkpointInterval': {
    type: integer(1),
    default: '10',
    doc: 'A checkpoint is written at each version that is a multiple of this.',
  },
  'delta.checkpointPolicy': {
    type: oneOf(['classic', 'v2']),
    default: 'classic',
    structural: true,
    doc: 'The form of new checkpoints. `v2` adds the `v2Checkpoint` feature.',
  },
  'delta.columnMapping.mode': {
    type: oneOf(['none', 'name', 'id']),
    default: 'none',
    structural: true,
    doc: 'Gives columns physical names or ids, so that they can be renamed and dropped without rewriting data.',
  },
  'delta.dataSkippingNumIndexedCols': {
    type: integer(-1),
    default: '32',
    doc: 'How many leading leaf columns get statistics. -1 means all.',
  },
  'delta.dataSkippingStatsColumns': {
    type: TEXT,
    doc: 'The columns that get statistics, with commas between them. Overrides `delta.dataSkippingNumIndexedCols`.',
  },
  'delta.dataSkippingStringPrefixLength': {
    type: integer(0),
    default: '32',
    doc: 'How many characters of a string are kept in statistics.',
  },
  'delta.deletedFileRetentionDuration': {
    type: INTERVAL,
    default: 'interval 1 week',
    least: '1 hour',
    whenUnreadable: Infinity,
    doc: 'How long a data file is kept after it leaves the table. At least 1 hour.',
  },
  'delta.dropFeatureTruncateHistory.retentionDuration': {
    type: INTERVAL,
    default: 'interval 24 hours',
    whenUnreadable: Infinity,
    doc: 'How old history must be before the dropping of `checkpointProtection` deletes it.',
  },
  'delta.enableChangeDataFeed': {
    ...FEATURE_SWITCH,
    alias: 'delta.enableChangeDataCapture',
    doc: 'Records the rows that each commit changes. `delta.enableChangeDataCapture` is an older name for it.',
  },
  'delta.enableDeletionVectors': {
    ...FEATURE_SWITCH,
    doc: 'Lets changes mark rows as deleted instead of rewriting their files. Existing vectors are always honoured.',
  },
  'delta.enableExpiredLogCleanup': {
    type: BOOLEAN,
    default: 'true',
    whenUnreadable: false,
    doc: 'Deletes log files older than `delta.logRetentionDuration` after each checkpoint.',
  },
  'delta.enableIcebergCompatV1': {
    ...FEATURE_SWITCH,
    doc: 'Like `delta.enableIcebergCompatV2`, but with no arrays or maps.',
  },
  'delta.enableIcebergCompatV2': {
    ...FEATURE_SWITCH,
    doc: 'Keeps the columns and data files fit for Iceberg format 2. Turns on column mapping.',
  },
  'delta.enableIcebergCompatV3': {
    ...FEATURE_SWITCH,
    doc: 'Keeps them fit for Iceberg format 3, which has VARIANT and deletion vectors. Turns on column mapping and row tracking, and cannot be turned off.',
  },
  'delta.enableInCommitTimestamps': {
    ...FEATURE_SWITCH,
    doc: "Records each commit's time in the commit itself, instead of relying on its file's modification time.",
  },
  'delta.enableRowTracking': { ...FEATURE_SWITCH, doc: 'Gives each row an id that survives rewrites.' },
  'delta.enableTypeWidening': {
    ...FEATURE_SWITCH,
    doc: 'Lets a column change to a wider type without rewriting data.',
  },
  'delta.enableVariantShredding': {
    ...FEATURE_SWITCH,
    doc: 'New data files keep the common fields of VARIANT columns as Parquet columns of their own.',
  },
  'delta.isolationLevel': {
    type: oneOf(['Serializable', 'WriteSerializable']),
    default: 'WriteSerializable',
    doc: 'With `Serializable`, a concurrent blind append can conflict with a change that read the table.',
  },
  'delta.logRetentionDuration': {
    type: INTERVAL,
    default: 'interval 30 days',
    whenUnreadable: Infinity,
    doc: 'How long history is kept. At least `delta.deletedFileRetentionDuration`.',
  },
  'delta.parquet.compression.codec': {
    type: CODEC,
    doc: 'Compression of new data files. Overrides `spark.sql.parquet.compression.codec`.',
  },
  'delta.randomizeFilePrefixes': {
    type: BOOLEAN,
    default: 'false',
    doc: 'Puts data files in randomly named folders instead of partition folders.',
  },
  'delta.randomPrefixLength': { type: integer(1, 255), default: '2', doc: 'The length of those folder names.' },
  'delta.setTransactionRetentionDuration': {
    type: INTERVAL,
    whenUnreadable: Infinity,
    doc: 'How long the version of an idempotent writer is remembered after its last write. Unset, it is kept forever.',
  },
  'delta.targetFileSize': { type: SIZE, doc: "The size that data files aim at. Unset, it follows the table's size." },
  'delta.tuneFileSizesForRewrites': {
    type: BOOLEAN,
    default: 'false',
    doc: 'Aims at 64 MiB files, for tables whose rows change often.',
  },
  'delta.universalFormat.enabledFormats': {
    type: { ...oneOf(['iceberg', '']), name: '`iceberg` or empty', expected: 'iceberg, or empty' },
    structural: true,
    doc: '`iceberg` keeps [Iceberg metadata](iceberg.md) over the same data files, and turns on what that needs.',
  },
  'delta.writePartitionColumnsToParquet': {
    type: BOOLEAN,
    default: 'true',
    structural: true,
    doc: 'Data files hold the partition columns too.',
  },
  'iceberg.enableVariantShredding': {
    ...FEATURE_SWITCH,
    doc: 'On a table with Iceberg metadata, the same as `delta.enableVariantShredding`: setting either sets both.',
  },
  'silt.variantShredding.schema': {
    type: TEXT,
    structural: true,
    doc: 'How to shred VARIANT columns, such as `v STRUCT<id: BIGINT, tags: ARRAY<STRING>>`. For those that it leaves out, it is inferred for each file.',
  },
  'delta.columnMapping.maxColumnId': { ...INTERNAL, type: COUNTER, doc: 'The highest column id ever given out.' },
  'delta.inCommitTimestampEnablementTimestamp': {
    ...INTERNAL,
    type: COUNTER,
    doc: 'The time of the commit that turned in-commit timestamps on.',
  },
  'delta.inCommitTimestampEnablementVersion': {
    ...INTERNAL,
    type: COUNTER,
    doc: 'The version that turned in-commit timestamps on.',
  },
  'delta.requireCheckpointProtectionBeforeVersion': {
    ...INTERNAL,
    type: COUNTER,
    doc: 'History before this version may only be cleaned up all at once.',
  },
  'delta.rowTracking.materializedRowCommitVersionColumnName': {
    ...INTERNAL,
    type: NAME,
    doc: 'The hidden column in which rewritten files keep row commit versions.',
  },
  'delta.rowTracking.materializedRowIdColumnName': {
    ...INTERNAL,
    type: NAME,
    doc: 'The hidden column in which rewritten files keep row ids.',
  },
  'delta.rowTrackingSuspended': {
    ...INTERNAL,
    type: BOOLEAN,
    default: 'false',
    doc: 'New files get no row ids, because row tracking is being removed.',
  },
} as const satisfies Record<string, PropertyDefinition>

export type PropertyKey = keyof typeof PROPERTIES

export const RETENTION_KEYS = [
  'delta.deletedFileRetentionDuration',
  'delta.logRetentionDuration',
  'delta.setTransactionRetentionDuration',
] as const satisfies PropertyKey[]

export type RetentionKey = (typeof RETENTION_KEYS)[number]

/** Requests to change the protocol or the constraints, which the log checks and acts on. */
export const PROTOCOL_KEYS: readonly string[] = ['delta.minReaderVersion', 'delta.minWriterVersion']
export const FEATURE_PREFIX = 'delta.feature.'
export const CONSTRAINT_PREFIX = 'delta.constraints.'
