import { clearBit, fullBitmap } from '../column/bitmap.ts'
import { type Column, makeColumn } from '../column/column.ts'
import { ByteBuffer, grown } from './byte-buffer.ts'
import { Basic, checkRoom, checkVariantDepth, checkVariantSize, Container, valueEnd } from './format.ts'
import { type Dictionary, type Keys, KeyTable } from './keys.ts'
import { ValueWriter } from './value-writer.ts'

/** A variant as a `Scalar`. */
export type VariantParts = readonly [metadata: Uint8Array, value: Uint8Array]

/** Keys are remembered from row to row until they take this many bytes. */
const REMEMBERED_BYTES = 2 ** 20

/** Builds a variant column. Write one value to `out`, naming the members of objects with `key`, then end the row. */
export class VariantBuilder implements Keys {
  readonly out: ValueWriter
  length = 0
  readonly #metadata = new ByteBuffer()
  #valueOffsets: Int32Array = new Int32Array(16)
  #metadataOffsets: Int32Array = new Int32Array(16)
  #nulls: number[] = []

  #table = new KeyTable()
  /** This row's dictionary, as keys of the table, and for each of those its place there. */
  #dictionary: Int32Array = new Int32Array(16)
  #places: Int32Array = new Int32Array(16)
  #size = 0
  /** The size of the row before's dictionary, while this row's repeats it; otherwise -1. */
  #repeated = -1

  /** `capacity` is a guess at the bytes of all values. */
  constructor(capacity?: number) {
    this.out = new ValueWriter(capacity)
  }

  /** Starts a member of the innermost open object. */
  key(utf8: Uint8Array, start = 0, end = utf8.length): void {
    const size = this.#size
    if (size < this.#repeated && this.#table.is(this.#dictionary[size], utf8, start, end))
      return this.out.member(this.#size++)
    const key = this.#table.add(utf8, start, end)
    this.#places = grown(this.#places, key + 1)
    const place = this.#places[key]
    if (place < size && this.#dictionary[place] === key) return this.out.member(place)
    this.#repeated = -1
    this.#dictionary = grown(this.#dictionary, size + 1)
    this.#dictionary[size] = key
    this.#places[key] = size
    this.out.member(this.#size++)
  }

  /** Writes a value that was encoded with another dictionary. */
  copy(keys: Dictionary, bytes: Uint8Array, at: number, limit: number, depth = 0): number {
    const { out } = this
    const end = valueEnd(bytes, at, limit)
    const basic = bytes[at] & 3
    if (basic < Basic.OBJECT) {
      out.copy(bytes, at, end)
      return end - at
    }
    checkVariantDepth(depth + 1)
    const [start, first] = [out.length, out.members]
    this.copyMembers(keys, bytes, new Container().open(bytes, at, limit), basic === Basic.OBJECT, depth + 1)
    if (basic === Basic.ARRAY) out.closeArray(start, first)
    else out.closeObject(start, first, this)
    return end - at
  }

  /** As `copy`, for the members of an object or array, which join those of the one that is open. */
  copyMembers(keys: Dictionary, bytes: Uint8Array, container: Container, isObject: boolean, depth: number): void {
    const { count, end } = container
    let room = end - container.start
    for (let i = 0; i < count; i++) {
      if (!isObject) this.out.member()
      else this.key(keys.bytes, keys.start(container.id(i)), keys.end(container.id(i)))
      checkRoom((room -= this.copy(keys, bytes, container.at(i), end, depth)))
    }
  }

  compare(a: number, b: number): number {
    return this.#table.compare(this.#dictionary[a], this.#dictionary[b])
  }

  name(id: number): string {
    return this.#table.name(this.#dictionary[id])
  }

  /** Refuses a row that has grown past the limit. */
  checkSize(): void {
    checkVariantSize(this.out.length - this.#valueOffsets[this.length])
  }

  endRow(): void {
    this.checkSize()
    const metadata = this.#metadata
    const end = metadata.length
    if (this.#size !== this.#repeated) this.#table.writeMetadata(this.#dictionary, this.#size, metadata)
    else metadata.copy(metadata.bytes, this.#metadataOffsets[this.length - 1], end)
    checkVariantSize(metadata.length - end)
    this.#next(this.#size)
  }

  /** Ends the row as SQL NULL, and drops whatever was written of it. */
  nullRow(): void {
    this.out.length = this.#valueOffsets[this.length]
    this.out.members = 0
    this.#metadata.length = this.#metadataOffsets[this.length]
    this.#nulls.push(this.length)
    this.#next(-1)
  }

  finish(): Column {
    const { length } = this
    const validity = this.#nulls.length > 0 ? fullBitmap(length) : null
    if (validity) for (const row of this.#nulls) clearBit(validity, row)
    const part = (bytes: ByteBuffer, offsets: Int32Array): Column =>
      makeColumn({ kind: 'binary' }, length, { values: bytes.finish(), offsets: offsets.slice(0, length + 1) })
    const children = [part(this.#metadata, this.#metadataOffsets), part(this.out, this.#valueOffsets)]
    return makeColumn({ kind: 'variant' }, length, { validity, children })
  }

  /** Ends the only row, gives a copy of it, and leaves the builder empty. */
  take(): VariantParts {
    this.endRow()
    const parts = [this.#metadata, this.out].map(({ bytes, length }) => bytes.slice(0, length))
    this.length = this.out.length = this.#metadata.length = 0
    this.#repeated = -1
    return [parts[0], parts[1]]
  }

  #next(repeated: number): void {
    const length = ++this.length
    this.#valueOffsets = grown(this.#valueOffsets, length + 1)
    this.#metadataOffsets = grown(this.#metadataOffsets, length + 1)
    this.#valueOffsets[length] = this.out.length
    this.#metadataOffsets[length] = this.#metadata.length
    this.#size = 0
    this.#repeated = repeated
    if (this.#table.text.length > REMEMBERED_BYTES) [this.#table, this.#repeated] = [new KeyTable(), -1]
  }
}

let spare: VariantBuilder | undefined

/** One variant. Builders are costly beside a small value, so one is kept between calls. */
export function buildVariant(write: (builder: VariantBuilder) => void): VariantParts {
  const builder = spare ?? new VariantBuilder()
  spare = undefined
  write(builder)
  const parts = builder.take()
  if (parts[0].length + parts[1].length < 2 ** 16) spare = builder
  return parts
}
