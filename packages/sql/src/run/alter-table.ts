import {
  addConstraint,
  clusterBy,
  dropColumns,
  dropConstraint,
  dropFeature,
  renameColumn,
  setComment,
  setProperties,
  unsetProperties,
} from '@siltlake/alter'
import { addColumnsAt, alterColumns, replaceColumns, syncIdentity } from '@siltlake/alter/internal'
import { type DataType, findField, type OperationOptions, structType } from '@siltlake/core/internal'
import type { ChangeResult, TableHandle } from '@siltlake/log/internal'
import type { Alteration, ColumnPath } from '../syntax/statements.ts'
import { KEYS_IGNORED } from './create-table.ts'
import { changed, type Handler } from './outcome.ts'

export const alterTable: Handler<'ALTER TABLE'> = {
  run: async ({ name, alteration }, { gate, operation }) =>
    changed(await alter(await gate.table(name, 'own'), alteration, operation)),
}

async function alter(table: TableHandle, change: Alteration, options: OperationOptions): Promise<ChangeResult<object>> {
  switch (change.kind) {
    case 'set properties': {
      // Spark keeps this key for the table's comment.
      const { comment, ...properties } = change.properties
      const result = await setProperties(table, properties, options)
      return comment === undefined
        ? result
        : { ...(await setComment(table, comment, options)), warnings: result.warnings }
    }
    case 'unset properties':
      return unsetProperties(table, change.keys, { ...options, ifExists: change.ifExists })
    case 'comment':
      return setComment(table, change.comment, options)
    case 'add columns':
      return addColumnsAt(
        table,
        change.columns.map((each) => ({ ...each, columns: structType([each.field]) })),
        options,
      )
    case 'alter columns':
      return alterColumns(table, change.columns, options)
    case 'replace columns':
      return replaceColumns(table, structType(change.columns), options)
    case 'rename column':
      return renameColumn(table, change.column, change.to, options)
    case 'drop columns': {
      const { schema, version } = await table.snapshot({ signal: options.signal })
      const columns = change.columns.filter((path) => !change.ifExists || hasColumn(schema, path))
      return columns.length > 0 ? dropColumns(table, columns, options) : unchanged(version)
    }
    case 'sync identity':
      return syncIdentity(table, change.column, options)
    case 'add constraint':
      return addConstraint(table, change.name, change.sql, options)
    case 'add key':
      return { ...unchanged((await table.snapshot({ signal: options.signal })).version), warnings: [KEYS_IGNORED] }
    case 'drop constraint':
      return dropConstraint(table, change.name, { ...options, ifExists: change.ifExists })
    case 'drop feature':
      return dropFeature(table, change.name, { ...options, truncateHistory: change.truncateHistory })
    case 'cluster by':
      return clusterBy(table, change.columns, options)
  }
}

function unchanged(version: number): ChangeResult {
  return { version, committed: false, metrics: {}, warnings: [] }
}

function hasColumn(schema: DataType, path: ColumnPath): boolean {
  return typeAt(schema, path) !== undefined
}

/** Arrays and maps are entered by `element`, `key` and `value`. */
export function typeAt(type: DataType | undefined, path: ColumnPath): DataType | undefined {
  if (!type || path.length === 0) return type
  const [step, rest] = [path[0].toLowerCase(), path.slice(1)]
  if (type.kind === 'struct') return typeAt(findField(type, path[0])?.type, rest)
  if (type.kind === 'array') return step === 'element' ? typeAt(type.elementType, rest) : undefined
  if (type.kind !== 'map') return undefined
  return typeAt(step === 'key' ? type.keyType : step === 'value' ? type.valueType : undefined, rest)
}
