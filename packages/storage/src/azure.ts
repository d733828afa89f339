/**
 * Azure Blob Storage and Data Lake Storage. Needs `@azure/storage-blob`, and `@azure/identity` to sign in without a key.
 * @module @siltlake/storage/azure
 */
import type { BlobServiceClient } from '@azure/storage-blob'
import { parseRoot } from './clouds/sdk.ts'
import { objectStore } from './remote/object-store.ts'
import type { RequestOptions } from './remote/requests.ts'
import type { CloudStore } from './store.ts'

export interface AzureStoreOptions extends RequestOptions {
  /** Used as it is. Without one, the account and credentials come from the environment. */
  readonly client?: BlobServiceClient
}

const SYNTAX = {
  name: 'azureStore',
  schemes: ['az', 'abfss', 'abfs', 'wasbs', 'wasb'],
  // Credentials go to the host, so it must be one of Microsoft's.
  host: /^[\w$-]+(@[a-z\d]+\.(dfs|blob)\.(core\.(windows\.net|chinacloudapi\.cn|usgovcloudapi\.net)|fabric\.microsoft\.com))?$/,
  example: 'az://lake or abfss://lake@account.dfs.core.windows.net',
}

/** A container, given as `lake`, `az://lake` or `abfss://lake@account.dfs.core.windows.net`. */
export function azureStore(container: string, options: AzureStoreOptions = {}): CloudStore {
  const { url, host } = parseRoot(SYNTAX, container, options)
  const [name, accountHost] = host.split('@')
  return objectStore(url, options, async () =>
    (await import('./clouds/azure-driver.ts')).azureDriver(name, accountHost, options.client),
  )
}
