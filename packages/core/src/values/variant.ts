import { DeltaError } from '../errors.ts'
import { toBase64 } from '../text.ts'
import { hasTag } from './brand.ts'

/** A VARIANT value, as the two byte strings of Parquet's variant encoding. */
export class Variant {
  readonly metadata: Uint8Array
  readonly value: Uint8Array

  constructor(metadata: Uint8Array, value: Uint8Array) {
    if (!(metadata instanceof Uint8Array && value instanceof Uint8Array)) {
      throw new DeltaError('INVALID_ARGUMENT', 'A Variant is two byte arrays: its metadata and its value')
    }
    this.metadata = metadata
    this.value = value
  }

  toString(): string {
    return JSON.stringify(this)
  }

  /** Both byte strings, in base64. */
  toJSON(): unknown {
    return { metadata: toBase64(this.metadata), value: toBase64(this.value) }
  }

  get [Symbol.toStringTag](): 'Siltlake.Variant' {
    return 'Siltlake.Variant'
  }

  static [Symbol.hasInstance](value: unknown): boolean {
    return hasTag(value, 'Siltlake.Variant')
  }
}
