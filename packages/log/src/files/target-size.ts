import { getProperty, type Session } from '@siltlake/config/internal'
import type { StringMap } from '../actions/actions.ts'

export interface TargetFileSize {
  readonly bytes: number
  /** Why this size applies. */
  readonly reason: string
}

const [MB, GB, TB] = [2 ** 20, 2 ** 30, 2 ** 40]
const SMALL = { table: 2.56 * TB, file: 256 * MB }
const LARGE = { table: 10 * TB, file: GB }

/** The size that writes and rewrites aim at, for a table of `tableBytes`. */
export function targetFileSize(session: Session, properties: StringMap, tableBytes: number): TargetFileSize {
  const fixed = getProperty(session, properties, 'delta.targetFileSize')
  if (fixed !== undefined) return { bytes: fixed, reason: 'delta.targetFileSize' }
  if (getProperty(session, properties, 'delta.tuneFileSizesForRewrites'))
    return { bytes: 64 * MB, reason: 'delta.tuneFileSizesForRewrites' }
  const share = Math.min(1, Math.max(0, (tableBytes - SMALL.table) / (LARGE.table - SMALL.table)))
  return { bytes: Math.round(SMALL.file + share * (LARGE.file - SMALL.file)), reason: "autotuned by the table's size" }
}
