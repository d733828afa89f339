import { checkOptions, DeltaError } from '@siltlake/core/internal'
import {
  type AddFile,
  type AppTransaction,
  CHANGE_OPTIONS,
  type ChangeOptions,
  type ChangeResult,
  checkNotAppendOnly,
  type DomainMetadata,
  type InternalCommit,
  removalOf,
  type TableTransaction,
} from '@siltlake/log/internal'

/** What `clone`, `restore`, `revert` and `convert` all accept. */
export interface DryRunOptions extends ChangeOptions {
  /** Makes every check and returns the plan, but writes nothing. */
  readonly dryRun?: boolean
}

/** A data file that joins or leaves the table. One whose deletion vector changes does both. */
export interface PlannedFile {
  /** As in the log. */
  readonly path: string
  readonly size: number
  /** How many of its rows a deletion vector hides. */
  readonly numDeletedRows: number
}

/** How the new version differs from the one before it. */
export interface VersionPlan {
  readonly add: readonly PlannedFile[]
  readonly remove: readonly PlannedFile[]
  /** Whether the schema, partitioning, properties, protocol or a metadata domain changes. */
  readonly changesMetadata: boolean
}

/** A change with its plan. A dry run has `committed` false, and `version` -1 if there is no table yet. */
export interface PlannedChange<Metrics> extends ChangeResult<Metrics> {
  readonly plan: VersionPlan
}

/** What a commit will hold, besides the definition that its transaction has. */
export interface Plan {
  readonly add: readonly AddFile[]
  readonly remove: readonly AddFile[]
  /** Live files whose entries in the log change, while their rows do not. */
  readonly restate?: readonly AddFile[]
  readonly domains?: readonly DomainMetadata[]
  readonly transactions?: readonly AppTransaction[]
  /** The added files hold just the rows of the removed ones. */
  readonly rearranges?: boolean
}

export const EMPTY_PLAN: Plan = { add: [], remove: [] }

export function checkPlanOptions(
  operation: string,
  options: DryRunOptions,
  others: string[],
  flags: string[] = [],
): void {
  const switches = ['dryRun', ...flags]
  checkOptions(operation, options, [...CHANGE_OPTIONS, ...others, ...switches])
  for (const [name, value] of Object.entries(options)) {
    if (switches.includes(name) && value !== undefined && typeof value !== 'boolean')
      throw new DeltaError('INVALID_ARGUMENT', `${name} must be true or false`)
  }
}

/** The commit would refuse as well, but only after the copying, and never in a dry run. */
export function checkRemovals(txn: TableTransaction, { remove, rearranges }: Plan): void {
  if (remove.length > 0 && !rearranges) checkNotAppendOnly(txn)
}

export function changesNothing(txn: TableTransaction, plan: Plan): boolean {
  const { add, remove, restate = [], domains = [], transactions = [] } = plan
  return [add, remove, restate, domains, transactions, txn.definitionActions()].every(({ length }) => length === 0)
}

export function sizeOf(files: readonly { readonly size: number }[]): number {
  return files.reduce((sum, { size }) => sum + size, 0)
}

export function uncommitted<Metrics>(txn: TableTransaction, plan: Plan, metrics: Metrics): PlannedChange<Metrics> {
  const { snapshot, warnings } = txn
  return { version: snapshot?.version ?? -1, committed: false, metrics, warnings, plan: describePlan(txn, plan) }
}

export async function commitPlan<Metrics extends object>(
  txn: TableTransaction,
  plan: Plan,
  commit: InternalCommit<Metrics>,
): Promise<PlannedChange<Metrics>> {
  const { add, remove, restate = [], domains = [], transactions, rearranges } = plan
  const actions = [
    ...domains,
    ...remove.map((file) => removalOf(file, !rearranges)),
    ...add.map((file) => ({ ...file, dataChange: !rearranges })),
    ...restate.map((file) => ({ ...file, dataChange: false })),
  ]
  const result = await txn.commit({ ...commit, actions, transactions, exactTotals: restate.length === 0 })
  return { ...result, plan: describePlan(txn, plan) }
}

function describePlan(txn: TableTransaction, { add, remove, domains = [] }: Plan): VersionPlan {
  const describe = ({ path, size, deletionVector }: AddFile): PlannedFile => ({
    path,
    size,
    numDeletedRows: deletionVector?.cardinality ?? 0,
  })
  const changesMetadata = domains.length > 0 || txn.definitionActions().length > 0
  return { add: add.map(describe), remove: remove.map(describe), changesMetadata }
}
