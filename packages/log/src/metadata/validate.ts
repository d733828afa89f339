import {
  checkNames,
  DeltaError,
  type Field,
  FIELD_KEYS,
  findField,
  formatPath,
  formatType,
  isNested,
  mapFields,
  optionsOf,
  quote,
  sameType,
  type StructType,
} from '@siltlake/core/internal'
import { bind, type Bound, isDeterministic, parseColumnPaths, referencedPaths } from '@siltlake/expr/internal'
import type { TableLayout } from '../layout.ts'
import { storedProperty } from '../protocol/features.ts'
import { checkTypeChanges, isWidening } from '../protocol/widening.ts'
import { bindConstraint, constraintsOf, defaultOf, generationOf, identityOf } from './column-rules.ts'
import { checkDeclaredShredding, SHREDDING_SCHEMA_KEY } from './declared-shredding.ts'

export const CHANGE_FEED_COLUMNS = ['_change_type', '_commit_version', '_commit_timestamp']
const STATS_COLUMNS = 'delta.dataSkippingStatsColumns'
const FILLED_KEYS = [FIELD_KEYS.generatedAs, FIELD_KEYS.identityStart, FIELD_KEYS.default]

function invalid(message: string, column?: string): never {
  throw new DeltaError('INVALID_SCHEMA', message, { column })
}

export function checkPartitionColumns(schema: StructType, fields: readonly Field[]): void {
  for (const [index, field] of fields.entries()) {
    const { name, type } = field
    if (fields.indexOf(field) !== index) invalid(`The partition column ${quote(name)} is named twice`, name)
    if (isNested(type) || type.kind === 'variant' || type.kind === 'void')
      invalid(`A table cannot be partitioned by ${quote(name)}, which is ${formatType(type)}`, name)
    if (identityOf(field)) invalid(`A table cannot be partitioned by the identity column ${quote(name)}`, name)
  }
  if (fields.length > 0 && fields.length === schema.fields.length)
    invalid('At least one column must not be a partition column')
}

/** Refuses new metadata that Spark could not use. What `before` held already is not judged, where it is unaffected. */
export function checkMetadata(layout: TableLayout, before: TableLayout | undefined): void {
  const { schema, properties } = layout
  if (schema.fields.length === 0) invalid('A table needs at least one column; give it rows or a schema')
  checkNames(schema)
  if (storedProperty(properties, 'delta.enableChangeDataFeed') === 'true') {
    const taken = CHANGE_FEED_COLUMNS.find((name) => findField(schema, name))
    if (taken) invalid(`The change data feed needs the column name ${taken} for itself`, taken)
  }
  const statsColumns = properties[STATS_COLUMNS]
  if (statsColumns?.trim() && statsColumns !== before?.properties[STATS_COLUMNS])
    checkStatsColumns(layout, statsColumns)
  const shredding = properties[SHREDDING_SCHEMA_KEY]
  if (shredding && shredding !== before?.properties[SHREDDING_SCHEMA_KEY])
    explained(SHREDDING_SCHEMA_KEY, () => checkDeclaredShredding(layout, shredding))

  const sameSchema = before?.metadata.schemaString === layout.metadata.schemaString
  const known = new Set(before ? constraintsOf(before).map(({ sql }) => sql) : [])
  for (const constraint of constraintsOf(layout)) {
    if (sameSchema && known.has(constraint.sql)) continue
    explained(`The constraint ${quote(constraint.name)}`, () =>
      requireDeterministic(bindConstraint(constraint, schema)),
    )
  }
  if (sameSchema) return
  checkFilledColumns(schema)
  explained('The schema', () => checkTypeChanges(schema, 'it'))
}

function checkStatsColumns(layout: TableLayout, text: string): void {
  for (const path of parseColumnPaths(text)) {
    const first = layout.fieldsOn(path)?.[0]
    if (first && !layout.partitionFields.includes(first)) continue
    const message = `${STATS_COLUMNS} names ${formatPath(path)}, which is ${first ? 'a partition column' : 'not a column'}`
    throw new DeltaError('INVALID_CONFIG', message, { key: STATS_COLUMNS, column: formatPath(path) })
  }
}

function checkFilledColumns(schema: StructType): void {
  mapFields(schema, (field, path) => {
    const column = formatPath(path)
    const kinds = FILLED_KEYS.filter((key) => key in field.metadata).length
    if (kinds > 1)
      invalid(`The column ${column} can have only one of a default, a generation expression and an identity`, column)
    if (kinds > 0 && path.length > 1)
      invalid(`The field ${column} is nested, so it cannot have a default or be generated`, column)
    identityOf(field)
    explained(`The default of ${column}`, () => defaultOf(field))
    explained(`The expression of the generated column ${column}`, () => checkGeneration(field, schema))
    return field
  })
}

function checkGeneration(field: Field, schema: StructType): void {
  const bound = generationOf(field, schema)
  if (!bound) return
  requireDeterministic(bound)
  for (const [name] of referencedPaths(bound)) {
    const { metadata } = findField(schema, name) as Field
    if (FIELD_KEYS.generatedAs in metadata || FIELD_KEYS.identityStart in metadata)
      invalid(`it uses ${quote(name)}, which is generated itself`, field.name)
  }
  // Spark refuses to write to a table whose expression would need a narrowing cast.
  const { type } = bind(field.metadata[FIELD_KEYS.generatedAs] as string, schema)
  if (!sameType(type, field.type) && !isWidening(type, field.type)) {
    invalid(`it is ${formatType(type)}, and the column is ${formatType(field.type)}; add a CAST`, field.name)
  }
}

function requireDeterministic(bound: Bound): void {
  if (!isDeterministic(bound)) invalid('it must give the same result each time')
}

function explained(subject: string, check: () => unknown): void {
  try {
    check()
  } catch (error) {
    if (!(error instanceof DeltaError)) throw error
    throw new DeltaError(error.code, `${subject} is not valid: ${error.message}`, optionsOf(error))
  }
}
