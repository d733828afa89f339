import { type DeltaError, quote } from '@siltlake/core/internal'
import type { OpenSession } from '@siltlake/sql/internal'
import { refusal } from '../errors.ts'
import type { Job } from '../job.ts'
import type { Warehouse } from '../warehouse.ts'
import type { CatalogFacts } from './dialect/catalog-query.ts'
import type { Portal } from './portal.ts'
import type { Prepared } from './prepared.ts'
import type { Transaction } from './transaction.ts'
import { Variables } from './variables.ts'
import type { Channel } from './wire/channel.ts'

const MOST_PREPARED = 1000
/** The text of all that is prepared, as a multiple of the limit for one statement. */
const PREPARED_SIZE = 4
const MOST_PORTALS = 32

/** All that one connection holds. */
export class Backend implements CatalogFacts {
  readonly warehouse: Warehouse
  readonly channel: Channel
  readonly session: OpenSession
  readonly database: string
  readonly processId: number
  readonly variables: Variables = new Variables()
  readonly statements: Map<string, Prepared> = new Map()
  readonly portals: Map<string, Portal> = new Map()
  transaction: Transaction | undefined
  /** The schema that was current when the connection started. */
  firstSchema: string
  /** The temporary views of the init scripts. */
  readonly firstViews: OpenSession['state']['temporaryViews']
  /** How many writes have been committed since the client was last told that the server is ready. */
  recentWrites = 0
  readonly #running = new Set<Job>()

  constructor(warehouse: Warehouse, channel: Channel, session: OpenSession, database: string, processId: number) {
    this.warehouse = warehouse
    this.channel = channel
    this.session = session
    this.database = database
    this.processId = processId
    this.firstSchema = session.state.currentSchema
    this.firstViews = new Map(session.state.temporaryViews)
  }

  get isReadOnly(): boolean {
    return this.transaction?.readOnly ?? this.variables.get('default_transaction_read_only') === 'on'
  }

  variable(name: string): string {
    if (name === 'transaction_read_only') return this.isReadOnly ? 'on' : 'off'
    return name === 'search_path' ? this.session.state.currentSchema : this.variables.get(name)
  }

  cancel(reason: DeltaError): void {
    for (const job of this.#running) job.cancel(reason)
  }

  /** Does work that a cancel request stops, as the time limit does. */
  async #within<T>(job: Job, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const millis = Math.min(this.variables.timeoutMillis, this.warehouse.limits.statementSeconds * 1000)
    this.channel.ended.throwIfAborted()
    this.#running.add(job)
    return job.run(millis, () => work(job.signal)).finally(() => this.#running.delete(job))
  }

  /** A portal that has failed is gone, so that nothing takes the end of its rows for the end of the result. */
  async inPortal<T>(portal: Portal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    try {
      return await this.#within((portal.job ??= this.warehouse.startJob()), work)
    } catch (error) {
      await this.closePortals((other) => other !== portal)
      await portal.finish()
      throw error
    }
  }

  briefly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const job = this.warehouse.startJob()
    return this.#within(job, work).finally(() => job.end())
  }

  statement(name: string): Prepared {
    const prepared = this.statements.get(name)
    if (prepared) return prepared
    throw refusal('INVALID_ARGUMENT', '26000', `There is no prepared statement ${quote(name)}`)
  }

  addStatement(name: string, prepared: Prepared): void {
    if (name !== '') {
      if (this.statements.has(name)) throw refusal('INVALID_ARGUMENT', '42P05', `${quote(name)} is prepared already`)
      const most = PREPARED_SIZE * this.warehouse.limits.statementBytes
      const size = [...this.statements.values()].reduce((sum, each) => sum + each.size, prepared.size)
      if (this.statements.size >= MOST_PREPARED || size > most)
        throw refusal(
          'LIMIT_EXCEEDED',
          '54000',
          `A connection keeps at most ${MOST_PREPARED} prepared statements, of ${most} characters in all`,
        )
    }
    this.statements.set(name, prepared)
  }

  portal(name: string): Portal {
    const portal = this.portals.get(name)
    if (portal) return portal
    throw refusal('INVALID_ARGUMENT', '34000', `There is no cursor ${quote(name)}`)
  }

  async addPortal(name: string, portal: Portal): Promise<void> {
    if (name === '') await this.closePortal(name)
    else if (this.portals.has(name))
      throw refusal('INVALID_ARGUMENT', '42P03', `The cursor ${quote(name)} exists already`)
    else if (this.portals.size - Number(this.portals.has('')) >= MOST_PORTALS)
      throw refusal('LIMIT_EXCEEDED', '54000', `A connection has at most ${MOST_PORTALS} open cursors`)
    this.portals.set(name, portal)
  }

  async closePortal(name: string): Promise<void> {
    const portal = this.portals.get(name)
    this.portals.delete(name)
    await portal?.finish()
  }

  /** `spare` says which stay open. */
  async closePortals(spare: (portal: Portal) => boolean = () => false): Promise<void> {
    for (const [name, portal] of this.portals) if (!spare(portal)) await this.closePortal(name)
  }
}
