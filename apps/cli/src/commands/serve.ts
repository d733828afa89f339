import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { parseSize } from '@siltlake/config/internal'
import { DeltaError, messageOf } from '@siltlake/core/internal'
import { type Endpoint, serve, type ServeOptions } from '@siltlake/endpoint'
import { InvalidArgumentError } from 'commander'
import type { CommandDefinition, Context } from '../context.ts'
import { wholeNumber } from '../flags.ts'
import { UsageError } from '../output/messages.ts'

interface Flags {
  readonly host?: string
  readonly port?: number
  readonly pgPort?: number
  readonly tlsCert?: string
  readonly tlsKey?: string
  readonly maxConnections?: number
  readonly maxStatementSize?: number
  readonly statementTimeout?: number
  readonly drainTimeout?: number
}

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|::1)$/

export default {
  examples: [
    'silt serve --workspace /srv/lake',
    'silt serve --workspace /srv/lake --host 0.0.0.0 --tls-cert cert.pem --tls-key key.pem',
  ],
  startsSessions: true,

  declare: (command) =>
    command
      .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
      .option('--port <number>', 'for HTTP and the console (default: 8480)', wholeNumber)
      .option('--pg-port <number>', 'for PostgreSQL clients (default: 5480)', wholeNumber)
      .option('--tls-cert <file>', 'a certificate chain as PEM; both ports then need TLS')
      .option('--tls-key <file>', "the certificate's private key as PEM")
      .option('--max-connections <count>', 'connections and HTTP statements at once (default: 200)', wholeNumber)
      .option('--max-statement-size <size>', 'of a statement or its parameters (default: 4mb)', size)
      .option('--statement-timeout <seconds>', 'how long a statement may run (default: 3600)', wholeNumber)
      .option('--drain-timeout <seconds>', 'how long SIGTERM waits for statements (default: 25)', wholeNumber),

  async run(context, _, flags) {
    const { workspace, session: config, terminal } = context
    const endpoint = await serve({
      workspace,
      config,
      host: flags.host,
      port: flags.port,
      pgPort: flags.pgPort,
      adminPassword: process.env.SILT_ADMIN_PASSWORD || undefined,
      tls: await readTls(flags),
      limits: {
        connections: flags.maxConnections,
        statementBytes: flags.maxStatementSize,
        statementSeconds: flags.statementTimeout,
        drainSeconds: flags.drainTimeout,
      },
      consoleFolder: consoleFolder(),
      onError: (error) =>
        terminal.warn([{ code: 'INTERNAL_ERROR', message: (error as Error).stack ?? messageOf(error) }]),
    })
    try {
      const stopped = stopSignal(terminal.signal)
      if (!flags.tlsCert && !LOOPBACK.test(endpoint.host))
        terminal.warn([
          {
            code: 'NO_TLS',
            message: 'Passwords, tokens and rows cross the network in the clear; give --tls-cert and --tls-key',
          },
        ])
      await announce(context, endpoint)
      await stopped
    } finally {
      await endpoint.close()
    }
  },
} satisfies CommandDefinition<[], Flags>

function size(text: string): number {
  const bytes = parseSize(text)
  if (bytes !== undefined) return bytes
  throw new InvalidArgumentError('Give a size such as 16mb')
}

function consoleFolder(): string | undefined {
  const folder = join(import.meta.dirname, 'console')
  return existsSync(folder) ? folder : undefined
}

async function readTls({ tlsCert, tlsKey }: Flags): Promise<ServeOptions['tls']> {
  if (tlsCert === undefined && tlsKey === undefined) return undefined
  if (tlsCert === undefined || tlsKey === undefined) throw new UsageError('Give both --tls-cert and --tls-key', 'serve')
  const read = (path: string): Promise<string> =>
    readFile(path, 'utf8').catch((cause: unknown) => {
      throw new DeltaError('FILE_NOT_FOUND', `Cannot read ${path}: ${messageOf(cause)}`, { path, cause })
    })
  return { cert: await read(tlsCert), key: await read(tlsKey) }
}

/** Takes the signals over, since for a server they are the usual end, and draining may take longer than a command has. */
function stopSignal(earlier: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (earlier.aborted) resolve()
    for (const signal of ['SIGINT', 'SIGTERM'] as const) process.removeAllListeners(signal).on(signal, () => resolve())
  })
}

function announce({ terminal, format }: Context, { url, host, port, pgPort, adminPassword }: Endpoint): Promise<void> {
  if (format === 'json' || format === 'jsonl')
    return terminal.write(`${JSON.stringify({ url, host, port, pgPort, adminPassword })}\n`)
  const lines = [`HTTP        ${url}`, `PostgreSQL  psql -h ${host} -p ${pgPort} -U admin main`]
  if (adminPassword) lines.push(`The password of admin, which is not shown again: ${adminPassword}`)
  return terminal.write(`${lines.join('\n')}\n`)
}
