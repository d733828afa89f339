import { loadWorkload } from '../inputs/text-files.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: '1 million events in 20 JSON Lines files, into an existing table',
  ...loadWorkload('jsonl'),
}
