import { DeltaError } from '@siltlake/core/internal'
import { SharedLog } from '@siltlake/log/internal'
import {
  type AccessControl,
  accessControl,
  type Host,
  type Identity,
  loadEngine,
  type OpenSession,
  openSession,
  type QueryEngine,
  quoteName,
  quoteString,
} from '@siltlake/sql/internal'
import { systemTable } from './catalog/system-tables.ts'
import { refusal, shuttingDown } from './errors.ts'
import { Job } from './job.ts'
import { type EndpointLimits, limitsFrom } from './limits.ts'
import { Logins } from './logins.ts'
import { Metrics } from './metrics.ts'
import type { ServeOptions } from './serve.ts'

const MOST_LOGS = 64

/** What the two protocols share: principals, limits, sessions, the tables' logs, and one query engine. */
export class Warehouse {
  readonly access: AccessControl
  readonly limits: EndpointLimits
  readonly metrics: Metrics = new Metrics()
  readonly logins: Logins
  isDraining = false
  readonly #options: ServeOptions
  readonly #sessions = new Set<OpenSession>()
  readonly #jobs = new Set<Job>()
  /** By location, the last used last. */
  readonly #logs = new Map<string, SharedLog>()
  #taken = 0
  #engine: Promise<QueryEngine> | undefined
  #idleTimer: NodeJS.Timeout | undefined
  #onQuiet: (() => void) | undefined

  constructor(options: ServeOptions) {
    this.#options = options
    this.limits = limitsFrom(options.limits)
    this.access = accessControl({ workspace: options.workspace })
    this.logins = new Logins(this.access, this.metrics, this.limits.failedLogins)
  }

  /** Runs `work` with a session of its own, whose init scripts have run. `database` is the catalog's name for it. */
  async withSession<T>(
    { identity, database }: { readonly identity: Identity; readonly database: string },
    work: (session: OpenSession) => Promise<T>,
  ): Promise<T> {
    const { connections } = this.limits
    if (this.isDraining) throw shuttingDown()
    if (this.#taken >= connections)
      throw refusal('LIMIT_EXCEEDED', '53300', `The server has its limit of ${connections} connections`, true)
    this.#taken++
    let session: OpenSession | undefined
    try {
      this.#sessions.add((session = await this.#open(identity, database)))
      return await work(session)
    } finally {
      if (session) this.#sessions.delete(session)
      this.#taken--
      await session?.close()
    }
  }

  /** The caller must end it. */
  startJob(): Job {
    const job: Job = new Job(() => {
      this.#jobs.delete(job)
      if (this.#jobs.size > 0) return
      this.#idleTimer = setTimeout(() => void this.#rest().catch(this.report), this.limits.idleSeconds * 1000).unref()
      this.#onQuiet?.()
    })
    clearTimeout(this.#idleTimer)
    this.#jobs.add(job)
    return job
  }

  cancelJobs(): void {
    for (const job of this.#jobs) job.cancel(shuttingDown())
  }

  /** Tells the operator of a fault of the server's own. */
  readonly report = (error: unknown): void => this.#options.onError?.(error)

  /** An error as a client may see it. */
  explain(error: unknown): DeltaError {
    if (error instanceof DeltaError) return error
    this.report(error)
    return refusal('WORKER_FAILED', 'XX000', "An internal error, which is in the server's log")
  }

  /** As `explain`, for a client that has not logged in, and must not learn where files are. */
  explainToStranger(error: unknown): DeltaError {
    if (!(error instanceof DeltaError) || error.path === undefined) return this.explain(error)
    this.report(error)
    return refusal(error.code, '58000', "The workspace cannot be read; the server's log says why", error.retryable)
  }

  gauges(): Record<string, number> {
    return {
      silt_sessions: this.#taken,
      silt_open_statements: this.#jobs.size,
      silt_engine_loaded: Number(this.#engine !== undefined),
      process_resident_memory_bytes: process.memoryUsage.rss(),
    }
  }

  /** Waits for the last job, which may be a commit that is under way. */
  async close(): Promise<void> {
    if (this.#jobs.size > 0) await new Promise<void>((resolve) => (this.#onQuiet = resolve))
    clearTimeout(this.#idleTimer)
    await this.#rest()
  }

  async #open(identity: Identity, database: string): Promise<OpenSession> {
    const { workspace, config } = this.#options
    const host: Host = {
      engine: () => (this.#engine ??= loadEngine()),
      sharedLog: (location) => this.#sharedLog(location),
      systemTable: (reference, context) => systemTable(reference, { context, database }),
    }
    const job = this.startJob()
    const open = (): Promise<OpenSession> =>
      openSession({ workspace, config, signal: job.signal }, this.access.guard(identity), host).catch(
        async (error: unknown) => {
          if (!(error instanceof DeltaError) || error.code === 'ABORTED') throw error
          if (await this.access.isAdmin(identity).catch(() => false)) throw error
          // It names files, and may quote a script, or the rows that a script read without checks.
          const message = "The workspace's settings or init scripts failed; an admin is told more"
          throw refusal(error.code, '58000', message, error.retryable)
        },
      )
    return job.run(this.limits.statementSeconds * 1000, open).finally(() => job.end())
  }

  #sharedLog(location: string): SharedLog {
    const log = this.#logs.get(location) ?? new SharedLog()
    this.#logs.delete(location)
    this.#logs.set(location, log)
    if (this.#logs.size > MOST_LOGS) this.#logs.delete(this.#logs.keys().next().value as string)
    return log
  }

  async #rest(): Promise<void> {
    this.#logs.clear()
    const engine = this.#engine
    this.#engine = undefined
    for (const { state } of this.#sessions) state.forgetTables()
    await (await engine?.catch(() => undefined))?.close()
  }
}

/** A client's settings go through statements, so that its grants decide on them. */
export async function setSetting(session: OpenSession, key: string, value: string): Promise<void> {
  await session.execute(`SET ${quoteName(key)} = ${quoteString(value)}`)
}

export async function useSchema(session: OpenSession, name: string): Promise<void> {
  await session.execute(`USE SCHEMA ${quoteName(name)}`)
}
