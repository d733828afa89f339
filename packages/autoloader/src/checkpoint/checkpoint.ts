import { hasCode } from '@siltlake/core/internal'
import type { TableHandle, TableSnapshot } from '@siltlake/log/internal'
import type { Place } from '@siltlake/storage/internal'
import { checkNotSparks, checkpointPlace, expiresTxns, markOf, txnSince } from '@siltlake/write/internal'
import type { LoadFilesOptions } from '../options.ts'
import { CheckpointFiles } from './files.ts'
import { listPlans, type Plan, planName, type PlannedFile, readPlan, sameFiles } from './plans.ts'
import { SeenFiles } from './seen-files.ts'
import { Segments } from './segments.ts'

/** What one version of the table has loaded. */
export interface Position {
  readonly snapshot: TableSnapshot | undefined
  /** The loader's id in the table's log; absent until it has a first batch to load. */
  readonly appId: string | undefined
  /** The version that the table has for it. */
  readonly txnVersion: bigint | undefined
  readonly seen: SeenFiles
}

interface Identity {
  readonly appId: string
}

/** A note of the last commit, for when the table has no `txn` to say so. */
interface Receipt {
  readonly tableId: string
  readonly batch: number
}

const IDENTITY = 'loader.json'
const RECEIPT = 'committed.json'

/** A loader's durable state. The table's `txn` says which batch was last, and the checkpoint which files that covers. */
export class Checkpoint {
  readonly #table: TableHandle
  readonly #place: Place
  readonly #files: CheckpointFiles
  readonly #segments: Segments
  readonly #options: LoadFilesOptions
  #known: { readonly appId: string | undefined; readonly seen: SeenFiles } | undefined

  constructor(table: TableHandle, options: LoadFilesOptions) {
    this.#table = table
    this.#place = checkpointPlace(options, [table]) ?? { store: table.root.store, path: table.root.child('_silt/load') }
    this.#files = new CheckpointFiles(this.#place, options.signal)
    this.#segments = new Segments(this.#files)
    this.#options = options
  }

  get location(): string {
    return this.#files.location
  }

  /** Gives the loader an id, unless it has one. */
  async start(): Promise<void> {
    await checkNotSparks(this.#place, 'a glob to leave out what Spark has loaded', this.#options.signal)
    await this.#files.create(IDENTITY, { appId: `siltlake-load-${crypto.randomUUID()}` } satisfies Identity)
  }

  async position(): Promise<Position> {
    for (;;) {
      const found = await this.#readTable()
      try {
        const batch = found.txnVersion === undefined ? await this.#batchWithoutTxn(found) : Number(found.txnVersion)
        const { appId } = found
        const isKnown = this.#known?.appId === appId && this.#known?.seen.batch === batch
        if (!this.#known || !isKnown) this.#known = { appId, seen: await this.#readSeen(batch) }
        return { ...found, seen: this.#known.seen }
      } catch (error) {
        if (!(await this.isOvertaken(found, error))) throw error
      }
    }
  }

  /** Whether another loader has committed since, which also explains an `error` about files that it has compacted. */
  async isOvertaken({ appId, txnVersion }: Omit<Position, 'seen'>, error?: unknown): Promise<boolean> {
    if (error !== undefined && !hasCode(error, 'CHECKPOINT_MISMATCH')) return false
    const now = await this.#readTable()
    return now.appId !== appId || now.txnVersion !== txnVersion
  }

  /** The batch that was planned last, if it may still commit. */
  async openPlan({ seen }: Position): Promise<Plan | undefined> {
    return this.#openPlan(seen, (await listPlans(this.#files)).at(-1) ?? 0)
  }

  /** Records the next batch: the open one if it has just these files, and otherwise a new one that replaces it. */
  async plan({ seen, snapshot }: Position, files: readonly PlannedFile[]): Promise<Plan> {
    for (let newest = Math.max(seen.batch, ...(await listPlans(this.#files)).slice(-1)); ; newest++) {
      const open = await this.#openPlan(seen, newest)
      if (open && sameFiles(open.files, files)) return open
      const summary = await seen.summarise(newest + 1)
      const plan = { batch: newest + 1, after: seen.batch, table: markOf(snapshot), files, summary }
      if (await this.#files.create(planName(plan.batch), plan)) return plan
    }
  }

  /** Notes a batch that has committed, and deletes what its summary replaces. */
  async committed({ appId, seen, snapshot }: Position, plan: Plan): Promise<void> {
    this.#known = { appId, seen: seen.after(plan) }
    const { id } = snapshot ?? (await this.#table.snapshot())
    await this.#files.put(RECEIPT, { tableId: id, batch: plan.batch } satisfies Receipt)
    if (!plan.summary) return
    const needed = new Set(plan.summary.segments.map(({ file }) => file))
    const plans = (await listPlans(this.#files)).filter((batch) => batch < plan.batch)
    const segments = (await this.#files.list('segments')).filter(
      (file) => parseInt(file, 10) <= plan.batch && !needed.has(file),
    )
    await this.#files.delete(plans.map(planName))
    await this.#files.delete(segments.map((file) => `segments/${file}`))
  }

  async #openPlan(seen: SeenFiles, newest: number): Promise<Plan | undefined> {
    const plan = newest > seen.batch ? await readPlan(this.#files, newest) : undefined
    return plan?.after === seen.batch ? plan : undefined
  }

  async #readTable(): Promise<Omit<Position, 'seen'>> {
    const readIdentity = (): Promise<Identity | undefined> =>
      this.#files.read<Identity>(IDENTITY, ({ appId }) => typeof appId === 'string' && appId !== '')
    let identity = await readIdentity()
    if (!identity && (await listPlans(this.#files)).length > 0) {
      identity = await readIdentity()
      if (!identity) throw this.#files.mismatch(`has lost its file ${IDENTITY}`)
    }
    const snapshot = await this.#table.latest({ signal: this.#options.signal, fresh: true })
    return { snapshot, appId: identity?.appId, txnVersion: identity && snapshot?.txnVersion(identity.appId) }
  }

  /** Either nothing has been loaded into this table, or `delta.setTransactionRetentionDuration` has expired the `txn`. */
  async #batchWithoutTxn({ snapshot, appId }: Omit<Position, 'seen'>): Promise<number> {
    const isValid = ({ tableId, batch }: Partial<Receipt>): boolean =>
      typeof tableId === 'string' && Number.isSafeInteger(batch)
    if (!appId) return 0
    const receipt = await this.#files.read<Receipt>(RECEIPT, isValid)
    const newest = (await listPlans(this.#files)).at(-1)
    if (!receipt && newest === undefined) return 0
    const sameTable = receipt !== undefined && receipt.tableId === snapshot?.id
    if (sameTable && newest === receipt.batch) return newest
    if (snapshot && (sameTable || expiresTxns(snapshot)))
      return this.#batchInLog(snapshot, appId, await readPlan(this.#files, newest ?? 0), !receipt)
    if (!receipt || this.#options.checkpoint === undefined) return 0
    throw this.#files.mismatch(`belongs to another table than the one at ${this.#table.location}`)
  }

  /** The commits since the newest plan say whether it, or a rival, has committed. */
  async #batchInLog(snapshot: TableSnapshot, appId: string, plan: Plan | undefined, isFirst: boolean): Promise<number> {
    const found = await txnSince(snapshot, appId, plan?.table, this.#options.signal)
    if (typeof found === 'number') return found
    const isOwn = plan?.table ? plan.table.id === snapshot.id : isFirst
    if (found === 'none' && plan && isOwn) return plan.after
    throw this.#files.mismatch(`has batches of which ${snapshot.location} no longer says whether they committed`)
  }

  async #readSeen(batch: number): Promise<SeenFiles> {
    const plans: Plan[] = []
    for (let next = batch; next > 0 && !plans[0]?.summary; next = plans[0].after) {
      const plan = await readPlan(this.#files, next)
      if (!plan) return this.#seenFromLaterSummary(batch)
      plans.unshift(plan)
    }
    return new SeenFiles(this.#segments, batch, plans)
  }

  async #seenFromLaterSummary(batch: number): Promise<SeenFiles> {
    for (const later of (await listPlans(this.#files)).filter((number) => number > batch)) {
      const summary = (await readPlan(this.#files, later))?.summary
      if (summary?.batches.some(([first, last]) => first <= batch && batch <= last))
        return new SeenFiles(this.#segments, batch, [], summary)
    }
    throw this.#files.mismatch(`no longer says which files ${this.#table.location} has loaded up to batch ${batch}`)
  }
}
