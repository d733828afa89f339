export { type EncodedRowGroup, encodeRowGroup, type RowGroupBytes } from './encode-row-group.ts'
export { ParquetLayout } from './layout.ts'
export type { LeafSummary } from './statistics.ts'
export { writeBatches } from './write-batches.ts'
