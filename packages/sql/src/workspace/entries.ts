// What the catalog holds. Names are in lower case. Members that this version does not know are kept as they are.
import { DeltaError, didYouMean, formatPath, quote } from '@siltlake/core/internal'
import type { AccessState, Grant } from '../access/principals.ts'

interface Entry {
  /** Stays through a rename; a new object with the old name has another. */
  readonly id: string
  readonly name: string
  /** A principal's name. Absent for what was made by a session that has the files themselves. */
  readonly owner?: string
  readonly grants?: readonly Grant[]
}

interface Notes {
  readonly comment?: string
  readonly properties?: Readonly<Record<string, string>>
}

export interface SchemaEntry extends Entry, Notes {}

export interface TableEntry extends Entry {
  readonly kind: 'table'
  readonly schema: string
  /** The workspace owns the files, and DROP TABLE deletes them. */
  readonly managed: boolean
  /** Of a managed table, from the workspace's folder, so that the workspace can move. */
  readonly location: string
}

export interface ViewEntry extends Entry, Notes {
  readonly kind: 'view'
  /** Empty for a temporary view. */
  readonly schema: string
  readonly text: string
  /** The schema that was current when the view was made, in which its bare names are looked up. */
  readonly currentSchema: string
  readonly columns?: readonly string[]
}

export type ObjectEntry = TableEntry | ViewEntry

export interface CatalogState {
  readonly schemas: readonly SchemaEntry[]
  readonly objects: readonly ObjectEntry[]
  readonly access?: AccessState
}

export interface ObjectName {
  readonly schema: string
  readonly name: string
}

export const DEFAULT_SCHEMA = 'default'
export const EMPTY_CATALOG: CatalogState = { schemas: [{ id: DEFAULT_SCHEMA, name: DEFAULT_SCHEMA }], objects: [] }

/** A workspace has one catalog, which answers to Spark's name for its own and to Databricks' for its first. */
export const CATALOG_NAMES: readonly string[] = ['spark_catalog', 'main']

const VALID_NAME = /^[^\p{C}\s./\\`]{1,255}$/u

export function checkCatalogName(parts: readonly string[]): void {
  if (parts.length === 0 || (parts.length === 1 && CATALOG_NAMES.includes(parts[0].toLowerCase()))) return
  const message = `There is no catalog ${formatPath(parts)}; a workspace has one, called ${CATALOG_NAMES.join(' or ')}`
  throw new DeltaError('SCHEMA_NOT_FOUND', message)
}

export function schemaName(parts: readonly string[]): string {
  checkCatalogName(parts.slice(0, -1))
  return parts[parts.length - 1].toLowerCase()
}

export function objectName(parts: readonly string[], currentSchema: string): ObjectName {
  const schema = parts.length > 1 ? schemaName(parts.slice(0, -1)) : currentSchema
  return { schema, name: parts[parts.length - 1].toLowerCase() }
}

export function displayName({ schema, name }: ObjectName): string {
  return formatPath(schema === '' ? [name] : [schema, name])
}

export function checkNewName(name: string): void {
  if (VALID_NAME.test(name)) return
  const rule = 'a name has 1 to 255 characters, and no space, dot, slash, backtick or control character'
  throw new DeltaError('INVALID_ARGUMENT', `${quote(name)} cannot be a name: ${rule}. For a path, write delta.\`path\``)
}

export function findObject({ objects }: CatalogState, { schema, name }: ObjectName): ObjectEntry | undefined {
  return objects.find((entry) => entry.name === name && entry.schema === schema)
}

export function findSchema({ schemas }: CatalogState, name: string): SchemaEntry | undefined {
  return schemas.find((entry) => entry.name === name)
}

export function requireSchema(state: CatalogState, name: string, hints: readonly string[] = []): SchemaEntry {
  const schema = findSchema(state, name)
  if (schema) return schema
  throw new DeltaError('SCHEMA_NOT_FOUND', `There is no schema ${formatPath([name])}.${didYouMean(name, hints)}`)
}

export function objectNotFound(name: ObjectName, hints: readonly string[] = []): DeltaError {
  const message = `There is no table or view ${displayName(name)}.${didYouMean(name.name, hints)}`
  return new DeltaError('TABLE_NOT_FOUND', message, { table: displayName(name), condition: 'TABLE_OR_VIEW_NOT_FOUND' })
}

export function objectExists(entry: ObjectEntry): DeltaError {
  const table = displayName(entry)
  const facts = { table, condition: 'TABLE_OR_VIEW_ALREADY_EXISTS' }
  return new DeltaError('TABLE_EXISTS', `The ${entry.kind} ${table} exists already`, facts)
}

/** The catalog with one more table or view, whose name must be free. */
export function withObject(state: CatalogState, entry: ObjectEntry): CatalogState {
  checkNewName(entry.name)
  requireSchema(state, entry.schema)
  const other = findObject(state, entry)
  if (other) throw objectExists(other)
  return { ...state, objects: [...state.objects, entry] }
}

/** The catalog without this very object, which must still be there under this name. */
export function withoutObject(state: CatalogState, entry: ObjectEntry): CatalogState {
  if (findObject(state, entry)?.id !== entry.id) throw objectNotFound(entry)
  return { ...state, objects: state.objects.filter(({ id }) => id !== entry.id) }
}
