// The rows that a statement takes in: a query's, from DuckDB, or those of VALUES, which need no engine.
import {
  type Batch,
  BATCHES,
  type BatchSource,
  type Column,
  type DataType,
  DeltaError,
  field,
  fromScalars,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { type Bound, castTo, commonType, type Expr } from '@siltlake/expr/internal'
import type { Query } from '../syntax/statements.ts'
import { scalarOf, type StatementContext } from './context.ts'

export interface Rows {
  readonly schema: StructType
  readonly batches: Iterable<Batch> | AsyncIterable<Batch>
  close?(): Promise<void>
}

/** Runs `use` on the rows of a query, and frees them whatever comes of it. */
export async function withRows<T>(opening: Rows | Promise<Rows>, use: (rows: Rows) => Promise<T>): Promise<T> {
  const rows = await opening
  try {
    return await use(rows)
  } finally {
    await rows.close?.()
  }
}

export async function openQuery(query: Query, context: StatementContext): Promise<Rows> {
  const { rows, text } = query
  if (!rows) return context.query(text)
  const names = valueNames(query)
  const columns = names.map((_, at) => {
    const cells = rows.map((row) => context.constant(row[at]))
    const type = commonTypeOf(cells)
    return columnOf(
      type,
      cells.map((cell) => castTo(cell, type, 'cast')),
    )
  })
  const schema = structType(names.map((name, at) => field(name, columns[at].type)))
  return { schema, batches: [{ schema, length: rows.length, columns }] }
}

/** The names of the columns of VALUES. */
export function valueNames({ rows = [], columns }: Query): readonly string[] {
  const own = rows[0].map((cell: Expr, at) => (cell.kind === 'alias' ? cell.name : `col${at + 1}`))
  checkColumnCount(columns ?? own, own.length)
  return columns ?? own
}

export function commonTypeOf(cells: readonly Bound[]): DataType {
  return commonType('VALUES', [...new Set(cells.map(({ type }) => type))])
}

/** From constants that have this type. */
export function columnOf(type: DataType, cells: readonly Bound[]): Column {
  return fromScalars(type, cells.map(scalarOf))
}

export function renamed(rows: Rows, names: readonly string[] | undefined): Rows {
  if (!names) return rows
  checkColumnCount(names, rows.schema.fields.length)
  const schema = structType(rows.schema.fields.map((column, at) => ({ ...column, name: names[at] })))
  return mapRows(rows, schema, (batch) => ({ ...batch, schema }))
}

export function mapRows(rows: Rows, schema: StructType, change: (batch: Batch) => Batch): Rows {
  async function* batches(): AsyncGenerator<Batch> {
    for await (const batch of rows.batches) yield change(batch)
  }
  return { schema, batches: batches() }
}

export function checkColumnCount(names: readonly string[], count: number): void {
  if (names.length !== count)
    throw new DeltaError('SCHEMA_MISMATCH', `There are ${names.length} names for the query's ${count} columns`)
}

/** As `write` and `merge` take them. */
export function asData(rows: Rows): BatchSource & Iterable<never> {
  const { schema, batches } = mapRows(rows, rows.schema, (batch) => batch)
  return { [BATCHES]: () => Promise.resolve({ schema, batches }) } as BatchSource & Iterable<never>
}
