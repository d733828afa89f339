import { deltaTable, write } from 'siltlake'
import { jsonEventBatches, optionsFor, sumCents } from '../inputs/json-events.js'
import { scaled } from '../inputs/scale.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'write 1 million JSON events that are variants already',
  engines: [
    { name: 'shredded', params: { form: 'shredded' }, target: 1.5, sizeTarget: 1 },
    { name: 'plain VARIANT', params: { form: 'plain' }, baseline: true },
  ],
  prepare: async ({ scale }) => ({ rows: scaled(1_000_000, scale) }),
  async load({ rows, form }) {
    const batches = await jsonEventBatches(rows, false)
    return (folder) => write(folder, batches, optionsFor(form))
  },
  async outcome(_, folder) {
    let bytes = 0
    for await (const { size } of (await deltaTable(folder).snapshot()).files()) bytes += size
    return { value: await sumCents(folder, 'plain'), bytes }
  },
}
