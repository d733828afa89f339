import {
  andBits,
  Basic,
  type Bitmap,
  bitmapBytes,
  type Column,
  columnBytes,
  Container,
  getBit,
  isValid,
  makeColumn,
  malformedVariant,
  pathFinder,
  type StructType,
  Tag,
  type ValueWriter,
  type VariantPath,
} from '@siltlake/core/internal'
import { primitiveWriter, type RowWriter } from './from-column.ts'
import { inKeyOrder, TAG_KEY, TYPED_VALUE, VALUE } from './layout.ts'
import { type Output, PartOutput, WholeOutput } from './unshred-output.ts'

/** Writes the part of a variant that lies in one row of a group; false if it is missing. */
type PartWriter = (row: number) => boolean

/** The variants that a struct of `value` and `typed_value` holds. They share the metadata. */
export function unshredColumn(stored: Column, metadata: Column): Column {
  const { length, validity } = stored
  const output = new WholeOutput(metadata, columnBytes(stored))
  const write = requiredWriter(stored, output)
  const offsets = new Int32Array(length + 1)
  for (let row = 0; row < length; offsets[++row] = output.out.length) {
    if (!isValid(stored, row)) continue
    output.openRow(row)
    write(row)
  }
  const value = makeColumn(metadata.type, length, { values: output.out.finish(), offsets })
  return makeColumn({ kind: 'variant' }, length, { validity, children: [metadata, value] })
}

/**
 * Their parts at a path, which are null where there is none. It needs only the columns on the path, and asks for the
 * metadata only if an encoded object or array is met.
 */
export function unshredPath(stored: Column, metadata: () => Column, path: VariantPath): Column {
  const output = new PartOutput(metadata)
  const builder = output.keys
  const write = pathWriter(stored, path, output)
  for (let row = 0; row < stored.length; row++) {
    if (isValid(stored, row) && write(row)) builder.endRow()
    else builder.nullRow()
  }
  return builder.finish()
}

/** The parts of a variant column at a path; null where there is none. */
export function extractPath(column: Column, path: VariantPath): Column {
  if (path.length === 0) return column
  const [metadata, value] = column.children
  const type: StructType = { kind: 'struct', fields: [{ name: VALUE, type: value.type, nullable: true, metadata: {} }] }
  return unshredPath({ ...column, type, children: [value] }, () => metadata, path)
}

function childNamed({ type, children }: Column, name: string): Column | undefined {
  return children[(type as StructType).fields.findIndex((f) => f.name === name)]
}

function pathWriter(group: Column, path: VariantPath, output: PartOutput): PartWriter {
  if (path.length === 0) {
    const write = groupWriter(group, output)
    const present = presence(group)
    return (row) => getBit(present, row) && (write(row), true)
  }
  const [step, ...rest] = path
  const [value, typed] = [childNamed(group, VALUE), childNamed(group, TYPED_VALUE)]
  const fromValue = value ? encodedPathWriter(value, path, output) : (): boolean => false
  const isIndex = typeof step === 'number'
  if (typed?.type.kind !== (isIndex ? 'array' : 'struct')) return fromValue
  const inner = isIndex ? typed.children[0] : childNamed(typed, step)
  if (!inner) return fromValue
  if (!isIndex) {
    const write = pathWriter(inner, rest, output)
    return (row) => (isValid(typed, row) ? isValid(inner, row) && write(row) : fromValue(row))
  }
  const write = rest.length === 0 ? requiredWriter(inner, output) : pathWriter(inner, rest, output)
  const { offsets } = typed
  return (row) =>
    isValid(typed, row) ? offsets[row] + step < offsets[row + 1] && write(offsets[row] + step) : fromValue(row)
}

function encodedPathWriter(value: Column, path: VariantPath, output: PartOutput): PartWriter {
  const find = pathFinder(path)
  const { offsets } = value
  const bytes = value.values as Uint8Array
  return (row) => {
    if (!isValid(value, row) || (bytes[offsets[row]] & 3) < Basic.OBJECT) return false
    const at = find(output.storedKeys(), bytes, offsets[row], offsets[row + 1])
    if (at >= 0) output.copy(bytes, at, offsets[row + 1])
    return at >= 0
  }
}

/** The rows of a group that have a `value` or a `typed_value`. */
function presence(group: Column): Bitmap {
  const present = new Uint8Array(bitmapBytes(group.length))
  for (const { validity } of [VALUE, TYPED_VALUE].flatMap((name) => childNamed(group, name) ?? []))
    for (let at = 0; at < present.length; at++) present[at] |= validity ? validity[at] : 255
  return andBits(present, group.validity, group.length) as Bitmap
}

/** A whole variant or an element cannot be missing, and so is the variant null. */
function requiredWriter(group: Column, output: Output): PartWriter {
  const write = groupWriter(group, output)
  const present = presence(group)
  return (row) => {
    if (getBit(present, row)) write(row)
    else output.out.byte(Tag.NULL)
    return true
  }
}

/** For rows that are present. */
function groupWriter(group: Column, output: Output): RowWriter {
  const [value, typed] = [childNamed(group, VALUE), childNamed(group, TYPED_VALUE)]
  if (!typed) return encodedWriter(value as Column, output)
  const isObject = typed.type.kind === 'struct'
  const writeTyped = isObject ? objectWriter(typed, value, output) : typedWriter(group, typed, output)
  if (!value) return writeTyped
  const writeEncoded = encodedWriter(value, output)
  return (row) => {
    if (!isValid(typed, row)) writeEncoded(row)
    else if (isObject || !isValid(value, row)) writeTyped(row)
    else throw malformedVariant('a shredded part that is no object has both a value and a typed_value')
  }
}

function encodedWriter({ values, offsets }: Column, output: Output): RowWriter {
  return (row) => output.copy(values as Uint8Array, offsets[row], offsets[row + 1])
}

function typedWriter(group: Column, typed: Column, output: Output): RowWriter {
  const { out } = output
  if (typed.type.kind !== 'array') {
    const tag = (group.type as StructType).fields.find(({ name }) => name === TYPED_VALUE)?.metadata[TAG_KEY]
    return typeof tag === 'number' ? taggedWriter(typed, tag, out) : primitiveWriter(typed, out)
  }
  const write = requiredWriter(typed.children[0], output)
  const { offsets } = typed
  return (row) => {
    const { length, members } = out
    for (let at = offsets[row]; at < offsets[row + 1]; at++) {
      out.member()
      write(at)
    }
    out.closeArray(length, members)
  }
}

function taggedWriter({ values, offsets }: Column, tag: number, out: ValueWriter): RowWriter {
  if (tag !== Tag.UUID) return (row) => out.int64(tag, values[row] as bigint)
  return (row) => {
    out.byte(tag)
    out.copy(values as Uint8Array, offsets[row], offsets[row + 1])
  }
}

function objectWriter(typed: Column, value: Column | undefined, output: Output): RowWriter {
  const { out, keys } = output
  const named = (typed.type as StructType).fields.map(({ name }, index) => ({ name, group: typed.children[index] }))
  const fields = inKeyOrder(named).map(({ name, group }, index, all) => {
    if (all[index + 1]?.name === name) throw malformedVariant('an object is shredded into two columns of one name')
    return { start: output.member(name), present: presence(group), write: groupWriter(group, output) }
  })
  const writeRest = value && restWriter(value, output)
  return (row) => {
    const { length, members } = out
    for (let i = 0; i < fields.length; i++) {
      const { start, present, write } = fields[i]
      if (!getBit(present, row)) continue
      start()
      write(row)
    }
    const hasRest = value !== undefined && isValid(value, row)
    if (hasRest) writeRest?.(row)
    out.closeObject(length, members, hasRest ? keys : undefined)
  }
}

/** Adds the members of a partly shredded object that have no column. */
function restWriter({ values, offsets }: Column, output: Output): RowWriter {
  const bytes = values as Uint8Array
  const object = new Container()
  return (row) => {
    if (offsets[row] === offsets[row + 1] || (bytes[offsets[row]] & 3) !== Basic.OBJECT)
      throw malformedVariant('a shredded object has a value that is no object')
    output.copyMembers(bytes, object.open(bytes, offsets[row], offsets[row + 1]))
  }
}
