import {
  Basic,
  type Column,
  Container,
  Dictionary,
  encodeUtf8,
  isValid,
  malformedVariant,
  pathFinder,
  type StructType,
  Tag,
  type ValueWriter,
  VariantBuilder,
  type VariantPath,
} from '@siltlake/core/internal'
import { primitiveWriter, type RowWriter } from './from-column.ts'
import { inKeyOrder, TAG_KEY, TYPED_VALUE, VALUE } from './layout.ts'

/** Writes the part of a variant that lies in one row of a group; false if it is missing. */
type PartWriter = (row: number) => boolean

interface Context {
  readonly builder: VariantBuilder
  /** The dictionary of the row that is being built. */
  readonly keys: () => Dictionary
}

const NO_KEYS = new Dictionary().open(Uint8Array.of(1, 0, 0))

/**
 * The variants that a struct of `value` and `typed_value` holds, or their parts at a path, which are null where there is
 * none. It needs only the columns on the path, and asks for the metadata only if an encoded object or array is met.
 */
export function unshredColumn(stored: Column, metadata: () => Column, path: VariantPath = []): Column {
  const builder = new VariantBuilder()
  const dictionary = new Dictionary()
  let column: Column | undefined
  let row = 0
  const keys = (): Dictionary => {
    const { values, offsets } = (column ??= metadata())
    return dictionary.open(values as Uint8Array, offsets[row], offsets[row + 1])
  }
  const write = pathWriter(stored, path, { builder, keys })
  for (; row < stored.length; row++) {
    const isPresent = isValid(stored, row)
    if (isPresent && write(row)) builder.endRow()
    else if (!isPresent || path.length > 0) builder.nullRow()
    else {
      builder.out.byte(Tag.NULL)
      builder.endRow()
    }
  }
  return builder.finish()
}

/** The parts of a variant column at a path; null where there is none. */
export function extractPath(column: Column, path: VariantPath): Column {
  if (path.length === 0) return column
  const [metadata, value] = column.children
  const type: StructType = { kind: 'struct', fields: [{ name: VALUE, type: value.type, nullable: true, metadata: {} }] }
  return unshredColumn({ ...column, type, children: [value] }, () => metadata, path)
}

function childNamed({ type, children }: Column, name: string): Column | undefined {
  return children[(type as StructType).fields.findIndex((f) => f.name === name)]
}

function pathWriter(group: Column, path: VariantPath, context: Context): PartWriter {
  if (path.length === 0) {
    const write = groupWriter(group, context)
    const has = presence(group)
    return (row) => has(row) && (write(row), true)
  }
  const [step, ...rest] = path
  const [value, typed] = [childNamed(group, VALUE), childNamed(group, TYPED_VALUE)]
  const fromValue = value ? encodedPathWriter(value, path, context) : (): boolean => false
  const isIndex = typeof step === 'number'
  if (typed?.type.kind !== (isIndex ? 'array' : 'struct')) return fromValue
  const inner = isIndex ? typed.children[0] : childNamed(typed, step)
  if (!inner) return fromValue
  if (!isIndex) {
    const write = pathWriter(inner, rest, context)
    return (row) => (isValid(typed, row) ? isValid(inner, row) && write(row) : fromValue(row))
  }
  const write = rest.length === 0 ? elementWriter(inner, context) : pathWriter(inner, rest, context)
  const { offsets } = typed
  return (row) =>
    isValid(typed, row) ? offsets[row] + step < offsets[row + 1] && write(offsets[row] + step) : fromValue(row)
}

function encodedPathWriter(value: Column, path: VariantPath, { builder, keys }: Context): PartWriter {
  const find = pathFinder(path)
  const { offsets } = value
  const bytes = value.values as Uint8Array
  return (row) => {
    if (!isValid(value, row) || (bytes[offsets[row]] & 3) < Basic.OBJECT) return false
    const dictionary = keys()
    const at = find(dictionary, bytes, offsets[row], offsets[row + 1])
    if (at >= 0) builder.copy(dictionary, bytes, at, offsets[row + 1])
    return at >= 0
  }
}

function presence(group: Column): (row: number) => boolean {
  const [first, second] = [VALUE, TYPED_VALUE].flatMap((name) => childNamed(group, name) ?? [])
  return (row) => isValid(group, row) && (isValid(first, row) || (second !== undefined && isValid(second, row)))
}

/** An element cannot be missing, and so is the variant null. */
function elementWriter(group: Column, context: Context): PartWriter {
  const write = groupWriter(group, context)
  const has = presence(group)
  return (row) => {
    if (has(row)) write(row)
    else context.builder.out.byte(Tag.NULL)
    return true
  }
}

/** For rows that are present. */
function groupWriter(group: Column, context: Context): RowWriter {
  const [value, typed] = [childNamed(group, VALUE), childNamed(group, TYPED_VALUE)]
  if (!typed) return encodedWriter(value as Column, context)
  const isObject = typed.type.kind === 'struct'
  const writeTyped = isObject ? objectWriter(typed, value, context) : typedWriter(group, typed, context)
  if (!value) return writeTyped
  const writeEncoded = encodedWriter(value, context)
  return (row) => {
    if (!isValid(typed, row)) writeEncoded(row)
    else if (isObject || !isValid(value, row)) writeTyped(row)
    else throw malformedVariant('a shredded part that is no object has both a value and a typed_value')
  }
}

function encodedWriter({ values, offsets }: Column, { builder, keys }: Context): RowWriter {
  const bytes = values as Uint8Array
  return (row) => {
    const at = offsets[row]
    builder.copy((bytes[at] & 3) < Basic.OBJECT ? NO_KEYS : keys(), bytes, at, offsets[row + 1])
  }
}

function typedWriter(group: Column, typed: Column, context: Context): RowWriter {
  const { out } = context.builder
  if (typed.type.kind !== 'array') {
    const tag = (group.type as StructType).fields.find(({ name }) => name === TYPED_VALUE)?.metadata[TAG_KEY]
    return typeof tag === 'number' ? taggedWriter(typed, tag, out) : primitiveWriter(typed, out)
  }
  const write = elementWriter(typed.children[0], context)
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

function objectWriter(typed: Column, value: Column | undefined, context: Context): RowWriter {
  const { builder } = context
  const { out } = builder
  const named = (typed.type as StructType).fields.map(({ name }, index) => ({ name, group: typed.children[index] }))
  const fields = inKeyOrder(named).map(({ name, group }, index, all) => {
    if (all[index + 1]?.name === name) throw malformedVariant('an object is shredded into two columns of one name')
    return { key: encodeUtf8(name), has: presence(group), write: groupWriter(group, context) }
  })
  const writeRest = value && restWriter(value, context)
  return (row) => {
    const { length, members } = out
    for (const { key, has, write } of fields) {
      if (!has(row)) continue
      builder.key(key)
      write(row)
    }
    const hasRest = value !== undefined && isValid(value, row)
    if (hasRest) writeRest?.(row)
    out.closeObject(length, members, hasRest ? builder : undefined)
  }
}

/** Adds the members of a partly shredded object that have no column. */
function restWriter({ values, offsets }: Column, { builder, keys }: Context): RowWriter {
  const bytes = values as Uint8Array
  const object = new Container()
  return (row) => {
    if (offsets[row] === offsets[row + 1] || (bytes[offsets[row]] & 3) !== Basic.OBJECT)
      throw malformedVariant('a shredded object has a value that is no object')
    builder.copyMembers(keys(), bytes, object.open(bytes, offsets[row], offsets[row + 1]), true, 1)
  }
}
