import {
  andBits,
  type Batch,
  type Bitmap,
  bitmapBytes,
  filterBatch,
  getBit,
  notBits,
  setBit,
  setPositions,
  type StructType,
  throwIfAborted,
} from '@siltlake/core/internal'
import { memoryLimit, Reservation } from '../memory.ts'
import { inBlocks, Spool, type StoredRows } from '../spool.ts'
import { HashFilter, KeyTable } from './key-table.ts'
import { keysOf } from './keys.ts'
import { blockBytes, type KeyColumns, partitionCount, scatter } from './partitions.ts'

/** Row `probeRows[i]` of `probe` goes with row `buildRows[i]` of `build`. */
export interface Pairs {
  readonly probe: Batch
  readonly probeRows: Int32Array
  readonly build: Batch
  readonly buildRows: Int32Array
}

export interface Join {
  readonly build: StoredRows
  readonly buildKeys: KeyColumns
  /** Read once. */
  readonly probe: AsyncIterable<Batch>
  readonly probeSchema: StructType
  /** Of the same types as `buildKeys`. With none, every row pairs with every other. */
  readonly probeKeys: KeyColumns
  /** For each key, whether null matches null. */
  readonly nullSafe: readonly boolean[]
  /** The rest of the condition: which pairs of equal keys match. */
  readonly filter?: (pairs: Pairs) => Bitmap
  /** Pairs of one probe row beyond this many may be left out, which keeps repeated keys from costing their square. */
  readonly enoughPairs: number
  readonly wantsUnmatched: boolean
  readonly signal?: AbortSignal
}

export type JoinOutput = { readonly pairs: Pairs } | { readonly unmatched: Batch }

const MOST_PAIRS = 2 ** 16

/**
 * Gives the matching pairs, and the build rows that match nothing, in no particular order. A build side past the budget
 * is split by hash, and the probe side with it; a partition that is still too large is joined a block at a time.
 */
export async function* hashJoin(join: Join): AsyncGenerator<JoinOutput> {
  const { build, probe } = join
  const partitions = partitionCount(build)
  const memory = new Reservation()
  memory.grow(Math.min(build.bytes, blockBytes(build)))
  try {
    if (partitions > 1) yield* joinPartitions(join, partitions)
    else for await (const block of inBlocks(build.batches(), Infinity)) yield* joinBlock(join, block, probe)
  } finally {
    memory.release()
  }
}

async function* joinPartitions(join: Join, partitions: number): AsyncGenerator<JoinOutput> {
  const { build, probe, buildKeys, probeKeys, signal } = join
  const [built, probed] = [new Spool(build.schema), new Spool(join.probeSchema)]
  try {
    const filter = new HashFilter(build.length)
    for await (const batch of build.batches()) {
      throwIfAborted(signal)
      const { hashes } = keysOf(buildKeys(batch), batch.length)
      filter.add(hashes)
      await scatter(built, partitions, batch, hashes)
    }
    for await (const batch of probe) {
      const { hashes } = keysOf(probeKeys(batch), batch.length)
      await scatter(probed, partitions, batch, hashes, filter.candidates(hashes))
    }
    for (let partition = 0; partition < partitions; partition++) {
      for await (const block of inBlocks(built.batches(partition), blockBytes(build)))
        yield* joinBlock(join, block, inBlocks(probed.batches(partition), memoryLimit() / 256))
    }
  } finally {
    await Promise.all([built.close(), probed.close()])
  }
}

async function* joinBlock(join: Join, build: Batch, probes: AsyncIterable<Batch>): AsyncGenerator<JoinOutput> {
  const { filter, nullSafe, signal } = join
  const columns = join.buildKeys(build)
  const matchable = columns.reduce<Bitmap | null>(
    (rows, { validity }, index) => (nullSafe[index] ? rows : andBits(rows, validity, build.length)),
    null,
  )
  const table = new KeyTable(keysOf(columns, build.length), matchable)
  const matched = new Uint8Array(bitmapBytes(build.length))
  // The consumer copies the build row of each pair.
  const capacity = Math.min(MOST_PAIRS, Math.ceil(memoryLimit() / 32 / (join.build.bytes / join.build.length)))

  for await (const probe of probes) {
    const found = table.find(keysOf(join.probeKeys(probe), probe.length))
    if (!filter) markChains(table, found.firstRows, matched)
    for (const [probeRows, buildRows] of expand(table, found, filter ? Infinity : join.enoughPairs, capacity)) {
      throwIfAborted(signal)
      const candidates = { probe, probeRows, build, buildRows }
      const pairs = filter ? passing(candidates, filter(candidates), matched) : candidates
      if (pairs.probeRows.length > 0) yield { pairs }
    }
  }
  if (join.wantsUnmatched) yield { unmatched: filterBatch(build, notBits(matched, build.length)) }
}

function markChains({ next }: KeyTable, firstRows: Int32Array, matched: Bitmap): void {
  for (let index = 0; index < firstRows.length; index++) {
    for (let row = firstRows[index]; row >= 0 && !getBit(matched, row); row = next[row]) setBit(matched, row)
  }
}

/** Pairs each found row with the first `most` rows of its chain, `capacity` pairs at a time. */
function* expand(
  { next }: KeyTable,
  { rows, firstRows }: ReturnType<KeyTable['find']>,
  most: number,
  capacity: number,
): Generator<readonly [Int32Array, Int32Array]> {
  if (rows.length === 0) return
  const size = Math.min(capacity, rows.length * most)
  let [probeRows, buildRows, count] = [new Int32Array(size), new Int32Array(size), 0]
  for (let index = 0; index < rows.length; index++) {
    for (let row = firstRows[index], taken = 0; row >= 0 && taken < most; row = next[row], taken++) {
      probeRows[count] = rows[index]
      buildRows[count] = row
      if (++count < size) continue
      yield [probeRows, buildRows]
      ;[probeRows, buildRows, count] = [new Int32Array(size), new Int32Array(size), 0]
    }
  }
  if (count > 0) yield [probeRows.subarray(0, count), buildRows.subarray(0, count)]
}

function passing(pairs: Pairs, passed: Bitmap, matched: Bitmap): Pairs {
  const kept = setPositions(passed, pairs.probeRows.length)
  const buildRows = kept.map((index) => pairs.buildRows[index])
  for (const row of buildRows) setBit(matched, row)
  return { ...pairs, probeRows: kept.map((index) => pairs.probeRows[index]), buildRows }
}
