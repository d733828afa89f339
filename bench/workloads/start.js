import { join } from 'node:path'
import { ROOT } from '../harness/processes.js'
import { eventBatches, saveArrow, usualEvents } from '../inputs/events.js'

const SILT = [process.execPath, join(ROOT, 'apps/cli/dist/main.js'), 'describe', '--format', 'jsonl']

/** @type {import('../harness/types.js').PeerWorkload} */
export default {
  description: 'a whole process that opens events and describes it',
  // One launcher starts both programs, so that they are timed and weighed alike.
  engines: [
    { name: 'silt describe', peer: 'start', params: { command: SILT }, target: 0.9 },
    { name: 'Python with delta-rs', peer: 'start', baseline: true },
  ],
  async prepare({ folder, scale, tables }) {
    const table = join(folder, 'table')
    await tables.call('create', table, await saveArrow(folder, eventBatches(usualEvents(scale))))
    return { table }
  },
}
