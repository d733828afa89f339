import { join } from 'node:path'
import { optimize, scan, write } from 'siltlake'
import { eventBatches, tally } from '../inputs/events.js'
import { scaled } from '../inputs/scale.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'Z-order 50 million events, several times the memory budget',
  engines: [{ name: 'Siltlake' }],
  once: true,
  copy: ({ table }) => table,
  memoryLimit: () => 1.5 * 2 ** 30,
  async prepare({ folder, scale }) {
    const table = join(folder, 'table')
    await write(table, eventBatches({ rows: scaled(50_000_000, scale) }))
    return { table, expected: await tally(scan(table)) }
  },
  load: () => (folder) => optimize(folder, { zOrderBy: ['user_id', 'amount'] }),
  outcome: async (_, folder) => ({ value: await tally(scan(folder)) }),
}
