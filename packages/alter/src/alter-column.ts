import {
  checkOptions,
  type DataType,
  type Field,
  FIELD_KEYS,
  formatPath,
  type JsonObject,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { evaluate } from '@siltlake/expr/internal'
import type { ChangeOptions, ChangeResult, TableRef } from '@siltlake/log'
import { defaultOf, type TableLayout, type TableTransaction } from '@siltlake/log/internal'
import { alterTable, checkArgument, checkChangeOptions } from './alteration.ts'
import { changeType, toType } from './change-type.ts'
import { keepingLengths, withLengths } from './char-types.ts'
import {
  type ColumnName,
  type ColumnPosition,
  describeColumn,
  editFields,
  findTarget,
  insertFields,
  refuse,
  replaceField,
  requireWholeField,
  type Target,
} from './column-path.ts'
import { checkUnusedWhole } from './dependents.ts'
import { validateRows } from './validate-rows.ts'

/** What to change about a column. What is left out stays as it is. */
export interface ColumnChange {
  /** A wider type, from `types` or as SQL. It needs `delta.enableTypeWidening`, unless the column is `void`. */
  readonly type?: DataType | string
  /** `false` is NOT NULL, which the rows that exist must meet. */
  readonly nullable?: boolean
  /** `null` removes the comment. */
  readonly comment?: string | null
  /** A SQL expression for later rows that leave the column out. `null` removes the default. */
  readonly default?: string | null
  readonly position?: ColumnPosition
}

const TEXTS = ['comment', 'default'] as const
const FOR_FIELDS = [...TEXTS, 'nullable', 'position'] as const

/** Changes a column's type, nullability, comment, default or position, all in one commit. */
export async function alterColumn(
  table: TableRef,
  column: ColumnName,
  change: ColumnChange,
  options: ChangeOptions = {},
): Promise<ChangeResult> {
  checkChangeOptions('alterColumn', options)
  checkChange(change)
  return alterColumns(table, [{ column, change }], options)
}

/** Changes several columns, in one commit. */
export function alterColumns(
  table: TableRef,
  changes: readonly { readonly column: ColumnName; readonly change: ColumnChange }[],
  options: ChangeOptions,
): Promise<ChangeResult> {
  return alterTable(table, options, async (txn) => {
    const columns: JsonObject[] = []
    for (const { column, change } of changes) columns.push(await changeColumn(txn, column, change))
    return columns.length === 1
      ? { operation: 'CHANGE COLUMN', parameters: columns[0] }
      : { operation: 'CHANGE COLUMNS', parameters: { columns } }
  })
}

/** Gives the column as the history tells it. */
export async function changeColumn(
  txn: TableTransaction,
  column: ColumnName,
  change: ColumnChange,
): Promise<JsonObject> {
  const type = change.type === undefined ? undefined : toType(change.type)
  const { layout } = txn
  const target = findTarget(withLengths(layout.schema), column)
  const { path } = target
  if (FOR_FIELDS.some((key) => change[key] !== undefined)) requireWholeField(target, 'change anything but its type')
  const becomesRequired = change.nullable === false && target.field.nullable
  if (becomesRequired && target.inCollection) {
    refuse(path, 'is inside an array or a map, where other engines cannot enforce NOT NULL')
  }

  const field = withOptions(type ? await changeType(txn, target, type) : target.field, change)
  txn.updateMetadata({
    schema: keepingLengths(layout.schema, (schema) =>
      moved(replaceField(schema, target, field), target, change.position, layout),
    ),
  })
  if (change.default) checkDefault(field)
  if (becomesRequired) {
    const name = formatPath(path)
    // Always in backticks, as a bare name such as `null` or `current_date` would not mean the column.
    const quoted = path.map((part) => `\`${part.replaceAll('`', '``')}\``).join('.')
    await validateRows(txn, `${quoted} IS NOT NULL`, `Cannot make ${name} NOT NULL`, { column: name })
  }
  return describeColumn(txn.layout.schema, path, change.position)
}

function checkChange(change: ColumnChange): void {
  checkOptions("alterColumn's change", change, ['type', ...FOR_FIELDS])
  checkArgument(change.nullable === undefined || typeof change.nullable === 'boolean', 'nullable must be true or false')
  checkArgument(typeof (change.comment ?? '') === 'string', 'comment must be a string, or null to remove it')
  checkArgument(typeof (change.default ?? '') === 'string', 'default must be SQL text, or null to remove it')
}

function withOptions(field: Field, change: ColumnChange): Field {
  const metadata = { ...field.metadata }
  for (const key of TEXTS) {
    const text = change[key]
    if (text === null) delete metadata[FIELD_KEYS[key]]
    else if (text !== undefined) metadata[FIELD_KEYS[key]] = text
  }
  return { ...field, nullable: change.nullable ?? field.nullable, metadata }
}

/** A default that cannot be computed would fail every later write that needs it. */
function checkDefault(field: Field): void {
  const bound = defaultOf(field)
  if (bound) evaluate(bound, { schema: structType([]), length: 1, columns: [] })
}

function moved(
  schema: StructType,
  { path }: Target,
  position: ColumnPosition | undefined,
  layout: TableLayout,
): StructType {
  if (position === undefined) return schema
  const parent = path.slice(0, -1)
  const { field } = findTarget(schema, path)
  // The order of a struct's fields decides how it compares, hashes and prints.
  if (parent.length > 0) checkUnusedWhole(layout, parent, 'reorder the fields of')
  const copy = { ...field }
  return editFields(insertFields(schema, parent, [copy], position), parent, (fields) =>
    fields.filter((f) => f !== field),
  )
}
