import { once } from 'node:events'
import { type AddressInfo, isIPv6, type Server } from 'node:net'
import { createSecureContext, type SecureContext } from 'node:tls'
import { checkCount, checkOptions, DeltaError, messageOf } from '@siltlake/core/internal'
import { sqlSession, type SqlSessionOptions } from '@siltlake/sql'
import { createHttpServer } from './http/server.ts'
import type { EndpointLimits } from './limits.ts'
import { PostgresServer } from './postgres/server.ts'
import { Warehouse } from './warehouse.ts'

/** The options of `serve`. Every session starts with `workspace` and `config`. */
export interface ServeOptions extends Pick<SqlSessionOptions, 'workspace' | 'config'> {
  /** The address to listen on; `127.0.0.1` by default. */
  readonly host?: string
  /** For HTTP; 8480 by default, and 0 for any free one. */
  readonly port?: number
  /** For the PostgreSQL protocol; 5480 by default, and 0 for any free one. */
  readonly pgPort?: number
  /** The first password of `admin`. It is not used if the workspace has had one. */
  readonly adminPassword?: string
  /** A certificate chain and its key, as PEM. With them both ports take TLS, and nothing else. */
  readonly tls?: { readonly cert: string; readonly key: string }
  readonly limits?: Partial<EndpointLimits>
  /** A folder of web pages to serve at `/`. */
  readonly consoleFolder?: string
  /** Told of faults of the server's own, of which clients learn only that there was one. */
  readonly onError?: (error: unknown) => void
}

/** A server that is listening. */
export interface Endpoint {
  /** That of the HTTP API and the console. */
  readonly url: string
  readonly host: string
  readonly port: number
  readonly pgPort: number
  /** The password that was made up for `admin`, at the one start that did so. Only its hash is stored. */
  readonly adminPassword: string | undefined
  /** Takes no more work, lets running statements finish for up to `limits.drainSeconds`, and frees everything. */
  close(): Promise<void>
}

const OPTIONS = 'workspace config host port pgPort adminPassword tls limits consoleFolder onError'.split(' ')
/** How long a client has to take the news that its statement was cancelled. */
const FAREWELL_MILLIS = 2000

/** Starts the PostgreSQL and HTTP servers of a workspace. Every client must log in. */
export async function serve(options: ServeOptions = {}): Promise<Endpoint> {
  checkOptions('serve', options, OPTIONS)
  const { workspace, config, host = '127.0.0.1', tls } = options
  if (!host) throw new DeltaError('INVALID_ARGUMENT', 'The host is empty; for every address, give 0.0.0.0 or ::')
  const warehouse = new Warehouse(options)
  const postgres = new PostgresServer(warehouse, tls && secureContext(tls))
  // A broken init script or config file should stop the server, not each of its clients.
  await (await sqlSession({ workspace, config })).close()
  const http = await createHttpServer(warehouse, options)

  async function drain(): Promise<void> {
    warehouse.isDraining = true
    const millis = warehouse.limits.drainSeconds * 1000
    const cutOff = (): void => (postgres.destroyConnections(), http.server.closeAllConnections())
    const timers = [setTimeout(() => warehouse.cancelJobs(), millis), setTimeout(cutOff, millis + FAREWELL_MILLIS)]
    await Promise.all([postgres.close(), new Promise((resolve) => http.server.close(resolve))])
    await http.close()
    await warehouse.close()
    for (const timer of timers) clearTimeout(timer)
  }

  let closed: Promise<void> | undefined
  try {
    const pgPort = await listen(postgres.listener, host, options.pgPort ?? 5480)
    const port = await listen(http.server, host, options.port ?? 8480)
    for (const server of [postgres.listener, http.server]) server.on('error', warehouse.report)
    // Last, so that a start that fails never swallows the password.
    const adminPassword = await warehouse.access.bootstrap(options.adminPassword)
    const url = `${tls ? 'https' : 'http'}://${isIPv6(host) ? `[${host}]` : host}:${port}`
    return { url, host, port, pgPort, adminPassword, close: () => (closed ??= drain()) }
  } catch (error) {
    await drain()
    throw error
  }
}

function secureContext({ cert, key }: NonNullable<ServeOptions['tls']>): SecureContext {
  try {
    if (!cert || !key) throw new Error('one of them is missing')
    return createSecureContext({ cert, key })
  } catch (cause) {
    throw new DeltaError('INVALID_ARGUMENT', `The TLS certificate and key cannot be used: ${messageOf(cause)}`, {
      cause,
    })
  }
}

async function listen(server: Server, host: string, port: number): Promise<number> {
  checkCount('A port', port)
  try {
    await once(server.listen(port, host), 'listening')
    return (server.address() as AddressInfo).port
  } catch (cause) {
    const problem = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'it is in use' : messageOf(cause)
    throw new DeltaError('INVALID_ARGUMENT', `Cannot listen on port ${port} of ${host}: ${problem}`, { cause })
  }
}
