import { getProperty } from '@siltlake/config/internal'
import {
  childTypes,
  type DataType,
  DeltaError,
  type Field,
  field,
  findField,
  formatPath,
  formatType,
  quote,
  sameType,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { uniteSchemas } from '@siltlake/formats/internal'
import { schemaOption, supports, type TableHandle, type TableSnapshot } from '@siltlake/log/internal'
import { hiveFolders, inferFolderType, mergeSchemas } from '@siltlake/write/internal'
import { type LoaderOptions, rescuedColumnOf } from '../options.ts'
import type { BatchFile } from './open.ts'

/** The columns that a batch's files are read against. */
export interface Target {
  /** The table's, the hinted ones and the loader's own. */
  readonly known: StructType
  /** A new table takes its columns from the first batch, whatever the option says. */
  readonly newColumns: 'add' | 'rescue' | 'refuse'
  /** The table's columns, if it has any yet. */
  readonly stored: StructType | undefined
  readonly widens: boolean
}

const TEXT: DataType = { kind: 'string' }
const EMPTY = structType([])

export function targetOf(table: TableHandle, snapshot: TableSnapshot | undefined, options: LoaderOptions): Target {
  const { fileNameColumn, variantColumn, newColumns = 'add', select } = options
  const declared = snapshot?.schema ?? table.declaredSchema
  // A table may have been created with no columns, to be filled.
  const stored = declared?.fields.length ? declared : undefined
  const own = [ownField(variantColumn, { kind: 'variant' }), ownField(fileNameColumn, TEXT)].flat()
  const asked = [...hintsOf(options).fields, ...own]
  if (select) return { known: structType(asked), newColumns: 'add', stored, widens: false }
  const known = mergeSchemas(stored ?? EMPTY, structType(asked), { widen: false })
  for (const { name, type } of [...asked, ...ownField(rescuedColumnOf(options), TEXT)]) {
    const found = findField(known, name)?.type
    if (!found || sameType(found, type) || (found.kind === 'struct' && type.kind === 'struct')) continue
    const message = `The column ${quote(name)} of ${table.location} is ${formatType(found)}, but the load's options make it ${formatType(type)}`
    throw new DeltaError('SCHEMA_MISMATCH', message, { table: table.location, column: name })
  }
  const widens =
    snapshot !== undefined &&
    supports(snapshot.protocol, 'typeWidening') &&
    getProperty(table.session, snapshot.properties, 'delta.enableTypeWidening')
  return { known, newColumns: stored ? newColumns : 'add', stored, widens }
}

export function hintsOf({ schemaHints }: LoaderOptions): StructType {
  return schemaOption(schemaHints) ?? EMPTY
}

function ownField(name: string | undefined, type: DataType): Field[] {
  return name === undefined ? [] : [field(name, type)]
}

/** The columns that the table has after this batch, but for a rescued column that turns out to be needed. */
export function batchSchema(files: readonly BatchFile[], target: Target, options: LoaderOptions): StructType {
  const { known, newColumns, stored, widens } = target
  for (const file of files) checkColumns(file, target, options)
  if (newColumns !== 'add') return known
  const united = uniteSchemas(files, known)
  const incoming = structType([...united.fields, ...folderFields(files).filter(({ name }) => !findField(united, name))])
  const merged = mergeSchemas(known, incoming, { widen: widens })
  if (stored) return merged
  const inOrder = incoming.fields.map(({ name }) => findField(merged, name) as Field)
  const rescued = options.variantColumn === undefined ? ownField(rescuedColumnOf(options), TEXT) : []
  return mergeSchemas(
    structType(inOrder),
    structType([...merged.fields, ...rescued.filter(({ name }) => !findField(merged, name))]),
    { widen: false },
  )
}

/** Whole numbers are `long`, as later folders may hold larger ones. */
function folderFields(files: readonly BatchFile[]): Field[] {
  const columns = new Map<string, { name: string; values: string[] }>()
  for (const [name, value] of files.flatMap(({ found }) => hiveFolders(found.relative))) {
    const column = columns.get(name.toLowerCase()) ?? { name, values: [] }
    if (value !== null) column.values.push(value)
    columns.set(name.toLowerCase(), column)
  }
  return [...columns.values()].map(({ name, values }) => {
    const type = inferFolderType(values)
    return field(name, type.kind === 'integer' ? { kind: 'long' } : type)
  })
}

function checkColumns(
  { found, source }: BatchFile,
  { known, newColumns }: Target,
  { fileNameColumn }: LoaderOptions,
): void {
  const folders = hiveFolders(found.relative).map(([name]) => field(name, TEXT))
  const own = structType([...source.schema.fields, ...folders])
  if (fileNameColumn !== undefined && findField(own, fileNameColumn)) {
    const message = `${found.name} has a column ${quote(fileNameColumn)} of its own; choose another fileNameColumn (--file-name-column)`
    throw new DeltaError('SCHEMA_MISMATCH', message, { path: found.name, column: fileNameColumn })
  }
  if (newColumns === 'refuse') refuseNewColumns(found.name, own, known)
}

export function refuseNewColumns(path: string, own: StructType, known: StructType): void {
  const added = newField(own, known)
  if (!added) return
  const column = formatPath(added)
  const advice =
    "add it to the table, or set newColumns (--new-columns) to add or rescue; in COPY INTO, set the copy option 'mergeSchema'"
  throw new DeltaError('SCHEMA_MISMATCH', `${path} has the column ${column}, which the table lacks; ${advice}`, {
    path,
    column,
  })
}

/** The path of the first field, at any depth, that `known` lacks. */
function newField(own: DataType, known: DataType): string[] | undefined {
  if (own.kind !== known.kind) return undefined
  if (own.kind !== 'struct' || known.kind !== 'struct')
    return childTypes(own)
      .map((child, at) => newField(child, childTypes(known)[at]))
      .find(Boolean)
  for (const { name, type } of own.fields) {
    const match = findField(known, name)
    const inner = match ? newField(type, match.type) : []
    if (inner) return [name, ...inner]
  }
  return undefined
}
