import { bytesOf, viewOf } from '../bytes.ts'
import { type Bitmap, getBit, sliceBits } from '../column/bitmap.ts'
import { fromScalars } from '../column/build.ts'
import {
  type Batch,
  checkOffset,
  type Column,
  layoutOf,
  makeColumn,
  nullColumn,
  storedChildTypes,
} from '../column/column.ts'
import { concatColumns } from '../column/concat.ts'
import { sliceColumn, sliceOffsets } from '../column/slice.ts'
import { takeColumn } from '../column/take.ts'
import { DeltaError } from '../errors.ts'
import { formatPath } from '../schema/inspect.ts'
import type { DataType, StructType } from '../schema/types.ts'
import { type ArrowBatchLike, type ArrowData, TYPE_ID } from './arrow-shapes.ts'
import { schemaFromArrow } from './from-arrow-type.ts'
import { fixedFromArrow, valueWidth } from './from-arrow-values.ts'

type Path = readonly string[]

/** Shares the batch's buffers wherever its layout is Delta's own. `schema` is `schemaFromArrow` of the batch's. */
export function batchFromArrow(batch: ArrowBatchLike, schema: StructType = schemaFromArrow(batch.schema)): Batch {
  const length = batch.numRows
  const { children } = batch.data as ArrowData
  return { schema, length, columns: schema.fields.map((f, i) => childOf(children[i], f.type, 0, length, [f.name])) }
}

function childOf(data: ArrowData, type: DataType, start: number, end: number, path: Path): Column {
  if (start === end) return nullColumn(type, 0)
  if (end > data.length) throw malformed(path)
  // The elements of a sliced list are still those of the whole list, which must not be converted or refused.
  if (data.slice && end - start < data.length) return fromData(data.slice(start, end - start), type, path)
  return sliceColumn(fromData(data, type, path), start, end)
}

function fromData(data: ArrowData, type: DataType, path: Path): Column {
  const { length } = data
  if (type.kind === 'void' || length === 0) return nullColumn(type, length)
  const validity = data.nullCount > 0 && data.nullBitmap?.length ? bitsOf(data, data.nullBitmap, path) : null
  if (data.type.typeId === TYPE_ID.dictionary) return fromDictionary(data, type, validity, path)
  if (data.nullCount === length) return nullColumn(type, length)
  switch (layoutOf(type)) {
    case 'bits':
      return makeColumn(type, length, { validity, values: bitsOf(data, data.values, path) })
    case 'bytes':
      return fromBytes(data, type, validity, path)
    case 'list':
      return fromList(data, type, validity, path)
    case 'struct': {
      const names = data.type.children?.map((child) => child.name) ?? []
      const order =
        type.kind === 'variant' ? [names.indexOf('metadata'), names.indexOf('value')] : names.map((_, i) => i)
      const types = storedChildTypes(type)
      const children = order.map((at, i) => childOf(data.children[at], types[i], 0, length, [...path, names[at]]))
      return makeColumn(type, length, { validity, children })
    }
    default: {
      if (data.values.byteLength < length * valueWidth(data.type)) throw malformed(path)
      return makeColumn(type, length, { validity, values: fixedFromArrow(data, type, validity, path) })
    }
  }
}

function bitsOf({ offset, length }: ArrowData, bits: ArrayBufferView, path: Path): Bitmap {
  if (bits.byteLength * 8 < offset + length) throw malformed(path)
  return sliceBits(bytesOf(bits), offset, offset + length)
}

function fromDictionary(data: ArrowData, type: DataType, validity: Bitmap | null, path: Path): Column {
  const chunks = data.dictionary?.data.map((chunk) => fromData(chunk, type, path)) ?? []
  const dictionary = chunks.length > 0 ? concatColumns(chunks) : nullColumn(type, 0)
  const keys = data.values as Int32Array | BigInt64Array
  const indices = new Int32Array(data.length).fill(-1)
  for (let row = 0; row < data.length; row++) {
    if (validity && !getBit(validity, row)) continue
    const key = Number(keys[row])
    if (!(key >= 0 && key < dictionary.length)) throw malformed(path)
    indices[row] = key
  }
  return takeColumn(dictionary, indices)
}

/** The data's offsets as 32-bit numbers, checked against the size of what they index. */
function offsetsOf(data: ArrowData, limit: number, path: Path): Int32Array {
  const { length, valueOffsets } = data
  const width = data.type.byteWidth ?? data.type.listSize
  if (width !== undefined) checkOffset(width * length)
  else if (valueOffsets instanceof BigInt64Array) checkOffset(Number(valueOffsets[length]))
  const offsets =
    width !== undefined
      ? Int32Array.from({ length: length + 1 }, (_, row) => row * width)
      : valueOffsets instanceof Int32Array
        ? valueOffsets
        : Int32Array.from(valueOffsets, Number)
  if (!(offsets[0] >= 0 && offsets[length] <= limit)) throw malformed(path)
  for (let row = 0; row < length; row++) if (offsets[row] > offsets[row + 1]) throw malformed(path)
  return offsets
}

function fromBytes(data: ArrowData, type: DataType, validity: Bitmap | null, path: Path): Column {
  const { length } = data
  if (data.type.typeId === TYPE_ID.utf8View || data.type.typeId === TYPE_ID.binaryView) {
    if (data.values.byteLength < length * 16) throw malformed(path)
    return fromScalars(
      type,
      Array.from({ length }, (_, row) => (validity && !getBit(validity, row) ? null : viewedBytes(data, row, path))),
    )
  }
  const offsets = offsetsOf(data, data.values.byteLength, path)
  const values = bytesOf(data.values).subarray(offsets[0], offsets[length])
  return makeColumn(type, length, { validity, values, offsets: sliceOffsets(offsets, 0, length) })
}

/** A view is 16 bytes: a size, then up to 12 bytes in place, or a prefix, a buffer's number and an offset. */
function viewedBytes(data: ArrowData, row: number, path: Path): Uint8Array {
  const view = viewOf(data.values)
  const size = view.getInt32(row * 16, true)
  const buffer = size <= 12 ? bytesOf(data.values) : data.variadicBuffers?.[view.getInt32(row * 16 + 8, true)]
  const start = size <= 12 ? row * 16 + 4 : view.getInt32(row * 16 + 12, true)
  if (!buffer || size < 0 || start < 0 || start + size > buffer.length) throw malformed(path)
  return buffer.subarray(start, start + size)
}

function fromList(data: ArrowData, type: DataType, validity: Bitmap | null, path: Path): Column {
  const { length } = data
  const offsets = offsetsOf(data, data.children[0].length, path)
  const sources = type.kind === 'map' ? data.children[0].children : data.children
  const steps = type.kind === 'map' ? ['key', 'value'] : ['element']
  const children = storedChildTypes(type).map((child, i) =>
    childOf(sources[i], child, offsets[0], offsets[length], [...path, steps[i]]),
  )
  return makeColumn(type, length, { validity, children, offsets: sliceOffsets(offsets, 0, length) })
}

function malformed(path: Path): DeltaError {
  const column = formatPath(path)
  return new DeltaError('INVALID_INPUT', `The Arrow buffers of the column ${column} do not fit its length`, { column })
}
