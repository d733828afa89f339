import { getProperty, getSetting } from '@siltlake/config/internal'
import type { Batch, OperationOptions, StructType } from '@siltlake/core/internal'
import { writeBatches } from '@siltlake/parquet-io/internal'
import type { FileInfo } from '@siltlake/storage'
import { baseName } from '@siltlake/storage/internal'
import type { Action, FileAction, Sidecar } from '../actions/actions.ts'
import { encodeActions } from '../actions/to-json.ts'
import { supports } from '../protocol/protocol.ts'
import { SIDECAR_FOLDER, versionPrefix } from '../segment/log-names.ts'
import type { TableSnapshot } from '../snapshot.ts'
import { REMOVE_TYPE, STATE_COLUMNS, struct, V2_COLUMNS } from './checkpoint-schema.ts'
import type { CheckpointHint } from './hint.ts'
import { expiryCutoff } from './retention.ts'
import { CheckpointRows } from './to-rows.ts'

const ACTIONS_PER_SIDECAR = 250_000
const ROW_GROUP_ROWS = 32_768

/** Writes the checkpoint of a snapshot, as the table's policy says or, if `classic`, as one file of the oldest kind. */
export async function writeCheckpoint(
  snapshot: TableSnapshot,
  options: OperationOptions & { readonly classic?: boolean },
): Promise<CheckpointHint> {
  const { table, version, properties } = snapshot
  const { root, session } = table
  const { signal } = options
  const rows = new CheckpointRows(snapshot)
  const fileColumns = { add: rows.addType, remove: REMOVE_TYPE }
  const hint = { version, size: 0, sizeInBytes: 0, numOfAddFiles: 0 }

  async function putParquet(
    name: string,
    schema: StructType,
    pages: AsyncIterable<readonly Action[]> | Action[][],
  ): Promise<FileInfo> {
    async function* batches(): AsyncGenerator<Batch> {
      for await (const page of pages) {
        hint.size += page.length
        for (const { kind } of page) if (kind === 'add') hint.numOfAddFiles++
        options.onProgress?.({ phase: 'checkpoint', unit: 'files', done: hint.numOfAddFiles })
        yield rows.batch(schema, page)
      }
    }
    const bytes = writeBatches(schema, batches(), {
      compression: snapshot.layout.compression(session),
      rowGroupRows: ROW_GROUP_ROWS,
      signal,
    })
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
      await putParquet(`${prefix}.parquet`, struct({ ...STATE_COLUMNS, ...fileColumns }), prepend(state, files))
      return hint
    }
    const sidecars: Sidecar[] = []
    for await (const pages of inRuns(files, ACTIONS_PER_SIDECAR)) {
      const path = `${crypto.randomUUID()}.parquet`
      const { size, modifiedAt } = await putParquet(`${SIDECAR_FOLDER}/${path}`, struct(fileColumns), pages)
      sidecars.push({ kind: 'sidecar', path, sizeInBytes: size, modificationTime: modifiedAt })
    }
    const top: Action[] = [{ kind: 'checkpointMetadata', version }, ...state, ...sidecars]
    const format = getSetting(session, 'spark.databricks.delta.checkpointV2.topLevelFileFormat')
    const name = `${prefix}.${crypto.randomUUID()}.${format}`
    let info: FileInfo
    if (format === 'parquet')
      info = await putParquet(name, struct({ ...STATE_COLUMNS, ...fileColumns, ...V2_COLUMNS }), [top])
    else {
      info = await root.store.put(root.logFile(name), encodeActions(top), { signal })
      hint.size += top.length
      hint.sizeInBytes += info.size
    }
    return {
      ...hint,
      v2Checkpoint: { path: baseName(info.path), sizeInBytes: info.size, modificationTime: info.modifiedAt },
    }
  } finally {
    await files.return(undefined)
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

async function* prepend(
  first: readonly Action[],
  rest: AsyncIterable<readonly Action[]>,
): AsyncGenerator<readonly Action[]> {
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
