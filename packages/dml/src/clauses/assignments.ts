import {
  childTypes,
  type DataType,
  DeltaError,
  type Field,
  fieldIndex,
  findField,
  formatPath,
  optionsOf,
  requireField,
  sameName,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { type Bound, castTo, literal, parseColumnPaths, parseExpression } from '@siltlake/expr/internal'
import { identityOf } from '@siltlake/log/internal'
import { invalid } from '../options.ts'
import type { Scope, Side } from './scope.ts'

/** A new value for a whole column or field. */
export interface Whole {
  /** Of the column's type, less any struct fields that schema evolution lets the value lack. */
  readonly expr: Bound
  /** The fields that the value lacks keep what they hold, and do not become null. */
  readonly keepsRest?: boolean
  /** Where this is true the row gives no value, so the table's default, identity or generated one applies. */
  readonly omittedWhen?: Bound
}

/** What is assigned to each field of a struct, by position. */
export type Members = (Whole | Members | undefined)[]

export interface AssignmentRules {
  readonly action: 'update' | 'insert'
  readonly sides: readonly Side[]
  /** The schema follows the source, so structs pair their fields by name and may lack some. */
  readonly evolves?: boolean
}

/** The path of the column that a key of `set`, `update` or `insert` names. A column's own name wins over SQL. */
export function assignedPath(key: string, schemas: readonly StructType[], alias?: string): readonly string[] {
  const isColumn = (name: string): boolean => schemas.some((schema) => findField(schema, name))
  if (isColumn(key)) return [key]
  const paths = parseColumnPaths(key)
  if (paths.length !== 1) invalid(`${key} is not the name of one column`)
  const [path] = paths
  return alias !== undefined && path.length > 1 && sameName(path[0], alias) && isColumn(path[1]) ? path.slice(1) : path
}

export function bindAssignments(
  scope: Scope,
  given: Readonly<Record<string, string>>,
  rules: AssignmentRules,
): Members {
  const { schema, alias } = scope.target
  const values: Members = []
  for (const [key, sql] of Object.entries(given)) {
    const path = assignedPath(key, [schema], scope.source.schema.fields.length > 0 ? alias : undefined)
    const { members, index, field } = placeOf(values, schema, path)
    if (rules.action === 'update' && identityOf(field))
      invalid(`The identity column ${formatPath(path)} cannot be updated`)
    const expr = parseExpression(sql)
    const isDefault =
      expr.kind === 'name' && sameName(expr.parts.join('.'), 'default') && !scope.has('default', rules.sides)
    members[index] = isDefault
      ? { expr: literal(field.type, null), omittedWhen: literal({ kind: 'boolean' }, true) }
      : { expr: stored(scope.bind(expr, rules.sides), field.type, path, rules.evolves) }
  }
  return values
}

function placeOf(
  values: Members,
  schema: StructType,
  path: readonly string[],
): { members: Members; index: number; field: Field } {
  let [members, struct] = [values, schema]
  for (let depth = 0; ; depth++) {
    const field = requireField(struct, path[depth])
    const index = fieldIndex(struct, field.name)
    const isLast = depth === path.length - 1
    const column = formatPath(path.slice(0, depth + 1))
    if (members[index] && (isLast || !Array.isArray(members[index]))) invalid(`${column} is assigned more than once`)
    if (isLast) return { members, index, field }
    if (field.type.kind !== 'struct')
      throw new DeltaError('TYPE_MISMATCH', `${column} is not a struct, so it can only be assigned whole`, { column })
    ;[members, struct] = [(members[index] ??= []) as Members, field.type]
  }
}

/** A value as the column at `path` stores it. */
export function stored(expr: Bound, type: DataType, path: readonly string[], evolves = false): Bound {
  try {
    return castTo(expr, evolves ? sharedPart(type, expr.type) : type, 'assign')
  } catch (error) {
    if (!(error instanceof DeltaError)) throw error
    const column = formatPath(path)
    throw new DeltaError(error.code, `Cannot assign to ${column}: ${error.message}`, { ...optionsOf(error), column })
  }
}

/** `type`, with only the struct fields that `given` has, wherever those are all among its own. */
function sharedPart(type: DataType, given: DataType): DataType {
  const [first, second] = childTypes(given)
  if (type.kind === 'array' && given.kind === 'array')
    return { ...type, elementType: sharedPart(type.elementType, first) }
  if (type.kind === 'map' && given.kind === 'map')
    return { ...type, keyType: sharedPart(type.keyType, first), valueType: sharedPart(type.valueType, second) }
  if (type.kind !== 'struct' || given.kind !== 'struct' || !given.fields.every(({ name }) => findField(type, name)))
    return type
  return structType(
    type.fields.flatMap((own) => {
      const other = findField(given, own.name)
      return other ? [{ ...own, type: sharedPart(own.type, other.type) }] : []
    }),
  )
}

export function expressionsOf(values: Members): Bound[] {
  return values.flatMap((value) => {
    if (Array.isArray(value)) return expressionsOf(value)
    return value ? [value.expr, ...(value.omittedWhen ? [value.omittedWhen] : [])] : []
  })
}
