import { quote } from '@siltlake/core/internal'
import { CONSTRAINT_PREFIX } from '@siltlake/log/internal'
import { isConstraintKey } from '../constraints.ts'
import { protectionRemoval } from './checkpoint-protection.ts'
import { columnMappingRemoval } from './column-mapping.ts'
import { deletionVectorRemoval } from './deletion-vectors.ts'
import { domainRemovals, type Removal, type Run } from './removal.ts'
import { rowTrackingRemoval } from './row-ids.ts'
import { shreddingRemoval } from './shredding.ts'
import { typeWideningRemoval } from './type-widening.ts'

const TIMESTAMP_START = ['delta.inCommitTimestampEnablementVersion', 'delta.inCommitTimestampEnablementTimestamp']

/** Every feature that can be dropped. */
export const REMOVALS: Readonly<Record<string, (run: Run, truncateHistory: boolean) => Removal>> = {
  checkConstraints: (run) => ({ cleanUp: () => refuseConstraints(run) }),
  checkpointProtection: protectionRemoval,
  columnMapping: columnMappingRemoval,
  deletionVectors: deletionVectorRemoval,
  domainMetadata: (run) => ({
    cleanUp: () => removeDomains(run),
    inUse: ({ state }) => state.domains.size > 0,
    ownsDomain: () => true,
  }),
  inCommitTimestamp: (run) => ({
    cleanUp: () => turnOffIfOn(run, { 'delta.enableInCommitTimestamps': 'false' }),
    properties: TIMESTAMP_START,
  }),
  materializePartitionColumns: () => ({ properties: ['delta.enableMaterializePartitionColumnsFeature'] }),
  rowTracking: rowTrackingRemoval,
  typeWidening: typeWideningRemoval,
  v2Checkpoint: (run) => ({ cleanUp: () => turnOffIfOn(run, { 'delta.checkpointPolicy': 'classic' }) }),
  vacuumProtocolCheck: () => ({}),
  variantShredding: shreddingRemoval,
}

async function turnOffIfOn(run: Run, properties: Record<string, string>): Promise<void> {
  if (run.isTurnedOn(await run.latest())) await run.turnOff(properties)
}

/** Dropping a feature changes how a table is stored, never which rows it allows. */
async function refuseConstraints(run: Run): Promise<void> {
  const keys = Object.keys((await run.latest()).properties).filter(isConstraintKey)
  const names = keys.map((key) => quote(key.slice(CONSTRAINT_PREFIX.length)))
  if (names.length > 0) run.refuse(`the table has constraints, which must be dropped first: ${names.join(', ')}`)
}

async function removeDomains(run: Run): Promise<void> {
  const txn = await run.begin()
  const actions = domainRemovals(txn.requireSnapshot(), () => true)
  if (actions.length === 0) return
  const parameters = { domainMetadataRemovedCount: actions.length }
  await run.commit(txn, { operation: 'DOMAIN METADATA CLEANUP', parameters, actions, exactTotals: true })
  const message = `These metadata domains were removed: ${actions.map(({ domain }) => quote(domain)).join(', ')}`
  run.warnings.push({ code: 'DOMAINS_REMOVED', message })
}
