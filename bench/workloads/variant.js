import { join } from 'node:path'
import { scan, write } from 'siltlake'
import { centsOf, jsonEventBatches, optionsFor, sumCents } from '../inputs/json-events.js'
import { scaled } from '../inputs/scale.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'sum one field of 1 million JSON events; size is the bytes that are read',
  engines: [
    { name: 'shredded', params: { form: 'shredded' }, target: 1 / 8, sizeTarget: 0.1 },
    { name: 'plain VARIANT', params: { form: 'plain' }, baseline: true },
    { name: 'shredded, against text', params: { form: 'shredded' }, against: 'text', target: 1 / 30, sizeTarget: 0.1 },
    { name: 'text', params: { form: 'text' } },
  ],
  async prepare({ folder, scale }) {
    const rows = scaled(1_000_000, scale)
    const batches = await jsonEventBatches(rows, false)
    await write(join(folder, 'shredded'), batches, optionsFor('shredded'))
    await write(join(folder, 'plain'), batches)
    await write(join(folder, 'text'), await jsonEventBatches(rows, true))
    return { folder }
  },
  load:
    ({ folder, form }) =>
    async () => ({ sum: await sumCents(join(folder, form), form), folder, form }),
  async outcome({ sum, folder, form }) {
    return { value: sum, bytes: (await scan(join(folder, form), centsOf(form)).explain()).bytesToRead }
  },
}
