// The requests of Cloud Storage that its SDK has no call for.
import type { FileMetadata, Storage } from '@google-cloud/storage'
import { type ObjectInfo, type Upload, WRITE_ID } from '../remote/driver.ts'
import { Fault } from '../remote/fault.ts'

const INCOMPLETE = 308

export function infoOf({ size, generation, updated, metadata }: FileMetadata): ObjectInfo {
  const writeId = metadata?.[WRITE_ID]
  return {
    size: Number(size ?? 0),
    tag: String(generation),
    modifiedAt: Date.parse(updated ?? '') || Date.now(),
    writeId: typeof writeId === 'string' ? writeId : undefined,
  }
}

/**
 * Sends chunks to a session, whose URL is its own authorisation.
 * @see https://cloud.google.com/storage/docs/performing-resumable-uploads
 */
export function resumableUpload(session: string): Upload {
  let finished: ObjectInfo | undefined
  /** How many bytes the service has confirmed. It ignores those that it is sent twice. */
  let kept = 0

  async function put(range: string, body: Uint8Array, signal: AbortSignal): Promise<number> {
    const headers = { 'content-range': `bytes ${range}` }
    const reply = await fetch(session, { method: 'PUT', headers, body: body as BodyInit, signal, redirect: 'manual' })
    const text = await reply.text()
    if (reply.status === INCOMPLETE) return Number(/-(\d+)$/.exec(reply.headers.get('range') ?? '')?.[1] ?? -1) + 1
    if (!reply.ok) throw new Fault('', reply.statusText, reply.status, reply.headers.get('retry-after'))
    finished = infoOf(JSON.parse(text) as FileMetadata)
    return finished.size
  }

  return {
    lanes: 1,
    async send({ offset, bytes, last }, { signal }) {
      const end = offset + bytes.length
      if (kept < offset || kept >= end) throw new Fault('BadUpload', `the server has ${kept} bytes, not ${offset}`)
      kept = await put(`${kept}-${end - 1}/${last ? end : '*'}`, bytes.subarray(kept - offset), signal)
      if (kept !== end) throw new Fault('ShortWrite', `the server kept ${kept} of ${end} bytes`)
    },
    complete: () =>
      finished
        ? Promise.resolve(finished)
        : Promise.reject(new Fault('BadUpload', 'the server did not finish the upload')),
    async abort({ signal }) {
      await (await fetch(session, { method: 'DELETE', signal })).body?.cancel()
    },
  }
}

/**
 * Gives the keys that the reply does not show to be deleted.
 * @see https://cloud.google.com/storage/docs/batch
 */
export async function deleteInBatch(storage: Storage, bucket: string, keys: readonly string[]): Promise<string[]> {
  const boundary = crypto.randomUUID()
  const parts = keys.map((key, index) => {
    const request = `DELETE /storage/v1/b/${bucket}/o/${encodeURIComponent(key)} HTTP/1.1`
    return `--${boundary}\r\nContent-Type: application/http\r\nContent-ID: <${index}>\r\n\r\n${request}\r\n\r\n\r\n`
  })
  const request = {
    method: 'POST',
    uri: `${storage.apiEndpoint}/batch/storage/v1`,
    headers: { 'Content-Type': `multipart/mixed; boundary=${boundary}` },
    body: `${parts.join('')}--${boundary}--\r\n`,
  }
  const reply = await new Promise<string>((resolve, reject) => {
    storage.makeAuthenticatedRequest(request, (error: Error | null, body?: unknown) =>
      error ? reject(error) : resolve(String(body)),
    )
  })
  const answers = reply.matchAll(/^Content-ID: <response-(\d+)>.*?^HTTP\/[\d.]+ (\d+)/gims)
  const gone = new Set(Array.from(answers, ([, index, status]) => (status.startsWith('2') ? Number(index) : -1)))
  return keys.filter((_, index) => !gone.has(index))
}
