import type { TokenCredential } from '@azure/identity'
import type { BlobServiceClient, StorageSharedKeyCredential } from '@azure/storage-blob'
import { DeltaError } from '@siltlake/core/internal'
import { type Environment, sdkMissing } from './sdk.ts'

const OPTIONS = { retryOptions: { maxTries: 1 } }

/**
 * A client for the account at `host`, or else for the one that the environment names. A key or a signature that the
 * environment gives for one account is never sent to another.
 */
export async function azureClient(host: string | undefined, env: Environment): Promise<BlobServiceClient> {
  const sdk = await import('@azure/storage-blob').catch(sdkMissing('@azure/storage-blob', 'Azure'))
  const wanted = host?.split('.', 1)[0]
  if (env.AZURE_STORAGE_CONNECTION_STRING) {
    const text = env.AZURE_STORAGE_CONNECTION_STRING
    const client = from('AZURE_STORAGE_CONNECTION_STRING', () =>
      sdk.BlobServiceClient.fromConnectionString(text, OPTIONS),
    )
    if (wanted === undefined || wanted === client.accountName) return client
  }
  const named = env.AZURE_STORAGE_ACCOUNT_NAME || env.AZURE_STORAGE_ACCOUNT
  const account = wanted ?? named
  if (!account || !/^[a-z\d]+$/.test(account)) {
    const message = `An Azure location needs an account: write abfss://container@account.dfs.core.windows.net/path, or set AZURE_STORAGE_ACCOUNT_NAME or AZURE_STORAGE_CONNECTION_STRING`
    throw new DeltaError('INVALID_ARGUMENT', message)
  }
  const own = !named || named === account ? env : {}
  const url =
    own.AZURE_STORAGE_ENDPOINT || `https://${host?.replace('.dfs.', '.blob.') ?? `${account}.blob.core.windows.net`}`
  const key = own.AZURE_STORAGE_ACCOUNT_KEY || own.AZURE_STORAGE_KEY
  const signature = own.AZURE_STORAGE_SAS_TOKEN?.replace(/^\?/, '')
  const open = (at: string, credential?: StorageSharedKeyCredential | TokenCredential): BlobServiceClient =>
    from('AZURE_STORAGE_ENDPOINT', () => new sdk.BlobServiceClient(at, credential, OPTIONS))
  if (key) return open(url, new sdk.StorageSharedKeyCredential(account, key))
  if (signature) return open(`${url}?${signature}`)
  if (own.AZURE_SKIP_SIGNATURE === 'true') return open(url)
  const identity = await import('@azure/identity').catch(
    sdkMissing('@azure/identity', 'Signing in to Azure without a key'),
  )
  return open(url, new identity.DefaultAzureCredential())
}

/** The SDK's own error could quote the secret. */
function from(variable: string, make: () => BlobServiceClient): BlobServiceClient {
  try {
    return make()
  } catch {
    throw new DeltaError('INVALID_ARGUMENT', `${variable} is not valid`)
  }
}
