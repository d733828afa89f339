import { scan, write } from 'siltlake'
import { eventBatches, tally } from '../inputs/events.js'
import { scaled, streamingLimit } from '../inputs/scale.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'make and write a stream of events that is spread at random over many partitions',
  engines: [{ name: 'Siltlake' }],
  once: true,
  memoryLimit: streamingLimit,
  async prepare({ scale }) {
    const events = { rows: scaled(3_000_000, scale), users: scaled(10_000, Math.min(scale, 1)) }
    return { events, expected: await tally(eventBatches(events)) }
  },
  load:
    ({ events }) =>
    (folder) =>
      write(folder, eventBatches(events), { partitionBy: ['user_id'] }),
  outcome: async (_, folder) => ({ value: await tally(scan(folder)) }),
}
