import type { FileInfo } from '@siltlake/storage'
import { baseName } from '@siltlake/storage/internal'

/** A file in `_delta_log`, with what its name says. */
export type LogEntry = { readonly version: number; readonly info: FileInfo } & (
  | { readonly kind: 'commit' | 'checksum' }
  | { readonly kind: 'compaction'; readonly endVersion: number }
  | { readonly kind: 'checkpoint'; readonly parts: number; readonly v2Name: boolean }
)

export const LAST_CHECKPOINT = '_last_checkpoint'
export const SIDECAR_FOLDER = '_sidecars'

const NAME =
  /^(\d{20})\.(?:(json)|(crc)|(\d{20})\.compacted\.json|checkpoint\.(?:parquet|\d{10}\.(\d{10})\.parquet|([\w-]+)\.(?:json|parquet)))$/

export function versionPrefix(version: number): string {
  return String(version).padStart(20, '0')
}

export function commitName(version: number): string {
  return `${versionPrefix(version)}.json`
}

export function checksumName(version: number): string {
  return `${versionPrefix(version)}.crc`
}

export function toLogEntry(info: FileInfo): LogEntry | undefined {
  const match = NAME.exec(baseName(info.path))
  if (!match) return undefined
  const [, digits, commit, checksum, endVersion, parts = '1', uuid] = match
  const version = Number(digits)
  if (commit || checksum) return { kind: commit ? 'commit' : 'checksum', version, info }
  if (endVersion) return { kind: 'compaction', version, endVersion: Number(endVersion), info }
  return { kind: 'checkpoint', version, parts: Number(parts), v2Name: uuid !== undefined, info }
}
