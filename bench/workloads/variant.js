import { join } from 'node:path'
import { scan, write } from 'siltlake'
import { centsOf, optionsFor, sumCents, variantsOf, writeJsonEvents } from '../inputs/json-events.js'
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
    await writeJsonEvents(folder, scaled(1_000_000, scale))
    await write(join(folder, 'shredded'), variantsOf(folder, 'plain'), optionsFor('shredded'))
    return { folder }
  },
  load:
    ({ folder, form }) =>
    async () => ({ sum: await sumCents(join(folder, form), form), folder, form }),
  async outcome({ sum, folder, form }) {
    return { value: sum, bytes: (await scan(join(folder, form), centsOf(form)).explain()).bytesToRead }
  },
}
