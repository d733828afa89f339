import {
  type Column,
  DeltaError,
  Dictionary,
  encodeUtf8,
  formatType,
  getBit,
  isValid,
  scalarReader,
  Tag,
  type ValueWriter,
  VariantBuilder,
  VariantJsonParser,
  viewOf,
} from '@siltlake/core/internal'

export interface ParseOptions {
  /** Change what a variant cannot hold exactly as Spark does, where it would be refused. */
  readonly rounds?: boolean
  /** Called for a row that does not parse, which becomes null unless this throws. By default it throws the error. */
  readonly onError?: (error: DeltaError, row: number) => void
}

/** A string column of JSON, as a variant column. */
export function parseJsonColumn(json: Column, { rounds, onError }: ParseOptions = {}): Column {
  const { offsets, length } = json
  const text = json.values as Uint8Array
  const builder = new VariantBuilder(text.length)
  const parser = new VariantJsonParser(builder, rounds)
  for (let row = 0; row < length; row++) {
    try {
      if (!isValid(json, row)) builder.nullRow()
      else {
        parser.parse(text, offsets[row], offsets[row + 1])
        builder.endRow()
      }
    } catch (error) {
      if (!onError || !(error instanceof DeltaError)) throw error
      onError(error, row)
      builder.nullRow()
    }
  }
  return builder.finish()
}

/** A column of any type, as a variant column. Structs, and maps with string keys, become objects. */
export function toVariantColumn(column: Column): Column {
  if (column.type.kind === 'variant') return column
  const builder = new VariantBuilder()
  const write = rowWriter(column, builder)
  for (let row = 0; row < column.length; row++) {
    if (!isValid(column, row)) builder.nullRow()
    else {
      write(row)
      builder.endRow()
    }
  }
  return builder.finish()
}

export type RowWriter = (row: number) => void

function memberWriter(column: Column, builder: VariantBuilder): RowWriter {
  const write = rowWriter(column, builder)
  return (row) => (isValid(column, row) ? write(row) : builder.out.byte(Tag.NULL))
}

function rowWriter(column: Column, builder: VariantBuilder): RowWriter {
  const { type, offsets, children } = column
  const { out } = builder
  if (type.kind === 'variant') {
    const [metadata, value] = children
    const keys = new Dictionary()
    return (row) => {
      keys.open(metadata.values as Uint8Array, metadata.offsets[row], metadata.offsets[row + 1])
      builder.copy(keys, value.values as Uint8Array, value.offsets[row], value.offsets[row + 1])
    }
  }
  if (type.kind === 'struct') {
    const names = type.fields.map(({ name }) => encodeUtf8(name))
    const writers = children.map((child) => memberWriter(child, builder))
    return (row) => {
      const { length, members } = out
      for (let i = 0; i < names.length; i++) {
        builder.key(names[i])
        writers[i](row)
      }
      out.closeObject(length, members, builder)
    }
  }
  if (type.kind !== 'array' && type.kind !== 'map') return primitiveWriter(column, out)
  if (type.kind === 'map' && type.keyType.kind !== 'string')
    throw new DeltaError('TYPE_MISMATCH', `A VARIANT cannot hold ${formatType(type)}, as keys must be strings`)
  const keys = type.kind === 'map' ? children[0] : undefined
  const write = memberWriter(children[children.length - 1], builder)
  return (row) => {
    const { length, members } = out
    for (let at = offsets[row]; at < offsets[row + 1]; at++) {
      if (keys) builder.key(keys.values as Uint8Array, keys.offsets[at], keys.offsets[at + 1])
      else out.member()
      write(at)
    }
    if (keys) out.closeObject(length, members, builder)
    else out.closeArray(length, members)
  }
}

/** Writes the values of a column that is not nested. Integers take the narrowest type, as in Spark. */
export function primitiveWriter(column: Column, out: ValueWriter): RowWriter {
  const { type, values, offsets } = column
  switch (type.kind) {
    case 'boolean':
      return (row) => out.boolean(getBit(values as Uint8Array, row))
    case 'byte':
    case 'short':
    case 'integer':
      return (row) => out.integer(values[row] as number)
    case 'long': {
      const view = viewOf(values)
      return (row) => {
        const low = view.getInt32(row * 8, true)
        if (view.getInt32(row * 8 + 4, true) === low >> 31) out.integer(low)
        else out.int64(Tag.INT64, values[row] as bigint)
      }
    }
    case 'float':
      return (row) => out.float(values[row] as number)
    case 'double':
      return (row) => out.double(values[row] as number)
    case 'decimal': {
      const read = scalarReader(column)
      const view = viewOf(values)
      return (row) => {
        const low = view.getInt32(row * 16, true)
        const isSmall = type.precision <= 18 && view.getInt32(row * 16 + 4, true) === low >> 31
        out.decimal(isSmall ? low : (read(row) as bigint), type.scale)
      }
    }
    case 'date':
      return (row) => out.date(values[row] as number)
    case 'timestamp':
    case 'timestamp_ntz': {
      const tag = type.kind === 'timestamp' ? Tag.TIMESTAMP : Tag.TIMESTAMP_NTZ
      return (row) => out.int64(tag, values[row] as bigint)
    }
    case 'string': {
      const view = viewOf(values)
      return (row) => out.string(values as Uint8Array, offsets[row], offsets[row + 1], view)
    }
    case 'binary':
      return (row) => out.binary(values as Uint8Array, offsets[row], offsets[row + 1])
    default:
      return () => out.byte(Tag.NULL)
  }
}
