import { inject, onTestFinished, vi } from 'vitest'
import type { S3StoreOptions } from '../../packages/storage/src/s3.ts'
import type { Cloud } from './global-setup.ts'
import { startProxy } from './proxy.js'
import { requireSdk } from './servers.js'

export const CLOUDS: Cloud[] = ['s3', 'azure', 'gcs']

type Options = Omit<S3StoreOptions, 'client'> & { client?: unknown }

/** Points this test's environment at a server, or at a proxy in front of it, and gives a new folder there. */
export function useCloud(cloud: Cloud, through?: string) {
  const { url, endpoint, env: direct } = inject('servers')[cloud]
  const env = Object.fromEntries(
    Object.entries(direct).map(([name, value]) => [name, value.replace(endpoint, through ?? endpoint)]),
  )
  for (const name of Object.keys(process.env)) if (/^(AWS|AZURE|GOOGLE)_/.test(name)) vi.stubEnv(name, undefined)
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  const folder = `t${crypto.randomUUID().slice(0, 8)}`
  const open = (options?: Options, root = url): import('siltlake').CloudStore =>
    requireSdk(`@siltlake/storage/${cloud}`)[`${cloud}Store`](root, options)
  return { url, env, folder, location: `${url}/${folder}`, open }
}

export async function useProxy(cloud: Cloud, options?: Parameters<typeof startProxy>[1]) {
  const proxy = await startProxy(inject('servers')[cloud].endpoint, options)
  onTestFinished(() => proxy.stop())
  return { proxy, ...useCloud(cloud, proxy.endpoint) }
}

/** A client of the caller's own, for the endpoint that `useCloud` has put in the environment. */
export function clientOf(cloud: Cloud): any {
  const { env } = process
  if (cloud === 's3')
    return new (requireSdk('@aws-sdk/client-s3').S3Client)({ endpoint: env.AWS_ENDPOINT_URL, forcePathStyle: true })
  if (cloud === 'azure')
    return requireSdk('@azure/storage-blob').BlobServiceClient.fromConnectionString(env.AZURE_STORAGE_CONNECTION_STRING)
  const client = new (requireSdk('@google-cloud/storage').Storage)({
    apiEndpoint: env.STORAGE_EMULATOR_HOST,
    projectId: 'test',
  })
  return Object.assign(client, { baseUrl: `${client.apiEndpoint}/storage/v1` })
}

/** Gives the URL of a new, empty bucket. Call `useCloud` first. */
export async function newBucket(cloud: Cloud): Promise<string> {
  const [client, name] = [clientOf(cloud), `b${crypto.randomUUID().slice(0, 8)}`]
  if (cloud === 's3') await client.send(new (requireSdk('@aws-sdk/client-s3').CreateBucketCommand)({ Bucket: name }))
  else await (cloud === 'azure' ? client.createContainer(name) : client.createBucket(name))
  return inject('servers')[cloud].url.replace('lake', name)
}
