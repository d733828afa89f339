import { join } from 'node:path'
import { optimize } from 'siltlake'
import { eventBatches, saveArrow } from '../inputs/events.js'
import { scaled } from '../inputs/scale.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: '1,000 files of 1,000 rows into one',
  engines: [
    { name: 'Siltlake', target: 1 },
    { name: 'delta-rs', peer: 'compact', baseline: true },
  ],
  copy: ({ table }) => table,
  async prepare({ folder, scale, tables }) {
    const table = join(folder, 'table')
    await tables.call(
      'create',
      table,
      await saveArrow(folder, eventBatches({ rows: scaled(1000, scale) * 1000, batchRows: 1000 })),
    )
    return { table }
  },
  load: () => (folder) => optimize(folder),
  outcome: (_, folder) => ({ table: folder }),
}
