/**
 * Delta Lake for TypeScript: every table operation, in one import.
 * @module siltlake
 */
export * from '@siltlake/alter'
export * from '@siltlake/cdf'
export * from '@siltlake/compute'
export * from '@siltlake/config'
export * from '@siltlake/core'
export * from '@siltlake/expr'
export * from '@siltlake/formats'
export * from '@siltlake/log'
export * from '@siltlake/parquet-io'
export * from '@siltlake/scan'
export * from '@siltlake/storage'
export * from '@siltlake/write'
