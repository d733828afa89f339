import { mapAll, mapOrdered } from '@siltlake/compute/internal'
import {
  type Batch,
  findField,
  hasCode,
  isValid,
  sliceBatch,
  structField,
  type StructType,
} from '@siltlake/core/internal'
import { fileSchema, openParquet, type ParquetFile, planRead, readBatches } from '@siltlake/parquet-io/internal'
import type { FileInfo } from '@siltlake/storage'
import { baseName, decodePath, remoteOf } from '@siltlake/storage/internal'
import { type Action, type FileAction, isFileAction, ofKind } from '../actions/actions.ts'
import { corruptLog } from '../actions/from-json.ts'
import { JsonLogFile } from '../segment/json-log-file.ts'
import type { CheckpointFiles } from '../segment/listing.ts'
import { SIDECAR_FOLDER } from '../segment/log-names.ts'
import type { TableRoot } from '../table-root.ts'
import { addType, REMOVE_TYPE, STATE_COLUMNS, struct, V2_COLUMNS } from './checkpoint-schema.ts'
import { actionsFromRows, fileActionsFromRows } from './from-rows.ts'

interface ReadOptions {
  readonly shards: number
  readonly signal?: AbortSignal
}

const STATE_SCHEMA = struct({ ...STATE_COLUMNS, ...V2_COLUMNS })
const PAGE_ROWS = 8192
/** A checkpoint of more files is read again for each scan, and not kept. */
const MOST_KEPT_FILES = 100_000

/** Reads one checkpoint of any kind: classic, multi-part, or V2 as JSON or Parquet with its sidecars. */
export class CheckpointReader implements CheckpointFiles {
  readonly version: number
  readonly parts: readonly FileInfo[]
  readonly #root: TableRoot
  #state: readonly Action[] | undefined
  /** A lone Parquet file as `stateActions` opened it, which spares the next read of its file actions a request. */
  #opened: ParquetFile | undefined
  #kept: { readonly tombstones: boolean; readonly pages: readonly FileAction[][] } | undefined

  constructor(root: TableRoot, { version, parts }: CheckpointFiles) {
    this.#root = root
    this.version = version
    this.parts = parts
  }

  /** Every action but adds and removes. */
  async stateActions({ shards, signal }: ReadOptions): Promise<readonly Action[]> {
    const read = async (part: FileInfo): Promise<readonly Action[]> => {
      if (part.path.endsWith('.json')) return new JsonLogFile(this.#root, part).read({ skipFiles: true, signal })
      const file = await openParquet(this.#root.source(part.path, part.size), { signal })
      if (this.parts.length === 1 && remoteOf(this.#root.store)) this.#opened = file
      const pages: Action[][] = []
      for await (const batch of readBatches(file, planRead(file, STATE_SCHEMA), { signal }))
        pages.push(decode(file, batch, actionsFromRows))
      return pages.flat()
    }
    return (this.#state ??= (await mapAll(this.parts, shards, read)).flat())
  }

  /** The size of the sidecars, once the checkpoint's own file has been read. */
  get knownSidecarBytes(): number {
    return ofKind(this.#state ?? [], 'sidecar').reduce((sum, { sizeInBytes }) => sum + sizeInBytes, 0)
  }

  async sidecars(options: ReadOptions): Promise<{ path: string; size: number }[]> {
    return ofKind(await this.stateActions(options), 'sidecar').map(({ path, sizeInBytes }) => ({
      path: this.#root.logFile(`${SIDECAR_FOLDER}/${baseName(decodePath(path))}`),
      size: sizeInBytes,
    }))
  }

  async *fileActions(options: ReadOptions & { readonly tombstones: boolean }): AsyncGenerator<readonly FileAction[]> {
    const { tombstones } = options
    if (this.#kept && (this.#kept.tombstones || !tombstones)) {
      for (const page of this.#kept.pages) yield tombstones ? page : page.filter(({ kind }) => kind === 'add')
      return
    }
    let pages: FileAction[][] | undefined = []
    let count = 0
    for await (const page of this.#readFileActions(options)) {
      count += page.length
      if (count > MOST_KEPT_FILES) pages = undefined
      pages?.push(page)
      yield page
    }
    if (pages) this.#kept = { tombstones, pages }
  }

  async *#readFileActions(options: ReadOptions & { readonly tombstones: boolean }): AsyncGenerator<FileAction[]> {
    const { shards, signal, tombstones } = options
    const [first] = this.parts
    if (first.path.endsWith('.json')) {
      for await (const page of new JsonLogFile(this.#root, first).pages({ signal })) {
        yield page.filter(isFileAction).filter(({ kind }) => tombstones || kind === 'add')
      }
    }
    const files = [...this.parts.filter(({ path }) => !path.endsWith('.json')), ...(await this.sidecars(options))]
    const opened = this.#opened
    this.#opened = undefined
    const open = async ({ path, size }: (typeof files)[number]): Promise<ParquetFile> =>
      opened && path === first.path ? opened : openParquet(this.#root.source(path, size), { signal })
    for await (const file of mapOrdered(files, open, { concurrency: shards }))
      yield* parquetFileActions(file, tombstones, signal)
  }
}

async function* parquetFileActions(
  file: ParquetFile,
  tombstones: boolean,
  signal?: AbortSignal,
): AsyncGenerator<FileAction[]> {
  const read = (parsedStats?: StructType): AsyncGenerator<Batch> => {
    const schema = struct({
      add: addType({ jsonStats: true, parsedStats }),
      remove: tombstones ? REMOVE_TYPE : undefined,
    })
    return readBatches(file, planRead(file, schema, { truncateNanos: true }), { signal })
  }
  function* pagesOf(batch: Batch): Generator<FileAction[]> {
    for (let at = 0; at < batch.length; at += PAGE_ROWS) {
      yield decode(file, sliceBatch(batch, at, Math.min(batch.length, at + PAGE_ROWS)), fileActionsFromRows)
    }
  }
  // Struct statistics take a column each, so they are read only once a file turns out to have no other.
  const parsedStats = parsedStatsType(file)
  let done = 0
  for await (const batch of read()) {
    if (parsedStats && lacksJsonStats(batch)) break
    yield* pagesOf(batch)
    done += batch.length
  }
  if (done === file.numRows || !parsedStats) return
  for await (const batch of read(parsedStats)) {
    if (done < batch.length) yield* pagesOf(sliceBatch(batch, done, batch.length))
    done = Math.max(0, done - batch.length)
  }
}

function lacksJsonStats({ columns: [add] }: Batch): boolean {
  const stats = structField(add, add.children.length - 1)
  for (let row = 0; row < add.length; row++) if (isValid(add, row) && !isValid(stats, row)) return true
  return false
}

function parsedStatsType(file: ParquetFile): StructType | undefined {
  try {
    const add = fileSchema(file, (name) => name === 'add').fields.at(0)?.type
    const stats = add?.kind === 'struct' ? findField(add, 'stats_parsed')?.type : undefined
    return stats?.kind === 'struct' ? stats : undefined
  } catch (error) {
    if (hasCode(error, 'UNSUPPORTED_TYPE') || hasCode(error, 'UNSUPPORTED_FEATURE')) return undefined
    throw error
  }
}

function decode<T>(file: ParquetFile, batch: Batch, read: (batch: Batch) => T): T {
  try {
    return read(batch)
  } catch (cause) {
    throw corruptLog(file.source.name, cause)
  }
}
