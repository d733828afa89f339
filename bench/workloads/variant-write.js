import { join } from 'node:path'
import { deltaTable, scan, write } from 'siltlake'
import { jsonEventBatches, optionsFor, sumCents } from '../inputs/json-events.js'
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
    for (const from of ['text', 'plain'])
      await write(join(folder, from), await jsonEventBatches(scaled(1_000_000, scale), from === 'text'))
    return { input: folder }
  },
  load:
    ({ input, form, from }) =>
    (folder) =>
      write(
        folder,
        scan(join(input, from), { columns: from === 'text' ? 'parse_json(v) AS v' : 'v' }),
        optionsFor(form),
      ),
  async outcome(_, folder) {
    let bytes = 0
    for await (const { size } of (await deltaTable(folder).snapshot()).files()) bytes += size
    return { value: await sumCents(folder, 'plain'), bytes }
  },
}
