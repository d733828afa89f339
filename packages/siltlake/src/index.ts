/**
 * Delta Lake for TypeScript: every table operation, in one import.
 * @module siltlake
 */
import { icebergMetadata } from '@siltlake/iceberg'
import { addDefaultHook } from '@siltlake/log/internal'
import { autoCompact } from '@siltlake/optimize'

export * from '@siltlake/alter'
export * from '@siltlake/autoloader'
export * from '@siltlake/cdf'
export * from '@siltlake/clone'
export * from '@siltlake/compute'
export * from '@siltlake/config'
export * from '@siltlake/core'
export * from '@siltlake/dml'
export * from '@siltlake/doctor'
export * from '@siltlake/expr'
export * from '@siltlake/formats'
export * from '@siltlake/iceberg'
export * from '@siltlake/log'
export * from '@siltlake/optimize'
export * from '@siltlake/parquet-io'
export * from '@siltlake/scan'
export * from '@siltlake/storage'
export * from '@siltlake/stream'
export * from '@siltlake/vacuum'
export * from '@siltlake/variant'
export * from '@siltlake/write'

addDefaultHook(icebergMetadata)
addDefaultHook(autoCompact)
