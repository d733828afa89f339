/**
 * Apache Iceberg metadata over a Delta table's data files.
 * @module @siltlake/iceberg
 */
export { icebergMetadata, type SyncIcebergResult, syncIceberg } from './sync.ts'
