// The `load` workloads: events in text files, and the empty table that they go into.
import { createWriteStream, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { formatBatches, loadFiles } from 'siltlake'
import { eventBatches, saveArrow } from './events.js'
import { scaled } from './scale.js'

const FILES = 20

/**
 * @param {'csv' | 'jsonl'} format
 * @returns {Omit<import('../harness/types.js').Workload, 'description'>}
 */
export function loadWorkload(format) {
  return {
    engines: [
      { name: 'Siltlake', target: 1.5 },
      { name: 'pyarrow and delta-rs', peer: 'load', baseline: true },
    ],
    copy: ({ table }) => table,
    async prepare({ folder, scale, tables }) {
      const [table, files] = [join(folder, 'table'), join(folder, 'files')]
      await tables.call('create', table, await saveArrow(folder, []))
      mkdirSync(files)
      const batchRows = scaled(1_000_000 / FILES, scale)
      let count = 0
      for (const batch of eventBatches({ rows: FILES * batchRows, batchRows })) {
        const name = `${String(count++).padStart(2, '0')}.${format}`
        await pipeline(formatBatches([batch], format), createWriteStream(join(files, name)))
      }
      return { table, files }
    },
    // The files have only just been written.
    load:
      ({ files }) =>
      (folder) =>
        loadFiles(folder, files, { settleTime: 0 }),
    outcome: (_, folder) => ({ table: folder }),
  }
}
