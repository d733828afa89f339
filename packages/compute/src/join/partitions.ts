import { type Batch, type Column, concatBatches, takeBatch } from '@siltlake/core/internal'
import { rowsByGroup } from '../group-rows.ts'
import { memoryLimit } from '../memory.ts'
import { inBlocks, Spool, type StoredRows } from '../spool.ts'
import { KeyTable } from './key-table.ts'
import { keysOf } from './keys.ts'

/** Computes the key columns of some rows, the same each time. */
export type KeyColumns = (batch: Batch) => Column[]

/** What a row costs in a `KeyTable`, beside its own bytes. */
const TABLE_BYTES_PER_ROW = 32
const MOST_PARTITIONS = 256

/** The most bytes of rows that go into one hash table. */
export function blockBytes({ length, bytes }: StoredRows): number {
  return ((memoryLimit() / 8) * (bytes + 1)) / (bytes + 1 + length * TABLE_BYTES_PER_ROW)
}

/** How many partitions make each fit a block with room to spare, unless keys are skewed; 1 if the rows fit as they are. */
export function partitionCount(rows: StoredRows): number {
  const blocks = rows.bytes / blockBytes(rows)
  return blocks <= 1 ? 1 : Math.min(MOST_PARTITIONS, Math.ceil(2 * blocks))
}

/** Adds rows, or only those `among` them, to the buckets of their hashes. */
export async function scatter(
  spool: Spool,
  partitions: number,
  batch: Batch,
  hashes: Int32Array,
  among?: Int32Array,
): Promise<void> {
  const partitionOf = new Int32Array(among?.length ?? batch.length)
  for (let index = 0; index < partitionOf.length; index++) {
    // Mixed again, so that the rows of a partition still spread over a table's slots.
    partitionOf[index] = (Math.imul(hashes[among ? among[index] : index], 0x2c1b3c6d) >>> 12) % partitions
  }
  for (const [partition, indices] of rowsByGroup(partitionOf, partitions).entries()) {
    if (indices.length > 0)
      await spool.add(takeBatch(batch, among ? indices.map((at) => among[at]) : indices), partition)
  }
}

/**
 * One row for each key, null being a key too. It is the last of those that `order` puts highest; `order` compares two
 * rows of the batch that it is given.
 */
export async function* lastByKey(
  rows: StoredRows,
  keyColumns: KeyColumns,
  order: (batch: Batch) => (a: number, b: number) => number,
): AsyncGenerator<Batch> {
  function reduce(batch: Batch): Batch {
    const { firstRows, next } = new KeyTable(keysOf(keyColumns(batch), batch.length))
    if (firstRows.length === batch.length) return batch
    const compare = order(batch)
    const best = firstRows.map((first) => {
      let last = first
      for (let row = next[first]; row >= 0; row = next[row]) if ((compare(row, last) || row - last) > 0) last = row
      return last
    })
    return takeBatch(batch, best)
  }

  const partitions = partitionCount(rows)
  const spool = new Spool(rows.schema)
  try {
    if (partitions > 1) {
      for await (const batch of rows.batches())
        await scatter(spool, partitions, batch, keysOf(keyColumns(batch), batch.length).hashes)
    }
    for (let partition = 0; partition < partitions; partition++) {
      let kept: Batch | undefined
      for await (const block of inBlocks(partitions > 1 ? spool.batches(partition) : rows.batches(), blockBytes(rows)))
        kept = reduce(kept ? concatBatches([kept, block]) : block)
      if (kept) yield kept
    }
  } finally {
    await spool.close()
  }
}
