import { throwIfAborted } from '@siltlake/core/internal'
import { type Action, type AddFile, type FileAction, isFileAction } from '../actions/actions.ts'
import type { TableRoot } from '../table-root.ts'
import { fitsInMemory, readInOrder, type Segment } from './segment.ts'

export interface ReplayOptions {
  readonly shards: number
  readonly signal?: AbortSignal
  /** Also give the removes that no later add cancels. */
  readonly tombstones?: boolean
}

const PAGE_SIZE = 8192

/**
 * The newest action for each logical file, oldest first, in pages. Only the keys of the commits after the checkpoint
 * are held in memory; the checkpoint streams past them.
 */
export function replayFiles(
  root: TableRoot,
  segment: Segment,
  options: ReplayOptions & { tombstones: true },
): AsyncGenerator<FileAction[]>
export function replayFiles(
  root: TableRoot,
  segment: Segment,
  options: ReplayOptions & { tombstones?: false },
): AsyncGenerator<AddFile[]>
export async function* replayFiles(
  root: TableRoot,
  segment: Segment,
  options: ReplayOptions,
): AsyncGenerator<FileAction[]> {
  const { shards, signal, tombstones = false } = options
  const readTail = (): AsyncGenerator<readonly Action[]> =>
    readInOrder(segment.tail, { shards, signal, keep: fitsInMemory(segment.tail) })

  const newest = new Map<string, number>()
  const superseded = new Set<number>()
  let position = 0
  for await (const actions of readTail()) {
    for (const action of actions) {
      if (!isFileAction(action)) continue
      const key = root.fileKey(action)
      const earlier = newest.get(key)
      if (earlier !== undefined) superseded.add(earlier)
      newest.set(key, position++)
    }
  }

  for await (const page of segment.checkpoint?.fileActions({ shards, signal, tombstones }) ?? []) {
    throwIfAborted(signal)
    yield page.filter((action) => newest.size === 0 || !newest.has(root.fileKey(action)))
  }
  newest.clear()

  let page: FileAction[] = []
  position = 0
  for await (const actions of readTail()) {
    for (const action of actions) {
      if (isFileAction(action) && !superseded.has(position++) && (tombstones || action.kind === 'add'))
        page.push(action)
    }
    if (page.length < PAGE_SIZE) continue
    throwIfAborted(signal)
    yield page
    page = []
  }
  if (page.length > 0) yield page
}
