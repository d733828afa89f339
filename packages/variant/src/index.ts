/**
 * VARIANT values, and the shredding of Arrow columns of them.
 * @module @siltlake/variant
 */
export { Variant, type VariantKind } from '@siltlake/core'
export { type ShredVariantOptions, shredVariant, unshredVariant } from './arrow.ts'
