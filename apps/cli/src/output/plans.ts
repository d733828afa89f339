import type { PlannedChange } from '@siltlake/clone'
import { types } from '@siltlake/core'
import type { Context } from '../context.ts'
import { printChange, printRecords } from './records.ts'

export interface DryRunFlags {
  readonly dryRun?: boolean
}

export const DRY_RUN_HELP = 'print the files that would join and leave the table, and change nothing'

const STEP = { action: types.string, path: types.string, size: types.long, numDeletedRows: types.long }

/** Prints a change's result or, for a dry run, a row for each step of its plan. */
export function printPlanned(context: Context, result: PlannedChange<object>, { dryRun }: DryRunFlags): Promise<void> {
  if (!dryRun) return printChange(context, result)
  const { add, remove, changesMetadata } = result.plan
  context.terminal.warn(result.warnings)
  return printRecords(context, STEP, [
    ...(changesMetadata ? [{ action: 'metadata' }] : []),
    ...remove.map((file) => ({ action: 'remove', ...file })),
    ...add.map((file) => ({ action: 'add', ...file })),
  ])
}
