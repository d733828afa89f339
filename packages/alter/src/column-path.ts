import {
  type DataType,
  DeltaError,
  didYouMean,
  type Field,
  findField,
  formatPath,
  formatType,
  isRecord,
  type JsonObject,
  sameName,
  type StructType,
} from '@siltlake/core/internal'
import { checkArgument } from './alteration.ts'

/** A column's name, or the names that lead to a nested one. Arrays and maps are entered by `element`, `key` and `value`. */
export type ColumnName = string | readonly string[]

/** A place among the columns of a table, or the fields of a struct. */
export type ColumnPosition = 'first' | { readonly after: string }

/** Something in a schema: a field, or a part of an array or a map. */
export interface Target {
  /** Spelt as in the schema. */
  readonly path: readonly string[]
  readonly type: DataType
  /** The target itself, or else the nearest field that holds it. */
  readonly field: Field
  /** The steps from `field` to the target; none if the target is a field. */
  readonly steps: readonly string[]
  /** Whether an array or a map lies on the way. */
  readonly inCollection: boolean
}

const PARTS = { element: 'elementType', key: 'keyType', value: 'valueType' } as const

function membersOf(type: DataType): [name: string, type: DataType][] {
  if (type.kind === 'struct') return type.fields.map((f) => [f.name, f.type])
  if (type.kind === 'array') return [['element', type.elementType]]
  return type.kind === 'map' ? Object.entries({ key: type.keyType, value: type.valueType }) : []
}

export function findTarget(schema: StructType, column: ColumnName): Target {
  const names = typeof column === 'string' ? [column] : column
  checkArgument(
    Array.isArray(names) && names.length > 0 && names.every((name) => typeof name === 'string'),
    'A column is a name, or an array of names for a nested one',
  )
  let target: Target | undefined
  for (const name of names) target = enter(target?.type ?? schema, target, name)
  return target as Target
}

function enter(type: DataType, from: Target | undefined, name: string): Target {
  const parents = from?.path ?? []
  checkOpen(type, parents)
  const field = type.kind === 'struct' ? findField(type, name) : undefined
  if (field) {
    return {
      path: [...parents, field.name],
      type: field.type,
      field,
      steps: [],
      inCollection: from?.inCollection ?? false,
    }
  }
  const members = membersOf(type)
  const part = members.find(([known]) => sameName(known, name))
  if (from && part) {
    const [step, inner] = part
    return {
      path: [...parents, step],
      type: inner,
      field: from.field,
      steps: [...from.steps, step],
      inCollection: true,
    }
  }
  const column = formatPath([...parents, name])
  const known = members.map(([each]) => each)
  const hint = name.includes('.') ? ' Give a nested column as an array of names' : didYouMean(name, known)
  throw new DeltaError('COLUMN_NOT_FOUND', `There is no column ${column}.${hint}`, { column })
}

/** Spark's user-defined types are laid out by a class, which a change here would not reach. */
function checkOpen(type: DataType, path: readonly string[]): void {
  if ('userDefined' in type) refuse(path, 'has a user-defined type, whose parts cannot be changed')
}

export function refuse(path: readonly string[], reason: string): never {
  const column = formatPath(path)
  throw new DeltaError('INVALID_SCHEMA', `The column ${column} ${reason}`, { column })
}

export function requireWholeField({ path, steps }: Target, change: string): void {
  if (steps.length > 0) refuse(path, `is a part of an array or a map, so it cannot ${change}`)
}

export function startsWith(path: readonly string[], prefix: readonly string[]): boolean {
  return prefix.length <= path.length && prefix.every((name, i) => sameName(name, path[i]))
}

/** Replaces the type at a path that `findTarget` gave. */
export function editType<T extends DataType>(type: T, path: readonly string[], edit: (old: DataType) => DataType): T {
  if (path.length === 0) return edit(type) as T
  const [step, ...rest] = path
  if (type.kind === 'struct') {
    const fields = type.fields.map((f) => (f.name === step ? { ...f, type: editType(f.type, rest, edit) } : f))
    return { ...type, fields }
  }
  const [, inner] = membersOf(type).find(([name]) => name === step) as [string, DataType]
  return { ...type, [PARTS[step as keyof typeof PARTS]]: editType(inner, rest, edit) }
}

/** Replaces the fields of the struct at a path, which is empty for the table's own columns. */
export function editFields(
  schema: StructType,
  path: readonly string[],
  edit: (fields: readonly Field[]) => readonly Field[],
): StructType {
  return editType(schema, path, (type) => {
    checkOpen(type, path)
    if (type.kind === 'struct') return { ...type, fields: edit(type.fields) }
    const inner = membersOf(type).at(-1)
    const hint = inner ? `; what it holds is ${formatPath([...path, inner[0]])}` : ''
    return refuse(path, `is ${formatType(type)}, not a struct${hint}`)
  })
}

/** Replaces the target's field. */
export function replaceField(schema: StructType, { path, steps, field }: Target, replacement: Field): StructType {
  return editFields(schema, path.slice(0, -1 - steps.length), (fields) =>
    fields.map((f) => (f.name === field.name ? replacement : f)),
  )
}

/** Puts fields, in order, among those of the struct at `parent`; last if no position is given. */
export function insertFields(
  schema: StructType,
  parent: readonly string[],
  added: readonly Field[],
  position: ColumnPosition | undefined,
): StructType {
  checkArgument(
    position === undefined || position === 'first' || (isRecord(position) && typeof position.after === 'string'),
    "position must be 'first' or { after: name }",
  )
  return editFields(schema, parent, (fields) => {
    if (position === undefined) return [...fields, ...added]
    if (position === 'first') return [...added, ...fields]
    const { field } = findTarget(schema, [...parent, position.after])
    return fields.toSpliced(fields.indexOf(field) + 1, 0, ...added)
  })
}

/** A column as Spark's history shows it. */
export function describeColumn(schema: StructType, column: ColumnName, position?: ColumnPosition): JsonObject {
  const { path, type, field } = findTarget(schema, column)
  const { nullable, metadata } = field
  return {
    column: {
      name: formatPath(path),
      type: type.kind === 'decimal' ? formatType(type) : type.kind,
      nullable,
      metadata,
    },
    position: position && (position === 'first' ? 'FIRST' : `AFTER ${position.after}`),
  }
}
