/**
 * Amazon S3 and its compatibles. Needs `@aws-sdk/client-s3`.
 * @module @siltlake/storage/s3
 */
import type { S3Client } from '@aws-sdk/client-s3'
import { parseRoot } from './clouds/sdk.ts'
import { objectStore } from './remote/object-store.ts'
import type { RequestOptions } from './remote/requests.ts'
import type { CloudStore } from './store.ts'

export interface S3StoreOptions extends RequestOptions {
  /** Used as it is. Without one, credentials, region and endpoint come from the environment, as for any AWS tool. */
  readonly client?: S3Client
}

const SYNTAX = { name: 's3Store', schemes: ['s3', 's3a', 's3n'], host: /^\w[\w.-]*$/, example: 's3://lake' }

/** A bucket, given as `lake`, `s3://lake` or `s3a://lake`. */
export function s3Store(bucket: string, options: S3StoreOptions = {}): CloudStore {
  const { url, host } = parseRoot(SYNTAX, bucket, options)
  return objectStore(url, options, async (concurrency) =>
    (await import('./clouds/s3-driver.ts')).s3Driver(host, options.client, concurrency),
  )
}
