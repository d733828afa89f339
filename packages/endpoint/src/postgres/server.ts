import { randomInt } from 'node:crypto'
import { createServer, type Server, type Socket } from 'node:net'
import type { SecureContext } from 'node:tls'
import { DeltaError } from '@siltlake/core/internal'
import type { Identity, OpenSession } from '@siltlake/sql/internal'
import { refusal, shuttingDown } from '../errors.ts'
import { causeOf } from '../job.ts'
import type { Warehouse } from '../warehouse.ts'
import { Backend } from './backend.ts'
import { Conversation } from './conversation.ts'
import { logIn } from './scram.ts'
import { applyLogin, type Login, readStartup } from './startup.ts'
import { Channel } from './wire/channel.ts'
import { errorResponse, int32, message } from './wire/messages.ts'

const LOGIN_MILLIS = 30_000
const KEEP_ALIVE_MILLIS = 60_000
/** Room for clients that have not logged in yet, and for cancel requests when the server is full. */
const SPARE_SOCKETS = 256

/** The server of the PostgreSQL wire protocol. */
export class PostgresServer {
  readonly listener: Server
  readonly #warehouse: Warehouse
  readonly #tls: SecureContext | undefined
  readonly #sockets = new Set<Socket>()
  /** Those that have not logged in. */
  readonly #arriving = new Set<Channel>()
  readonly #clients = new Map<number, { secret: number; backend: Backend; conversation: Conversation }>()

  constructor(warehouse: Warehouse, tls: SecureContext | undefined) {
    this.#warehouse = warehouse
    this.#tls = tls
    const options = { noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MILLIS }
    this.listener = createServer(options, (socket) => void this.#accept(socket))
    this.listener.maxConnections = warehouse.limits.connections + SPARE_SOCKETS
  }

  /** Resolves when the last client has been answered and let go. */
  close(): Promise<void> {
    for (const channel of this.#arriving) channel.stop(shuttingDown())
    for (const { conversation } of this.#clients.values()) conversation.drain()
    return new Promise((resolve) => this.listener.close(() => resolve()))
  }

  destroyConnections(): void {
    for (const socket of this.#sockets) socket.destroy()
  }

  async #accept(socket: Socket): Promise<void> {
    const warehouse = this.#warehouse
    this.#sockets.add(socket.once('close', () => this.#sockets.delete(socket)))
    const channel = new Channel(socket)
    try {
      const client = await this.#greet(channel)
      if (client) await warehouse.withSession(client, (session) => this.#converse(channel, session, client))
    } catch (error) {
      channel.send(errorResponse(warehouse.explain(causeOf(error, channel.ended)), 'FATAL'))
    } finally {
      channel.close()
    }
  }

  /** Undefined for a cancel request, which gets no answer. */
  async #greet(channel: Channel): Promise<(Login & { identity: Identity }) | undefined> {
    const expire = (): void => channel.stop(refusal('LIMIT_EXCEEDED', '57014', 'Logging in took too long'))
    const timer = setTimeout(expire, LOGIN_MILLIS)
    this.#arriving.add(channel)
    try {
      const request = await readStartup(channel, this.#tls)
      if ('user' in request) return { ...request, identity: await logIn(channel, request.user, this.#warehouse) }
      const client = this.#clients.get(request.processId)
      if (client?.secret === request.secret)
        client.backend.cancel(new DeltaError('ABORTED', "The statement was cancelled at the client's request"))
      return undefined
    } catch (error) {
      throw this.#warehouse.explainToStranger(error)
    } finally {
      clearTimeout(timer)
      this.#arriving.delete(channel)
    }
  }

  async #converse(channel: Channel, session: OpenSession, login: Login): Promise<void> {
    let processId: number
    do processId = randomInt(1, 2 ** 31)
    while (this.#clients.has(processId))
    const secret = randomInt(-(2 ** 31), 2 ** 31)
    const backend = new Backend(this.#warehouse, channel, session, login.database, processId)
    const conversation = new Conversation(backend)
    this.#clients.set(processId, { secret, backend, conversation })
    try {
      await applyLogin(backend, login)
      channel.send(message('K', [int32(processId), int32(secret)]))
      await conversation.run()
    } finally {
      this.#clients.delete(processId)
    }
  }
}
