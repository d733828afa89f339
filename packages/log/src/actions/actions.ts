import type { JsonObject } from '@siltlake/core'

export type StringMap = Readonly<Record<string, string>>

/** A file's partition, by physical column name, as the log spells the values. */
export type PartitionValues = Readonly<Record<string, string | null>>

/** Where a deletion vector is kept: inline (`i`), beside the table's files (`u`) or at an absolute path (`p`). */
export interface DeletionVector {
  readonly storageType: string
  readonly pathOrInlineDv: string
  readonly offset?: number
  readonly sizeInBytes: number
  /** How many rows it deletes. */
  readonly cardinality: number
}

/** A data file joins the table. With its deletion vector, the path identifies it. */
export interface AddFile {
  readonly kind: 'add'
  /** A URI, usually relative to the table. */
  readonly path: string
  readonly partitionValues: PartitionValues
  readonly size: number
  readonly modificationTime: number
  readonly dataChange: boolean
  /** Row count and column bounds, as JSON text. */
  readonly stats?: string
  readonly tags?: StringMap
  readonly deletionVector?: DeletionVector
  readonly baseRowId?: bigint
  readonly defaultRowCommitVersion?: number
  readonly clusteringProvider?: string
}

/** A data file leaves the table. */
export interface RemoveFile {
  readonly kind: 'remove'
  readonly path: string
  readonly deletionTimestamp?: number
  readonly dataChange: boolean
  readonly extendedFileMetadata?: boolean
  readonly partitionValues?: PartitionValues
  readonly size?: number
  readonly stats?: string
  readonly tags?: StringMap
  readonly deletionVector?: DeletionVector
  readonly baseRowId?: bigint
  readonly defaultRowCommitVersion?: number
}

/** A file of one commit's change feed. */
export interface ChangeFile {
  readonly kind: 'cdc'
  readonly path: string
  readonly partitionValues: PartitionValues
  readonly size: number
  readonly dataChange: boolean
  readonly tags?: StringMap
}

export interface Metadata {
  readonly kind: 'metaData'
  readonly id: string
  readonly name?: string
  readonly description?: string
  readonly format: { readonly provider: string; readonly options: StringMap }
  readonly schemaString: string
  readonly partitionColumns: readonly string[]
  readonly configuration: StringMap
  readonly createdTime?: number
}

/** What a client must support to read and to write the table. */
export interface Protocol {
  readonly kind: 'protocol'
  readonly minReaderVersion: number
  readonly minWriterVersion: number
  readonly readerFeatures?: readonly string[]
  readonly writerFeatures?: readonly string[]
}

export interface AppTransaction {
  readonly kind: 'txn'
  readonly appId: string
  readonly version: bigint
  readonly lastUpdated?: number
}

/** Configuration that one application or feature keeps in the log. */
export interface DomainMetadata {
  readonly kind: 'domainMetadata'
  readonly domain: string
  readonly configuration: string
  readonly removed: boolean
}

export interface CommitInfo {
  readonly kind: 'commitInfo'
  /** Writers may put any JSON here. */
  readonly fields: JsonObject
}

export interface Sidecar {
  readonly kind: 'sidecar'
  readonly path: string
  readonly sizeInBytes: number
  readonly modificationTime: number
}

export interface CheckpointMetadata {
  readonly kind: 'checkpointMetadata'
  readonly version: number
}

export type FileAction = AddFile | RemoveFile

export type Action =
  | FileAction
  | ChangeFile
  | Metadata
  | Protocol
  | AppTransaction
  | DomainMetadata
  | CommitInfo
  | Sidecar
  | CheckpointMetadata

export function isFileAction(action: Action): action is FileAction {
  return action.kind === 'add' || action.kind === 'remove'
}

export function ofKind<Kind extends Action['kind']>(
  actions: readonly Action[],
  kind: Kind,
): Extract<Action, { kind: Kind }>[] {
  return actions.filter((action): action is Extract<Action, { kind: Kind }> => action.kind === kind)
}

/** The action that cancels an add: the same path and deletion vector, exactly as the add has them. */
export function removalOf(add: AddFile, dataChange = true): RemoveFile {
  const { path, partitionValues, size, tags, deletionVector, baseRowId, defaultRowCommitVersion } = add
  return {
    kind: 'remove',
    path,
    deletionTimestamp: Date.now(),
    dataChange,
    extendedFileMetadata: true,
    partitionValues,
    size,
    // A reader of the change feed needs the row count of a file that has a deletion vector.
    stats: deletionVector && add.stats,
    tags,
    deletionVector,
    baseRowId,
    defaultRowCommitVersion,
  }
}
