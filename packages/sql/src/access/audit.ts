// The audit log: a line of JSON for each event. On a disk they are appended to a file for each day. An object store
// cannot append, so there each has a file of its own.
import { appendFile, mkdir } from 'node:fs/promises'
import { decodeUtf8, DeltaError, encodeUtf8, messageOf } from '@siltlake/core/internal'
import type { FileInfo, Store } from '@siltlake/storage'
import { displayPlace, isUrl } from '@siltlake/storage/internal'
import { parseObject } from '../workspace/versions.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { ACCESS_FOLDER, closeFolder, PRIVATE_FILE } from './private-store.ts'

export interface AuditEvent {
  /** `LOGIN`, `LOGIN FAILED`, `REFUSED`, or the kind of a statement. */
  readonly event: string
  /** Who did it. Absent for a session that has the files themselves, and for a name that is nobody's. */
  readonly principal?: string
  /** Never the text of a statement, which can hold a password. */
  readonly detail: string
}

export interface AuditRecord extends AuditEvent {
  /** ISO 8601. */
  readonly time: string
}

const FORMAT_VERSION = 1
const RECORD_START = '{"formatVersion":'
const FOLDER = `${ACCESS_FOLDER}/audit`
const MOST_DETAIL_LENGTH = 2000
const BLOCK_BYTES = 2 ** 18

export async function audit(workspace: Workspace, { event, principal, detail }: AuditEvent): Promise<void> {
  const time = new Date().toISOString()
  const record = { formatVersion: FORMAT_VERSION, time, event, principal, detail: detail.slice(0, MOST_DETAIL_LENGTH) }
  const line = `${JSON.stringify(record).replace(/[^ -~]/g, escaped)}\n`
  const place = workspace.child(FOLDER)
  const path = displayPlace(place)
  if (isUrl(path)) {
    const name = `${time.replaceAll(':', '')}-${crypto.randomUUID()}.jsonl`
    await place.store.put(`${place.path}/${name}`, encodeUtf8(line))
    return
  }
  const append = (): Promise<void> => appendFile(`${path}/${time.slice(0, 10)}.jsonl`, line, { mode: PRIVATE_FILE })
  try {
    await append().catch(async () => {
      await closeFolder(displayPlace(workspace.child(ACCESS_FOLDER)))
      await mkdir(path, { recursive: true })
      await append()
    })
  } catch (cause) {
    throw new DeltaError('STORAGE_FAILED', `Cannot write the audit log: ${messageOf(cause)}`, { path, cause })
  }
}

/** Newest first. */
export async function readAudit(workspace: Workspace, limit: number, signal: AbortSignal): Promise<AuditRecord[]> {
  const { store, path } = workspace.child(FOLDER)
  const files: FileInfo[] = []
  for await (const entry of store.list(path, { signal })) {
    if (entry.kind === 'file' && entry.path.endsWith('.jsonl')) files.push(entry)
    if (files.length > 2 * limit) files.splice(0, files.length - limit)
  }
  const records: AuditRecord[] = []
  for (const file of files.reverse()) {
    for await (const line of linesBackwards(store, file, signal)) {
      if (records.length === limit) return records
      // After a crash, a line may start with part of another record.
      const record = parseObject(line.slice(line.lastIndexOf(RECORD_START)))
      if (record.formatVersion === FORMAT_VERSION) records.push(record as unknown as AuditRecord)
    }
  }
  return records
}

/** The log is ASCII, so a block can start anywhere. */
async function* linesBackwards(store: Store, { path, size }: FileInfo, signal: AbortSignal): AsyncGenerator<string> {
  let rest = ''
  for (let end = size; end > 0; end -= BLOCK_BYTES) {
    const block = await store.read(path, { start: Math.max(0, end - BLOCK_BYTES), end, signal })
    const [first, ...whole] = (decodeUtf8(block) + rest).split('\n')
    rest = first
    yield* whole.reverse()
  }
  yield rest
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
}
