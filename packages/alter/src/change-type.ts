import { getProperty } from '@siltlake/config/internal'
import {
  type DataType,
  DeltaError,
  type Field,
  field,
  FIELD_KEYS,
  formatPath,
  formatType,
  isNested,
  quote,
  sameType,
  structType,
  toField,
} from '@siltlake/core/internal'
import { parseDataType, parseSchema } from '@siltlake/expr/internal'
import { isWidening, partitionScalar, supports, type TableTransaction, withTypeChanges } from '@siltlake/log/internal'
import { asNewColumns } from './add-columns.ts'
import { declaredAs, withLengths } from './char-types.ts'
import { editType, refuse, type Target } from './column-path.ts'
import { checkUnused } from './dependents.ts'

/** A type from SQL or from `types`, with its lengths marked. */
export function toType(type: DataType | string): DataType {
  if (typeof type !== 'string') return withLengths(structType([toField('type', type)])).fields[0].type
  // Only a column definition keeps the lengths, and it would also take options such as NOT NULL.
  parseDataType(type)
  return withLengths(parseSchema(`c ${type}`)).fields[0].type
}

/** The target's field with the new type, if the files that exist read as the same values under it. */
export async function changeType(txn: TableTransaction, target: Target, to: DataType): Promise<Field> {
  const { path, steps, type: from } = target
  const retyped = (type: DataType): Field => ({ ...target.field, type: editType(target.field.type, steps, () => type) })
  if (from.kind === 'string' && to.kind === 'string') {
    if (!holdsText(from, to)) throw notWider(target, to)
    return retyped(to)
  }
  if (sameType(from, to)) return target.field
  if (from.kind !== 'void' && !isWidening(from, to)) throw notWider(target, to)
  checkUnused(txn.layout, path, 'change the type of')
  const { metadata } = target.field
  if (FIELD_KEYS.generatedAs in metadata || FIELD_KEYS.identityStart in metadata) {
    refuse(path, 'is generated, so its type cannot change')
  }
  if (from.kind === 'void') {
    return retyped(asNewColumns(structType([field(path.at(-1) as string, to)]), path.slice(0, -1)).fields[0].type)
  }
  requireTypeWidening(txn, target)
  if (from.kind === 'float' && path.length === 1) await checkFloatPartitions(txn, target)
  return withTypeChanges(retyped(to), [{ from, to, fieldPath: steps }])
}

/** CHAR pads its values, so it can only become VARCHAR or STRING. */
function holdsText(from: DataType, to: DataType): boolean {
  const [before, after] = [declaredAs(from), declaredAs(to)]
  const length = (declared: string): number => Number(/\d+/.exec(declared)?.[0])
  if (after === undefined || after === before) return true
  return before !== undefined && after.startsWith('varchar') && length(after) >= length(before)
}

function notWider({ path, type: from }: Target, to: DataType): DeltaError {
  const column = formatPath(path)
  const [before, after] = [from, to].map((type) => declaredAs(type) ?? formatType(type))
  const advice =
    isNested(from) && from.kind === to.kind
      ? 'change its fields, element, key or value one at a time'
      : 'that is not a widening, so the table has to be written again, with overwriteSchema'
  return new DeltaError('TYPE_MISMATCH', `Cannot change ${column} from ${before} to ${after}: ${advice}`, { column })
}

function requireTypeWidening({ table, layout }: TableTransaction, { path }: Target): void {
  const key = 'delta.enableTypeWidening'
  if (supports(layout.protocol, 'typeWidening') && getProperty(table.session, layout.properties, key)) return
  const column = formatPath(path)
  const message = `Cannot widen ${column} without type widening; to turn that on, set the property ${key} to true`
  throw new DeltaError('UNSUPPORTED_FEATURE', message, { column, feature: 'typeWidening' })
}

/** The log holds partition values as text, and "0.1" is another number as a double than as a float. */
async function checkFloatPartitions(txn: TableTransaction, { path }: Target): Promise<void> {
  const { layout } = txn
  const partition = layout.partitionFields.find(({ name }) => name === path[0])
  if (!partition) return
  const widened: Field = { ...partition, type: { kind: 'double' } }
  txn.markWholeTableRead()
  for await (const file of txn.requireSnapshot().files({ signal: txn.options.signal })) {
    const value = partitionScalar(layout, widened, file) as number | null
    if (Object.is(value, partitionScalar(layout, partition, file))) continue
    refuse(path, `is a partition column, and its float ${quote(String(value))} would become another number as a double`)
  }
}
