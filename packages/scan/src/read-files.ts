import { defineTask, mapOrdered, poolSize, runTask } from '@siltlake/compute/internal'
import { type Batch, throwIfAborted } from '@siltlake/core/internal'
import { explainMissingFile, partitionScalar, type TableHandle } from '@siltlake/log/internal'
import { rowGroupSize } from '@siltlake/parquet-io/internal'
import { rowGroupParts } from './cached-columns.ts'
import { type DataFile, fileOpener, type OpenFile, type OpenOptions } from './open-file.ts'
import type { Query } from './query.ts'
import { type Constant, rowDefaultsOf, run } from './read-task.ts'

/** The table and version that files belong to. */
export interface FileOrigin {
  readonly table: Pick<TableHandle, 'root' | 'session'>
  readonly version: number
}

export interface ReadOptions<File> extends OpenOptions<File> {
  /** Tell where each row lies in its file. */
  readonly positions?: boolean
  /** The consumer may stop early, so read ahead only as it proves to want more. */
  readonly lazy?: boolean
  /** Have the disk cache keep, decoded, the columns that have been read before. */
  readonly keepsHot?: boolean
}

/** The selected rows of one row group. */
export interface FileBatch<File extends DataFile = DataFile> {
  readonly source: OpenFile<File>
  readonly batch: Batch
  /** With the `positions` option, each row's position in the file, counting deleted and skipped rows. */
  readonly positions?: Int32Array
}

type Files<File> = Iterable<File> | AsyncIterable<File>

const FILES_OPENED_AHEAD = 8
/** A row group this small costs less to decode than to send to a worker. */
const SMALL_GROUP_BYTES = 256 * 2 ** 10
/** A scan this small is over before a worker could start. */
const SMALL_SCAN_BYTES = 8 * 2 ** 20

const readTask = defineTask(run, import.meta.url, './read-task.js')

export async function* openFiles<File extends DataFile>(
  origin: FileOrigin,
  query: Query,
  files: Files<File>,
  options: ReadOptions<File>,
): AsyncGenerator<OpenFile<File>> {
  const { root } = origin.table
  const open = fileOpener(origin.table, query, options)
  const explained = (file: File): Promise<OpenFile<File>> =>
    open(file).catch((error: unknown) => Promise.reject(explainMissingFile(error, root, origin.version)))
  yield* mapOrdered(files, explained, { concurrency: options.lazy ? 2 : root.atOnce(FILES_OPENED_AHEAD) })
}

/** Runs a query over files, and gives the row groups that have selected rows, in order. */
export function readFiles<File extends DataFile>(
  origin: FileOrigin,
  query: Query,
  files: Files<File>,
  options: ReadOptions<File> = {},
): AsyncGenerator<FileBatch<File>> {
  return readOpenFiles(origin, query, openFiles(origin, query, files, options), options)
}

/** As `readFiles`, for a caller that looks at the footers first and may leave row groups out. */
export async function* readOpenFiles<File extends DataFile>(
  origin: FileOrigin,
  query: Query,
  sources: AsyncIterable<OpenFile<File>>,
  options: ReadOptions<File>,
): AsyncGenerator<FileBatch<File>> {
  const { signal, keepsHot = false } = options
  const { dataSchema, predicate, keep, output, outputSchema } = query
  const ahead = 2 * poolSize() + origin.table.root.atOnce(2)
  const onlyPicks = !predicate && output.every(({ op }) => op === 'column')
  let bytesSoFar = 0

  async function* rowGroups(): AsyncGenerator<{
    source: OpenFile<File>
    group: OpenFile['rowGroups'][number]
    bytes: number
  }> {
    for await (const source of sources) {
      for (const group of source.rowGroups) {
        const { fetched, decoded } = rowGroupSize(source.parquet, source.plan, group.index)
        yield { source, group, bytes: fetched + decoded }
      }
    }
  }

  const results = mapOrdered(
    rowGroups(),
    async ({ source, group, bytes }): Promise<FileBatch<File>> => {
      const { file, parquet } = source
      const { firstRow } = parquet.rowGroups[group.index]
      const inline = bytes < SMALL_GROUP_BYTES || (bytesSoFar += bytes) < SMALL_SCAN_BYTES
      const parts = await rowGroupParts(source, group.index, { keepsHot, inline, signal }).catch((error: unknown) =>
        Promise.reject(explainMissingFile(error, origin.table.root, origin.version)),
      )
      const input = {
        parts,
        dataSchema,
        constants: constantsOf(query, file),
        rowDefaults: query.rowIds ? rowDefaultsOf(file, firstRow) : undefined,
        live: group.live && group.live.slice(),
        predicate,
        keep,
        output,
        outputSchema,
        wantsPositions: options.positions ?? false,
      }
      const isDone = onlyPicks && !group.live && parts.decoded.length > 0 && parts.fetched.chunks.length === 0
      // The expressions are shared between row groups, so only the fetched bytes may leave this thread.
      const { batch, positions } = await runTask(readTask, input, {
        inline: inline || isDone,
        move: [parts, input.live],
        signal,
      })
      const rows = options.positions ? filePositions(positions, batch.length, firstRow) : undefined
      return { source, batch: { ...batch, schema: outputSchema }, positions: rows }
    },
    { concurrency: options.lazy ? Math.max(1, poolSize()) : ahead, weigh: ({ bytes }) => bytes },
  )
  for await (const result of results) {
    throwIfAborted(signal)
    if (result.batch.length > 0) yield result
  }
}

export function constantsOf({ layout, partitionFields }: Query, file: DataFile): Constant[] {
  return partitionFields.map((field) => ({ field, value: partitionScalar(layout, field, file) }))
}

function filePositions(inGroup: Int32Array | undefined, length: number, firstRow: number): Int32Array {
  const positions = new Int32Array(length)
  for (let i = 0; i < length; i++) positions[i] = firstRow + (inGroup ? inGroup[i] : i)
  return positions
}
