import { parseInterval } from '@siltlake/config/internal'
import {
  type Batch,
  type Bitmap,
  bitmapBytes,
  checkOptions,
  formatType,
  isIntegral,
  isTimestamp,
  isValid,
  setBit,
  type StructType,
} from '@siltlake/core/internal'
import { type Bound, evaluate } from '@siltlake/expr/internal'
import { bindColumns } from '@siltlake/scan/internal'
import { invalid } from '../stream.ts'
import type { Watermark } from './options.ts'

export interface TimeRange {
  readonly least: bigint
  readonly most: bigint
}

/** In microseconds for an interval. */
export function delayOf(watermark: Watermark): bigint {
  checkOptions('a watermark', watermark, ['column', 'delay'])
  const { column, delay } = watermark
  if (typeof column !== 'string') invalid('A watermark needs a column')
  const amount = typeof delay === 'string' ? Math.round(parseInterval(delay) * 1000) : delay
  if ((typeof amount === 'bigint' || Number.isSafeInteger(amount)) && amount >= 0) return BigInt(amount)
  return invalid(`The delay of a watermark must be an interval such as '10 minutes', or a whole number of at least 0`)
}

/** The event time of one side's rows, as whole numbers. */
export class EventTime {
  readonly path: readonly string[]
  readonly #expr: Bound

  constructor(watermark: Watermark, schema: StructType) {
    const { column, delay } = watermark
    const [{ expr }] = bindColumns([column], schema)
    if (expr.op !== 'column' || !(isTimestamp(expr.type) || isIntegral(expr.type)))
      invalid(`A watermark needs a column of timestamps or whole numbers, but ${column} is ${formatType(expr.type)}`)
    if (isTimestamp(expr.type) !== (typeof delay === 'string')) {
      const wanted = isTimestamp(expr.type) ? `an interval such as '10 minutes'` : 'a number'
      invalid(`As ${column} is ${formatType(expr.type)}, the delay of its watermark must be ${wanted}`)
    }
    this.path = expr.path
    this.#expr = expr
  }

  /** The rows whose time is before a limit and, with `orNull`, those that have none. */
  before(batch: Batch, limit: bigint | undefined, orNull: boolean): Bitmap {
    const column = evaluate(this.#expr, batch)
    const { values } = column
    const rows = new Uint8Array(bitmapBytes(batch.length))
    for (let row = 0; row < batch.length; row++)
      if (isValid(column, row) ? limit !== undefined && values[row] < limit : orNull) setBit(rows, row)
    return rows
  }

  /** Undefined if no row has a time. */
  rangeOf(batch: Batch): TimeRange | undefined {
    const column = evaluate(this.#expr, batch)
    const { values } = column
    let [least, most] = [-1, -1]
    for (let row = 0; row < batch.length; row++) {
      if (!isValid(column, row)) continue
      if (least < 0) least = most = row
      else if (values[row] > values[most]) most = row
      else if (values[row] < values[least]) least = row
    }
    return least < 0 ? undefined : { least: BigInt(values[least]), most: BigInt(values[most]) }
  }
}

export function union(a: TimeRange | undefined, b: TimeRange | undefined): TimeRange | undefined {
  if (!a || !b) return a ?? b
  return { least: a.least < b.least ? a.least : b.least, most: a.most > b.most ? a.most : b.most }
}
