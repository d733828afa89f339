import { decodeUtf8, encodeUtf8, hasCode, stringifyJson } from '@siltlake/core/internal'
import { actionBody } from './actions/to-json.ts'
import { checksumName } from './segment/log-names.ts'
import type { TableSnapshot } from './snapshot.ts'

export interface Totals {
  readonly numFiles: number
  readonly sizeInBytes: number
}

interface ChecksumJson {
  readonly numFiles?: number
  readonly tableSizeBytes?: number
  readonly metadata?: { readonly id?: string }
}

/** What the version's checksum file says of its files; undefined when there is none that can be read. */
export async function readChecksum(
  { table: { root }, version, id }: TableSnapshot,
  signal?: AbortSignal,
): Promise<Totals | undefined> {
  try {
    const json = JSON.parse(
      decodeUtf8(await root.store.read(root.logFile(checksumName(version)), { signal })),
    ) as ChecksumJson | null
    const { numFiles, tableSizeBytes: sizeInBytes, metadata } = json ?? {}
    const usable = isCount(numFiles) && isCount(sizeInBytes) && (metadata?.id ?? id) === id
    return usable ? { numFiles, sizeInBytes } : undefined
  } catch (error) {
    if (error instanceof SyntaxError || hasCode(error, 'FILE_NOT_FOUND')) return undefined
    throw error
  }
}

function isCount(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) >= 0
}

export async function writeChecksum(
  snapshot: TableSnapshot,
  totals: Totals,
  commit: { txnId: string; inCommitTimestamp?: number },
): Promise<void> {
  const { root } = snapshot.table
  const { metadata, protocol, domains } = snapshot.state
  const json = stringifyJson({
    txnId: commit.txnId,
    tableSizeBytes: totals.sizeInBytes,
    numFiles: totals.numFiles,
    numMetadata: 1,
    numProtocol: 1,
    inCommitTimestampOpt: commit.inCommitTimestamp,
    domainMetadata: [...domains.values()].map(actionBody),
    metadata: actionBody(metadata),
    protocol: actionBody(protocol),
  })
  await root.create(root.logFile(checksumName(snapshot.version)), encodeUtf8(`${json}\n`))
}
