import {
  andBits,
  Basic,
  type Bitmap,
  bitmapBytes,
  type Column,
  Container,
  fullBitmap,
  getBit,
  malformedVariant,
  nullCount,
  type StructType,
  Tag,
  type ValueWriter,
  viewOf,
} from '@siltlake/core/internal'
import { primitiveWriter, type RowWriter } from './from-column.ts'
import { inKeyOrder, TAG_KEY, TYPED_VALUE, VALUE } from './layout.ts'
import type { Output } from './unshred-output.ts'

const [STRING, OBJECT, ARRAY, OTHER] = [0, 1, 2, 3]
const FORMS: Partial<Record<string, number>> = { string: STRING, struct: OBJECT, array: ARRAY }
const NO_BYTES = new Uint8Array(0)

export function childNamed({ type, children }: Column, name: string): Column | undefined {
  return children[(type as StructType).fields.findIndex((f) => f.name === name)]
}

/** Encodes the rows of a `value` and its `typed_value`. One class serves every type, so that the calls in it are direct. */
export class GroupWriter {
  /** The rows that have either. */
  readonly present: Bitmap
  readonly #output: Output
  readonly #out: ValueWriter
  /** Among the members of an object, the output's number for its key. */
  readonly #key: number
  /** Undefined if no row has one. */
  readonly #value: Column | undefined
  readonly #hasValue: Bitmap
  readonly #isTyped: Bitmap
  readonly #form: number
  readonly #offsets: Int32Array
  readonly #text: Uint8Array
  readonly #view: DataView
  readonly #writeOther: RowWriter | undefined
  /** The members of an object in the order of their keys, or the element of an array. */
  readonly #inner: GroupWriter[]
  readonly #rest = new Container()
  /** The size of the last header, which the next is likely to have. */
  #header = 0

  constructor(group: Column, output: Output, key = 0) {
    const [value, typed] = [childNamed(group, VALUE), childNamed(group, TYPED_VALUE)]
    const [hasValue, isTyped] = [value, typed].map((part) => validityOf(part, group.length))
    const either = isTyped.map((byte, at) => byte | hasValue[at])
    this.present = andBits(either, group.validity, group.length) as Bitmap
    this.#output = output
    this.#out = output.out
    this.#key = key
    this.#value = value && nullCount(value) < value.length ? value : undefined
    this.#hasValue = hasValue
    this.#isTyped = isTyped
    this.#form = FORMS[typed?.type.kind ?? ''] ?? OTHER
    this.#offsets = typed?.offsets ?? new Int32Array(0)
    this.#text = typed && this.#form === STRING ? (typed.values as Uint8Array) : NO_BYTES
    this.#view = viewOf(this.#text)
    this.#writeOther = typed && this.#form === OTHER ? leafWriter(group, typed, output.out) : undefined
    this.#inner = typed ? innerWriters(typed, output) : []
  }

  /** A whole variant or an element cannot be missing, and so is the variant null. */
  writeOrNull(row: number): void {
    if (getBit(this.present, row)) this.write(row)
    else this.#out.byte(Tag.NULL)
  }

  /** For a row that is present. */
  write(row: number): void {
    if (this.#value !== undefined && getBit(this.#hasValue, row)) this.#writeValue(this.#value, row)
    else if (this.#form === STRING) this.#out.string(this.#text, this.#offsets[row], this.#offsets[row + 1], this.#view)
    else if (this.#form === OBJECT) this.#writeObject(row, undefined)
    else if (this.#form === ARRAY) this.#writeArray(row)
    else this.#writeOther?.(row)
  }

  #writeValue(value: Column, row: number): void {
    const { values, offsets } = value
    if (!getBit(this.#isTyped, row)) this.#output.copy(values as Uint8Array, offsets[row], offsets[row + 1])
    else if (this.#form === OBJECT) this.#writeObject(row, value)
    else throw malformedVariant('a shredded part that is no object has both a value and a typed_value')
  }

  /** `rest` has the members that have no column. */
  #writeObject(row: number, rest: Column | undefined): void {
    const out = this.#out
    const output = this.#output
    const inner = this.#inner
    const { members } = out
    const start = out.extend(this.#header)
    for (let i = 0; i < inner.length; i++) {
      const member = inner[i]
      if (!getBit(member.present, row)) continue
      output.member(member.#key)
      member.write(row)
    }
    if (rest) this.#writeRest(rest, row)
    this.#header = out.closeObject(start, members, rest && output.keys, this.#header)
  }

  #writeRest({ values, offsets }: Column, row: number): void {
    const bytes = values as Uint8Array
    if (offsets[row] === offsets[row + 1] || (bytes[offsets[row]] & 3) !== Basic.OBJECT)
      throw malformedVariant('a shredded object has a value that is no object')
    this.#output.copyMembers(bytes, this.#rest.open(bytes, offsets[row], offsets[row + 1]))
  }

  #writeArray(row: number): void {
    const out = this.#out
    const { members } = out
    const start = out.extend(this.#header)
    for (let at = this.#offsets[row]; at < this.#offsets[row + 1]; at++) {
      out.member()
      this.#inner[0].writeOrNull(at)
    }
    this.#header = out.closeArray(start, members, this.#header)
  }
}

function validityOf(column: Column | undefined, length: number): Bitmap {
  if (!column) return new Uint8Array(bitmapBytes(length))
  return column.validity?.subarray(0, bitmapBytes(length)) ?? fullBitmap(length)
}

function innerWriters({ type, children }: Column, output: Output): GroupWriter[] {
  if (type.kind !== 'struct') return children.map((element) => new GroupWriter(element, output))
  const named = type.fields.map(({ name }, index) => ({ name, group: children[index] }))
  return inKeyOrder(named).map(({ name, group }, index, all) => {
    if (all[index + 1]?.name === name) throw malformedVariant('an object is shredded into two columns of one name')
    return new GroupWriter(group, output, output.numberOf(name))
  })
}

function leafWriter(group: Column, typed: Column, out: ValueWriter): RowWriter {
  const tag = (group.type as StructType).fields.find(({ name }) => name === TYPED_VALUE)?.metadata[TAG_KEY]
  if (typeof tag !== 'number') return primitiveWriter(typed, out)
  const { values, offsets } = typed
  if (tag !== Tag.UUID) return (row) => out.int64(tag, values[row] as bigint)
  return (row) => {
    out.byte(tag)
    out.copy(values as Uint8Array, offsets[row], offsets[row + 1])
  }
}
