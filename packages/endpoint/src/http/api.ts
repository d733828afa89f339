import { DeltaError } from '@siltlake/core/internal'
import { CATALOG_NAMES, type Identity, type OpenSession } from '@siltlake/sql/internal'
import type { FastifyReply, FastifyRequest } from 'fastify'
import type { Warehouse } from '../warehouse.ts'

/** What routes have of the server. */
export class Api {
  readonly warehouse: Warehouse
  readonly #identities = new WeakMap<FastifyRequest, Identity>()

  constructor(warehouse: Warehouse) {
    this.warehouse = warehouse
  }

  async authenticate(request: FastifyRequest): Promise<void> {
    const identity = await this.warehouse.access.verifyToken(bearerToken(request))
    if (!identity) throw new DeltaError('UNAUTHENTICATED', 'The token is wrong, revoked or expired; log in again')
    this.#identities.set(request, identity)
  }

  hasIdentity(request: FastifyRequest): boolean {
    return this.#identities.has(request)
  }

  identityOf(request: FastifyRequest): Identity {
    const identity = this.#identities.get(request)
    if (!identity) throw new DeltaError('UNAUTHENTICATED', 'Log in first')
    return identity
  }

  /** Runs `work` in a new session of the caller. The signal tells of the time limit, and of a caller that has left. */
  withSession<T>(
    request: FastifyRequest,
    reply: FastifyReply,
    work: (session: OpenSession, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const { warehouse } = this
    return warehouse.withSession({ identity: this.identityOf(request), database: CATALOG_NAMES[0] }, (session) => {
      const job = warehouse.startJob()
      const leave = (): void => job.cancel(new DeltaError('ABORTED', 'The client has gone'))
      if (request.socket.destroyed) leave()
      reply.raw.once('close', () => reply.raw.writableFinished || leave())
      return job.run(warehouse.limits.statementSeconds * 1000, () => work(session, job.signal)).finally(() => job.end())
    })
  }
}

export function bearerToken({ headers }: FastifyRequest): string {
  const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1]
  if (token) return token
  throw new DeltaError('UNAUTHENTICATED', 'Send a token from /api/v1/login or /oauth/token as "Authorization: Bearer"')
}
