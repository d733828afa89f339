import type { Batch } from '@siltlake/core/internal'
import type { Compression } from '../codecs/index.ts'
import { type EncodedRowGroup, encodeRowGroup } from './encode-row-group.ts'

export function run({ batch, compression }: { batch: Batch; compression: Compression }): Promise<EncodedRowGroup> {
  return encodeRowGroup(batch, { compression })
}
