import {
  decodeUtf8,
  hasCode,
  isJsonObject,
  type JsonObject,
  type OperationOptions,
  parseJson,
  schemaFromJson,
  schemaToJson,
} from '@siltlake/core/internal'
import {
  actionFromJson,
  featuresOf,
  type LogEntry,
  type Metadata,
  type Protocol,
  type TableSnapshot,
} from '@siltlake/log/internal'
import { amount, Faults, orFault } from './findings.ts'
import type { Finding } from './report.ts'

/** Each one costs a replay of the log. */
const MOST_CHECKSUMS = 20
const ADVICE = 'Delete the checksum files named in this finding: they are optional, and the log is the truth'

/** Writers derive each checksum from the one before, so they are checked from the newest back to one that holds. */
export async function checkChecksums(
  latest: TableSnapshot,
  entries: readonly LogEntry[],
  { signal }: OperationOptions,
): Promise<Finding[]> {
  const { table } = latest
  const [wrong, unreadable] = [new Faults(), new Faults()]
  const files = entries.filter(({ kind, version }) => kind === 'checksum' && version <= latest.version)
  for (const { version, info } of files.slice(-MOST_CHECKSUMS).reverse()) {
    const path = table.root.display(info.path)
    const json = await orFault(async () => parseJson(decodeUtf8(await table.root.store.read(info.path, { signal }))))
    if (hasCode(json, 'FILE_NOT_FOUND')) break
    if (json instanceof Error || !isJsonObject(json)) {
      unreadable.add(path, `${path} is not a JSON object`)
      continue
    }
    const snapshot = version === latest.version ? latest : await orFault(() => table.at(version, signal))
    if (snapshot instanceof Error) break
    const fault = await orFault(() => difference(json, snapshot, signal))
    // An older version that cannot be replayed is a finding of its own.
    if (fault === undefined || fault instanceof Error) break
    wrong.add(path, `${path} ${fault}`)
  }
  return [
    ...wrong.report({
      code: 'CHECKSUM_MISMATCH',
      severity: 'damage',
      message: `The log disagrees with ${amount(wrong.count, 'checksum file')}, which Spark trusts`,
      advice: `${ADVICE}. If a commit file was edited by hand, put that back instead`,
    }),
    ...unreadable.report({
      code: 'UNREADABLE_CHECKSUM',
      severity: 'warning',
      message: `${amount(unreadable.count, 'checksum file')} cannot be read`,
      advice: ADVICE,
    }),
  ]
}

async function difference(
  json: JsonObject,
  snapshot: TableSnapshot,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const actual = { numFiles: 0, tableSizeBytes: 0, numDeletionVectorsOpt: 0, numDeletedRecordsOpt: 0 }
  for await (const page of snapshot.filePages(signal)) {
    for (const { size, deletionVector } of page) {
      actual.numFiles++
      actual.tableSizeBytes += size
      actual.numDeletionVectorsOpt += deletionVector ? 1 : 0
      actual.numDeletedRecordsOpt += deletionVector?.cardinality ?? 0
    }
  }
  for (const [key, value] of Object.entries(actual)) {
    const stated = json[key] ?? value
    if (Number(stated) !== value) return `gives ${key} as ${Number(stated)}, and the log comes to ${value}`
  }
  const { protocol, metadata } = json
  if (protocol && !agrees({ protocol }, snapshot.protocol, protocolKey)) return 'has another protocol'
  if (metadata && !agrees({ metaData: metadata }, snapshot.metadata, metadataKey))
    return 'has another schema, other properties or another id'
  return undefined
}

function agrees<T>(line: JsonObject, actual: T, keyOf: (action: T) => unknown): boolean {
  try {
    return JSON.stringify(keyOf(actionFromJson(line) as T)) === JSON.stringify(keyOf(actual))
  } catch {
    return false
  }
}

function protocolKey(protocol: Protocol): unknown {
  return [protocol.minReaderVersion, protocol.minWriterVersion, featuresOf(protocol).sort()]
}

function metadataKey({ id, schemaString, partitionColumns, configuration }: Metadata): unknown {
  const properties = Object.keys(configuration).sort()
  return [
    id,
    schemaToJson(schemaFromJson(schemaString)),
    partitionColumns,
    properties.map((key) => [key, configuration[key]]),
  ]
}
