// Starts object stores on loopback, each with one empty bucket. They end with this process.
import { execFileSync, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

/**
 * @typedef {object} Server
 * @property {string} url The bucket, such as `s3://lake`.
 * @property {string} endpoint Such as `http://127.0.0.1:9000`.
 * @property {Record<string, string>} env Points a client at the server, with its credentials and no metadata look-ups.
 * @property {(endpoint: string) => Record<string, string>} envFor The same, for a proxy in front of the server.
 * @property {() => Promise<void>} stop
 */

const BUCKET = 'lake'
const START_MILLIS = 120_000

/** Loads one of the SDKs, which only the storage package has. */
export const requireSdk = createRequire(join(import.meta.dirname, '../../packages/storage/package.json'))

/** @returns {Promise<Server>} MinIO. Its `env` suits delta-rs too. */
export async function startS3() {
  const [user, secret] = ['siltlake-test', randomBytes(18).toString('hex')]
  const { endpoint, stop } = await launch('minio', '/minio/health/cluster', (home, port, folder) => {
    mkdirSync(join(folder, 'data', BUCKET), { recursive: true })
    return {
      command: [join(home, 'bin/minio'), 'server', '--quiet', '--address', `127.0.0.1:${port}`, join(folder, 'data')],
      env: { MINIO_ROOT_USER: user, MINIO_ROOT_PASSWORD: secret, MINIO_UPDATE: 'off', MINIO_BROWSER: 'off' },
    }
  })
  /** @param {string} at */
  const envFor = (at) => ({
    AWS_ENDPOINT_URL: at,
    AWS_ENDPOINT_URL_S3: at,
    AWS_ACCESS_KEY_ID: user,
    AWS_SECRET_ACCESS_KEY: secret,
    AWS_REGION: 'us-east-1',
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_ALLOW_HTTP: 'true',
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
  })
  return { url: `s3://${BUCKET}`, endpoint, env: envFor(endpoint), envFor, stop }
}

/** @returns {Promise<Server>} Azurite. */
export async function startAzure() {
  const [account, key] = ['siltlake', randomBytes(32).toString('base64')]
  const flags = ['--inMemoryPersistence', '--skipApiVersionCheck', '--disableTelemetry', '--silent']
  const { endpoint, stop } = await launch('azurite', undefined, (home, port) => ({
    command: [
      process.execPath,
      join(home, 'node_modules/.bin/azurite-blob'),
      '--blobHost',
      '127.0.0.1',
      '--blobPort',
      `${port}`,
      ...flags,
    ],
    env: { AZURITE_ACCOUNTS: `${account}:${key}` },
  }))
  /** @param {string} at */
  const envFor = (at) => ({
    AZURE_STORAGE_CONNECTION_STRING: `DefaultEndpointsProtocol=http;AccountName=${account};AccountKey=${key};BlobEndpoint=${at}/${account}`,
  })
  const env = envFor(endpoint)
  const { BlobServiceClient } = requireSdk('@azure/storage-blob')
  await BlobServiceClient.fromConnectionString(env.AZURE_STORAGE_CONNECTION_STRING).createContainer(BUCKET)
  return { url: `abfss://${BUCKET}@${account}.dfs.core.windows.net`, endpoint, env, envFor, stop }
}

/** @returns {Promise<Server>} fake-gcs-server. */
export async function startGcs() {
  const { endpoint, stop } = await launch('gcs', '/storage/v1/b', (home, port, folder) => {
    mkdirSync(join(folder, BUCKET))
    const address = ['-scheme', 'http', '-host', '127.0.0.1', '-port', `${port}`]
    const names = ['-public-host', `127.0.0.1:${port}`, '-external-url', `http://127.0.0.1:${port}`]
    const rest = ['-backend', 'memory', '-data', folder, '-log-level', 'error']
    return { command: [join(home, 'bin/fake-gcs-server'), ...address, ...names, ...rest], env: {} }
  })
  /** @param {string} at */
  const envFor = (at) => ({ STORAGE_EMULATOR_HOST: at, METADATA_SERVER_DETECTION: 'none' })
  return { url: `gs://${BUCKET}`, endpoint, env: envFor(endpoint), envFor, stop }
}

/**
 * Installs a server if need be, starts it, and waits until it answers.
 *
 * @param {string} name
 * @param {string | undefined} readyPath Succeeds once the server is ready. Without one, any answer will do.
 * @param {(home: string, port: number, folder: string) => { command: string[], env: Record<string, string> }} describe
 */
async function launch(name, readyPath, describe) {
  const setup = [join(import.meta.dirname, '../setup-stores'), name]
  const home = execFileSync('bash', setup, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim()
  const [port, folder] = [await freePort(), mkdtempSync(join(tmpdir(), `siltlake-${name}-`))]
  const { command, env } = describe(join(home, name), port, folder)
  const child = spawn(command[0], command.slice(1), {
    cwd: folder,
    env: { HOME: folder, PATH: process.env.PATH, ...env },
  })
  let log = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log = (log + text).slice(-2000)))
  const ended = once(child, 'exit')
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
  const onExit = () => (child.kill('SIGKILL'), remove())
  process.on('exit', onExit)
  async function stop() {
    process.off('exit', onExit)
    child.kill('SIGKILL')
    await ended
    remove()
  }

  const endpoint = `http://127.0.0.1:${port}`
  for (const deadline = Date.now() + START_MILLIS; child.exitCode === null && Date.now() < deadline; await sleep(50)) {
    const reply = await fetch(endpoint + (readyPath ?? '/')).catch(() => undefined)
    await reply?.body?.cancel()
    if (reply && (reply.ok || !readyPath)) return { endpoint, stop }
  }
  await stop()
  throw new Error(`${name} did not start:\n${log}`)
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
  await once(server.close(), 'close')
  return port
}
