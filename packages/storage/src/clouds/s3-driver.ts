import type * as Sdk from '@aws-sdk/client-s3'
import { prepareForSdk } from '#platform'
import { chunksOf, download } from '../remote/body.ts'
import { bareTag, type Driver, encodeKey, type ListPage, rangeHeader, type Upload, WRITE_ID } from '../remote/driver.ts'
import { Fault } from '../remote/fault.ts'
import { givenConnection, ownConnection, type S3Connection } from './s3-client.ts'
import { sdkMissing } from './sdk.ts'

const AMAZON = /^https:\/\/[^/]+\.amazonaws\.com(\.cn)?$/
/** The buckets of S3 Express One Zone, which list in no order and cannot start after a key. */
const DIRECTORY_BUCKET = /--x-s3$/

export async function s3Driver(Bucket: string, given: Sdk.S3Client | undefined, concurrency: number): Promise<Driver> {
  const env = prepareForSdk()
  const sdk = await import('@aws-sdk/client-s3').catch(sdkMissing('@aws-sdk/client-s3', 'S3'))
  const connection = await (given ? givenConnection(given) : ownConnection(sdk, env, concurrency))
  const { endpoint } = connection
  return {
    identity: `s3:${endpoint ?? 'amazon'}/${Bucket}`,
    // A caller's client can reach another service in ways that its settings do not show.
    isGenuine: !given && (endpoint === undefined || AMAZON.test(endpoint)),
    isUnordered: DIRECTORY_BUCKET.test(Bucket),
    async get(Key, start, end, attempt) {
      const command = new sdk.GetObjectCommand({ Bucket, Key, Range: rangeHeader(start, end) })
      const reply = await connection.use((client) => client.send(command, { abortSignal: attempt.signal }))
      const { Body: body, ContentLength: contentLength, ContentRange: contentRange } = reply
      const chunks = body instanceof ReadableStream ? chunksOf(body) : (body as AsyncIterable<Uint8Array>)
      return download({ ...versionOf(reply), chunks, contentLength, contentRange }, start, end, attempt)
    },
    async head(Key, { signal: abortSignal }) {
      const command = new sdk.HeadObjectCommand({ Bucket, Key })
      const reply = await connection.use((client) => client.send(command, { abortSignal }))
      return { ...versionOf(reply), size: reply.ContentLength ?? 0, writeId: reply.Metadata?.[WRITE_ID] }
    },
    async list({ prefix: Prefix, after, next }, { signal: abortSignal }) {
      const from = next ? { ContinuationToken: next } : { StartAfter: after }
      const command = new sdk.ListObjectsV2Command({ Bucket, Prefix, Delimiter: '/', EncodingType: 'url', ...from })
      return toPage(await connection.use((client) => client.send(command, { abortSignal })))
    },
    async put(Key, Body, { writeId, ifAbsent }, { signal: abortSignal }) {
      const IfNoneMatch = ifAbsent ? '*' : undefined
      const command = new sdk.PutObjectCommand({ Bucket, Key, Body, IfNoneMatch, Metadata: { [WRITE_ID]: writeId } })
      return { tag: bareTag((await connection.use((client) => client.send(command, { abortSignal }))).ETag) }
    },
    async beginUpload(Key, writeId, { signal: abortSignal }) {
      const command = new sdk.CreateMultipartUploadCommand({ Bucket, Key, Metadata: { [WRITE_ID]: writeId } })
      const { UploadId } = await connection.use((client) => client.send(command, { abortSignal }))
      return multipartUpload(sdk, connection, { Bucket, Key, UploadId })
    },
    async delete(Key, { signal: abortSignal }) {
      await connection.use((client) => client.send(new sdk.DeleteObjectCommand({ Bucket, Key }), { abortSignal }))
    },
    bulk: {
      size: 1000,
      async delete(keys, { signal: abortSignal }) {
        const command = new sdk.DeleteObjectsCommand({ Bucket, Delete: { Objects: keys.map((Key) => ({ Key })) } })
        const { Deleted = [] } = await connection.use((client) => client.send(command, { abortSignal }))
        const gone = new Set(Deleted.map(({ Key }) => Key))
        return keys.filter((key) => !gone.has(key))
      },
    },
    copyLimit: 5 * 2 ** 30,
    async copy({ bucket, key }, Key, { signal: abortSignal }) {
      const CopySource = `${bucket}/${encodeKey(key)}`
      const command = new sdk.CopyObjectCommand({ Bucket, Key, CopySource, IfNoneMatch: '*' })
      await connection.use((client) => client.send(command, { abortSignal }))
    },
  }
}

function multipartUpload(
  sdk: typeof Sdk,
  connection: S3Connection,
  target: { Bucket: string; Key: string; UploadId: string | undefined },
): Upload {
  const Parts: Sdk.CompletedPart[] = []
  return {
    lanes: 4,
    async send({ index, bytes }, { signal: abortSignal }) {
      const command = new sdk.UploadPartCommand({ ...target, PartNumber: index + 1, Body: bytes })
      const { ETag } = await connection.use((client) => client.send(command, { abortSignal }))
      Parts[index] = { PartNumber: index + 1, ETag }
    },
    async complete({ signal: abortSignal }) {
      const command = new sdk.CompleteMultipartUploadCommand({ ...target, MultipartUpload: { Parts } })
      return { tag: bareTag((await connection.use((client) => client.send(command, { abortSignal }))).ETag) }
    },
    async abort({ signal: abortSignal }) {
      await connection.use((client) => client.send(new sdk.AbortMultipartUploadCommand(target), { abortSignal }))
    },
  }
}

function toPage(reply: Sdk.ListObjectsV2CommandOutput): ListPage {
  // A listing that passed for complete would hide commits.
  if (reply.IsTruncated === undefined && reply.Name === undefined)
    throw new Fault('BadListing', 'the answer is not a listing; check the endpoint')
  if (reply.IsTruncated && !reply.NextContinuationToken)
    throw new Fault('BadListing', 'the server cut the listing short, and gave no way to go on')
  const decode = (text = ''): string =>
    reply.EncodingType === 'url' ? decodeURIComponent(text.replaceAll('+', ' ')) : text
  return {
    objects: (reply.Contents ?? []).map((object) => ({
      ...versionOf(object),
      key: decode(object.Key),
      size: object.Size ?? 0,
    })),
    prefixes: (reply.CommonPrefixes ?? []).map(({ Prefix }) => decode(Prefix)),
    next: reply.IsTruncated ? reply.NextContinuationToken : undefined,
  }
}

function versionOf({ ETag, LastModified }: { ETag?: string; LastModified?: Date }): {
  tag: string
  modifiedAt: number
} {
  return { tag: bareTag(ETag), modifiedAt: LastModified?.getTime() ?? Date.now() }
}
