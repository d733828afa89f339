import { readFileSync } from 'node:fs'
import { tableFromIPC } from 'apache-arrow'
import { merge } from 'siltlake'
import { sourceBatches, targetTables, UPSERT_BY_ID, withAndWithoutVectors } from '../inputs/changes.js'
import { randomNumbers, saveArrow, usualEvents } from '../inputs/events.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'upsert 50,000 random ids into events, of which about a tenth are new',
  ...withAndWithoutVectors('merge'),
  async prepare(context) {
    const { rows } = usualEvents(context.scale)
    const below = randomNumbers(1)
    const distinct = new Set()
    while (distinct.size < rows / 100) distinct.add(below(rows * 1.1))
    const ids = [...distinct]
    const source = sourceBatches(ids.length, (row) => ids[row])
    return { ...(await targetTables(context)), arrow: await saveArrow(context.folder, source) }
  },
  load({ arrow }) {
    const source = tableFromIPC(readFileSync(arrow))
    return (folder) => merge(folder, source, UPSERT_BY_ID)
  },
}
