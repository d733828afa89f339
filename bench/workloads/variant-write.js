import { deltaTable, write } from 'siltlake'
import { optionsFor, sumCents, variantsOf, writeJsonEvents } from '../inputs/json-events.js'
import { scaled } from '../inputs/scale.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description:
    'write 1 million JSON events as VARIANT, from a table of their text, and from one where they are encoded',
  engines: [
    { name: 'shredded', params: { form: 'shredded', from: 'text' }, target: 1.5, sizeTarget: 1 },
    { name: 'plain', params: { form: 'plain', from: 'text' }, baseline: true },
    {
      name: 'shredded, from encoded',
      params: { form: 'shredded', from: 'plain' },
      against: 'plain, from encoded',
      target: 1.5,
      sizeTarget: 1,
    },
    { name: 'plain, from encoded', params: { form: 'plain', from: 'plain' } },
  ],
  once: true,
  async prepare({ folder, scale }) {
    await writeJsonEvents(folder, scaled(1_000_000, scale))
    return { input: folder }
  },
  load:
    ({ input, form, from }) =>
    (folder) =>
      write(folder, variantsOf(input, from), optionsFor(form)),
  async outcome(_, folder) {
    let bytes = 0
    for await (const { size } of (await deltaTable(folder).snapshot()).files()) bytes += size
    return { value: await sumCents(folder, 'plain'), bytes }
  },
}
