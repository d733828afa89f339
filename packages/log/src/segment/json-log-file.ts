import { concatBytes, decodeUtf8 } from '@siltlake/core/internal'
import type { FileInfo } from '@siltlake/storage'
import { type Action, isFileAction } from '../actions/actions.ts'
import { corruptLog, parseAction } from '../actions/from-json.ts'
import type { TableRoot } from '../table-root.ts'

/** A larger file is read in pieces, so that a commit of a million files need not fit in memory. */
export const CHUNK_BYTES = 4 * 2 ** 20
const NEWLINE = 0x0a

export interface JsonReadOptions {
  readonly signal?: AbortSignal
  /** Leave out adds and removes, which saves parsing them. */
  readonly skipFiles?: boolean
  /** Keep the actions for later reads. */
  readonly keep?: boolean
}

/** A commit, a compaction file or a JSON checkpoint. */
export class JsonLogFile {
  readonly root: TableRoot
  readonly info: FileInfo
  #kept: readonly Action[] | undefined

  constructor(root: TableRoot, info: FileInfo, actions?: readonly Action[]) {
    this.root = root
    this.info = info
    this.#kept = actions
  }

  /** The actions in order, in pages. */
  async *pages({ signal, skipFiles, keep }: JsonReadOptions = {}): AsyncGenerator<readonly Action[]> {
    const select = (page: readonly Action[]): readonly Action[] =>
      skipFiles ? page.filter((action) => !isFileAction(action)) : page
    if (this.#kept) return yield select(this.#kept)
    const { path, size } = this.info
    const name = this.root.display(path)
    const pages: Action[][] = []
    let partial: Uint8Array = new Uint8Array(0)
    for (let start = 0; start < size; start += CHUNK_BYTES) {
      const end = Math.min(size, start + CHUNK_BYTES)
      const chunk = await this.root.store.read(path, { start, end, signal })
      if (chunk.length < end - start) throw corruptLog(name, 'it changed while it was being read')
      const bytes = partial.length > 0 ? concatBytes([partial, chunk]) : chunk
      const whole = end === size ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1
      partial = bytes.subarray(whole)
      const page = parseLines(decodeUtf8(bytes.subarray(0, whole)), name, Boolean(skipFiles && !keep))
      if (keep) pages.push(page)
      yield select(page)
    }
    if (keep) this.#kept = pages.length === 1 ? pages[0] : pages.flat()
  }

  async read(options?: JsonReadOptions): Promise<readonly Action[]> {
    const pages: (readonly Action[])[] = []
    for await (const page of this.pages(options)) pages.push(page)
    return pages.length === 1 ? pages[0] : pages.flat()
  }
}

function parseLines(text: string, name: string, skipFiles: boolean): Action[] {
  const actions: Action[] = []
  for (const line of text.split('\n')) {
    if (skipFiles && (line.startsWith('{"add":{') || line.startsWith('{"remove":{'))) continue
    const action = line.trim() === '' ? undefined : parseAction(line, name)
    if (action) actions.push(action)
  }
  return actions
}
