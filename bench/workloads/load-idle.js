import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadFiles, localStore } from 'siltlake'
import { scaled } from '../inputs/scale.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'a load that finds nothing new among 100,000 loaded files',
  engines: [
    { name: 'Siltlake', target: 2 },
    { name: 'Bare listing', params: { listOnly: true }, baseline: true },
  ],
  async prepare({ folder, scale }) {
    const [table, files] = [join(folder, 'table'), join(folder, 'files')]
    mkdirSync(files)
    const count = scaled(100_000, scale)
    for (let id = 0; id < count; id++) writeFileSync(join(files, `${crypto.randomUUID()}.jsonl`), `{"id":${id}}\n`)
    await loadFiles(table, files, { settleTime: 0 })
    return { table, files, count }
  },
  load:
    ({ table, files, count, listOnly }) =>
    async () => {
      if (!listOnly) return { newFiles: (await loadFiles(table, files)).metrics.numLoadedFiles }
      let listed = 0
      for await (const _ of localStore(files).list('')) listed++
      return { newFiles: listed - count }
    },
  outcome: (value) => ({ value }),
}
