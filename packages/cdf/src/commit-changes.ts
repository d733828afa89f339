import { andBits, type Bitmap, isJsonObject, type JsonObject, notBits } from '@siltlake/core/internal'
import {
  type Action,
  type AddFile,
  CHANGE_FEED_COLUMNS,
  type ChangeFile,
  type DeletionVector,
  type FileAction,
  fromMillis,
  type ListedCommit,
  ofKind,
  readDeletionVector,
  type TableRoot,
} from '@siltlake/log/internal'

/** A file that holds some of a commit's changes. Its partition values include the feed's constant columns. */
export interface FeedFile extends AddFile {
  readonly version: number
  /** A change file, whose rows carry their own change type. */
  readonly recorded: boolean
  /** When the commit only swapped the file's deletion vector: the changed rows are those that this one deletes. */
  readonly otherVector?: DeletionVector
}

const [TYPE, VERSION, TIME] = CHANGE_FEED_COLUMNS
const MERGE_METRICS = ['numTargetRowsInserted', 'numTargetRowsUpdated', 'numTargetRowsDeleted']

/** The actions that stand for a commit's changes: its change files if it has any, else its removes, then its adds. */
export function changeActions(actions: readonly Action[]): readonly (ChangeFile | FileAction)[] {
  const recorded = ofKind(actions, 'cdc')
  if (recorded.length > 0 || isEmptyMerge(commitInfoOf(actions))) return recorded
  return [...ofKind(actions, 'remove'), ...ofKind(actions, 'add')].filter(({ dataChange }) => dataChange)
}

/** A MERGE that changed no row has no change files, though it may have rewritten data files. */
function isEmptyMerge({ operation, operationMetrics: metrics }: JsonObject): boolean {
  return operation === 'MERGE' && isJsonObject(metrics) && MERGE_METRICS.every((name) => metrics[name] === '0')
}

function commitInfoOf(actions: readonly Action[]): JsonObject {
  return ofKind(actions, 'commitInfo')[0]?.fields ?? {}
}

export function commitMillis({ fileTime }: ListedCommit, actions: readonly Action[]): number {
  const { inCommitTimestamp } = commitInfoOf(actions)
  return typeof inCommitTimestamp === 'number' ? inCommitTimestamp : fileTime
}

/** `changed` are a commit's `changeActions`, with sizes and partition values. */
export function feedFiles(
  root: TableRoot,
  version: number,
  millis: number,
  changed: readonly (ChangeFile | FileAction)[],
): FeedFile[] {
  const constants = { [VERSION]: String(version), [TIME]: fromMillis(millis).toString() }
  const byPath = (kind: FileAction['kind']): Map<string, FileAction> =>
    new Map(ofKind(changed, kind).map((action) => [root.pathKey(action.path), action]))
  const opposites = { add: byPath('remove'), remove: byPath('add') }
  return changed.flatMap((action): FeedFile[] => {
    const { kind, size = 0 } = action
    const partitionValues = { ...action.partitionValues, ...constants, [TYPE]: kind === 'add' ? 'insert' : 'delete' }
    const file = {
      ...action,
      kind: 'add' as const,
      size,
      partitionValues,
      modificationTime: millis,
      version,
      recorded: kind === 'cdc',
    }
    const opposite = kind === 'cdc' ? undefined : opposites[kind].get(root.pathKey(action.path))
    if (!opposite) return [file]
    // The file stays in the table. A row changes only if it is live on this side and deleted on the other.
    return opposite.deletionVector ? [{ ...file, otherVector: opposite.deletionVector }] : []
  })
}

/** The changed rows of a file, by position; null for all. */
export async function changedRows(
  root: TableRoot,
  { otherVector }: FeedFile,
  rows: number,
  deleted: Bitmap | null,
  signal?: AbortSignal,
): Promise<Bitmap | null> {
  const live = deleted && notBits(deleted, rows)
  return otherVector ? andBits(live, await readDeletionVector(root, otherVector, rows, signal), rows) : live
}
