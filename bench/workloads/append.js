import { join } from 'node:path'
import { deltaTable, write } from 'siltlake'
import { eventBatches, saveArrow } from '../inputs/events.js'
import { scaled } from '../inputs/scale.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'appends of 1,000 rows each, through one handle',
  engines: [
    { name: 'Siltlake', target: 0.25 },
    { name: 'delta-rs', peer: 'append', baseline: true },
  ],
  once: true,
  copy: ({ table }) => table,
  async prepare({ folder, scale, tables }) {
    const events = { rows: scaled(1000, scale) * 1000, batchRows: 1000 }
    const table = join(folder, 'table')
    await tables.call('create', table, await saveArrow(folder, []))
    return { table, events, arrow: await saveArrow(folder, eventBatches(events)) }
  },
  load({ events }) {
    const batches = [...eventBatches(events)]
    return async (folder) => {
      const table = deltaTable(folder)
      for (const batch of batches) await write(table, batch)
    }
  },
  outcome: (_, folder) => ({ table: folder }),
}
