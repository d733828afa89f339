import { deleteRows } from 'siltlake'
import { targetTables, withAndWithoutVectors } from '../inputs/changes.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  description: '1% of the rows of every file of events',
  ...withAndWithoutVectors('delete'),
  prepare: async (context) => ({ ...(await targetTables(context)), where: 'user_id < 10000' }),
  load:
    ({ where }) =>
    (folder) =>
      deleteRows(folder, { where }),
}
