import {
  andBits,
  type Batch,
  type Bitmap,
  clearBit,
  type Column,
  concatColumns,
  countBits,
  DeltaError,
  type Field,
  FIELD_KEYS,
  field as makeField,
  filterBatch,
  formatPath,
  fullBitmap,
  getBit,
  isValid,
  setPositions,
  structType,
  takeColumn,
} from '@siltlake/core/internal'
import { bindPredicate, type Bound, evaluate, matchingRows } from '@siltlake/expr/internal'
import {
  defaultOf,
  generationOf,
  type Identity,
  identityOf,
  type TableLayout,
  type TableTransaction,
} from '@siltlake/log/internal'
import { enforceCharTypes } from './char-types.ts'
import type { Identities } from './identities.ts'
import { checkNotNull, constraintChecks, type RowCheck, runChecks, violation } from './row-checks.ts'

/** The rows of a batch that give no value for a column, not even null; null when all give one. */
export type OmittedRows = (field: Field) => Bitmap | null

export const NONE_OMITTED: OmittedRows = () => null

export interface RuleOptions {
  readonly omitted?: OmittedRows
  /** The rows are updated ones, and keep the identity values that they had. */
  readonly existing?: boolean
}

interface ColumnRule {
  readonly index: number
  readonly field: Field
  readonly identity?: Identity
  readonly default?: Bound
  readonly generation?: Bound
}

/** What a table does to new rows and asks of them: defaults, identities, generated columns and constraints. */
export class RowRules {
  readonly #txn: TableTransaction
  readonly #layout: TableLayout
  readonly #identities: Identities
  readonly #rules: readonly ColumnRule[]
  readonly #checks: readonly RowCheck[]

  constructor(txn: TableTransaction, identities: Identities, moreChecks: readonly RowCheck[] = []) {
    const { layout } = txn
    this.#txn = txn
    this.#layout = layout
    this.#identities = identities
    this.#rules = layout.schema.fields.map((field, index) => ({
      index,
      field,
      identity: identityOf(field),
      default: defaultOf(field),
      generation: generationOf(field, layout.schema),
    }))
    this.#checks = [...constraintChecks(layout), ...moreChecks]
  }

  /** Completes and checks rows of the table's types. Columns after the table's own pass through. */
  apply(input: Batch, { omitted = NONE_OMITTED, existing = false }: RuleOptions = {}): Batch {
    const { schema } = this.#layout
    const { length } = input
    const columns = input.columns.slice(0, schema.fields.length)
    const batch = { schema, length, columns }
    for (const rule of this.#rules) {
      const { index, field, identity } = rule
      const missing = identity || rule.default ? omitted(field) : null
      if (identity && !existing) this.#checkExplicitIdentity(rule, batch, missing)
      if (missing) {
        const rows = bareRows(missing, length)
        columns[index] = fill(
          columns[index],
          missing,
          identity ? this.#identities.next(field, identity, rows.length) : evaluate(rule.default as Bound, rows),
        )
      }
      if (!rule.generation) columns[index] = this.#stored(field, columns[index])
    }
    for (const { index, field, generation } of this.#rules) {
      if (!generation) continue
      const computed = this.#stored(field, evaluate(generation, batch))
      const missing = omitted(field)
      if (!missing || countBits(missing, length) < length)
        checkGenerated(batch, field, this.#stored(field, columns[index]), computed, missing)
      columns[index] = computed
    }
    checkNotNull(batch)
    runChecks(this.#checks, batch)
    const extra = input.schema.fields.slice(columns.length)
    return extra.length === 0
      ? batch
      : {
          schema: structType([...schema.fields, ...extra]),
          length,
          columns: [...columns, ...input.columns.slice(columns.length)],
        }
  }

  /** One of the table's columns as it would read back, with its default, if it has one, in the `missing` rows. */
  preview(field: Field, given: Column, missing: Bitmap | null): Column {
    const fallback = missing && this.#rules.find((rule) => rule.field === field)?.default
    return this.#stored(
      field,
      fallback ? fill(given, missing, evaluate(fallback, bareRows(missing, given.length))) : given,
    )
  }

  /** A column as it will read back, which is what constraints must see. */
  #stored(field: Field, given: Column): Column {
    const column = enforceCharTypes(field, given)
    const { offsets, length } = column
    if (offsets.length === 0 || !this.#layout.partitionFields.includes(field)) return column
    let kept: Bitmap | null = null
    for (let row = 0; row < length; row++) {
      if (offsets[row] === offsets[row + 1] && isValid(column, row)) clearBit((kept ??= fullBitmap(length)), row)
    }
    if (!kept) return column
    const message = `Empty values of the partition column ${formatPath([field.name])} are stored as null, as the Delta protocol requires`
    if (!this.#txn.warnings.some((warning) => warning.message === message))
      this.#txn.warnings.push({ code: 'EMPTY_PARTITION_VALUE', message })
    return { ...column, validity: andBits(kept, column.validity, length) }
  }

  #checkExplicitIdentity({ index, field, identity }: ColumnRule, batch: Batch, missing: Bitmap | null): void {
    const column = formatPath([field.name])
    for (let row = 0; row < batch.length; row++) {
      if (missing && getBit(missing, row)) continue
      if (!identity?.allowExplicitInsert) {
        throw new DeltaError(
          'CONSTRAINT_VIOLATION',
          `The identity column ${column} is GENERATED ALWAYS, so rows must leave it out`,
          { column },
        )
      }
      if (!isValid(batch.columns[index], row))
        throw violation(
          batch,
          row,
          `has a null in the identity column ${column}; leave it out to have a value generated`,
          { column },
        )
    }
  }
}

/** As many rows as are chosen, with no columns. */
function bareRows(chosen: Bitmap, length: number): Batch {
  return filterBatch({ schema: structType([]), length, columns: [] }, chosen)
}

/** `column`, with `values` in the rows that are `missing`. */
function fill(column: Column, missing: Bitmap, values: Column): Column {
  if (values.length === column.length) return values
  const indices = Int32Array.from({ length: column.length }, (_, row) => row)
  setPositions(missing, column.length).forEach((row, index) => (indices[row] = column.length + index))
  return takeColumn(concatColumns([column, values]), indices)
}

function checkGenerated(batch: Batch, field: Field, given: Column, computed: Column, missing: Bitmap | null): void {
  const pair = structType([makeField('given', field.type), makeField('computed', field.type)])
  const equal = matchingRows(bindPredicate('given <=> computed', pair), {
    schema: pair,
    length: batch.length,
    columns: [given, computed],
  })
  for (let row = 0; row < batch.length; row++) {
    if (getBit(equal, row) || (missing && getBit(missing, row))) continue
    const column = formatPath([field.name])
    throw violation(
      batch,
      row,
      `gives the generated column ${column} a value other than ${field.metadata[FIELD_KEYS.generatedAs] as string}`,
      { column, constraint: 'generated column' },
    )
  }
}
