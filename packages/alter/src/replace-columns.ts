import { checkNames, FIELD_KEYS, findField, structType, type StructType } from '@siltlake/core/internal'
import type { ChangeOptions, ChangeResult, TableRef, TableTransaction } from '@siltlake/log/internal'
import { add } from './add-columns.ts'
import { changeColumn } from './alter-column.ts'
import { alterTable } from './alteration.ts'
import { withLengths } from './char-types.ts'
import { type ColumnPosition, findTarget, refuse } from './column-path.ts'

/** Gives the table these columns, in this order and with these comments. Those that it has keep their values. */
export function replaceColumns(table: TableRef, columns: StructType, options: ChangeOptions): Promise<ChangeResult> {
  checkNames(columns)
  return alterTable(table, options, async (txn) => {
    await replaceFields(txn, [], withLengths(columns))
    return { operation: 'REPLACE COLUMNS', parameters: { columns: columns.fields.map(({ name }) => name) } }
  })
}

async function replaceFields(txn: TableTransaction, parent: readonly string[], wanted: StructType): Promise<void> {
  const { schema } = txn.layout
  const present = parent.length > 0 ? (findTarget(schema, parent).type as StructType) : schema
  const missing = present.fields.find(({ name }) => !findField(wanted, name))
  if (missing) refuse([...parent, missing.name], 'is not among the new columns; to lose its values, drop it by name')
  let position: ColumnPosition = 'first'
  for (const [index, field] of wanted.fields.entries()) {
    const old = findField(present, field.name)
    const path = [...parent, field.name]
    if (!old) add(txn, { columns: structType([field]), parent: parent.length > 0 ? parent : undefined, position })
    else {
      const hasFields = old.type.kind === 'struct' && field.type.kind === 'struct'
      if (hasFields) await replaceFields(txn, path, field.type)
      const siblings =
        parent.length > 0 ? (findTarget(txn.layout.schema, parent).type as StructType) : txn.layout.schema
      await changeColumn(txn, path, {
        type: hasFields ? undefined : field.type,
        nullable: field.nullable,
        comment: (field.metadata[FIELD_KEYS.comment] as string | undefined) ?? null,
        position: siblings.fields[index].name === old.name ? undefined : position,
      })
    }
    position = { after: field.name }
  }
}
