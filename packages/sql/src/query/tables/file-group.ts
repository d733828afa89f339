import type { Bitmap, DataType, Scalar } from '@siltlake/core/internal'
import { type Bind, isLive, valueOfFile } from './by-file.ts'
import { readParquetSql, selectList } from './staging.ts'

/** A column of the scan: SQL over the file's columns, or a position among the partition values. */
export type GroupColumn = { readonly id: string } & (
  { readonly sql: string } | { readonly partition: number; readonly type: DataType }
)

/** Each of DuckDB's threads keeps buffers for every part of the masks of the scan that it is in. */
const MOST_MASK_BYTES = 2 ** 24

/** Files of one shape, which DuckDB reads in one scan. Either all have deleted rows or none has. */
export class FileGroup {
  readonly #columns: readonly GroupColumn[]
  readonly #paths: string[] = []
  readonly #partitions: (readonly Scalar[])[] = []
  readonly #masks: Bitmap[] = []
  #maskBytes = 0

  constructor(columns: readonly GroupColumn[]) {
    this.#columns = columns
  }

  get full(): boolean {
    return this.#maskBytes > MOST_MASK_BYTES
  }

  add(path: string, partition: readonly Scalar[], deleted: Bitmap | null): void {
    this.#paths.push(path)
    this.#partitions.push(partition)
    if (!deleted) return
    this.#masks.push(deleted)
    this.#maskBytes += deleted.length
  }

  sql(bind: Bind): string {
    const items = this.#columns.map((column) => {
      if ('sql' in column) return `${column.sql} AS ${column.id}`
      const values = this.#partitions.map((partition) => partition[column.partition])
      return `${valueOfFile(column.type, values, bind)} AS ${column.id}`
    })
    const select = `SELECT ${selectList(items)} FROM ${readParquetSql(this.#paths)}`
    return this.#masks.length === 0 ? select : `${select} WHERE ${isLive(this.#masks, bind)}`
  }
}
