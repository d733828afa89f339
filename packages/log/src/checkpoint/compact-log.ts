import { checkCount, checkOptions, DeltaError, type OperationOptions } from '@siltlake/core/internal'
import type { Action } from '../actions/actions.ts'
import { encodeActions } from '../actions/to-json.ts'
import { checkWritable } from '../protocol/protocol.ts'
import { JsonLogFile } from '../segment/json-log-file.ts'
import { listLog } from '../segment/listing.ts'
import { versionPrefix } from '../segment/log-names.ts'
import { replayFiles } from '../segment/replay.ts'
import { readInOrder } from '../segment/segment.ts'
import { resolveTable, type TableRef } from '../table.ts'

export interface CompactLogOptions extends OperationOptions {
  /** By default, the first version after the newest checkpoint. */
  readonly from?: number
  /** Inclusive; by default, the newest version. */
  readonly to?: number
}

/**
 * Writes one log compaction file that readers take in place of a range of commits, which all stay. Cheaper than a
 * checkpoint on a large table. Returns the range, or undefined if it holds fewer than two commits.
 */
export async function compactLog(
  table: TableRef,
  options: CompactLogOptions = {},
): Promise<{ from: number; to: number } | undefined> {
  checkOptions('compactLog', options, ['from', 'to'])
  checkCount('from', options.from)
  checkCount('to', options.to)
  const { signal } = options
  const handle = resolveTable(table)
  const { root, shards } = handle
  root.checkWritable()
  const latest = await handle.requireLatest({ signal, fresh: true })
  const { from = (latest.segment.checkpoint?.version ?? -1) + 1, to = latest.version } = options
  if (to <= from) return undefined
  checkWritable((await handle.at(to, signal)).protocol, root.location)
  const commits = (await listLog(root, { from, to, signal })).filter(({ kind }) => kind === 'commit')
  if (commits.length !== to - from + 1) {
    throw new DeltaError('VERSION_NOT_FOUND', `The log of ${root.location} no longer holds versions ${from} to ${to}`, {
      table: root.location,
      version: from,
    })
  }
  const tail = commits.map(({ info }) => new JsonLogFile(root, info))

  async function* contents(): AsyncGenerator<Uint8Array> {
    const newest = new Map<string, Action>()
    for await (const page of readInOrder(tail, { shards, signal, skipFiles: true })) {
      for (const action of page) {
        const id = action.kind === 'txn' ? action.appId : action.kind === 'domainMetadata' ? action.domain : ''
        if (action.kind !== 'commitInfo' && action.kind !== 'cdc') newest.set(`${action.kind}/${id}`, action)
      }
    }
    yield encodeActions([...newest.values()])
    for await (const page of replayFiles(root, { version: to, tail }, { shards, signal, tombstones: true }))
      yield encodeActions(page)
  }
  await root.store.put(root.logFile(`${versionPrefix(from)}.${versionPrefix(to)}.compacted.json`), contents(), {
    signal,
  })
  return { from, to }
}
