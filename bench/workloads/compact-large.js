import { join } from 'node:path'
import { optimize } from 'siltlake'
import { eventBatches, saveArrow, usualEvents } from '../inputs/events.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'the 10 files of events into one',
  engines: [
    { name: 'Siltlake', target: 0.2 },
    { name: 'delta-rs', peer: 'compact', baseline: true },
  ],
  copy: ({ table }) => table,
  async prepare({ folder, scale, tables }) {
    const table = join(folder, 'table')
    await tables.call('create', table, await saveArrow(folder, eventBatches(usualEvents(scale))))
    return { table }
  },
  load: () => (folder) => optimize(folder),
  outcome: (_, folder) => ({ table: folder }),
}
