import type { BlobServiceClient, BlockBlobClient, ContainerClient } from '@azure/storage-blob'
import { prepareForSdk } from '#platform'
import { download } from '../remote/body.ts'
import {
  type Attempt,
  bareTag,
  type Driver,
  type ListPage,
  type ListRequest,
  type Upload,
  WRITE_ID,
} from '../remote/driver.ts'
import { Fault } from '../remote/fault.ts'
import { azureClient } from './azure-client.ts'
import { bareEndpoint } from './sdk.ts'

const MICROSOFT = /^https:\/\/\w+\.blob\.core\.(windows\.net|chinacloudapi\.cn|usgovcloudapi\.net)$/
const IF_ABSENT = { ifNoneMatch: '*' }
const COPY_POLL_MILLIS = 250

export async function azureDriver(name: string, host: string | undefined, given?: BlobServiceClient): Promise<Driver> {
  const service = given ?? (await azureClient(host, prepareForSdk()))
  const container = service.getContainerClient(name)
  const endpoint = bareEndpoint(service.url)
  const blob = (key: string): BlockBlobClient => container.getBlockBlobClient(key)
  return {
    identity: `azure:${endpoint}/${name}`,
    isGenuine: MICROSOFT.test(endpoint),
    async get(key, start, end, attempt) {
      const options = { abortSignal: attempt.signal, maxRetryRequests: 0 }
      const reply = await blob(key).download(start, end === undefined ? undefined : end - start, options)
      const { contentLength, contentRange, readableStreamBody } = reply
      const chunks = (readableStreamBody ?? [
        new Uint8Array(await (await reply.blobBody!).arrayBuffer()),
      ]) as AsyncIterable<Uint8Array>
      const fetched = await download({ ...versionOf(reply), chunks, contentLength, contentRange }, start, end, attempt)
      refuseFolder(reply)
      return fetched
    },
    async head(key, { signal: abortSignal }) {
      const reply = await blob(key).getProperties({ abortSignal })
      refuseFolder(reply)
      return { ...versionOf(reply), size: reply.contentLength ?? 0, writeId: reply.metadata?.[WRITE_ID] }
    },
    list: (request, attempt) => listPage(container, request, attempt),
    async put(key, bytes, { writeId, ifAbsent }, { signal: abortSignal }) {
      const options = { abortSignal, metadata: { [WRITE_ID]: writeId }, conditions: ifAbsent ? IF_ABSENT : {} }
      return versionOf(await blob(key).upload(bytes, bytes.length, options))
    },
    beginUpload: (key, writeId) => Promise.resolve(blockUpload(blob(key), writeId)),
    delete: (key, { signal: abortSignal }) => blob(key).delete({ abortSignal }),
    bulk: {
      size: 256,
      async delete(keys, { signal: abortSignal }) {
        const { subResponses } = await container.getBlobBatchClient().deleteBlobs(keys.map(blob), { abortSignal })
        return keys.filter((_, index) => subResponses[index]?.status !== 202)
      },
    },
    copyLimit: Infinity,
    async copy({ bucket, key }, to, { signal: abortSignal }) {
      const { url } = service.getContainerClient(bucket).getBlobClient(key)
      const options = { abortSignal, conditions: IF_ABSENT, intervalInMs: COPY_POLL_MILLIS }
      const poller = await blob(to).beginCopyFromURL(url, options)
      abortSignal.addEventListener('abort', () => poller.stopPolling())
      await poller.pollUntilDone()
    },
  }
}

async function listPage(
  container: ContainerClient,
  { prefix, next }: ListRequest,
  attempt: Attempt,
): Promise<ListPage> {
  const options = { prefix: prefix || undefined, includeMetadata: true, abortSignal: attempt.signal }
  const page = await container.listBlobsByHierarchy('/', options).byPage({ continuationToken: next }).next()
  if (page.done) throw new Fault('BadListing', 'the answer is not a listing')
  const { segment, continuationToken } = page.value
  return {
    objects: segment.blobItems
      .filter((item) => !isFolder(item))
      .map(({ name, properties }) => ({ ...versionOf(properties), key: name, size: properties.contentLength ?? 0 })),
    prefixes: (segment.blobPrefixes ?? []).map(({ name }) => name),
    next: continuationToken || undefined,
  }
}

function blockUpload(blob: BlockBlobClient, writeId: string): Upload {
  const blocks: string[] = []
  return {
    lanes: 4,
    async send({ index, bytes }, { signal: abortSignal }) {
      // The blocks of two writers must not mix, and all ids must have one length.
      blocks[index] = btoa(writeId + String(index).padStart(6, '0'))
      await blob.stageBlock(blocks[index], bytes, bytes.length, { abortSignal })
    },
    complete: async ({ signal: abortSignal }) =>
      versionOf(await blob.commitBlockList(blocks, { abortSignal, metadata: { [WRITE_ID]: writeId } })),
    // Azure has no such request, and drops uncommitted blocks after a week.
    abort: () => Promise.resolve(),
  }
}

/** Data Lake Storage, and Hadoop on plain blobs, keep a folder as an empty blob. */
function isFolder({ metadata }: { metadata?: Record<string, string> }): boolean {
  return metadata?.hdi_isfolder === 'true'
}

function refuseFolder(reply: { metadata?: Record<string, string> }): void {
  if (isFolder(reply)) throw new Fault('BlobNotFound', 'it is a folder', 404)
}

function versionOf({ etag, lastModified }: { etag?: string; lastModified?: Date }): {
  tag: string
  modifiedAt: number
} {
  return { tag: bareTag(etag), modifiedAt: lastModified?.getTime() ?? Date.now() }
}
