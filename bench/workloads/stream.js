import { scan, write } from 'siltlake'
import { eventBatches, tally } from '../inputs/events.js'
import { scaled, streamingLimit } from '../inputs/scale.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'make, write and scan ten times events, all as streams',
  engines: [{ name: 'Siltlake' }],
  once: true,
  memoryLimit: streamingLimit,
  async prepare({ scale }) {
    const events = { rows: scaled(50_000_000, scale) }
    return { events, expected: await tally(eventBatches(events)) }
  },
  load:
    ({ events }) =>
    async (folder) => {
      await write(folder, eventBatches(events))
      return tally(scan(folder))
    },
  outcome: (value) => ({ value }),
}
