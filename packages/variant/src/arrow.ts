import {
  type ArrowBatchLike,
  type ArrowField,
  type Batch,
  batchFromArrow,
  checkCount,
  checkOptions,
  type Column,
  type DataType,
  DeltaError,
  EXTENSION_KEY,
  fieldIndex,
  findField,
  formatType,
  isArrowBatch,
  loadArrow,
  quote,
  requireField,
  schemaFromArrow,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import type { RecordBatch } from 'apache-arrow'
import { checkVariants } from './check-column.ts'
import { inferShredding } from './infer.ts'
import { checkShredding, METADATA, shreddedType, TYPED_VALUE, VALUE } from './layout.ts'
import { shredColumn } from './shred.ts'
import { unshredColumn } from './unshred.ts'

/** How `shredVariant` chooses the typed columns. */
export interface ShredVariantOptions {
  /** A struct stands for an object, and `variant` for a part that stays encoded. By default it is inferred. */
  readonly type?: DataType
  /** The most leaf columns that an inferred type may take; 300 by default. */
  readonly maxColumns?: number
}

/** The batch, with a VARIANT column as the struct of `metadata`, `value` and `typed_value` that Parquet specifies. */
export async function shredVariant(
  batch: ArrowBatchLike,
  column: string,
  options: ShredVariantOptions = {},
): Promise<RecordBatch> {
  checkOptions('shredVariant', options, ['type', 'maxColumns'])
  checkCount('maxColumns', options.maxColumns, 2)
  const { type, maxColumns: columns = 300 } = options
  if (type) checkShredding(type)
  return replaceColumn(batchFromArrow(requireBatch(batch)), column, (variants) => {
    if (variants.type.kind !== 'variant') throw notA('VARIANT', column, variants.type)
    return shredColumn(variants, shreddedType(type ?? inferShredding(variants, { columns }, [column])))
  })
}

/** The batch, with a shredded struct as a VARIANT column. Its typed columns must have types that Delta has. */
export async function unshredVariant(batch: ArrowBatchLike, column: string): Promise<RecordBatch> {
  const fields = (requireBatch(batch).schema.fields as readonly ArrowField[]).map((member) => {
    if (member.name !== column) return member
    refuseExtensions(member, column)
    return { name: member.name, type: member.type, nullable: member.nullable }
  })
  return replaceColumn(batchFromArrow(batch, schemaFromArrow({ fields })), column, (stored) => {
    const { type } = stored
    if (type.kind !== 'struct' || findField(type, METADATA)?.type.kind !== 'binary' || !isGroup(type))
      throw notA('shredded VARIANT', column, type)
    const variants = unshredColumn(stored, stored.children[fieldIndex(type, METADATA)])
    checkVariants(variants, variants.type, [column])
    return variants
  })
}

function requireBatch(batch: ArrowBatchLike): ArrowBatchLike {
  if (isArrowBatch(batch)) return batch
  throw new DeltaError('INVALID_ARGUMENT', 'Variants are shredded and unshredded in an Arrow RecordBatch')
}

/** A UUID would otherwise come back as binary. */
function refuseExtensions({ type }: ArrowField, column: string): void {
  for (const child of type.children ?? []) {
    const name = child.metadata?.get(EXTENSION_KEY)
    if (name) throw new DeltaError('UNSUPPORTED_TYPE', `The column ${quote(column)} is shredded as ${name}`, { column })
    refuseExtensions(child, column)
  }
}

function isGroup(type: DataType): boolean {
  if (type.kind !== 'struct') return false
  const [value, typed] = [VALUE, TYPED_VALUE].map((name) => type.fields.find((member) => member.name === name)?.type)
  if (value ? value.kind !== 'binary' : !typed) return false
  if (typed?.kind === 'struct') return typed.fields.every((member) => isGroup(member.type))
  return typed?.kind === 'array' ? isGroup(typed.elementType) : typed?.kind !== 'map' && typed?.kind !== 'variant'
}

function notA(what: string, column: string, type: DataType): DeltaError {
  return new DeltaError('SCHEMA_MISMATCH', `The column ${quote(column)} is ${formatType(type)}, not a ${what}`, {
    column,
  })
}

async function replaceColumn(batch: Batch, name: string, change: (column: Column) => Column): Promise<RecordBatch> {
  const { fields }: StructType = batch.schema
  const index = fields.indexOf(requireField(batch.schema, name))
  const column = change(batch.columns[index])
  const schema = structType(fields.with(index, { ...fields[index], type: column.type }))
  return (await loadArrow()).batchToArrow({ ...batch, schema, columns: batch.columns.with(index, column) })
}
