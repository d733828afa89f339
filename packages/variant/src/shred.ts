import {
  type ArrayType,
  Basic,
  checkDistinct,
  checkRoom,
  checkValue,
  type Column,
  Container,
  type DataType,
  duplicateKey,
  grown,
  makeColumn,
  setBit,
  type StructType,
  ValueWriter,
  viewOf,
} from '@siltlake/core/internal'
import { forEachVariant } from './check-column.ts'
import { FORECAST_ROWS, TYPED_VALUE, VALUE } from './layout.ts'
import { BytesSink, filledOffsets, type LeafSink, leafSink, Sink, type Source } from './leaf-sinks.ts'
import { NumberedKeys } from './numbered-keys.ts'

interface Rows extends Source {
  /** Open at the row that is being shredded. */
  readonly keys: NumberedKeys
}

/** A variant column as the struct that `shreddedType` gave, which shares its metadata. Each row is checked on the way. */
export function shredColumn(column: Column, type: StructType): Column {
  const { length, validity, children } = column
  const [metadata, { values, offsets }] = children
  const rows: Rows = {
    bytes: values as Uint8Array,
    view: viewOf(values),
    keys: new NumberedKeys(metadata),
    buffers: [],
  }
  const root = new Group(type, rows, 0)
  root.reserve(length)
  forEachVariant(column, rows.keys, (row, start, end) => {
    if (row === FORECAST_ROWS) {
      // By bytes, so that the buffers together never expect much more than the input has.
      const factor = (offsets[length] - offsets[0]) / Math.max(1, start - offsets[0])
      for (const buffer of rows.buffers) buffer.expect(factor, values.length)
    }
    root.put(row, start, end)
  })
  return makeColumn(type, length, { validity, children: [metadata, ...root.finish(length).children] })
}

/** A `value` and its `typed_value`. */
class Group {
  /** The last row in which an object had this member. */
  lastRow = -1
  readonly #type: StructType
  readonly #rows: Rows
  readonly #depth: number
  readonly #value: BytesSink<ValueWriter>
  readonly #leaf: LeafSink | undefined
  readonly #object: ObjectSink | undefined
  readonly #array: ArraySink | undefined

  constructor(type: StructType, rows: Rows, depth: number) {
    const [value, typed] = [VALUE, TYPED_VALUE].map((name) => type.fields.find((f) => f.name === name)?.type)
    this.#type = type
    this.#rows = rows
    this.#depth = depth
    this.#value = new BytesSink(value as DataType, rows, new ValueWriter())
    if (typed?.kind === 'struct') this.#object = new ObjectSink(typed, rows, this.#value, depth + 1)
    else if (typed?.kind === 'array') this.#array = new ArraySink(typed, rows, depth + 1)
    else this.#leaf = typed && leafSink(typed, rows)
  }

  reserve(rows: number): void {
    for (const sink of this.#sinks()) sink.reserve(rows)
  }

  /** Gives the size of the value. */
  put(row: number, at: number, limit: number): number {
    const leaf = this.#leaf
    if (leaf !== undefined) return leaf.put(row, at, limit) || this.#putEncoded(row, at, limit)
    const basic = this.#rows.bytes[at] & 3
    if (basic === Basic.OBJECT && this.#object) return this.#object.put(row, at, limit)
    if (basic === Basic.ARRAY && this.#array) return this.#array.put(row, at, limit)
    return this.#putEncoded(row, at, limit)
  }

  #putEncoded(row: number, at: number, limit: number): number {
    const { bytes, view, keys } = this.#rows
    const size = checkValue(keys, bytes, view, at, limit, this.#depth)
    this.#value.out.copyWords(bytes, view, at, at + size)
    this.#value.end(row)
    return size
  }

  finish(length: number): Column {
    return makeColumn(this.#type, length, { children: this.#sinks().map((sink) => sink.finish(length)) })
  }

  #sinks(): Sink[] {
    const typed = this.#leaf ?? this.#object ?? this.#array
    return typed ? [this.#value, typed] : [this.#value]
  }
}

class ObjectSink extends Sink {
  readonly #rows: Rows
  readonly #depth: number
  readonly #fields: Group[]
  readonly #byNumber: (Group | undefined)[]
  /** Takes the members that are not shredded, as an object. */
  readonly #rest: BytesSink<ValueWriter>
  readonly #object = new Container()

  constructor(type: StructType, rows: Rows, rest: BytesSink<ValueWriter>, depth: number) {
    super(type)
    this.#rows = rows
    this.#depth = depth
    this.#rest = rest
    this.#fields = type.fields.map((f) => new Group(f.type as StructType, rows, depth))
    const numbers = type.fields.map(({ name }) => rows.keys.numberOf(name))
    this.#byNumber = Array.from({ length: rows.keys.table.size }, () => undefined)
    numbers.forEach((number, index) => (this.#byNumber[number] = this.#fields[index]))
  }

  override reserve(rows: number): void {
    super.reserve(rows)
    for (const group of this.#fields) group.reserve(rows)
  }

  put(row: number, at: number, limit: number): number {
    const { bytes, keys } = this.#rows
    const object = this.#object.open(bytes, at, limit)
    const { count, end } = object
    const { numbers } = keys
    const byNumber = this.#byNumber
    const { out } = this.#rest
    const restStart = out.length
    let room = end - object.start
    for (let i = 0; i < count; i++) {
      const id = object.id(i)
      const group = numbers[id] < byNumber.length ? byNumber[numbers[id]] : undefined
      if (group === undefined) room -= this.#putRest(id, object.at(i), end)
      else if (group.lastRow === row) throw duplicateKey(keys.name(id))
      else room -= group.put((group.lastRow = row), object.at(i), end)
      checkRoom(room)
    }
    if (out.members > 0) {
      checkDistinct(keys, object)
      out.closeObject(restStart, 0)
      this.#rest.end(row)
    }
    setBit(this.validity, row)
    return end - at
  }

  #putRest(id: number, at: number, limit: number): number {
    const { bytes, view, keys } = this.#rows
    const size = checkValue(keys, bytes, view, at, limit, this.#depth)
    this.#rest.out.member(id)
    this.#rest.out.copyWords(bytes, view, at, at + size)
    return size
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

  constructor(type: ArrayType, rows: Rows, depth: number) {
    super(type)
    this.#bytes = rows.bytes
    this.#elements = new Group(type.elementType as StructType, rows, depth)
  }

  override reserve(rows: number): void {
    super.reserve(rows)
    this.#ends = grown(this.#ends, rows + 1)
  }

  put(row: number, at: number, limit: number): number {
    const array = this.#array.open(this.#bytes, at, limit)
    const { count, end } = array
    const needed = this.#count + count
    if (needed > this.#capacity) this.#elements.reserve((this.#capacity = Math.max(needed, 2 * this.#capacity, 256)))
    let room = end - array.start
    for (let i = 0; i < count; i++) checkRoom((room -= this.#elements.put(this.#count++, array.at(i), end)))
    this.#ends[row + 1] = needed
    setBit(this.validity, row)
    return end - at
  }

  finish(length: number): Column {
    const offsets = filledOffsets(this.#ends, length)
    return this.column(length, { offsets, children: [this.#elements.finish(this.#count)] })
  }
}
