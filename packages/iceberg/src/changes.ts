import { hasCode } from '@siltlake/core/internal'
import {
  type AddFile,
  isFileAction,
  keepsIceberg,
  ofKind,
  type TableSnapshot,
  winnersUpTo,
} from '@siltlake/log/internal'

/** What a run of Delta commits comes to. Files are keyed by their Iceberg locations. */
export interface Changes {
  readonly added: Map<string, AddFile>
  /** The files that may have been live before, and that were removed or added again. */
  readonly stale: Set<string>
  changesRows: boolean
  /** Iceberg metadata was off at some point, when VACUUM was free to delete its files. */
  wasOff: boolean
}

/** Past this many files, listing the table anew takes less memory than holding its changes. */
const MOST_FILES = 100_000

/** The changes after one version. Undefined if they are too many, or if their commits have been cleaned up. */
export async function changesSince(
  version: number,
  delta: TableSnapshot,
  signal?: AbortSignal,
): Promise<Changes | undefined> {
  const { root } = delta.table
  const changes: Changes = { added: new Map(), stale: new Set(), changesRows: false, wasOff: false }
  const { added, stale } = changes
  try {
    for await (const { actions } of winnersUpTo(delta, version + 1, signal)) {
      if (added.size + stale.size + actions.length > MOST_FILES) return undefined
      changes.changesRows ||= actions.some((action) => isFileAction(action) && action.dataChange)
      changes.wasOff ||= ofKind(actions, 'metaData').some(({ configuration }) => !keepsIceberg(configuration))
      const removes = ofKind(actions, 'remove')
      for (const { path } of removes) {
        const location = root.display(root.resolve(path))
        added.delete(location)
        stale.add(location)
      }
      for (const file of ofKind(actions, 'add')) {
        const location = root.display(root.resolve(file.path))
        // With no rows to bring and no file to replace, it can only be a live file with new statistics or ids.
        if (!file.dataChange && removes.length === 0) stale.add(location)
        added.set(location, file)
      }
    }
    return changes
  } catch (error) {
    if (hasCode(error, 'CONCURRENT_WRITE') || hasCode(error, 'FILE_NOT_FOUND')) return undefined
    throw error
  }
}
