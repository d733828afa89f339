import type { Bucket, File, FileMetadata, Storage } from '@google-cloud/storage'
import { prepareForSdk } from '#platform'
import { download } from '../remote/body.ts'
import {
  type Attempt,
  type Download,
  type Driver,
  type ListPage,
  type ListRequest,
  WRITE_ID,
} from '../remote/driver.ts'
import { deleteInBatch, infoOf, resumableUpload } from './gcs-requests.ts'
import { bareEndpoint, sdkMissing } from './sdk.ts'

const IF_ABSENT = { ifGenerationMatch: 0 }
const contentType = 'application/octet-stream'

export async function gcsDriver(name: string, given?: Storage): Promise<Driver> {
  const storage = given ?? (await ownClient())
  const bucket = storage.bucket(name)
  return {
    identity: `gcs:${bareEndpoint(storage.apiEndpoint)}/${name}`,
    isGenuine: storage.apiEndpoint === 'https://storage.googleapis.com',
    get: (key, start, end, attempt) => get(bucket.file(key), start, end, attempt),
    head: async (key) => infoOf((await bucket.file(key).getMetadata())[0]),
    list: (request) => listPage(bucket, request),
    async put(key, bytes, { writeId, ifAbsent }) {
      const file = bucket.file(key)
      await file.save(bytes, {
        resumable: false,
        // On a mismatch the SDK deletes the object, which must never happen to a commit that others may have read.
        validation: false,
        metadata: { contentType, metadata: { [WRITE_ID]: writeId } },
        preconditionOpts: ifAbsent ? IF_ABSENT : undefined,
      })
      return infoOf(file.metadata)
    },
    async beginUpload(key, writeId) {
      const metadata = { contentType, metadata: { [WRITE_ID]: writeId } }
      return resumableUpload((await bucket.file(key).createResumableUpload({ metadata }))[0])
    },
    delete: (key) => bucket.file(key).delete(),
    bulk: { size: 100, delete: (keys) => deleteInBatch(storage, name, keys) },
    copyLimit: Infinity,
    async copy(from, to) {
      await storage.bucket(from.bucket).file(from.key).copy(bucket.file(to), { preconditionOpts: IF_ABSENT })
    },
  }
}

async function ownClient(): Promise<Storage> {
  prepareForSdk()
  const sdk = await import('@google-cloud/storage').catch(sdkMissing('@google-cloud/storage', 'Google Cloud Storage'))
  const storage = new sdk.Storage({ retryOptions: { autoRetry: false } })
  // Unlike the SDKs of other languages, this one takes STORAGE_EMULATOR_HOST to include the API's path.
  storage.baseUrl = `${storage.apiEndpoint}/storage/v1`
  return storage
}

async function get(file: File, start: number, end: number | undefined, attempt: Attempt): Promise<Download> {
  const range = start === 0 && end === undefined ? {} : { start, end: end === undefined ? undefined : end - 1 }
  const stream = file.createReadStream({ ...range, validation: false, decompress: false })
  const chunks = stream[Symbol.asyncIterator]() as AsyncIterableIterator<Uint8Array>
  let headers: Record<string, string | undefined> = {}
  stream.on('response', (response: { headers: typeof headers }) => (headers = response.headers))
  // The request goes out when the stream is first read, and a refusal comes as its error.
  const first = await chunks.next()
  // No sooner, as the SDK throws where nobody can catch it if a reply comes for a stream that is gone.
  if (attempt.signal.aborted) stream.destroy()
  attempt.signal.addEventListener('abort', () => stream.destroy())
  const length = headers['content-length']
  const reply = {
    tag: headers['x-goog-generation'] ?? '',
    modifiedAt: Date.parse(headers['last-modified'] ?? '') || Date.now(),
    contentLength: length === undefined ? undefined : Number(length),
    contentRange: headers['content-range'],
    chunks: (async function* () {
      if (!first.done) yield first.value
      yield* chunks
    })(),
  }
  return download(reply, start, end, attempt).finally(() => stream.destroy())
}

async function listPage(bucket: Bucket, { prefix, after, next }: ListRequest): Promise<ListPage> {
  const query = {
    prefix,
    delimiter: '/',
    autoPaginate: false,
    ...(after && { startOffset: after }),
    ...(next && { pageToken: next }),
  }
  const [, , reply] = await bucket.getFiles(query)
  const {
    items = [],
    prefixes = [],
    nextPageToken,
  } = reply as { items?: FileMetadata[]; prefixes?: string[]; nextPageToken?: string }
  return { objects: items.map((item) => ({ ...infoOf(item), key: item.name ?? '' })), prefixes, next: nextPageToken }
}
