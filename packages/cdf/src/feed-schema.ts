import {
  type DataType,
  field,
  findField,
  formatPath,
  formatType,
  sameType,
  schemaToJson,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { CHANGE_FEED_COLUMNS, TableLayout } from '@siltlake/log/internal'

const [TYPE, VERSION, TIME] = CHANGE_FEED_COLUMNS

/**
 * The table with the feed's three columns. Those that are the same throughout a file are declared as partition
 * columns, so that a scan fills them in and prunes by them as it does for any other.
 */
export function feedLayout(table: TableLayout, files: 'change files' | 'data files'): TableLayout {
  const feedFields = [
    field(TYPE, { kind: 'string' }),
    field(VERSION, { kind: 'long' }),
    field(TIME, { kind: 'timestamp' }),
  ]
  const constant = files === 'change files' ? [VERSION, TIME] : [TYPE, VERSION, TIME]
  const metadata = {
    ...table.metadata,
    schemaString: schemaToJson(structType([...table.schema.fields, ...feedFields])),
    partitionColumns: [...table.metadata.partitionColumns, ...constant],
  }
  return new TableLayout(metadata, table.protocol)
}

/** As in Spark, the newest schema, or the range's last under column mapping; also the last if the newest cannot serve. */
export function chooseLayout(last: TableLayout, newest: TableLayout): TableLayout {
  const clashes = CHANGE_FEED_COLUMNS.some((name) => findField(newest.schema, name))
  return newest.mapping !== 'none' || clashes || incompatibility(last, newest) ? last : newest
}

/** Why rows that were written under one layout cannot be given under a later one; undefined if they can. */
export function incompatibility(written: TableLayout, read: TableLayout): string | undefined {
  function inStruct(before: StructType, after: StructType, parent: readonly string[]): string | undefined {
    const remaining = new Map(after.fields.map((member) => [read.physicalName(member), member]))
    for (const old of before.fields) {
      const path = [...parent, old.name]
      const kept = remaining.get(written.physicalName(old))
      if (!kept) return `the column ${formatPath(path)} is dropped or replaced`
      if (kept.name !== old.name) return `the column ${formatPath(path)} is renamed`
      if (old.nullable && !kept.nullable) return `the column ${formatPath(path)} becomes NOT NULL`
      const reason = inType(old.type, kept.type, path)
      if (reason) return reason
      remaining.delete(written.physicalName(old))
    }
    const required = [...remaining.values()].find(({ nullable }) => !nullable)
    return required && `the NOT NULL column ${formatPath([...parent, required.name])} is added`
  }

  function inType(before: DataType, after: DataType, path: readonly string[]): string | undefined {
    if (before.kind === 'struct' && after.kind === 'struct') return inStruct(before, after, path)
    if (before.kind === 'array' && after.kind === 'array' && (after.containsNull || !before.containsNull))
      return inType(before.elementType, after.elementType, [...path, 'element'])
    if (before.kind === 'map' && after.kind === 'map' && (after.valueContainsNull || !before.valueContainsNull))
      return (
        inType(before.keyType, after.keyType, [...path, 'key']) ??
        inType(before.valueType, after.valueType, [...path, 'value'])
      )
    const nested = before.kind === 'array' || before.kind === 'map'
    if (nested && before.kind === after.kind) return `the values in ${formatPath(path)} become NOT NULL`
    if (before.kind === 'void' || sameType(before, after)) return undefined
    return `the column ${formatPath(path)} changes from ${formatType(before)} to ${formatType(after)}`
  }

  const partitioning = (layout: TableLayout): string =>
    JSON.stringify(layout.partitionFields.map((f) => layout.physicalName(f)).sort())
  const reason = inStruct(written.schema, read.schema, [])
  if (reason) return reason
  if (partitioning(written) !== partitioning(read)) return 'the partition columns change'
  return read.mapping === 'id' && written.mapping === 'none' ? 'columns are mapped by id from then on' : undefined
}
