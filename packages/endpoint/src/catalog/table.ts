import {
  type DataType,
  field,
  fromScalars,
  type Scalar,
  structType,
  type Batch,
  type StructType,
} from '@siltlake/core/internal'
import { parseDataType } from '@siltlake/expr/internal'
import type { Listing } from './listing.ts'

export interface SystemTable {
  readonly schema: StructType
  read(listing: Listing): Promise<Batch>
}

/** A value that every row has, or how a row's is found. */
type Source<Item> = Scalar | ((item: Item, listing: Listing) => Scalar | undefined)

/** Columns by their SQL type, then by their names. Several names between spaces share one source. */
export type Columns<Item> = Readonly<Record<string, Readonly<Record<string, Source<Item>>>>>

export function table<Item>(
  items: (listing: Listing) => readonly Item[] | Promise<readonly Item[]>,
  columns: Columns<Item>,
): SystemTable {
  const all = Object.entries(columns).flatMap(([type, sources]) =>
    Object.entries(sources).flatMap(([names, source]) =>
      names.split(' ').map((name): [string, DataType, Source<Item>] => [name, parseDataType(type), source]),
    ),
  )
  const schema = structType(all.map(([name, type]) => field(name, type)))
  return {
    schema,
    async read(listing) {
      const rows = await items(listing)
      const scalars = (source: Source<Item>): Scalar[] =>
        rows.map((row) => (typeof source === 'function' ? (source(row, listing) ?? null) : source))
      return { schema, length: rows.length, columns: all.map(([, type, source]) => fromScalars(type, scalars(source))) }
    },
  }
}
