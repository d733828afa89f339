import { checkProperties, getProperty, getSetting } from '@siltlake/config/internal'
import {
  checkNames,
  childTypes,
  type DataType,
  DeltaError,
  type Field,
  FIELD_KEYS,
  findField,
  formatPath,
  getOwn,
  mapFields,
  quote,
  sameName,
  sameType,
  schemaToJson,
  someType,
  type StructType,
} from '@siltlake/core/internal'
import { referencedPaths } from '@siltlake/expr/internal'
import {
  bindConstraint,
  checkDeclaredSchema,
  clusteringPaths,
  constraintsOf,
  findFeature,
  generationOf,
  orderingColumns,
  schemaOption,
  supports,
  type TableLayout,
  type TableTransaction,
} from '@siltlake/log/internal'
import type { WriteOptions } from './options.ts'
import { asNewColumns, mergeSchemas } from './rows/merge-schema.ts'

/** Creates, replaces or evolves a table's definition as a write's options and data ask. */
export class TableDefinition {
  readonly #txn: TableTransaction
  readonly #options: WriteOptions
  /** Whether the data may add columns. */
  readonly follows: boolean
  #defined: boolean

  constructor(txn: TableTransaction, options: WriteOptions) {
    const { table, snapshot } = txn
    const declared = schemaOption(options.schema) ?? table.declaredSchema
    const merges = options.mergeSchema ?? getSetting(table.session, 'spark.databricks.delta.schema.autoMerge.enabled')
    this.#txn = txn
    this.#options = options
    this.#defined = snapshot !== undefined && !options.overwriteSchema
    this.follows = merges || (!this.#defined && !declared)
    if (!this.#defined) {
      if (declared) this.#define(declared)
      return
    }
    checkPartitioning(txn.layout, options.partitionBy)
    checkClustering(txn, options.clusterBy)
    checkSameProperties(txn, options)
    if (declared && merges) this.adopt(withDeclaredMetadata(this.merged(declared), declared, txn.layout.schema))
    if (declared) checkDeclaredSchema(declared, txn.layout.schema, table.location)
  }

  /** Absent until there is data to take it from. */
  get schema(): StructType | undefined {
    return this.#defined ? this.#txn.layout.schema : undefined
  }

  /** The schema that data of these columns calls for; the current one itself if it would do. */
  merged(incoming: StructType): StructType {
    checkNames(incoming)
    const { schema } = this
    if (!schema) return asNewColumns(incoming)
    const { table, layout } = this.#txn
    const widen =
      supports(layout.protocol, 'typeWidening') &&
      getProperty(table.session, layout.properties, 'delta.enableTypeWidening')
    const merged = mergeSchemas(schema, incoming, { widen })
    return schemaToJson(merged) === schemaToJson(schema) ? schema : merged
  }

  adopt(schema: StructType): void {
    if (schema === this.schema) return
    if (!this.#defined) return this.#define(schema)
    checkDependents(this.#txn.layout, schema)
    // Old readers cannot have opened a table that this very write creates.
    const feature = this.#txn.snapshot === undefined && someType(schema, ({ kind }) => kind === 'timestamp_ntz')
    this.#txn.updateMetadata({
      schema,
      properties: feature ? { 'delta.feature.timestampNtz': 'supported' } : undefined,
    })
  }

  #define(schema: StructType): void {
    const txn = this.#txn
    const { partitionBy = [], clusterBy, properties } = this.#options
    const { snapshot } = txn
    txn.updateMetadata({
      schema: snapshot ? withOldMapping(schema, snapshot.layout) : withoutHistory(schema),
      partitionColumns: partitionBy,
      properties,
      replacing: true,
    })
    this.#defined = true
    if (clusterBy !== undefined) txn.clusterBy(clusterBy)
    if (!snapshot || clusterBy !== undefined) return
    const clustering = clusteringPaths(snapshot)
    const physical = (layout: TableLayout, path: readonly string[]): string | undefined =>
      layout
        .fieldsOn(path)
        ?.map((f) => layout.physicalName(f))
        .join('\0')
    const lost = clustering.find((path) => physical(txn.layout, path) !== physical(snapshot.layout, path))
    if (lost || (clustering.length > 0 && partitionBy.length > 0)) {
      const column = formatPath(lost ?? clustering[0])
      throw new DeltaError(
        'SCHEMA_MISMATCH',
        `The table is clustered by ${column}, so its new schema must keep that column and cannot be partitioned`,
        { column },
      )
    }
  }
}

const HISTORY_KEYS: readonly string[] = [
  FIELD_KEYS.columnId,
  FIELD_KEYS.physicalName,
  FIELD_KEYS.nestedIds,
  FIELD_KEYS.typeChanges,
  FIELD_KEYS.identityHighWaterMark,
]

/** A schema may come from another table, whose past is not this one's. */
function withoutHistory(schema: StructType): StructType {
  return mapFields(schema, (f) => ({
    ...f,
    metadata: Object.fromEntries(Object.entries(f.metadata).filter(([key]) => !HISTORY_KEYS.includes(key))),
  }))
}

/** A column that keeps its name and type keeps its physical name too, so that readers of the feed see no rename. */
function withOldMapping(schema: StructType, before: TableLayout): StructType {
  if (before.mapping === 'none') return withoutHistory(schema)
  const old = fieldsByPath(before.schema)
  return mapFields(withoutHistory(schema), (f, path) => {
    const { type, metadata } = old.get(formatPath(path)) ?? {}
    if (!type || !metadata || !(sameType(type, f.type) || (type.kind === 'struct' && f.type.kind === 'struct')))
      return f
    const mapping = {
      [FIELD_KEYS.columnId]: metadata[FIELD_KEYS.columnId],
      [FIELD_KEYS.physicalName]: metadata[FIELD_KEYS.physicalName],
    }
    return { ...f, metadata: { ...f.metadata, ...mapping } }
  })
}

const FILLING_KEYS = [FIELD_KEYS.generatedAs, FIELD_KEYS.identityStart, FIELD_KEYS.default]

/** Columns that a declared schema adds keep their comments and lengths. Nothing would fill them in the old rows. */
function withDeclaredMetadata(merged: StructType, declared: StructType, before: StructType): StructType {
  if (merged === before) return merged
  const [old, wanted] = [before, withoutHistory(declared)].map(fieldsByPath)
  return mapFields(merged, (f, path) => {
    const column = formatPath(path)
    const metadata = old.has(column) ? undefined : wanted.get(column)?.metadata
    if (!metadata) return f
    if (!FILLING_KEYS.some((key) => key in metadata)) return { ...f, metadata }
    const message = `mergeSchema cannot add ${column} as a generated or identity column, or with a default, as the table's rows would lack its values`
    throw new DeltaError('SCHEMA_MISMATCH', message, { column })
  })
}

function fieldsByPath(schema: StructType): Map<string, Field> {
  const fields = new Map<string, Field>()
  mapFields(schema, (f, path) => (fields.set(formatPath(path), f), f))
  return fields
}

function checkPartitioning({ partitionFields }: TableLayout, asked: readonly string[] | undefined): void {
  if (
    !asked ||
    (asked.length === partitionFields.length &&
      asked.every((name, index) => sameName(name, partitionFields[index].name)))
  )
    return
  const list = (names: readonly string[]): string => names.map((name) => formatPath([name])).join(', ') || 'nothing'
  const message = `The table is partitioned by ${list(partitionFields.map(({ name }) => name))}, not by ${list(asked)}; to change that, overwrite it with overwriteSchema`
  throw new DeltaError('SCHEMA_MISMATCH', message)
}

function checkClustering(txn: TableTransaction, asked: WriteOptions['clusterBy']): void {
  if (asked === undefined) return
  const wanted = orderingColumns('clusterBy', txn.layout, txn.table.session, asked).map(({ path }) => path)
  const [is, not] = [clusteringPaths(txn.requireSnapshot()), wanted].map(
    (paths) => paths.map(formatPath).join(', ') || 'nothing',
  )
  if (is === not) return
  throw new DeltaError(
    'SCHEMA_MISMATCH',
    `The table is clustered by ${is}, not by ${not}; to change that, use clusterBy`,
  )
}

/** A program may pass the same properties on every run, but a different value would be silently ignored. */
function checkSameProperties({ table, layout }: TableTransaction, { properties = {} }: WriteOptions): void {
  const { protocol } = layout
  for (const [key, value] of Object.entries(checkProperties(table.session, properties, layout.properties).properties)) {
    const least =
      key === 'delta.minReaderVersion'
        ? protocol.minReaderVersion
        : key === 'delta.minWriterVersion'
          ? protocol.minWriterVersion
          : undefined
    const feature = key.startsWith('delta.feature.') ? findFeature(key.slice('delta.feature.'.length)) : undefined
    const holds =
      least !== undefined
        ? Number(value) <= least
        : feature
          ? supports(protocol, feature.name)
          : getOwn(layout.properties, key) === value
    if (holds) continue
    const message = `The table exists, and its property ${quote(key)} is not ${quote(value)}; a write sets properties only on a new table, so use setProperties`
    throw new DeltaError('INVALID_ARGUMENT', message, { key, table: table.location })
  }
}

/** A wider type can change what an expression gives for the rows that are there already. */
function checkDependents(layout: TableLayout, next: StructType): void {
  const { schema } = layout
  const expressions = [
    ...constraintsOf(layout).map((constraint) => bindConstraint(constraint, schema)),
    ...schema.fields.flatMap((f) => generationOf(f, schema) ?? []),
  ]
  const generated = schema.fields.filter((f) => FIELD_KEYS.generatedAs in f.metadata).map(({ name }) => [name])
  for (const path of [...expressions.flatMap(referencedPaths), ...generated]) {
    if (!changesLeaf(typeAt(schema, path), typeAt(next, path))) continue
    const column = formatPath(path)
    throw new DeltaError(
      'SCHEMA_MISMATCH',
      `The type of ${column} cannot change, as a constraint or a generated column depends on it`,
      { column },
    )
  }
}

function typeAt(schema: StructType, path: readonly string[]): DataType {
  return path.reduce((type: DataType, name) => (findField(type as StructType, name) as Field).type, schema)
}

function changesLeaf(from: DataType, to: DataType): boolean {
  const children = childTypes(from)
  return children.length > 0
    ? children.some((child, index) => changesLeaf(child, childTypes(to)[index]))
    : !sameType(from, to)
}
