import {
  DeltaError,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  messageOf,
  parseJson,
  stringifyJson,
} from '@siltlake/core/internal'
import type { Action, AddFile, DeletionVector, Metadata, PartitionValues, RemoveFile, StringMap } from './actions.ts'

type Member = JsonValue | undefined

const NO_PARTITION: PartitionValues = Object.freeze({})

/** Parses one line of a commit. An action that the protocol does not define is ignored, as it says. */
export function parseAction(line: string, path: string): Action | undefined {
  try {
    const json = JSON.parse(line) as JsonValue
    if (!isJsonObject(json)) throw new Error('a line is not an object')
    // File actions are nearly all of a log, and only a row id in one can outgrow a double.
    const file = (json.add ?? json.remove) as JsonObject | undefined
    const exact = file && Number.isSafeInteger(file.baseRowId ?? 0)
    return actionFromJson(exact ? json : (parseJson(line) as JsonObject))
  } catch (cause) {
    throw corruptLog(path, cause)
  }
}

export function corruptLog(path: string, cause: unknown): DeltaError {
  if (cause instanceof DeltaError) return cause
  return new DeltaError('CORRUPT_LOG', `The log file ${path} is damaged: ${messageOf(cause)}`, { path, cause })
}

/** Reads an action from its JSON form, which a checkpoint's row has too. Throws a plain error on a malformed one. */
export function actionFromJson(json: JsonObject): Action | undefined {
  if (json.add != null) return addFromJson(object(json.add, 'add'))
  if (json.remove != null) return removeFromJson(object(json.remove, 'remove'))
  if (json.metaData != null) return metadataFromJson(object(json.metaData, 'metaData'))
  if (isJsonObject(json.commitInfo)) return { kind: 'commitInfo', fields: json.commitInfo }
  if (json.protocol != null) {
    const body = object(json.protocol, 'protocol')
    return {
      kind: 'protocol',
      minReaderVersion: count(body.minReaderVersion, 'minReaderVersion'),
      minWriterVersion: count(body.minWriterVersion, 'minWriterVersion'),
      readerFeatures: optional(body.readerFeatures, texts, 'readerFeatures'),
      writerFeatures: optional(body.writerFeatures, texts, 'writerFeatures'),
    }
  }
  if (json.txn != null) {
    const body = object(json.txn, 'txn')
    const lastUpdated = optional(body.lastUpdated, count, 'lastUpdated')
    return { kind: 'txn', appId: text(body.appId, 'appId'), version: long(body.version, 'version'), lastUpdated }
  }
  if (json.domainMetadata != null) {
    const { domain, configuration, removed } = object(json.domainMetadata, 'domainMetadata')
    return {
      kind: 'domainMetadata',
      domain: text(domain, 'domain'),
      configuration: text(configuration ?? '', 'configuration'),
      removed: removed === true,
    }
  }
  if (json.cdc != null) {
    const { path, partitionValues, size, tags } = addFromJson(object(json.cdc, 'cdc'))
    return { kind: 'cdc', path, partitionValues, size, dataChange: false, tags }
  }
  if (json.sidecar != null) {
    const { path, sizeInBytes, modificationTime } = object(json.sidecar, 'sidecar')
    return {
      kind: 'sidecar',
      path: text(path, 'path'),
      sizeInBytes: quantity(sizeInBytes, 'sizeInBytes'),
      modificationTime: count(modificationTime ?? 0, 'modificationTime'),
    }
  }
  if (json.checkpointMetadata == null) return undefined
  return {
    kind: 'checkpointMetadata',
    version: count(object(json.checkpointMetadata, 'checkpointMetadata').version, 'version'),
  }
}

export function addFromJson(body: JsonObject): AddFile {
  return {
    kind: 'add',
    path: text(body.path, 'path'),
    partitionValues: optional(body.partitionValues, partition, 'partitionValues') ?? NO_PARTITION,
    size: quantity(body.size, 'size'),
    modificationTime: count(body.modificationTime ?? 0, 'modificationTime'),
    dataChange: body.dataChange !== false,
    stats: typeof body.stats === 'string' && body.stats !== '' ? body.stats : undefined,
    tags: optional(body.tags, textMap, 'tags'),
    deletionVector: optional(body.deletionVector, deletionVector, 'deletionVector'),
    baseRowId: optional(body.baseRowId, long, 'baseRowId'),
    defaultRowCommitVersion: optional(body.defaultRowCommitVersion, count, 'defaultRowCommitVersion'),
    clusteringProvider: optional(body.clusteringProvider, text, 'clusteringProvider'),
  }
}

export function removeFromJson(body: JsonObject): RemoveFile {
  return {
    kind: 'remove',
    path: text(body.path, 'path'),
    deletionTimestamp: optional(body.deletionTimestamp, count, 'deletionTimestamp'),
    dataChange: body.dataChange !== false,
    extendedFileMetadata: typeof body.extendedFileMetadata === 'boolean' ? body.extendedFileMetadata : undefined,
    partitionValues: optional(body.partitionValues, partition, 'partitionValues'),
    size: optional(body.size, count, 'size'),
    stats: typeof body.stats === 'string' ? body.stats : undefined,
    tags: optional(body.tags, textMap, 'tags'),
    deletionVector: optional(body.deletionVector, deletionVector, 'deletionVector'),
    baseRowId: optional(body.baseRowId, long, 'baseRowId'),
    defaultRowCommitVersion: optional(body.defaultRowCommitVersion, count, 'defaultRowCommitVersion'),
  }
}

function metadataFromJson(body: JsonObject): Metadata {
  const format = optional(body.format, object, 'format')
  return {
    kind: 'metaData',
    id: text(body.id, 'id'),
    name: optional(body.name, text, 'name'),
    description: optional(body.description, text, 'description'),
    format: {
      provider: text(format?.provider ?? 'parquet', 'provider'),
      options: textMap(format?.options ?? {}, 'options'),
    },
    schemaString: text(body.schemaString ?? '{"type":"struct","fields":[]}', 'schemaString'),
    partitionColumns: texts(body.partitionColumns ?? [], 'partitionColumns'),
    configuration: textMap(body.configuration ?? {}, 'configuration'),
    createdTime: optional(body.createdTime, count, 'createdTime'),
  }
}

function deletionVector(value: Member, name: string): DeletionVector | undefined {
  const body = object(value, name)
  // Some writers turn an absent vector into one with empty members when they write a checkpoint.
  if (!body.storageType) return undefined
  return {
    storageType: text(body.storageType, 'storageType'),
    pathOrInlineDv: text(body.pathOrInlineDv, 'pathOrInlineDv'),
    offset: optional(body.offset, quantity, 'offset'),
    sizeInBytes: quantity(body.sizeInBytes, 'sizeInBytes'),
    cardinality: quantity(body.cardinality, 'cardinality'),
  }
}

function optional<T>(value: Member, read: (value: Member, name: string) => T, name: string): T | undefined {
  return value === null || value === undefined ? undefined : read(value, name)
}

function malformed(value: Member, name: string): never {
  throw new Error(value == null ? `an action has no ${name}` : `${name} cannot be ${stringifyJson(value).slice(0, 80)}`)
}

function object(value: Member, name: string): JsonObject {
  return isJsonObject(value) ? value : malformed(value, name)
}

function text(value: Member, name: string): string {
  return typeof value === 'string' ? value : malformed(value, name)
}

function texts(value: Member, name: string): string[] {
  return Array.isArray(value) ? value.map((item: Member) => text(item, name)) : malformed(value, name)
}

function count(value: Member, name: string): number {
  return typeof value === 'number' ? value : typeof value === 'bigint' ? Number(value) : malformed(value, name)
}

/** A number of bytes or rows, on which reads rely. */
function quantity(value: Member, name: string): number {
  const number = count(value, name)
  if (!Number.isSafeInteger(number) || number < 0) throw new Error(`${name} cannot be ${number}`)
  return number
}

function long(value: Member, name: string): bigint {
  return typeof value === 'bigint' || Number.isInteger(value) ? BigInt(value as number) : malformed(value, name)
}

function asText(value: Member): string {
  return typeof value === 'string' ? value : stringifyJson(value)
}

function textMap(value: Member, name: string): StringMap {
  const entries = Object.entries(object(value, name)).filter(([, member]) => member !== null)
  return Object.fromEntries(entries.map(([key, member]) => [key, asText(member)]))
}

function partition(value: Member, name: string): PartitionValues {
  const entries = Object.entries(object(value, name))
  if (entries.length === 0) return NO_PARTITION
  if (entries.every(([, member]) => member === null || typeof member === 'string')) return value as PartitionValues
  return Object.fromEntries(entries.map(([key, member]) => [key, member === null ? null : asText(member)]))
}
