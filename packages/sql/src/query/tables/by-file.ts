// SQL whose value depends on which file of a scan a row is from, and on the row's number there.
// DuckDB copies a constant for every 2,048 rows that reach it. So each is kept small, and a tree of CASE finds the right one.
import { arrayType, type Bitmap, concatBytes, type DataType, type Scalar } from '@siltlake/core/internal'

/** Gives the SQL for a value that is bound to the statement. */
export type Bind = (type: DataType, value: Scalar) => string

/** Holds from `start` up to the start of the next. */
interface Branch {
  readonly start: number
  readonly sql: string
}

const MOST_ITEMS = 64
const MOST_BYTES = 2 ** 17
/** Small files share a constant, at the price of an addition for each row. */
const MOST_SHARED_BYTES = 2 ** 15

/** `values` has one for each file. */
export function valueOfFile(type: DataType, values: readonly Scalar[], bind: Bind): string {
  if (isUniform(values)) return bind(type, values[0])
  const branches = startsOf(values.length, MOST_ITEMS).map((start) => ({
    start,
    sql: itemSql(type, values.slice(start, start + MOST_ITEMS), start, bind),
  }))
  return chosenBy('file_index', branches)
}

/** True of the rows whose bit is clear. Each file has a bit for every row. */
export function isLive(deleted: readonly Bitmap[], bind: Bind): string {
  const branches: Branch[] = []
  for (let start = 0; start < deleted.length;) {
    const firstBits: number[] = []
    let [end, bytes] = [start, 0]
    do {
      firstBits.push(bytes * 8)
      bytes += deleted[end++].length
    } while (end < deleted.length && end - start < MOST_ITEMS && bytes + deleted[end].length <= MOST_SHARED_BYTES)
    const sql =
      end - start === 1
        ? bitOfRow(deleted[start], bind)
        : bitSql(
            concatBytes(deleted.slice(start, end)),
            `file_row_number::INTEGER + ${itemSql({ kind: 'integer' }, firstBits, start, bind)}`,
            bind,
          )
    branches.push({ start, sql })
    start = end
  }
  return `${chosenBy('file_index', branches)} = 0`
}

function bitOfRow(bits: Bitmap, bind: Bind): string {
  const branches = startsOf(bits.length, MOST_BYTES).map((at) => {
    const row = at === 0 ? 'file_row_number' : `(file_row_number & ${MOST_BYTES * 8 - 1})`
    return { start: at * 8, sql: bitSql(bits.subarray(at, at + MOST_BYTES), `${row}::INTEGER`, bind) }
  })
  return chosenBy('file_row_number', branches)
}

function bitSql(bits: Bitmap, index: string, bind: Bind): string {
  return `get_bit(${bind({ kind: 'binary' }, mirrored(bits))}::BIT, ${index})`
}

/** DuckDB counts the bits of a byte from the highest. */
function mirrored(bits: Bitmap): Uint8Array {
  const words = new Int32Array(Math.ceil(bits.length / 4))
  const bytes = new Uint8Array(words.buffer, 0, bits.length)
  bytes.set(bits)
  for (let at = 0; at < words.length; at++) {
    let word = words[at]
    if (word === 0) continue
    word = ((word & 0x0f0f0f0f) << 4) | ((word >>> 4) & 0x0f0f0f0f)
    word = ((word & 0x33333333) << 2) | ((word >>> 2) & 0x33333333)
    words[at] = ((word & 0x55555555) << 1) | ((word >>> 1) & 0x55555555)
  }
  return bytes
}

/** `values` are those of the files from `start` on. */
function itemSql(type: DataType, values: readonly Scalar[], start: number, bind: Bind): string {
  if (isUniform(values)) return bind(type, values[0])
  return `${bind(arrayType(type), values)}[file_index::BIGINT - (${start - 1})]`
}

function chosenBy(column: string, branches: readonly Branch[]): string {
  if (branches.length === 1) return branches[0].sql
  const half = branches.length >> 1
  const [below, above] = [branches.slice(0, half), branches.slice(half)].map((some) => chosenBy(column, some))
  return `CASE WHEN ${column} < ${branches[half].start} THEN ${below} ELSE ${above} END`
}

function startsOf(length: number, step: number): number[] {
  return Array.from({ length: Math.ceil(length / step) }, (_, at) => at * step)
}

function isUniform(values: readonly Scalar[]): boolean {
  return values.every((value) => Object.is(value, values[0]))
}
