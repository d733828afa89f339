import { mapOrdered } from '@siltlake/compute/internal'
import { DeltaError } from '@siltlake/core/internal'
import { JsonLogFile } from '../segment/json-log-file.ts'
import { listLog } from '../segment/listing.ts'
import { commitName } from '../segment/log-names.ts'
import { sameFile } from '../segment/segment.ts'
import type { TableSnapshot } from '../snapshot.ts'
import { conflict, type Winner } from './conflicts.ts'

/** Fails unless `latest` goes on from `checked`. A table put back from a copy has the same id, but other files. */
export function checkSameTable(checked: TableSnapshot, latest: TableSnapshot | undefined): void {
  const was = checked.segment.commit
  const listed = [latest?.segment.commit, ...(latest?.segment.tail.map(({ info }) => info) ?? [])]
  const swapped = was && listed.some((info) => info?.path === was.path && !sameFile(info, was))
  if (latest?.id === checked.id && latest.version >= checked.version && !swapped) return
  const message = `${checked.location} was deleted or replaced after this operation read it. Nothing was changed`
  throw new DeltaError('METADATA_CHANGED', message, {
    table: checked.location,
    version: latest?.version,
    retryable: true,
  })
}

/** The commits from version `from` up to `latest`, in order. */
export async function* winnersUpTo(latest: TableSnapshot, from: number, signal?: AbortSignal): AsyncGenerator<Winner> {
  const { root, commits, shards } = latest.table
  const versions = Array.from({ length: latest.version - from + 1 }, (_, index) => from + index)
  const pathOf = (version: number): string => root.logFile(commitName(version))
  const files = new Map(latest.segment.tail.map((file) => [file.info.path, file]))
  const unlisted = versions.filter((version) => !commits.recall(latest.id, version) && !files.has(pathOf(version)))
  if (unlisted.length > 0) {
    for (const { info } of await listLog(root, { from: unlisted[0], to: unlisted.at(-1), signal })) {
      if (!files.has(info.path)) files.set(info.path, new JsonLogFile(root, info))
    }
  }

  async function read(version: number): Promise<Winner> {
    const known = commits.recall(latest.id, version)
    if (known) return { version, actions: known }
    const file = files.get(pathOf(version))
    if (!file) {
      const what = 'has been cleaned up, so it cannot be checked for conflicts'
      throw conflict('CONCURRENT_WRITE', root.location, version, what)
    }
    const actions = await file.read({ signal })
    commits.remember(latest.id, version, actions, file.info.size)
    return { version, actions }
  }

  yield* mapOrdered(versions, read, {
    concurrency: shards,
    weigh: (version) => (files.get(pathOf(version))?.info.size ?? 0) * 3,
  })
}
