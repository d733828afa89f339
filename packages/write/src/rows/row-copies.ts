import {
  checkDepth,
  childTypes,
  type DataType,
  findField,
  isList,
  isRecord,
  memberNames,
  setOwn,
  type StructType,
  Variant,
} from '@siltlake/core/internal'

/** About what a value costs apart from its text or bytes. */
const VALUE_BYTES = 16

/** Rows of a stream, copied as they come, since a producer may fill the same objects and buffers again. */
export class RowCopies {
  readonly rows: unknown[] = []
  bytes = 0

  /** `schema` says which of a class's getters are columns. */
  add(row: Record<string, unknown>, schema: StructType | undefined): void {
    this.rows.push(this.#copyRecord(row, schema, 0))
  }

  #copy(value: unknown, type: DataType | undefined, depth: number): unknown {
    this.bytes += typeof value === 'string' ? VALUE_BYTES + value.length : VALUE_BYTES
    if (typeof value !== 'object' || value === null) return value
    checkDepth(depth)
    if (type?.kind === 'string') return this.#copyDocument(value, type, depth)
    if (isRecord(value)) return this.#copyRecord(value, type, depth)
    if (value instanceof Date) return new Date(value)
    if (value instanceof Uint8Array) return this.#copyBytes(value)
    if (value instanceof Variant) return new Variant(this.#copyBytes(value.metadata), this.#copyBytes(value.value))
    const [first, second] = type ? childTypes(type) : []
    if (isList(value)) return Array.from(value, (element) => this.#copy(element, first, depth + 1))
    if (!(value instanceof Map)) return value
    return new Map(
      Array.from(value, ([key, item]) => [this.#copy(key, first, depth + 1), this.#copy(item, second, depth + 1)]),
    )
  }

  /** An object in a text column is refused, or asked for its JSON, which a copy of a class's might not give alike. */
  #copyDocument(value: object, text: DataType, depth: number): unknown {
    const copy = (member: unknown): unknown => this.#copy(member, text, depth + 1)
    if (Array.isArray(value)) return value.map(copy)
    if (Object.getPrototypeOf(value) !== Object.prototype) return value
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, copy(member)]))
  }

  #copyRecord(record: Record<string, unknown>, type: DataType | undefined, depth: number): object {
    const struct = type?.kind === 'struct' ? type : undefined
    const copy: Record<string, unknown> = {}
    for (const name of memberNames(record, struct)) {
      const value = record[name]
      const inner = struct && typeof value === 'object' ? findField(struct, name)?.type : undefined
      setOwn(copy, name, this.#copy(value, type?.kind === 'map' ? type.valueType : inner, depth + 1))
    }
    return copy
  }

  #copyBytes(bytes: Uint8Array): Uint8Array {
    this.bytes += bytes.length
    return new Uint8Array(bytes)
  }
}
