import { arrayType, type DataType, field, mapType, structType, type StructType } from '@siltlake/core/internal'

const STRING: DataType = { kind: 'string' }
const INTEGER: DataType = { kind: 'integer' }
const LONG: DataType = { kind: 'long' }
const BOOLEAN: DataType = { kind: 'boolean' }
const STRINGS = arrayType(STRING)
const STRING_MAP = mapType(STRING, STRING)

export function struct(members: Readonly<Record<string, DataType | undefined>>): StructType {
  return structType(Object.entries(members).flatMap(([name, type]) => (type ? [field(name, type)] : [])))
}

const DELETION_VECTOR = struct({
  storageType: STRING,
  pathOrInlineDv: STRING,
  offset: INTEGER,
  sizeInBytes: INTEGER,
  cardinality: LONG,
})

/** The optional columns of `add`, which depend on the table. */
export interface AddColumns {
  readonly jsonStats: boolean
  readonly parsedStats?: StructType
  readonly parsedPartition?: StructType
}

export function addType({ jsonStats, parsedStats, parsedPartition }: AddColumns): StructType {
  return struct({
    path: STRING,
    partitionValues: STRING_MAP,
    size: LONG,
    modificationTime: LONG,
    dataChange: BOOLEAN,
    tags: STRING_MAP,
    deletionVector: DELETION_VECTOR,
    baseRowId: LONG,
    defaultRowCommitVersion: LONG,
    clusteringProvider: STRING,
    stats: jsonStats ? STRING : undefined,
    partitionValues_parsed: parsedPartition,
    stats_parsed: parsedStats,
  })
}

export const REMOVE_TYPE: StructType = struct({
  path: STRING,
  deletionTimestamp: LONG,
  dataChange: BOOLEAN,
  extendedFileMetadata: BOOLEAN,
  partitionValues: STRING_MAP,
  size: LONG,
  deletionVector: DELETION_VECTOR,
  baseRowId: LONG,
  defaultRowCommitVersion: LONG,
})

export const STATE_COLUMNS: Readonly<Record<string, StructType>> = {
  txn: struct({ appId: STRING, version: LONG, lastUpdated: LONG }),
  metaData: struct({
    id: STRING,
    name: STRING,
    description: STRING,
    format: struct({ provider: STRING, options: STRING_MAP }),
    schemaString: STRING,
    partitionColumns: STRINGS,
    configuration: STRING_MAP,
    createdTime: LONG,
  }),
  protocol: struct({
    minReaderVersion: INTEGER,
    minWriterVersion: INTEGER,
    readerFeatures: STRINGS,
    writerFeatures: STRINGS,
  }),
  domainMetadata: struct({ domain: STRING, configuration: STRING, removed: BOOLEAN }),
}

export const V2_COLUMNS: Readonly<Record<string, StructType>> = {
  checkpointMetadata: struct({ version: LONG, tags: STRING_MAP }),
  sidecar: struct({ path: STRING, sizeInBytes: LONG, modificationTime: LONG, tags: STRING_MAP }),
}
