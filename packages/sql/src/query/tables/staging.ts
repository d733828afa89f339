// Rows that DuckDB cannot read from where they are reach it through a temporary Parquet file.
import { sep } from 'node:path'
import {
  type Batch,
  childTypes,
  type Column,
  type DataType,
  field,
  nullColumn,
  structType,
} from '@siltlake/core/internal'
import { writeBatches } from '@siltlake/parquet-io/internal'
import { castSql, plainType, quoteText } from '../duck/types.ts'
import type { Pins } from './local-file.ts'

export interface Output {
  readonly id: string
  readonly type: DataType
}

const FILLER: DataType = { kind: 'boolean' }
const ROW_GROUP_ROWS = 2 ** 17

/** DuckDB takes paths as patterns, finds partitions in them, and by default trusts statistics to count NaN. */
export function readParquetSql(paths: readonly string[]): string {
  const patterns = paths.map((path) => quoteText(path.replace(/[*?[]/g, '[$&]')))
  return `read_parquet([${patterns.join(', ')}], hive_partitioning = false, can_have_nan = true)`
}

/** In a pattern, DuckDB takes a backslash for a separator. */
export function canName(path: string): boolean {
  return sep === '\\' || !path.includes('\\')
}

export function selectList(items: readonly string[]): string {
  return items.length > 0 ? items.join(', ') : 'true AS present'
}

/** Writes batches, which have a column for each output, and gives the query that reads them. */
export async function stage(
  outputs: readonly Output[],
  batches: Iterable<Batch> | AsyncIterable<Batch>,
  { scratch, signal }: Pins,
): Promise<string> {
  const fields = outputs.map(({ id, type }) => field(id, plainType(type)))
  const schema = structType(fields.length > 0 ? fields : [field('filler', FILLER)])
  async function* plain(): AsyncGenerator<Batch> {
    for await (const { length, columns } of batches) yield { schema, length, columns: members(columns, schema, length) }
  }
  const path = await scratch.write(writeBatches(schema, plain(), { signal, rowGroupRows: ROW_GROUP_ROWS }))
  const items = outputs.map(({ id, type }) => `${castSql(id, type)} AS ${id}`)
  return `SELECT ${selectList(items)} FROM ${readParquetSql([path])}`
}

function members(columns: readonly Column[], parent: DataType, length: number): Column[] {
  return childTypes(parent).map((type, index) => {
    const column = columns.at(index)
    if (!column || column.type.kind === 'void') return nullColumn(type, column?.length ?? length)
    return { ...column, type, children: members(column.children, type, column.length) }
  })
}
