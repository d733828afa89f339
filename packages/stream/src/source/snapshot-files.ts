import type { AddFile, TableSnapshot } from '@siltlake/log/internal'

/** A file's place in an initial snapshot, which is read oldest file first. */
export type FileCursor = Pick<AddFile, 'modificationTime' | 'path'>

/** How many files are held at once. A larger table costs one more pass over its log for each this many. */
const WINDOW_FILES = 50_000

export function compareCursors(a: FileCursor, b: FileCursor): number {
  return a.modificationTime - b.modificationTime || (a.path < b.path ? -1 : Number(a.path > b.path))
}

interface Window {
  readonly after: FileCursor | undefined
  readonly files: readonly AddFile[]
  readonly isLast: boolean
}

/** A version's files, in an order that does not depend on how its log is checkpointed. */
export class SnapshotFiles {
  readonly snapshot: TableSnapshot
  readonly #signal: AbortSignal | undefined
  #window: Window | undefined

  constructor(snapshot: TableSnapshot, signal: AbortSignal | undefined) {
    this.snapshot = snapshot
    this.#signal = signal
  }

  async *after(cursor: FileCursor | undefined): AsyncGenerator<AddFile> {
    for (;;) {
      const { files, isLast } = await this.#windowAfter(cursor)
      const start = files.findIndex((file) => isAfter(file, cursor))
      for (let at = start; at >= 0 && at < files.length; at++) yield files[at]
      if (isLast) return
      cursor = files.at(-1)
    }
  }

  async #windowAfter(after: FileCursor | undefined): Promise<Window> {
    const held = this.#window
    const startsLater = held?.after && isAfter(held.after, after)
    if (held && !startsLater && (held.isLast || isAfter(held.files[held.files.length - 1], after))) return held
    let files: AddFile[] = []
    for await (const page of this.snapshot.filePages(this.#signal)) {
      for (const file of page) if (isAfter(file, after)) files.push(file)
      if (files.length > 2 * WINDOW_FILES) files = files.sort(compareCursors).slice(0, WINDOW_FILES)
    }
    files = files.sort(compareCursors).slice(0, WINDOW_FILES)
    return (this.#window = { after, files, isLast: files.length < WINDOW_FILES })
  }
}

function isAfter(file: FileCursor, cursor: FileCursor | undefined): boolean {
  return cursor === undefined || compareCursors(file, cursor) > 0
}
