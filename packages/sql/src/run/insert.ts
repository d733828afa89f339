import { getProperty, getSetting } from '@siltlake/config/internal'
import {
  type Batch,
  checkNames,
  childTypes,
  type DataType,
  DeltaError,
  type Field,
  field,
  findField,
  formatPath,
  requireField,
  sameName,
  structType,
} from '@siltlake/core/internal'
import { stored } from '@siltlake/dml/internal'
import { type Bound, castTo, columnRef, evaluate, type Expr } from '@siltlake/expr/internal'
import type { TableSnapshot } from '@siltlake/log/internal'
import { write, type WriteOptions } from '@siltlake/write'
import { mergeSchemas } from '@siltlake/write/internal'
import type { Insert } from '../syntax/statements.ts'
import type { StatementContext } from './context.ts'
import { changed, type Handler } from './outcome.ts'
import { fixedPartitions, partitionPredicate } from './partitions.ts'
import { plainExpression } from './qualifiers.ts'
import { asData, columnOf, commonTypeOf, mapRows, type Rows, valueNames, withRows } from './sources.ts'

/** How the values of a query reach the table. */
interface Plan {
  readonly statement: Insert
  readonly snapshot: TableSnapshot
  readonly evolves: boolean
  /** The partition columns that the statement itself gives a value. */
  readonly fixed: ReadonlyMap<Field, Bound>
}

export const insert: Handler<'INSERT'> = {
  async run(statement, context) {
    const table = await context.gate.table(statement.name, 'modify')
    const snapshot = await table.snapshot({ signal: context.signal })
    const evolves = statement.evolves || getSetting(table.session, 'spark.databricks.delta.schema.autoMerge.enabled')
    const plan = { statement, snapshot, evolves, fixed: fixedPartitions(statement.partition, snapshot, context) }
    const options = { ...scopeOf(plan, context), mergeSchema: evolves }
    const { rows, text } = statement.query
    return withRows(rows ? valueRows(plan, rows, context) : context.query(text), async (source) => {
      const data = asData(withFixed(plan, rows ? source : storedRows(plan, source)))
      const result = await write(table, data, { ...options, ...(await context.changing(table)) })
      return changed(result, result.metrics.numOutputRows - (result.metrics.numCopiedRows ?? 0))
    })
  },
}

function scopeOf({ statement, snapshot, fixed }: Plan, context: StatementContext): WriteOptions {
  const { overwrite, replaceWhere, replaceUsing, partition } = statement
  const { partitionColumns } = snapshot
  const { params } = context
  if (replaceWhere) return { replaceWhere: plainExpression(replaceWhere, statement, snapshot.schema), params }
  if (replaceUsing) {
    const names = new Set(replaceUsing.map((name) => requireField(snapshot.schema, name).name))
    if (names.size === partitionColumns.length && partitionColumns.every((name) => names.has(name)))
      return { mode: 'overwrite', partitionOverwriteMode: 'dynamic' }
    throw new DeltaError('UNSUPPORTED_FEATURE', "REPLACE USING takes all the table's partition columns; else use MERGE")
  }
  if (!overwrite) return {}
  const mode = getSetting(snapshot.table.session, 'spark.sql.sources.partitionOverwriteMode')
  if (mode === 'dynamic' && fixed.size < partitionColumns.length) return { mode: 'overwrite' }
  if (fixed.size === 0) return { mode: 'overwrite', partitionOverwriteMode: 'static' }
  return { replaceWhere: partitionPredicate(partition, snapshot), params }
}

/** The table's name for each of the query's columns. A name that the table lacks is a new column. */
function destinations({ statement, snapshot, evolves, fixed }: Plan, own: readonly string[]): readonly string[] {
  const { columns } = statement
  const { schema } = snapshot
  const free = schema.fields.filter((column) => !fixed.has(column)).map(({ name }) => name)
  const listed = columns === 'by name' ? own : (columns ?? [...free, ...(evolves ? own.slice(free.length) : [])])
  if (listed.length !== own.length) {
    const given = `${own.length} value${own.length === 1 ? '' : 's'}`
    const message = `Each row has ${given}, for the ${listed.length} of ${listed.map((name) => formatPath([name])).join(', ')}`
    throw new DeltaError('SCHEMA_MISMATCH', message, { condition: 'INSERT_COLUMN_ARITY_MISMATCH' })
  }
  const names = listed.map(
    (name) => (evolves ? findField(schema, name)?.name : requireField(schema, name).name) ?? name,
  )
  checkNames(structType([...fixed.keys(), ...names.map((name) => field(name, { kind: 'void' }))]))
  return names
}

/** A value as its column will store it, once the schema has followed it as far as it may. */
function storedValue({ snapshot, evolves }: Plan, name: string, value: Bound): Bound {
  const column = findField(snapshot.schema, name)
  if (!column) return value
  if (!evolves) return stored(value, column.type, [name])
  const widen = getProperty(snapshot.table.session, snapshot.properties, 'delta.enableTypeWidening')
  const [{ type }] = mergeSchemas(structType([column]), structType([field(name, value.type)]), { widen }).fields
  // A struct with other names and no more fields goes by position, and adds none.
  const grows = fieldCount(type) > fieldCount(column.type)
  const follows = grows ? fieldCount(value.type) > fieldCount(column.type) : widen || column.type.kind === 'void'
  return stored(value, follows ? type : column.type, [name], true)
}

function fieldCount(type: DataType): number {
  return childTypes(type).reduce(
    (sum, child) => sum + fieldCount(child),
    type.kind === 'struct' ? type.fields.length : 0,
  )
}

function storedRows(plan: Plan, rows: Rows): Rows {
  const names = destinations(
    plan,
    rows.schema.fields.map(({ name }) => name),
  )
  // The query's own names may repeat.
  const given = structType(rows.schema.fields.map(({ type }, at) => field(names[at], type)))
  const values = names.map((name) => storedValue(plan, name, columnRef(given, [name])))
  const schema = structType(values.map(({ type }, at) => field(names[at], type)))
  return mapRows(rows, schema, (batch) => {
    const columns = values.map((value) => evaluate(value, { ...batch, schema: given }))
    return { schema, length: batch.length, columns }
  })
}

/** A column that is DEFAULT is left out for the table to fill, so rows share a batch only if they leave out the same. */
function valueRows(plan: Plan, rows: readonly (readonly Expr[])[], context: StatementContext): Rows {
  const names = destinations(plan, valueNames(plan.statement.query))
  const batches = runsOf(rows).map((group): Batch => {
    const given = [...names.keys()].filter((at) => !isDefault(group[0][at]))
    const columns = given.map((at) => {
      const cells = unified(
        plan,
        names[at],
        group.map((row) => context.constant(row[at])),
      )
      const values = cells.map((cell) => storedValue(plan, names[at], cell))
      return columnOf(values[0].type, values)
    })
    return {
      schema: structType(given.map((at, i) => field(names[at], columns[i].type))),
      length: group.length,
      columns,
    }
  })
  return { schema: batches[0].schema, batches }
}

function runsOf(rows: readonly (readonly Expr[])[]): (readonly Expr[])[][] {
  const runs: (readonly Expr[])[][] = []
  for (const row of rows) {
    const run = runs.at(-1)
    if (run?.[0].every((cell, at) => isDefault(cell) === isDefault(row[at]))) run.push(row)
    else runs.push([row])
  }
  return runs
}

/** Spark gives a column of VALUES one type first. That shows in text, and elsewhere could only lose digits. */
function unified({ snapshot, evolves }: Plan, name: string, cells: readonly Bound[]): readonly Bound[] {
  const isText = findField(snapshot.schema, name)?.type.kind === 'string'
  const hasText = cells.some(({ type }) => type.kind === 'string')
  if (isText ? hasText : !evolves) return cells
  const type = commonTypeOf(cells)
  return cells.map((cell) => castTo(cell, type, 'cast'))
}

function isDefault(cell: Expr): boolean {
  return cell.kind === 'name' && cell.parts.length === 1 && sameName(cell.parts[0], 'default')
}

function withFixed({ fixed }: Plan, rows: Rows): Rows {
  if (fixed.size === 0) return rows
  return mapRows(rows, structType([...rows.schema.fields, ...fixed.keys()]), (batch) => ({
    schema: structType([...batch.schema.fields, ...fixed.keys()]),
    length: batch.length,
    columns: [...batch.columns, ...Array.from(fixed.values(), (value) => evaluate(value, batch))],
  }))
}
