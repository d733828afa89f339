// Inputs of the workloads that change rows.
import { cp } from 'node:fs/promises'
import { join } from 'node:path'
import { setProperties } from 'siltlake'
import { eventBatches, saveArrow, usualEvents } from './events.js'

/**
 * `events` as delta-rs writes it, and a copy that has deletion vectors on.
 *
 * @param {Parameters<import('../harness/types.js').Workload['prepare']>[0]} context
 */
export async function targetTables({ folder, scale, tables }) {
  const [plain, masking] = [join(folder, 'plain'), join(folder, 'masking')]
  await tables.call('create', plain, await saveArrow(folder, eventBatches(usualEvents(scale))))
  await cp(plain, masking, { recursive: true })
  await setProperties(masking, { 'delta.enableDeletionVectors': true })
  return { plain, masking }
}

/**
 * Siltlake with deletion vectors and without, against a peer.
 *
 * @param {string} peer
 * @returns {Pick<import('../harness/types.js').Workload, 'engines' | 'copy' | 'outcome'>}
 */
export function withAndWithoutVectors(peer) {
  return {
    engines: [
      { name: 'Siltlake, deletion vectors', params: { vectors: true }, target: 0.33 },
      { name: 'Siltlake, rewriting', target: 1 },
      { name: 'delta-rs', peer, baseline: true },
    ],
    copy: ({ vectors, plain, masking }) => (vectors ? masking : plain),
    outcome: (_, folder) => ({ table: folder }),
  }
}

/**
 * Rows of `events` with other ids, and with negative users that tell them from the table's.
 *
 * @param {number} rows
 * @param {(row: number) => number} idOf
 */
export function* sourceBatches(rows, idOf) {
  let first = 0
  for (const batch of eventBatches({ rows })) {
    const [ids, users] = ['id', 'user_id'].map((name) => batch.getChild(name)?.data[0].values)
    for (let row = 0; row < batch.numRows; row++) {
      ids[row] = BigInt(idOf(first + row))
      users[row] = -1 - users[row]
    }
    first += batch.numRows
    yield batch
  }
}

/** @type {import('siltlake').MergeOptions} */
export const UPSERT_BY_ID = { on: 't.id = s.id', whenMatched: [{ update: '*' }], whenNotMatched: [{ insert: '*' }] }
