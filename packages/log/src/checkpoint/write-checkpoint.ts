import { getProperty, getSetting } from '@siltlake/config/internal'
import { type Batch, concatBytes, type OperationOptions, type StructType } from '@siltlake/core/internal'
import { writeBatches } from '@siltlake/parquet-io/internal'
import type { FileInfo } from '@siltlake/storage'
import { baseName } from '@siltlake/storage/internal'
import type { Action, FileAction, Sidecar } from '../actions/actions.ts'
import { encodeActions } from '../actions/to-json.ts'
import { supports } from '../protocol/protocol.ts'
import { SIDECAR_FOLDER, versionPrefix } from '../segment/log-names.ts'
import { sameFile } from '../segment/segment.ts'
import type { TableSnapshot } from '../snapshot.ts'
import { REMOVE_TYPE, STATE_COLUMNS, struct, V2_COLUMNS } from './checkpoint-schema.ts'
import type { CheckpointHint } from './hint.ts'
import { expiryCutoff } from './retention.ts'
import { CheckpointRows } from './to-rows.ts'

const ACTIONS_PER_SIDECAR = 250_000
const ROW_GROUP_ROWS = 32_768
const MOST_BUFFERED_BYTES = 32 * 2 ** 20

/**
 * Writes the checkpoint of a snapshot, as the table's policy says or, if `classic`, as one file of the oldest kind.
 * Undefined when another writer was first.
 */
export async function writeCheckpoint(
  snapshot: TableSnapshot,
  options: OperationOptions & { readonly classic?: boolean },
): Promise<CheckpointHint | undefined> {
  const { table, version, properties } = snapshot
  const { root, session } = table
  const { signal } = options
  const rows = new CheckpointRows(snapshot)
  const fileColumns = { add: rows.addType, remove: REMOVE_TYPE }
  const hint = { version, size: 0, sizeInBytes: 0, numOfAddFiles: 0 }

  function toParquet(
    schema: StructType,
    pages: AsyncIterable<readonly Action[]> | Action[][],
  ): AsyncIterable<Uint8Array> {
    async function* batches(): AsyncGenerator<Batch> {
      for await (const page of pages) {
        hint.size += page.length
        for (const { kind } of page) if (kind === 'add') hint.numOfAddFiles++
        options.onProgress?.({ phase: 'checkpoint', unit: 'files', done: hint.numOfAddFiles })
        yield rows.batch(schema, page)
      }
    }
    return writeBatches(schema, batches(), {
      compression: snapshot.layout.compression(session),
      rowGroupRows: ROW_GROUP_ROWS,
      signal,
    })
  }

  async function put(name: string, bytes: Uint8Array | AsyncIterable<Uint8Array>): Promise<FileInfo> {
    const info = await root.store.put(root.logFile(name), bytes, { signal })
    hint.sizeInBytes += info.size
    return info
  }

  const state = stateActions(snapshot)
  const files = liveFileActions(snapshot, signal)
  const prefix = `${versionPrefix(version)}.checkpoint`
  try {
    const v2 =
      supports(snapshot.protocol, 'v2Checkpoint') && getProperty(session, properties, 'delta.checkpointPolicy') === 'v2'
    if (!v2 || options.classic) {
      const bytes = toParquet(struct({ ...STATE_COLUMNS, ...fileColumns }), prepend(state, files))
      const info = await putUnlessPresent(snapshot, root.logFile(`${prefix}.parquet`), bytes, signal)
      return info && { ...hint, sizeInBytes: info.size }
    }
    const sidecars: Sidecar[] = []
    for await (const pages of inRuns(files, ACTIONS_PER_SIDECAR)) {
      const path = `${crypto.randomUUID()}.parquet`
      const { size, modifiedAt } = await put(`${SIDECAR_FOLDER}/${path}`, toParquet(struct(fileColumns), pages))
      sidecars.push({ kind: 'sidecar', path, sizeInBytes: size, modificationTime: modifiedAt })
    }
    const top: Action[] = [{ kind: 'checkpointMetadata', version }, ...state, ...sidecars]
    const format = getSetting(session, 'spark.databricks.delta.checkpointV2.topLevelFileFormat')
    const topColumns = struct({ ...STATE_COLUMNS, ...fileColumns, ...V2_COLUMNS })
    const bytes = format === 'parquet' ? toParquet(topColumns, [top]) : encodeActions(top)
    if (format === 'json') hint.size += top.length
    const info = await put(`${prefix}.${crypto.randomUUID()}.${format}`, bytes)
    return {
      ...hint,
      v2Checkpoint: { path: baseName(info.path), sizeInBytes: info.size, modificationTime: info.modifiedAt },
    }
  } finally {
    await files.return(undefined)
  }
}

/**
 * Replacing a checkpoint would break whoever is reading it, so only a damaged one is. A store creates atomically only from
 * memory; for a larger file, the look beforehand has to do.
 */
async function putUnlessPresent(
  { table: { root }, segment }: TableSnapshot,
  path: string,
  bytes: AsyncIterable<Uint8Array>,
  signal?: AbortSignal,
): Promise<FileInfo | undefined> {
  const present = await root.store.stat(path, { signal })
  if (present) {
    const damaged = present.size === 0 || segment.damaged?.some((file) => sameFile(file, present))
    return damaged ? root.store.put(path, bytes, { signal }) : undefined
  }
  const rest = bytes[Symbol.asyncIterator]()
  const head: Uint8Array[] = []
  try {
    for (let size = 0; size <= MOST_BUFFERED_BYTES; size += head[head.length - 1].length) {
      const next = await rest.next()
      if (next.done) return await root.create(path, concatBytes(head), signal)
      head.push(next.value.slice())
    }
    const whole = prepend(concatBytes(head.splice(0)), { [Symbol.asyncIterator]: () => rest })
    return await root.store.put(path, whole, { signal })
  } finally {
    await rest.return?.()
  }
}

function stateActions(snapshot: TableSnapshot): Action[] {
  const { protocol, metadata, transactions, domains } = snapshot.state
  const cutoff = expiryCutoff(snapshot, 'delta.setTransactionRetentionDuration')
  const current = [...transactions.values()].filter(({ lastUpdated = Infinity }) => lastUpdated > cutoff)
  return [protocol, metadata, ...current, ...domains.values()]
}

/** Live files, and the tombstones that have not expired. */
async function* liveFileActions(snapshot: TableSnapshot, signal?: AbortSignal): AsyncGenerator<FileAction[]> {
  const cutoff = expiryCutoff(snapshot, 'delta.deletedFileRetentionDuration')
  for await (const page of snapshot.fileActionPages(signal)) {
    const live = page.filter((action) => action.kind === 'add' || (action.deletionTimestamp ?? 0) > cutoff)
    if (live.length > 0) yield live
  }
}

async function* prepend<T>(first: T, rest: AsyncIterable<T>): AsyncGenerator<T> {
  yield first
  yield* rest
}

/** Splits pages into runs of about `size` actions. Each run must be consumed before the next is asked for. */
async function* inRuns(pages: AsyncIterator<FileAction[]>, size: number): AsyncGenerator<AsyncIterable<FileAction[]>> {
  let next = await pages.next()
  async function* run(): AsyncGenerator<FileAction[]> {
    for (let count = 0; !next.done && count < size; next = await pages.next()) {
      count += next.value.length
      yield next.value
    }
  }
  while (!next.done) yield run()
}
