import { type Batch, batchBytes, concatBatches, takeBatch } from '@siltlake/core/internal'

const MOST_BYTES = 32 * 2 ** 20

/** Between `least` and twice as many rows, spread evenly over a stream of any length; and how many rows it had. */
export async function sampleRows(
  batches: AsyncIterable<Batch>,
  least: number,
): Promise<{ sample: Batch | undefined; rows: number }> {
  let parts: Batch[] = []
  let [rows, kept, bytes, stride] = [0, 0, 0, 1]
  /** The row of the stream at which the next stride starts. */
  let next = 0
  for await (const batch of batches) {
    // Thinning the batch first spares copying rows that would be dropped at once.
    while (kept + batch.length / stride > 2 * least || (bytes > MOST_BYTES && kept > 1)) {
      parts = parts.length > 0 ? [everyOther(concatBatches(parts))] : []
      ;[kept, bytes, stride] = [parts.at(0)?.length ?? 0, parts.length > 0 ? batchBytes(parts[0]) : 0, stride * 2]
    }
    const picks: number[] = []
    for (; next < rows + batch.length; next += stride)
      picks.push(next - rows + jitter(next, Math.min(stride, rows + batch.length - next)))
    rows += batch.length
    if (picks.length === 0) continue
    parts.push(takeBatch(batch, Int32Array.from(picks)))
    kept += picks.length
    bytes += batchBytes(parts[parts.length - 1])
  }
  return { sample: parts.length > 0 ? concatBatches(parts) : undefined, rows }
}

function everyOther(batch: Batch): Batch {
  const { length } = batch
  const picks = Int32Array.from(
    { length: Math.ceil(length / 2) },
    (_, i) => 2 * i + jitter(i, Math.min(2, length - 2 * i)),
  )
  return takeBatch(batch, picks)
}

/** A number below `bound` that looks random, since fixed steps would miss most values of a column that cycles. */
function jitter(seed: number, bound: number): number {
  const mixed = Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d)
  return Math.floor(((Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 0) / 2 ** 32) * bound)
}
