import { Table } from 'apache-arrow'
import { write } from 'siltlake'
import { eventBatches, saveArrow, usualEvents } from '../inputs/events.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'events, from Arrow in memory to a new table',
  engines: [
    { name: 'Siltlake', target: 0.9 },
    { name: 'delta-rs', peer: 'write', baseline: true },
  ],
  async prepare({ folder, scale }) {
    const events = usualEvents(scale)
    return { events, arrow: await saveArrow(folder, eventBatches(events)) }
  },
  load({ events }) {
    const rows = new Table([...eventBatches(events)])
    return (folder) => write(folder, rows)
  },
  outcome: (_, folder) => ({ table: folder }),
}
