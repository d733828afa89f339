import { getProperty, getSetting } from '@siltlake/config/internal'
import type { Warning } from '@siltlake/core/internal'
import { publishesIceberg } from '../iceberg/compat.ts'
import { resolveTable } from '../table.ts'
import type { CommitEvent, Hook } from './upkeep.ts'

export const AUTO_COMPACT_HOOK = 'autoCompact'
export const ICEBERG_HOOK = 'icebergMetadata'

/** These bring in files as they are, on purpose. */
const KEEPS_LAYOUT = ['RESTORE', 'CLONE', 'CONVERT']

/** Stands in for the real hook, so that a table that asks for it is not silently left to grow. */
const missingAutoCompact: Hook = {
  name: AUTO_COMPACT_HOOK,
  afterCommit(event): Promise<Warning[]> {
    const message =
      'Auto compaction is on, but its hook is missing. Import from siltlake, or give deltaTable the hook autoCompact of @siltlake/optimize'
    return Promise.resolve(asksForAutoCompaction(event) ? [{ code: 'MISSING_HOOK', message }] : [])
  },
}

const missingIceberg: Hook = {
  name: ICEBERG_HOOK,
  afterCommit({ snapshot }): Promise<Warning[]> {
    const message =
      'Iceberg readers will not see this change, as the hook that writes their metadata is missing. Import from siltlake, or give deltaTable the hook icebergMetadata of @siltlake/iceberg'
    return Promise.resolve(publishesIceberg(snapshot) ? [{ code: 'MISSING_HOOK', message }] : [])
  },
}

/** In the order that they run. A commit is published before the compaction that it sets off. */
const defaults = new Map([missingIceberg, missingAutoCompact].map((hook) => [hook.name, hook]))

/** Gives a hook to every handle in the process, those made for a bare location included, that has none of its name. */
export function addDefaultHook(hook: Hook): void {
  defaults.set(hook.name, hook)
}

export function withDefaultHooks(own: readonly Hook[]): Hook[] {
  return [...own, ...[...defaults.values()].filter(({ name }) => !own.some((hook) => hook.name === name))]
}

/** Whether a commit wrote rows to a table that has auto compaction on. */
export function asksForAutoCompaction({ table, snapshot, operation, actions }: CommitEvent): boolean {
  const { session } = resolveTable(table)
  const mode =
    getSetting(session, 'spark.databricks.delta.autoCompact.enabled') ??
    (getProperty(session, snapshot.properties, 'delta.autoOptimize')
      ? 'true'
      : getProperty(session, snapshot.properties, 'delta.autoOptimize.autoCompact'))
  return (
    mode !== 'false' &&
    !KEEPS_LAYOUT.includes(operation) &&
    actions.some((action) => action.kind === 'add' && action.dataChange)
  )
}
