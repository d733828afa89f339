import type { SettingDefinition } from './definition.ts'
import { AUTO_COMPACT, BOOLEAN, CODEC, integer, LONG, NAME, oneOf, SIZE, TEXT } from './value-types.ts'

/** Every setting of a session that has an effect. */
export const SETTINGS = {
  'spark.sql.files.maxRecordsPerFile': {
    type: integer(0, Number.MAX_SAFE_INTEGER),
    default: '0',
    doc: 'The most rows in one data file. 0 sets no limit.',
  },
  'spark.sql.parquet.compression.codec': {
    type: CODEC,
    default: 'snappy',
    doc: 'Compression of new data files, unless the table sets `delta.parquet.compression.codec`. `none` means `uncompressed`, and `lz4` means `lz4_raw`.',
  },
  'spark.sql.sources.parallelPartitionDiscovery.parallelism': {
    type: integer(1),
    default: '1000',
    doc: 'The most folders that VACUUM lists at once.',
  },
  'spark.sql.sources.partitionOverwriteMode': {
    type: oneOf(['static', 'dynamic']),
    default: 'static',
    doc: 'Whether an overwrite replaces the whole table (`static`) or only the partitions that it writes to (`dynamic`).',
  },
  'spark.databricks.delta.allowArbitraryProperties.enabled': {
    type: BOOLEAN,
    default: 'false',
    doc: 'Lets a table store `delta.` properties that Siltlake does not know.',
  },
  'spark.databricks.delta.changeDataFeed.timestampOutOfRange.enabled': {
    type: BOOLEAN,
    default: 'false',
    doc: 'Lets a read of the change feed name a time after the newest commit: as the start it gives no rows, and as the end it means the newest version.',
  },
  'spark.databricks.delta.autoCompact.enabled': {
    type: AUTO_COMPACT,
    doc: 'Turns auto compaction on or off for every table, whatever its properties say.',
  },
  'spark.databricks.delta.autoCompact.maxFileSize': {
    type: SIZE,
    default: '128m',
    doc: 'The largest file that auto compaction makes, unless the table sets `delta.targetFileSize`. It merges files under half of this.',
  },
  'spark.databricks.delta.autoCompact.minNumFiles': {
    type: integer(0),
    default: '50',
    doc: 'How many small files a partition must have before auto compaction merges them.',
  },
  'spark.databricks.delta.checkpointV2.topLevelFileFormat': {
    type: oneOf(['json', 'parquet']),
    default: 'json',
    doc: 'The format of the main file of a V2 checkpoint. Its sidecars are always Parquet.',
  },
  'spark.databricks.delta.commitInfo.userMetadata': {
    type: TEXT,
    doc: 'A note recorded with every commit and shown in history. The `userMetadata` option overrides it.',
  },
  'spark.databricks.delta.optimize.batchSize': {
    type: SIZE,
    default: '4g',
    doc: 'OPTIMIZE and REORG commit each time that they have rewritten about this much.',
  },
  'spark.databricks.delta.optimize.clustering.mergeStrategy.minCubeSize.threshold': {
    type: SIZE,
    default: '100g',
    doc: 'Files that were clustered together are left alone once they come to this much. Clustering sorts up to 1.5 times as much at once.',
  },
  'spark.databricks.delta.optimize.maxFileSize': {
    type: SIZE,
    doc: 'The size of the files that OPTIMIZE makes, in place of any that the table gives. The `targetSize` option overrides it.',
  },
  'spark.databricks.delta.optimizeWrite.enabled': {
    type: BOOLEAN,
    doc: 'Turns optimized writes on or off for every table. The `optimizeWrite` option overrides it.',
  },
  'spark.databricks.delta.retentionDurationCheck.enabled': {
    type: BOOLEAN,
    default: 'true',
    doc: "Refuses to delete files sooner than the table's retention allows, and keeps [short global defaults](#retention) from acting on existing tables.",
    risk: {
      value: false,
      message:
        'With the retention check off, files that running readers and writers still need can be deleted. It is safer to lower delta.deletedFileRetentionDuration on the one table that needs it',
    },
  },
  'spark.databricks.delta.schema.autoMerge.enabled': {
    type: BOOLEAN,
    default: 'false',
    doc: "Lets every write add columns to the table's schema. The `mergeSchema` option overrides it.",
    risk: {
      value: true,
      message:
        "With autoMerge on, any write of this session can change a table's schema, and a misspelt column becomes a new one. It is safer to pass mergeSchema (--merge-schema) to the one write that needs it",
    },
  },
  'spark.databricks.delta.snapshotPartitions': {
    type: integer(1),
    default: '10',
    doc: 'How many shards of the log are read and parsed at once. A shard is one file on a disk, and up to eight on a remote store.',
  },
  'spark.databricks.delta.vacuum.logging.enabled': {
    type: BOOLEAN,
    doc: 'Records each VACUUM in history, as a start and an end commit. Unset, it is on everywhere but on S3.',
  },
  'spark.databricks.delta.write.txnAppId': {
    type: NAME,
    doc: 'With `write.txnVersion`, makes writes idempotent: names the application that is writing.',
  },
  'spark.databricks.delta.write.txnVersion': {
    type: LONG,
    doc: 'A write is skipped when the table has recorded this version, or a later one, for `write.txnAppId`.',
  },
  'spark.databricks.delta.writeChecksumFile.enabled': {
    type: BOOLEAN,
    default: 'true',
    doc: 'Writes a `.crc` summary of the table after each commit.',
  },
  'silt.cache.decoded.enabled': {
    type: BOOLEAN,
    default: 'true',
    doc: 'Has scans keep the columns that they read again in decoded form, which is faster to read and takes more room.',
  },
  'silt.cache.directory': {
    type: NAME,
    doc: 'The folder in which the disk cache makes its own. Unset, it is `$SILT_CACHE_DIR`, else `${XDG_CACHE_HOME:-~/.cache}/siltlake`.',
  },
  'silt.cache.enabled': {
    type: BOOLEAN,
    default: 'true',
    alias: 'spark.databricks.io.cache.enabled',
    doc: 'Keeps the data of remote tables in the [disk cache](cache.md). Also spelt `spark.databricks.io.cache.enabled`.',
  },
  'silt.cache.maxSize': {
    type: SIZE,
    default: '10g',
    alias: 'spark.databricks.io.cache.maxDiskUsage',
    doc: 'The most that the disk cache holds. Also spelt `spark.databricks.io.cache.maxDiskUsage`.',
  },
  'silt.memory.limit': {
    type: SIZE,
    doc: 'The memory budget of the process. Unset, it is half of what the container allows and at most 1 GiB.',
  },
  'silt.s3.sharedWriters': {
    type: BOOLEAN,
    default: 'false',
    doc: 'Says that you keep Spark and Databricks from writing an S3 table at the same time as Siltlake, and so ends the [warning](stores.md#sharing-an-s3-table-with-spark) about them.',
  },
  'silt.threads': {
    type: integer(0, 1024),
    doc: 'How many worker threads the process uses. 0 runs everything on the calling thread. Unset, it follows the number of cores.',
  },
  'silt.variantShredding.enabled': {
    type: BOOLEAN,
    doc: '`true` turns shredding on for each table that gains a VARIANT column. `false` shreds nothing, and refuses to turn it on. Unset, only tables that ask for it are shredded.',
  },
  'silt.variantShredding.maxColumns': {
    type: integer(2, 10_000),
    default: '300',
    doc: 'The most Parquet columns that inferred shredding gives one file. A typed field takes two.',
  },
} as const satisfies Record<string, SettingDefinition>

export type SettingKey = keyof typeof SETTINGS
