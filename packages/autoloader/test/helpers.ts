import type { LoadFilesOptions } from '@siltlake/autoloader'
import { memoryStore } from '@siltlake/storage'
import { watchStore } from '@siltlake/testkit'
import { deltaTable, formatType, loadFiles, scan } from 'siltlake'

/** A table and a folder `in`, in one store. */
export function lake() {
  const store = watchStore(memoryStore())
  const handle = (path = 'table') => deltaTable(path, { storage: store })
  const rows = (path = 'table') =>
    scan(handle(path), { values: 'json' }).toArray() as Promise<Record<string, unknown>[]>
  return {
    store,
    handle,
    rows,
    put: async (files: Record<string, string | Uint8Array>) => {
      for (const [name, content] of Object.entries(files)) await store.put(`in/${name}`, Buffer.from(content))
    },
    load: (options: LoadFilesOptions = {}, path = 'table') =>
      loadFiles(handle(path), 'in', { storage: store, ...options }),
    type: async () => formatType((await handle().snapshot()).schema),
    ids: async (path = 'table') => (await rows(path)).map(({ id }) => Number(id)).sort((a, b) => a - b),
  }
}

export const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, at) => from + at)

/** A file of one row for each id. */
export const numbered = (ids: number[]): Record<string, string> =>
  Object.fromEntries(ids.map((id) => [`${id}.jsonl`, `{"id":${id}}\n`]))

export const codes = ({ warnings }: { warnings: readonly { code: string }[] }): string[] =>
  warnings.map(({ code }) => code)
