import { crc32, decodeUtf8, DeltaError, encodeUtf8, isRecord } from '@siltlake/core/internal'
import type { TableMark } from '@siltlake/write/internal'

const FORMAT = 'siltlake-stream'
const FORMAT_VERSION = 1
const RECORD_NAME = /^\d{20}\.(?:planned|processed)\.json$/

interface BatchRecord {
  readonly streamId: string
  /** What must stay the same from run to run. */
  readonly definition: string
  readonly batchId: number
  /** The last batch that had input and has been processed; -1 if none has. */
  readonly delivered: number
}

/** Written before a batch runs, so that whoever runs it reads the same rows. */
export interface Planned extends BatchRecord {
  readonly stage: 'planned'
  /** The state before the batch. */
  readonly state?: unknown
  readonly plan: unknown
  readonly inputFiles: number
  /** False for a batch that only moves past commits with nothing to read. */
  readonly delivers: boolean
  /** The table that the batch is for, if there is one yet. */
  readonly target?: TableMark
}

/** Written once the consumer is done with a batch. */
export interface Processed extends BatchRecord {
  readonly stage: 'processed'
  /** The state after the batch. */
  readonly state: unknown
}

/** Each record is complete, so a run needs only the newest. */
export type CheckpointRecord = Planned | Processed

export function idPrefix(batchId: number): string {
  return String(batchId).padStart(20, '0')
}

/** Names sort in the order in which records are written. */
export function recordName({ batchId, stage }: Pick<CheckpointRecord, 'batchId' | 'stage'>): string {
  return `${idPrefix(batchId)}.${stage}.json`
}

export function isRecordName(name: string): boolean {
  return RECORD_NAME.test(name)
}

function checksumOf(record: unknown): number {
  return crc32(encodeUtf8(JSON.stringify(record ?? null)))
}

export function recordToBytes(record: CheckpointRecord): Uint8Array {
  return encodeUtf8(
    `${JSON.stringify({ format: FORMAT, version: FORMAT_VERSION, crc32: checksumOf(record), record })}\n`,
  )
}

export function recordFromBytes(bytes: Uint8Array, path: string): CheckpointRecord {
  const file = parse(bytes)
  if (file?.format === FORMAT && file.version !== FORMAT_VERSION) {
    const message = `${path} is in a newer checkpoint format than version ${FORMAT_VERSION}; upgrade Siltlake`
    throw new DeltaError('UNSUPPORTED_FEATURE', message, { path })
  }
  if (file?.format === FORMAT && file.crc32 === checksumOf(file.record)) return file.record as CheckpointRecord
  throw new DeltaError('CORRUPT_FILE', `The checkpoint file ${path} is damaged, or was not written by a stream`, {
    path,
  })
}

function parse(bytes: Uint8Array): Record<string, unknown> | undefined {
  try {
    const json: unknown = JSON.parse(decodeUtf8(bytes))
    return isRecord(json) ? json : undefined
  } catch {
    return undefined
  }
}
