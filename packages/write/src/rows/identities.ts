import {
  DeltaError,
  type Field,
  FIELD_KEYS,
  floorDiv,
  makeColumn,
  type Column,
  quote,
  structType,
} from '@siltlake/core/internal'
import type { Identity, TableTransaction } from '@siltlake/log/internal'

/** Hands out the identity values of one transaction. */
export class Identities {
  readonly #last = new Map<string, bigint>()

  next({ name, type }: Field, { start, step, highWaterMark }: Identity, count: number): Column {
    const last = this.#last.get(name) ?? highWaterMark
    // A watermark that another engine has synced need not lie on the sequence.
    const steps = last === undefined ? 0n : floorDiv(last - start, step) + 1n
    const first = start + (steps > 0n ? steps : 0n) * step
    const final = first + BigInt(count - 1) * step
    if (BigInt.asIntN(64, final) !== final) {
      throw new DeltaError('CONSTRAINT_VIOLATION', `The identity column ${quote(name)} has run out of values`, {
        column: name,
      })
    }
    const values = new BigInt64Array(count)
    for (let row = 0, value = first; row < count; row++, value += step) values[row] = value
    if (count > 0) this.#last.set(name, final)
    return makeColumn(type, count, { values })
  }

  /** Moves the watermarks in the transaction's schema past what was handed out. */
  record(txn: TableTransaction): void {
    if (this.#last.size === 0) return
    const fields = txn.layout.schema.fields.map((field) => {
      const last = this.#last.get(field.name)
      return last === undefined
        ? field
        : { ...field, metadata: { ...field.metadata, [FIELD_KEYS.identityHighWaterMark]: last } }
    })
    txn.updateMetadata({ schema: structType(fields) })
  }
}
