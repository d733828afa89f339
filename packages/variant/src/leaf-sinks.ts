import {
  allocateValues,
  type Bitmap,
  bitmapBytes,
  ByteBuffer,
  type Column,
  checkText,
  contentStart,
  type DataType,
  type DecimalType,
  fitsPrecision,
  grown,
  isAsciiRange,
  isIntegral,
  makeColumn,
  readUnscaled,
  setBit,
  Tag,
  valueEnd,
  type Values,
  viewOf,
} from '@siltlake/core/internal'
import { decimalWidth, integerWidth, isString, lowWord } from './exact-type.ts'

/** The values of a variant column. */
export interface Source {
  readonly bytes: Uint8Array
  readonly view: DataView
  /** Those that its sinks write to. */
  readonly buffers: ByteBuffer[]
}

/** Builds a column whose rows are null unless they are given a value, in rising order. */
export abstract class Sink {
  protected readonly type: DataType
  protected validity: Bitmap = new Uint8Array(0)

  constructor(type: DataType) {
    this.type = type
  }

  /** Makes room for this many rows in all. */
  reserve(rows: number): void {
    this.validity = resized(this.validity, bitmapBytes(rows))
  }

  abstract finish(length: number): Column

  protected column(length: number, parts: Partial<Column>): Column {
    return makeColumn(this.type, length, { ...parts, validity: this.validity.subarray(0, bitmapBytes(length)) })
  }
}

export interface LeafSink extends Sink {
  /** Checks and stores a variant if it is of this column's type, and gives its size; otherwise 0. */
  put(row: number, at: number, limit: number): number
}

function resized(bytes: Uint8Array, size: number): Uint8Array {
  const larger = new Uint8Array(size)
  larger.set(bytes)
  return larger
}

/** Offsets from the ends of the rows that have a value, where the others have 0. */
export function filledOffsets(ends: Int32Array, length: number): Int32Array {
  for (let row = 0; row < length; row++) if (ends[row + 1] === 0) ends[row + 1] = ends[row]
  return ends.subarray(0, length + 1)
}

export class BytesSink<Out extends ByteBuffer = ByteBuffer> extends Sink {
  readonly out: Out
  readonly #source: Source
  readonly #isText: boolean
  #ends: Int32Array = new Int32Array(1)

  constructor(type: DataType, source: Source, out: Out) {
    super(type)
    this.#source = source
    this.#isText = type.kind === 'string'
    this.out = out
    source.buffers.push(out)
  }

  override reserve(rows: number): void {
    super.reserve(rows)
    this.#ends = grown(this.#ends, rows + 1)
  }

  put(row: number, at: number, limit: number): number {
    const { bytes, view } = this.#source
    if (this.#isText ? !isString(bytes[at]) : bytes[at] !== Tag.BINARY) return 0
    const end = valueEnd(bytes, at, limit)
    this.out.copyWords(bytes, view, contentStart(bytes, at), end)
    this.end(row)
    return end - at
  }

  /** Makes what was written to `out` since the last row the value of this one. */
  end(row: number): void {
    setBit(this.validity, row)
    this.#ends[row + 1] = this.out.length
  }

  finish(length: number): Column {
    const offsets = this.out.length === 0 ? this.#ends.subarray(0, length + 1) : filledOffsets(this.#ends, length)
    const { bytes, view, length: size } = this.out
    if (this.#isText && !isAsciiRange(view, 0, size))
      for (let row = 0; row < length; row++) checkText(bytes, view, offsets[row], offsets[row + 1])
    return this.column(length, { values: bytes.subarray(0, size), offsets })
  }
}

const TAGS: Partial<Record<string, number>> = {
  float: Tag.FLOAT,
  double: Tag.DOUBLE,
  date: Tag.DATE,
  timestamp: Tag.TIMESTAMP,
  timestamp_ntz: Tag.TIMESTAMP_NTZ,
}

/** Values move as words, which needs no `bigint` and keeps the bits of a NaN. */
class FixedSink extends Sink {
  readonly #input: Uint8Array
  readonly #source: DataView
  readonly #isInteger: boolean
  readonly #isBoolean: boolean
  readonly #tag: number | undefined
  readonly #width: number
  #bytes: Uint8Array = new Uint8Array(0)
  #view = viewOf(this.#bytes)

  constructor(type: DataType, { bytes, view }: Source) {
    super(type)
    this.#input = bytes
    this.#source = view
    this.#isInteger = isIntegral(type)
    this.#isBoolean = type.kind === 'boolean'
    this.#tag = TAGS[type.kind]
    this.#width = allocateValues(type, 1).byteLength
  }

  override reserve(rows: number): void {
    super.reserve(rows)
    this.#bytes = resized(this.#bytes, rows * this.#width)
    this.#view = viewOf(this.#bytes)
  }

  put(row: number, at: number, limit: number): number {
    const size = valueEnd(this.#input, at, limit) - at
    if (!(this.#isInteger ? this.#putInteger(row, at) : this.#putOther(row, at))) return 0
    setBit(this.validity, row)
    return size
  }

  #putInteger(row: number, at: number): boolean {
    const width = integerWidth(this.#source, at)
    if (width === 0 || width > this.#width) return false
    this.#store(row, at + 1, width)
    return true
  }

  #putOther(row: number, at: number): boolean {
    const tag = this.#input[at]
    if (this.#tag !== undefined) {
      if (tag !== this.#tag) return false
      this.#store(row, at + 1, this.#width)
    } else if (this.#isBoolean) {
      if (tag === Tag.TRUE) setBit(this.#bytes, row)
      else if (tag !== Tag.FALSE) return false
    } else {
      const width = decimalWidth(this.#source, at)
      if (width === 0 || !this.#holdsDecimal(at, width)) return false
      this.#store(row, at + 2, width)
    }
    return true
  }

  finish(length: number): Column {
    const { constructor, BYTES_PER_ELEMENT } = allocateValues(this.type, 0)
    const size = this.#isBoolean ? bitmapBytes(length) : length * this.#width
    const Typed = constructor as new (buffer: ArrayBufferLike, offset: number, length: number) => Values
    return this.column(length, { values: new Typed(this.#bytes.buffer, 0, size / BYTES_PER_ELEMENT) })
  }

  #holdsDecimal(at: number, width: number): boolean {
    const { precision, scale } = this.type as DecimalType
    if (this.#source.getUint8(at + 1) !== scale) return false
    return (width === 4 && precision >= 9) || fitsPrecision(readUnscaled(this.#source, at), precision)
  }

  /** Copies a signed number of `width` bytes, and extends its sign. */
  #store(row: number, from: number, width: number): void {
    const size = this.#width
    const view = this.#view
    const to = row * size
    let word = lowWord(this.#source, from, width)
    if (size === 1) return view.setInt8(to, word)
    if (size === 2) return view.setInt16(to, word, true)
    view.setInt32(to, word, true)
    for (let at = 4; at < size; at += 4) {
      word = at < width ? this.#source.getInt32(from + at, true) : word >> 31
      view.setInt32(to + at, word, true)
    }
  }
}

export function leafSink(type: DataType, source: Source): LeafSink {
  const isBytes = type.kind === 'string' || type.kind === 'binary'
  return isBytes ? new BytesSink(type, source, new ByteBuffer()) : new FixedSink(type, source)
}
