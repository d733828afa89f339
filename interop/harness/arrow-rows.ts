// Decodes the peers' results without Siltlake's converters, so that a fault in those cannot cancel itself out.
import { Binary, BinaryView, type Data, DataType, makeVector, type Table, TimeUnit } from 'apache-arrow'
import { Decimal, PlainDate, type Row, Timestamp, Variant } from 'siltlake'

export function rowsOf(table: Table): Row[] {
  return table.batches.flatMap(({ data }) => Array.from({ length: data.length }, (_, row) => valueAt(data, row) as Row))
}

function valueAt(data: Data, row: number): unknown {
  const { type, children } = data
  if (DataType.isNull(type) || !data.getValid(row)) return null
  if (DataType.isDate(type)) return new PlainDate(data.values[row])
  if (DataType.isTimestamp(type)) {
    if (type.unit !== TimeUnit.MICROSECOND) throw new Error(`Expected microseconds, got ${String(type)}`)
    return new Timestamp(data.values[row], { utc: Boolean(type.timezone) })
  }
  if (DataType.isDecimal(type)) {
    const words: Uint32Array = data.values.subarray(row * 4, row * 4 + 4)
    const bits = words.reduceRight((high, word) => (high << 32n) | BigInt(word), 0n)
    return new Decimal(BigInt.asIntN(128, bits), type.scale)
  }
  if (DataType.isList(type) || DataType.isLargeList(type)) return itemsAt(data, row)
  if (DataType.isMap(type))
    return new Map(itemsAt(data, row).map((entry) => Object.values(entry as Row) as [unknown, unknown]))
  if (DataType.isStruct(type)) {
    const struct = Object.fromEntries(type.children.map(({ name }, i) => [name, valueAt(children[i], row)]))
    const isVariant = type.children.some(({ metadata }) => metadata.get('variant') === 'true')
    return isVariant ? new Variant(struct.metadata as Uint8Array, struct.value as Uint8Array) : struct
  }
  if (DataType.isDictionary(type)) return valueAt(data.dictionary!.data[0], Number(data.values[row]))
  if (DataType.isUtf8(type) || DataType.isUtf8View(type)) {
    // Arrow's own decoder drops a leading byte order mark.
    const bytes = data.clone(DataType.isUtf8(type) ? new Binary() : new BinaryView())
    return Buffer.from(valueAt(bytes, row) as Uint8Array).toString()
  }
  const value = makeVector(data).get(row)
  return value instanceof Uint8Array ? new Uint8Array(value) : value
}

function itemsAt({ valueOffsets, children }: Data, row: number): unknown[] {
  const start = Number(valueOffsets[row])
  return Array.from({ length: Number(valueOffsets[row + 1]) - start }, (_, i) => valueAt(children[0], start + i))
}
