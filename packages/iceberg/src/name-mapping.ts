// https://iceberg.apache.org/spec/#name-mapping-serialization
import type { DataType } from '@siltlake/core/internal'
import { type NestedIds, nestedIdsOf, nestedSteps, type TableLayout } from '@siltlake/log/internal'
import type { FileField } from '@siltlake/parquet-io/internal'
import { idOf } from './schema.ts'

export const NAME_MAPPING_KEY = 'schema.name-mapping.default'

interface MappedName {
  'field-id': number
  names: string[]
  fields?: MappedName[]
}

type Names = Map<string, { id?: number; readonly inner: Names }>

/** Ids from here up stand for stored fields that no column has. */
const FIRST_STRAY_ID = 2 ** 30
/** A column that got such a name came after column mapping, so every file has its id. */
const GENERATED_NAME = /^col-[\da-f-]{36}$/

/**
 * How to find the columns in files that have no field ids, as those from before column mapping. It also names what
 * these files hold and the table has dropped, since PyIceberg refuses a file with a field that it cannot look up.
 */
export class NameMapping {
  readonly #layout: TableLayout
  readonly #names: Names = new Map()
  readonly #ids = new Set<number>()

  /** `earlier` is the mapping of the parent snapshot. */
  constructor(layout: TableLayout, earlier = '[]') {
    this.#layout = layout
    this.#addColumns(this.#names, layout.schema, {}, '')
    this.#addEarlier(this.#names, JSON.parse(earlier) as MappedName[])
  }

  addStored(fields: readonly FileField[], names = this.#names): void {
    for (const field of fields) {
      const inner = this.#add(names, field.name)
      if (field.kind !== 'leaf') this.addStored(field.children, inner)
    }
  }

  toString(): string {
    let strayId = FIRST_STRAY_ID
    const list = (names: Names): MappedName[] =>
      Array.from(names, ([name, { id = strayId++, inner }]) => ({
        'field-id': id,
        names: [name],
        fields: inner.size > 0 ? list(inner) : undefined,
      }))
    return JSON.stringify(list(this.#names))
  }

  #addColumns(names: Names, type: DataType, ids: NestedIds, prefix: string): void {
    for (const field of type.kind === 'struct' ? type.fields : [])
      this.#addColumns(
        this.#add(names, this.#layout.physicalName(field), idOf(field)),
        field.type,
        nestedIdsOf(field),
        '',
      )
    for (const [step, inner] of nestedSteps(type))
      this.#addColumns(this.#add(names, step, ids[prefix + step]), inner, ids, `${prefix}${step}.`)
  }

  #addEarlier(names: Names, earlier: readonly MappedName[]): void {
    for (const {
      'field-id': id,
      names: [name],
      fields = [],
    } of earlier) {
      const isFree = id < FIRST_STRAY_ID && !this.#ids.has(id)
      if (!GENERATED_NAME.test(name)) this.#addEarlier(this.#add(names, name, isFree ? id : undefined), fields)
    }
  }

  /** The first to add a name gives it its id. Returns the names inside it. */
  #add(names: Names, name: string, id?: number): Names {
    const entry = names.get(name) ?? { id, inner: new Map() }
    names.set(name, entry)
    if (entry.id !== undefined) this.#ids.add(entry.id)
    return entry.inner
  }
}
