import { join } from 'node:path'
import { scan } from 'siltlake'
import { eventBatches, saveArrow, usualEvents } from '../inputs/events.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'all of events, from a table that delta-rs wrote back to Arrow',
  engines: [
    { name: 'Siltlake', target: 1 },
    { name: 'delta-rs', peer: 'scan', baseline: true },
    { name: 'Polars', peer: 'scan_polars' },
  ],
  async prepare({ folder, scale, tables }) {
    const table = join(folder, 'table')
    await tables.call('create', table, await saveArrow(folder, eventBatches(usualEvents(scale))))
    return { table }
  },
  load:
    ({ table }) =>
    () =>
      scan(table).toArrow(),
  outcome: async ({ batches, schema }, folder) => ({ arrow: await saveArrow(folder, batches, schema) }),
}
