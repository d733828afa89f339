import { DeltaError, didYouMean, quote } from '@siltlake/core/internal'
import {
  type Action,
  begin,
  type ChangeResult,
  conflict,
  type Feature,
  featuresOf,
  findFeature,
  namedProtocol,
  type Protocol,
  resolveTable,
  supports,
  type TableRef,
  type TableSnapshot,
  type TableTransaction,
} from '@siltlake/log/internal'
import { beginAlteration, checkArgument, checkChangeOptions, type DropOptions } from '../alteration.ts'
import { finishProtection, PROTECTED_BEFORE, PROTECTION, writeBarrier } from './checkpoint-protection.ts'
import { domainRemovals, type Removal, Run } from './removal.ts'
import { REMOVALS } from './removals.ts'

export interface DropFeatureOptions extends DropOptions {
  /** Lets the dropping of `checkpointProtection` delete the history that it protects. */
  readonly truncateHistory?: boolean
}

export type DropFeatureResult = ChangeResult<{ readonly numFilesRewritten: number }>

/**
 * Takes a table feature out of the protocol, so that engines that lack it can use the table again. Whatever depends on
 * the feature goes first, in commits of its own, which may rewrite files. Calling it again resumes an interrupted run.
 */
export async function dropFeature(
  table: TableRef,
  name: string,
  options: DropFeatureOptions = {},
): Promise<DropFeatureResult> {
  checkChangeOptions('dropFeature', options, 'ifExists', 'truncateHistory')
  const { ifExists = false, truncateHistory = false } = options
  checkArgument(typeof ifExists === 'boolean', 'ifExists must be true or false')
  checkArgument(typeof truncateHistory === 'boolean', 'truncateHistory must be true or false')
  const feature = droppable(name)
  checkArgument(
    !truncateHistory || feature.name === PROTECTION,
    `truncateHistory is only for ${PROTECTION}; ${feature.name} is dropped with the history kept`,
  )
  const run = new Run(resolveTable(table), feature.name, options)
  const first = await beginAlteration(run.table, { ...options, readSnapshot: undefined })
  const snapshot = first.requireSnapshot()
  if (!supports(snapshot.protocol, feature.name) || first.alreadyApplied) {
    const resumed = await finishProtection(run, snapshot)
    if (resumed || ifExists || first.alreadyApplied) return first.unchanged({ numFilesRewritten: 0 })
    const message = `${snapshot.location} does not have the feature ${feature.name}`
    throw new DeltaError('INVALID_ARGUMENT', message, { table: snapshot.location, feature: feature.name })
  }
  checkArgument(
    first.app === undefined || options.txn !== undefined,
    'dropFeature makes several commits, so it cannot run under the setting write.txnAppId; use its txn option',
  )
  await checkRead(snapshot, options)
  checkDependents(run, snapshot)

  const removal = REMOVALS[feature.name](run, truncateHistory)
  await removal.cleanUp?.()
  if (feature.reader) await writeBarrier(run)
  const txn = await begin(run.table, { ...options, readSnapshot: undefined })
  const result = await downgrade(run, txn, feature, removal, truncateHistory)
  return { ...result, warnings: [...run.warnings, ...result.warnings] }
}

function droppable(name: string): Feature {
  checkArgument(typeof name === 'string', "dropFeature takes a feature's name")
  const feature = findFeature(name)
  if (feature && Object.hasOwn(REMOVALS, feature.name)) return feature
  const message = feature
    ? `The feature ${feature.name} cannot be dropped; to be rid of it, write the rows to a new table`
    : name.startsWith('delta.')
      ? `${quote(name)} is spelt as a property; dropFeature takes a feature's name, such as deletionVectors`
      : `Siltlake cannot drop the table feature ${quote(name)}.${didYouMean(name, Object.keys(REMOVALS))}`
  throw new DeltaError('UNSUPPORTED_FEATURE', message, { feature: name })
}

/** The run's own commits outdate any read, so it is checked once, before the first. */
async function checkRead({ table, version, location }: TableSnapshot, { readSnapshot }: DropOptions): Promise<void> {
  if (readSnapshot === undefined) return
  const read = (await begin(table, { readSnapshot })).requireSnapshot()
  if (read.version !== version) throw conflict('CONCURRENT_WRITE', location, version, 'is not the one that was read')
}

function checkDependents(run: Run, { features }: TableSnapshot): void {
  const dependents = features.filter((other) => findFeature(other)?.requires?.includes(run.feature))
  if (dependents.length > 0) run.refuse(`it is needed by ${dependents.join(' and ')}, which must be dropped first`)
}

async function downgrade(
  run: Run,
  txn: TableTransaction,
  feature: Feature,
  removal: Removal,
  truncateHistory: boolean,
): Promise<DropFeatureResult> {
  const snapshot = txn.requireSnapshot()
  const metrics = { numFilesRewritten: run.numFilesRewritten }
  const spellings = snapshot.features.filter((name) => findFeature(name) === feature)
  if (spellings.length === 0) return txn.unchanged(metrics)
  checkDependents(run, snapshot)
  if (run.isTurnedOn(snapshot) || (await removal.inUse?.(snapshot))) throw run.cameBack(snapshot.version)
  const checkWinner = await run.guard(txn, removal)

  const kept = snapshot.features.filter((name) => !spellings.includes(name))
  const protection = (version: number): Record<string, string> =>
    feature.reader ? { [PROTECTED_BEFORE]: String(version) } : {}
  // Some engines store these requests, and Spark would act on them at the next change.
  const requests = ['minReaderVersion', 'minWriterVersion', ...spellings.map((name) => `feature.${name}`)]
  txn.updateMetadata({
    protocol: lowestProtocol(feature.reader ? [...kept, PROTECTION] : kept),
    unset: [...(removal.properties ?? []), ...requests.map((key) => `delta.${key}`)],
    internalProperties: protection(snapshot.version + 1),
  })
  const protecting = (action: Action, version: number): Action =>
    action.kind === 'metaData'
      ? { ...action, configuration: { ...action.configuration, ...protection(version) } }
      : action
  const result = await txn.commit({
    operation: 'DROP FEATURE',
    parameters: { featureName: spellings[0], truncateHistory },
    actions: domainRemovals(snapshot, (domain) => removal.ownsDomain?.(domain) ?? false),
    exactTotals: true,
    // Some readers check every protocol that they replay, not only the last.
    checkpoint: feature.reader,
    async rebase(winner, actions) {
      await checkWinner(winner)
      return actions.map((action) => protecting(action, winner.version + 1))
    },
  })
  return { ...result, metrics }
}

/** A pair of legacy versions if one means exactly these features, and otherwise a list of them. */
function lowestProtocol(names: readonly string[]): Protocol {
  const named = namedProtocol(names)
  const minWriterVersion = Math.max(1, ...names.map((name) => findFeature(name)?.legacyWriter ?? Infinity))
  const legacy: Protocol = { kind: 'protocol', minReaderVersion: named.minReaderVersion, minWriterVersion }
  return minWriterVersion < Infinity && featuresOf(legacy).length === names.length ? legacy : named
}
