import { DeltaError, findField, formatPath, type StructType } from '@siltlake/core/internal'
import { parseColumnPaths } from '@siltlake/expr/internal'
import type { ChangeOptions, ChangeResult, StringMap, TableRef } from '@siltlake/log'
import { clusteringPaths, type TableLayout } from '@siltlake/log/internal'
import { alterTable, checkArgument, checkChangeOptions } from './alteration.ts'
import { keepingLengths } from './char-types.ts'
import {
  type ColumnName,
  editFields,
  findTarget,
  refuse,
  requireWholeField,
  startsWith,
  type Target,
} from './column-path.ts'
import { checkUnused } from './dependents.ts'

const STATS_COLUMNS = 'delta.dataSkippingStatsColumns'

/** Renames a column. The table needs column mapping, and no constraint or generated column may use the column. */
export async function renameColumn(
  table: TableRef,
  column: ColumnName,
  newName: string,
  options: ChangeOptions = {},
): Promise<ChangeResult> {
  checkChangeOptions('renameColumn', options)
  checkArgument(typeof newName === 'string' && newName !== '', "A column's new name must be one name, and not empty")
  return alterTable(table, options, (txn) => {
    const { layout } = txn
    const target = findTarget(layout.schema, column)
    const { path, field } = target
    const parent = path.slice(0, -1)
    const newPath = [...parent, newName]
    requireWholeField(target, 'be renamed')
    if (newName !== field.name) {
      requireMapping(layout, 'rename', target)
      checkUnused(layout, path, 'rename')
      const rename = (schema: StructType): StructType =>
        editFields(schema, parent, (fields) => {
          const others = fields.filter(({ name }) => name !== field.name)
          if (findField({ kind: 'struct', fields: others }, newName)) refuse(newPath, 'exists already')
          return fields.map((f) => (f.name === field.name ? { ...f, name: newName } : f))
        })
      txn.updateMetadata({
        schema: keepingLengths(layout.schema, rename),
        partitionColumns: layout.partitionFields.map((f) => (f === field ? newName : f.name)),
        internalProperties: editStatsColumns(layout, [path], (named) => [[...newPath, ...named.slice(path.length)]]),
      })
    }
    return {
      operation: 'RENAME COLUMN',
      parameters: { oldColumnPath: formatPath(path), newColumnPath: formatPath(newPath) },
    }
  })
}

/**
 * Drops columns from the schema; their values stay in the files that exist. The table needs column mapping.
 *
 * @param columns One name, or a list of columns: `['a', ['s', 'b']]` is `a`, and the field `b` of `s`.
 */
export async function dropColumns(
  table: TableRef,
  columns: string | readonly ColumnName[],
  options: ChangeOptions = {},
): Promise<ChangeResult> {
  checkChangeOptions('dropColumns', options)
  const list = typeof columns === 'string' ? [columns] : columns
  checkArgument(Array.isArray(list), 'dropColumns takes a name or an array of columns')
  return alterTable(table, options, (txn) => {
    const { layout } = txn
    const targets = list.map((column: ColumnName) => findTarget(layout.schema, column))
    const clustering = clusteringPaths(txn.requireSnapshot())
    for (const target of targets) {
      const { path, field } = target
      requireWholeField(target, 'be dropped')
      requireMapping(layout, 'drop', target)
      if (layout.partitionFields.includes(field)) refuse(path, 'is a partition column, so it cannot be dropped')
      if (clustering.some((key) => startsWith(key, path)))
        refuse(path, 'is used for clustering, so it cannot be dropped')
    }
    const paths = targets.map(({ path }) => path)
    const outermost = paths.filter((path) => !paths.some((other) => startsWith(path.slice(0, -1), other)))
    const schema = keepingLengths(layout.schema, (marked) => outermost.reduce(withoutField, marked))
    if (paths.length > 0 && schema.fields.length === layout.partitionFields.length) {
      refuse(paths[0], 'cannot be dropped: the table would have only partition columns')
    }
    for (const path of paths) checkUnused(layout, path, 'drop', schema)
    txn.updateMetadata({ schema, internalProperties: editStatsColumns(layout, paths, () => []) })
    return { operation: 'DROP COLUMNS', parameters: { columns: paths.map(formatPath) } }
  })
}

function withoutField(schema: StructType, path: readonly string[]): StructType {
  return editFields(schema, path.slice(0, -1), (fields) => {
    const kept = fields.filter(({ name }) => name !== path.at(-1))
    return kept.length > 0
      ? kept
      : refuse(path, `cannot be dropped: its ${path.length > 1 ? 'struct' : 'table'} would be empty`)
  })
}

function requireMapping({ mapping }: TableLayout, verb: string, { path }: Target): void {
  if (mapping !== 'none') return
  const column = formatPath(path)
  const message = `Cannot ${verb} ${column} without column mapping; to turn that on, set the property delta.columnMapping.mode to 'name'`
  throw new DeltaError('UNSUPPORTED_FEATURE', message, { column, feature: 'columnMapping' })
}

/** The statistics columns with those at or under `changed` replaced; nothing if none is. */
function editStatsColumns(
  { properties }: TableLayout,
  changed: readonly (readonly string[])[],
  replace: (named: string[]) => string[][],
): StringMap {
  const text = properties[STATS_COLUMNS]
  const named = text?.trim() ? parseColumnPaths(text) : []
  const isChanged = (path: string[]): boolean => changed.some((prefix) => startsWith(path, prefix))
  if (!named.some(isChanged)) return {}
  const edited = named.flatMap((path) => (isChanged(path) ? replace(path) : [path]))
  return { [STATS_COLUMNS]: edited.map(formatPath).join() }
}
