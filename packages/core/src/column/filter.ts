import { bytesOf } from '../bytes.ts'
import { type Bitmap, bitmapBytes, countBits, notBits, setPositions } from './bitmap.ts'
import { allocateValues, type Batch, type Column, layoutOf, makeColumn } from './column.ts'
import { takeBatch } from './take.ts'

/** Where kept rows come in runs of about this many, copying runs is quicker than copying rows. */
const LONG_RUN = 32

/** A start and an end for each run of rows, none of them empty. */
type Runs = readonly number[]

/** The rows whose bit is set. Returns the batch itself when that is all of them. */
export function filterBatch(batch: Batch, keep: Bitmap): Batch {
  const length = countBits(keep, batch.length)
  if (length === batch.length) return batch
  if ((batch.length - length) * LONG_RUN > length) return takeBatch(batch, setPositions(keep, batch.length))
  const runs = runsBetween(setPositions(notBits(keep, batch.length), batch.length), batch.length)
  return { schema: batch.schema, length, columns: batch.columns.map((column) => takeRuns(column, runs, length)) }
}

function runsBetween(dropped: Int32Array, length: number): Runs {
  const runs: number[] = []
  for (let i = 0, start = 0; i <= dropped.length; start = dropped[i++] + 1) {
    const end = i < dropped.length ? dropped[i] : length
    if (start < end) runs.push(start, end)
  }
  return runs
}

function takeRuns(column: Column, runs: Runs, length: number): Column {
  const { type, values, children } = column
  const validity = column.validity && bitRuns(column.validity, runs, length)
  const layout = layoutOf(type)
  if (layout === 'bits') return makeColumn(type, length, { validity, values: bitRuns(values as Bitmap, runs, length) })
  if (layout === 'fixed') {
    const taken = allocateValues(type, length)
    byteRuns(bytesOf(values), runs, taken.byteLength / length || 0, bytesOf(taken))
    return makeColumn(type, length, { validity, values: taken })
  }
  if (layout !== 'bytes' && layout !== 'list')
    return makeColumn(type, length, { validity, children: children.map((child) => takeRuns(child, runs, length)) })
  const { offsets, inner } = offsetRuns(column.offsets, runs, length)
  if (layout === 'list') {
    const elements = children.map((child) => takeRuns(child, inner, offsets[length]))
    return makeColumn(type, length, { validity, offsets, children: elements })
  }
  const bytes = new Uint8Array(offsets[length])
  byteRuns(values as Uint8Array, inner, 1, bytes)
  return makeColumn(type, length, { validity, offsets, values: bytes })
}

function byteRuns(from: Uint8Array, runs: Runs, width: number, to: Uint8Array): void {
  for (let i = 0, at = 0; i < runs.length; i += 2) {
    to.set(from.subarray(runs[i] * width, runs[i + 1] * width), at)
    at += (runs[i + 1] - runs[i]) * width
  }
}

function bitRuns(from: Bitmap, runs: Runs, length: number): Bitmap {
  const to = new Uint8Array(bitmapBytes(length))
  for (let i = 0, at = 0; i < runs.length; i += 2) {
    for (let row = runs[i], end = runs[i + 1]; row < end;) {
      const count = Math.min(end - row, 8 - (row & 7))
      const bits = ((from[row >>> 3] >>> (row & 7)) & ((1 << count) - 1)) << (at & 7)
      to[at >>> 3] |= bits
      if ((at & 7) + count > 8) to[(at >>> 3) + 1] = bits >>> 8
      row += count
      at += count
    }
  }
  return to
}

/** The offsets of the kept rows, and the runs of bytes or elements that they span. */
function offsetRuns(from: Int32Array, runs: Runs, length: number): { offsets: Int32Array; inner: Runs } {
  const offsets = new Int32Array(length + 1)
  const inner: number[] = []
  for (let i = 0, at = 0; i < runs.length; i += 2) {
    const start = runs[i]
    const end = runs[i + 1]
    const shift = offsets[at] - from[start]
    for (let row = start + 1; row <= end; row++) offsets[++at] = from[row] + shift
    if (from[start] < from[end]) inner.push(from[start], from[end])
  }
  return { offsets, inner }
}
