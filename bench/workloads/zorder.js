import { join } from 'node:path'
import { describeTable, optimize } from 'siltlake'
import { eventBatches, saveArrow, usualEvents } from '../inputs/events.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'events by user_id and amount, into about 64 files',
  engines: [
    { name: 'Siltlake', target: 0.9 },
    { name: 'delta-rs', peer: 'zorder', baseline: true },
  ],
  skipping: { ranges: { user_id: [0, 1_000_000], amount: [0, 500] }, least: 0.75 },
  copy: ({ table }) => table,
  async prepare({ folder, scale, tables }) {
    const table = join(folder, 'table')
    await tables.call('create', table, await saveArrow(folder, eventBatches(usualEvents(scale))))
    const { sizeInBytes } = await describeTable(table)
    return { table, zOrderBy: ['user_id', 'amount'], targetSize: Math.ceil(sizeInBytes / 64) }
  },
  load:
    ({ zOrderBy, targetSize }) =>
    (folder) =>
      optimize(folder, { zOrderBy, targetSize }),
  outcome: (_, folder) => ({ table: folder }),
}
