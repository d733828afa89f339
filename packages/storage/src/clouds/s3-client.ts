import type * as Sdk from '@aws-sdk/client-s3'
import { leanSocketOptions } from '#platform'
import { bareEndpoint, type Environment } from './sdk.ts'

export interface S3Connection {
  /** Undefined for the SDK's own choice of an Amazon endpoint. */
  readonly endpoint: string | undefined
  /** Runs a request with the client for the bucket's region. */
  use<Output>(request: (client: Sdk.S3Client) => Promise<Output>): Promise<Output>
}

const DEFAULT_REGION = 'us-east-1'

export async function givenConnection(client: Sdk.S3Client): Promise<S3Connection> {
  return { endpoint: await endpointOf(client), use: (request) => request(client) }
}

export async function ownConnection(sdk: typeof Sdk, env: Environment, concurrency: number): Promise<S3Connection> {
  const base = configOf(env, { keepAlive: true, maxSockets: concurrency, ...(await leanSocketOptions()) })
  const trial = new sdk.S3Client(base)
  const endpoint = await endpointOf(trial)
  const forcePathStyle = endpoint !== undefined && env.AWS_VIRTUAL_HOSTED_STYLE_REQUEST !== 'true'
  const open = (region: string): { region: string; client: Sdk.S3Client } => ({
    region,
    client: new sdk.S3Client({ ...base, region, forcePathStyle }),
  })
  let current = open(await trial.config.region().catch(() => DEFAULT_REGION))
  return {
    endpoint,
    async use(request) {
      const used = current
      try {
        return await request(used.client)
      } catch (error) {
        const region = regionOf(error)
        if (!region || region === used.region) throw error
        // The SDK's own redirects would cost a second request every time.
        if (current.region !== region) current = open(region)
        return request(current.client)
      }
    },
  }
}

function configOf(env: Environment, agent: { keepAlive: boolean; maxSockets: number }): Sdk.S3ClientConfig {
  const unsigned = {
    credentials: { accessKeyId: '', secretAccessKey: '' },
    signer: { sign: <Request>(request: Request) => Promise.resolve(request) },
  }
  const [region, endpoint] = [
    env.AWS_REGION || env.AWS_DEFAULT_REGION,
    env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL || env.AWS_ENDPOINT,
  ]
  return {
    maxAttempts: 1,
    requestHandler: { httpAgent: agent, httpsAgent: agent },
    ...(region && { region }),
    ...(endpoint && { endpoint }),
    // Many compatibles refuse the newer checksums, and the signature covers the bytes already.
    ...(!env.AWS_REQUEST_CHECKSUM_CALCULATION && { requestChecksumCalculation: 'WHEN_REQUIRED' }),
    ...(!env.AWS_RESPONSE_CHECKSUM_VALIDATION && { responseChecksumValidation: 'WHEN_REQUIRED' }),
    ...(env.AWS_SKIP_SIGNATURE === 'true' && unsigned),
  }
}

/** From the client's own settings, or else from the environment or the profile. */
async function endpointOf({ config }: Sdk.S3Client): Promise<string | undefined> {
  const own = await config.endpoint?.()
  const text = own
    ? `${own.protocol}//${own.hostname}${own.port ? `:${own.port}` : ''}${own.path}`
    : await config.serviceConfiguredEndpoint?.()
  return text ? bareEndpoint(text) : undefined
}

/** The region that a refusal says the bucket is in. */
function regionOf(error: unknown): string | undefined {
  const response = (error as Partial<Sdk.S3ServiceException> | null)?.$response
  const region = response?.headers['x-amz-bucket-region']
  return [301, 307, 400].includes(response?.statusCode ?? 0) && /^[a-z\d-]+$/.test(region ?? '') ? region : undefined
}
