import { arrayType, type Bitmap, concatBytes, type DataType, type Scalar } from '@siltlake/core/internal'
import { readParquetSql, selectList } from './staging.ts'

/** Gives the SQL for a value that is bound to the statement. */
export type Bind = (type: DataType, value: Scalar) => string

/** A column of the scan: SQL over the file's columns, or a position among the partition values. */
export type GroupColumn = { readonly id: string } & (
  { readonly sql: string } | { readonly partition: number; readonly type: DataType }
)

/** DuckDB indexes bits with 32-bit integers, and copies the value a few times. */
const MOST_MASK_BYTES = 2 ** 24

/** DuckDB counts the bits of a byte from the highest. */
const MIRRORED = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number.parseInt(Array.from(byte.toString(2).padStart(8, '0')).toReversed().join(''), 2),
)

/** Files of one shape, which DuckDB reads in one scan. Either all have deleted rows or none has. */
export class FileGroup {
  readonly #columns: readonly GroupColumn[]
  readonly #paths: string[] = []
  readonly #partitions: (readonly Scalar[])[] = []
  readonly #masks: Uint8Array[] = []
  readonly #firstBits: number[] = []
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
    const mask = new Uint8Array(deleted.length)
    for (let at = 0; at < mask.length; at++) mask[at] = MIRRORED[deleted[at]]
    this.#masks.push(mask)
    this.#firstBits.push(this.#maskBytes * 8)
    this.#maskBytes += mask.length
  }

  sql(bind: Bind): string {
    const ofFile = (type: DataType, values: readonly Scalar[]): string =>
      values.every((value) => Object.is(value, values[0]))
        ? bind(type, values[0])
        : `${bind(arrayType(type), values)}[file_index::BIGINT + 1]`
    const items = this.#columns.map((column) => {
      if ('sql' in column) return `${column.sql} AS ${column.id}`
      return `${ofFile(
        column.type,
        this.#partitions.map((values) => values[column.partition]),
      )} AS ${column.id}`
    })
    const select = `SELECT ${selectList(items)} FROM ${readParquetSql(this.#paths)}`
    if (this.#maskBytes === 0) return select
    const mask = `${bind({ kind: 'binary' }, concatBytes(this.#masks))}::BIT`
    return `${select} WHERE get_bit(${mask}, file_row_number::INTEGER + ${ofFile({ kind: 'integer' }, this.#firstBits)}) = 0`
  }
}
