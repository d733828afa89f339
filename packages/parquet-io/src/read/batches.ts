import { defineTask, mapOrdered, poolSize, runTask, type Task } from '@siltlake/compute/internal'
import { type Batch, throwIfAborted } from '@siltlake/core/internal'
import { decodeRowGroup } from './decode.ts'
import { type FetchedRowGroup, fetchRowGroup, rowGroupSize } from './fetch.ts'
import type { ParquetFile } from './file.ts'
import type { ReadPlan } from './plan.ts'

export const decodeTask: Task<FetchedRowGroup, Batch> = defineTask(decodeRowGroup, import.meta.url, './decode-task.js')

/** Less than this is decoded before a worker could start. */
const WORKER_BYTES = 2 ** 24

/** One batch for each row group that has rows, in order. */
export async function* readBatches(
  file: ParquetFile,
  plan: ReadPlan,
  { signal }: { signal?: AbortSignal } = {},
): AsyncGenerator<Batch, void, undefined> {
  const groups = file.rowGroups.flatMap(({ numRows }, index) => {
    return numRows === 0 ? [] : [{ index, ...rowGroupSize(file, plan, index) }]
  })
  const inline = groups.reduce((total, { decoded }) => total + decoded, 0) < WORKER_BYTES
  const read = async ({ index }: { index: number }): Promise<Batch> => {
    return runTask(decodeTask, await fetchRowGroup(file, plan, index, signal), { inline, move: true, signal })
  }
  const concurrency = 2 + (inline ? 0 : poolSize())
  for await (const batch of mapOrdered(groups, read, { concurrency, weigh: (size) => size.fetched + size.decoded })) {
    throwIfAborted(signal)
    yield { ...batch, schema: plan.schema }
  }
}
