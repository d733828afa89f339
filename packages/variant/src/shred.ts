import {
  type ArrayType,
  Basic,
  type Column,
  Container,
  type DataType,
  Dictionary,
  encodeUtf8,
  grown,
  isValid,
  KeyTable,
  makeColumn,
  setBit,
  type StructType,
  valueEnd,
  ValueWriter,
  viewOf,
} from '@siltlake/core/internal'
import { TYPED_VALUE, VALUE } from './layout.ts'
import { BytesSink, filledOffsets, leafSink, Sink, type Source } from './leaf-sinks.ts'

interface Rows extends Source {
  /** Of the row that is being shredded. */
  readonly keys: Dictionary
}

/** A variant column that has been checked, as the struct that `shreddedType` gave. It shares the metadata. */
export function shredColumn(column: Column, type: StructType): Column {
  const { length, validity, children } = column
  const [metadata, { values, offsets }] = children
  const rows = { bytes: values as Uint8Array, view: viewOf(values), keys: new Dictionary() }
  const root = new Group(type, rows)
  root.reserve(length)
  for (let row = 0; row < length; row++) {
    if (!isValid(column, row)) continue
    rows.keys.open(metadata.values as Uint8Array, metadata.offsets[row], metadata.offsets[row + 1])
    root.put(row, offsets[row])
  }
  return makeColumn(type, length, { validity, children: [metadata, ...root.finish(length).children] })
}

/** A `value` and its `typed_value`. */
class Group {
  readonly #type: StructType
  readonly #bytes: Uint8Array
  readonly #value: BytesSink<ValueWriter>
  readonly #typed: Sink | undefined

  constructor(type: StructType, rows: Rows) {
    const [value, typed] = [VALUE, TYPED_VALUE].map((name) => type.fields.find((f) => f.name === name)?.type)
    this.#type = type
    this.#bytes = rows.bytes
    this.#value = new BytesSink(value as DataType, rows, new ValueWriter())
    if (typed?.kind === 'struct') this.#typed = new ObjectSink(typed, rows, this.#value)
    else this.#typed = typed?.kind === 'array' ? new ArraySink(typed, rows) : typed && leafSink(typed, rows)
  }

  reserve(rows: number): void {
    this.#value.reserve(rows)
    this.#typed?.reserve(rows)
  }

  put(row: number, at: number): void {
    if (this.#typed?.put(row, at)) return
    this.#value.out.copy(this.#bytes, at, valueEnd(this.#bytes, at, this.#bytes.length))
    this.#value.end(row)
  }

  finish(length: number): Column {
    const sinks = this.#typed ? [this.#value, this.#typed] : [this.#value]
    return makeColumn(this.#type, length, { children: sinks.map((sink) => sink.finish(length)) })
  }
}

class ObjectSink extends Sink {
  readonly #rows: Rows
  readonly #names = new KeyTable()
  readonly #fields: Group[]
  /** Takes the members that are not shredded, as an object. */
  readonly #rest: BytesSink<ValueWriter>
  readonly #object = new Container()

  constructor(type: StructType, rows: Rows, rest: BytesSink<ValueWriter>) {
    super(type)
    this.#rows = rows
    this.#rest = rest
    this.#fields = type.fields.map((f) => new Group(f.type as StructType, rows))
    for (const name of type.fields.map((f) => encodeUtf8(f.name))) this.#names.add(name, 0, name.length)
  }

  override reserve(rows: number): void {
    super.reserve(rows)
    for (const group of this.#fields) group.reserve(rows)
  }

  put(row: number, at: number): boolean {
    const { bytes, keys } = this.#rows
    if ((bytes[at] & 3) !== Basic.OBJECT) return false
    const object = this.#object.open(bytes, at, bytes.length)
    const names = this.#names
    const { out } = this.#rest
    const restStart = out.length
    for (let i = 0, next = 0; i < object.count; i++) {
      const id = object.id(i)
      const member = object.at(i)
      const start = keys.start(id)
      const end = keys.start(id + 1)
      // Members and fields are in the same order, so the next field is the likely one.
      const isNext = next < names.size && names.is(next, keys.bytes, start, end)
      const index = isNext ? next : names.find(keys.bytes, start, end)
      if (index >= 0) {
        this.#fields[index].put(row, member)
        next = index + 1
      } else {
        out.member(id)
        out.copy(bytes, member, valueEnd(bytes, member, object.end))
      }
    }
    if (out.members > 0) {
      out.closeObject(restStart, 0)
      this.#rest.end(row)
    }
    setBit(this.validity, row)
    return true
  }

  finish(length: number): Column {
    return this.column(length, { children: this.#fields.map((group) => group.finish(length)) })
  }
}

class ArraySink extends Sink {
  readonly #bytes: Uint8Array
  readonly #elements: Group
  readonly #array = new Container()
  #ends: Int32Array = new Int32Array(1)
  #count = 0
  #capacity = 0

  constructor(type: ArrayType, rows: Rows) {
    super(type)
    this.#bytes = rows.bytes
    this.#elements = new Group(type.elementType as StructType, rows)
  }

  override reserve(rows: number): void {
    super.reserve(rows)
    this.#ends = grown(this.#ends, rows + 1)
  }

  put(row: number, at: number): boolean {
    if ((this.#bytes[at] & 3) !== Basic.ARRAY) return false
    const array = this.#array.open(this.#bytes, at, this.#bytes.length)
    const needed = this.#count + array.count
    if (needed > this.#capacity) this.#elements.reserve((this.#capacity = Math.max(needed, 2 * this.#capacity, 256)))
    for (let i = 0; i < array.count; i++) this.#elements.put(this.#count++, array.at(i))
    this.#ends[row + 1] = needed
    setBit(this.validity, row)
    return true
  }

  finish(length: number): Column {
    const offsets = filledOffsets(this.#ends, length)
    return this.column(length, { offsets, children: [this.#elements.finish(this.#count)] })
  }
}
