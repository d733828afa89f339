import { DeltaError, stringifyJson } from '@siltlake/core/internal'
import type { Action, Protocol, StringMap } from '../actions/actions.ts'
import { numRecords, parseStats } from '../files/stats-json.ts'
import { storedProperty } from '../protocol/features.ts'
import { supports } from '../protocol/protocol.ts'
import type { TableSnapshot } from '../snapshot.ts'

export const ROW_TRACKING_DOMAIN = 'delta.rowTracking'

/** Whether new files get row ids. That starts with the feature, before the property is turned on. */
export function assignsRowIds(protocol: Protocol, properties: StringMap): boolean {
  return supports(protocol, 'rowTracking') && storedProperty(properties, 'delta.rowTrackingSuspended') !== 'true'
}

/** Whether rows must keep their ids when they are rewritten. */
export function tracksRows(protocol: Protocol, properties: StringMap): boolean {
  return supports(protocol, 'rowTracking') && storedProperty(properties, 'delta.enableRowTracking') === 'true'
}

/** The highest row id that has been handed out; -1 when none has. */
export function rowIdHighWaterMark(snapshot: TableSnapshot | undefined): bigint {
  const configuration = snapshot?.domainMetadata(ROW_TRACKING_DOMAIN)
  if (configuration === undefined) return -1n
  const mark = parseStats(configuration, true)?.rowIdHighWaterMark
  if (typeof mark === 'bigint' || Number.isInteger(mark)) return BigInt(mark as number)
  throw new DeltaError('CORRUPT_LOG', `The row id watermark of ${snapshot?.location} cannot be read`, {
    table: snapshot?.location,
  })
}

/** Numbers the rows of new files above all that `latest` has and above `taken`, for a commit at `version`. */
export function withRowIds(
  actions: readonly Action[],
  latest: TableSnapshot | undefined,
  version: number,
  taken: bigint = -1n,
): Action[] {
  const before = rowIdHighWaterMark(latest)
  let mark = before > taken ? before : taken
  const rowsOf = (file: { path: string; stats?: string }): bigint => {
    const rows = numRecords(file)
    if (rows !== undefined) return BigInt(rows)
    throw new DeltaError('INVALID_ARGUMENT', `Row tracking needs numRecords in the statistics of ${file.path}`, {
      path: file.path,
    })
  }
  const numbered = actions.map((action) => {
    if (action.kind !== 'add') return action
    const baseRowId = action.baseRowId ?? (mark += rowsOf(action)) - rowsOf(action) + 1n
    return { ...action, baseRowId, defaultRowCommitVersion: action.defaultRowCommitVersion ?? version }
  })
  if (mark === before) return numbered
  const configuration = stringifyJson({ rowIdHighWaterMark: mark })
  return [...numbered, { kind: 'domainMetadata', domain: ROW_TRACKING_DOMAIN, configuration, removed: false }]
}
