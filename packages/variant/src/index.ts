/**
 * VARIANT values.
 * @module @siltlake/variant
 */
export { Variant, type VariantKind } from '@siltlake/core'
