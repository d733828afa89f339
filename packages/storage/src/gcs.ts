/**
 * Google Cloud Storage. Needs `@google-cloud/storage`.
 * @module @siltlake/storage/gcs
 */
import type { Storage } from '@google-cloud/storage'
import { parseRoot } from './clouds/sdk.ts'
import { objectStore } from './remote/object-store.ts'
import type { RequestOptions } from './remote/requests.ts'
import type { CloudStore } from './store.ts'

export interface GcsStoreOptions extends RequestOptions {
  /** Used as it is. Without one, the store has the application's default credentials. */
  readonly client?: Storage
}

const SYNTAX = { name: 'gcsStore', schemes: ['gs'], host: /^\w[\w.-]*$/, example: 'gs://lake' }

/** A bucket, given as `lake` or `gs://lake`. */
export function gcsStore(bucket: string, options: GcsStoreOptions = {}): CloudStore {
  const { url, host } = parseRoot(SYNTAX, bucket, options)
  return objectStore(url, options, async () => (await import('./clouds/gcs-driver.ts')).gcsDriver(host, options.client))
}
