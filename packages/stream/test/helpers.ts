import {
  deltaTable,
  memoryStore,
  microBatches,
  type StreamOptions,
  scan,
  type Stream,
  type TableOptions,
} from 'siltlake'
import { watchStore } from '@siltlake/testkit'

export const NOW = { trigger: 'availableNow' } as const
export const FEED = { properties: { 'delta.enableChangeDataFeed': 'true' } }

export const items = (...ids: number[]) => ids.map((id) => ({ id }))
export const range = (length: number, from = 0) => Array.from({ length }, (_, at) => from + at)
export const sorted = (rows: unknown[]) => rows.map((row) => JSON.stringify(row)).sort()

/** Tables and a checkpoint in one watched store. */
export function lake() {
  const store = watchStore(memoryStore())
  return {
    store,
    table: (name: string, options: TableOptions = {}) => deltaTable(name, { storage: store, ...options }),
    run: { ...NOW, checkpoint: 'progress', checkpointStorage: store },
    names: async (folder: string) => {
      const names: string[] = []
      for await (const { path } of store.list(folder)) names.push(path)
      return names
    },
  }
}

/** Each batch's rows, as JSON. */
export async function drain(stream: Stream<any>, options: StreamOptions = NOW): Promise<any[][]> {
  const batches = []
  for await (const batch of microBatches(stream, { ...options, values: 'json' })) batches.push(await batch.toArray())
  return batches
}

export const drainIds = async (stream: Stream<any>, options?: StreamOptions) =>
  (await drain(stream, options)).map((rows) => rows.map(({ id }) => id))

export const idsIn = async (table: any): Promise<number[]> =>
  (await scan(table).toArray()).map(({ id }) => Number(id)).sort((a, b) => a - b)

export { seeded } from '@siltlake/testkit'
