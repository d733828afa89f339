import type { Batch } from '@siltlake/core/internal'
import { type Compression, type EncodedRowGroup, encodeRowGroup } from '@siltlake/parquet-io/internal'

/** Encodes, compresses and takes the statistics of one row group. */
export function run({ batch, compression }: { batch: Batch; compression: Compression }): Promise<EncodedRowGroup> {
  return encodeRowGroup(batch, { compression })
}
