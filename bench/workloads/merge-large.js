import { join } from 'node:path'
import { merge, scan, write } from 'siltlake'
import { sourceBatches, UPSERT_BY_ID } from '../inputs/changes.js'
import { eventBatches } from '../inputs/events.js'
import { scaled } from '../inputs/scale.js'

/** The source has every eleventh id, so it touches all of the table and runs a tenth past its end. */
const STEP = 11
/** A prime, by which the source's rows come in no order. */
const STRIDE = 15_485_863

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'upsert a stream of 5 million rows into 50 million, with deletion vectors',
  engines: [{ name: 'Siltlake' }],
  once: true,
  memoryLimit: () => 1.5 * 2 ** 30,
  copy: ({ table }) => table,
  async prepare({ folder, scale }) {
    const rows = scaled(5_000_000, scale)
    const table = join(folder, 'table')
    await write(table, eventBatches({ rows: 10 * rows }), { properties: { 'delta.enableDeletionVectors': true } })
    const updated = Math.ceil((10 * rows) / STEP)
    return { table, rows, expected: { updated, total: 11 * rows - updated, fromSource: rows } }
  },
  load:
    ({ rows }) =>
    (folder) =>
      merge(
        folder,
        sourceBatches(rows, (row) => ((row * STRIDE) % rows) * STEP),
        UPSERT_BY_ID,
      ),
  outcome: async ({ metrics }, folder) => ({
    value: {
      updated: metrics.numTargetRowsUpdated,
      total: await scan(folder).count(),
      fromSource: await scan(folder, { where: `user_id < 0 AND id % ${STEP} = 0` }).count(),
    },
  }),
}
