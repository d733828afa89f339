import {
  type Batch,
  batchFromRows,
  bitmapBytes,
  castBatchExactly,
  childTypes,
  type DataType,
  DeltaError,
  findField,
  formatPath,
  fullBitmap,
  inferSchema,
  memberNames,
  sameName,
  setBit,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { type Chunk, CHUNK_ROWS } from './rows/input.ts'
import type { OmittedRows } from './rows/row-rules.ts'
import type { TableDefinition } from './table-definition.ts'

/** Rows in the table's own types. */
export interface Conformed {
  readonly batch: Batch
  readonly omitted: OmittedRows
}

/** How many objects of a stream are held back while one of their columns has shown nothing but nulls. */
const MOST_UNTYPED_ROWS = 100_000

/**
 * Converts data to the table's schema, and refuses what would lose something. Where the schema follows the data,
 * `beforeChange` is awaited before each change to it.
 */
export async function* conform(
  chunks: AsyncIterable<Chunk>,
  definition: TableDefinition,
  beforeChange: () => Promise<void>,
): AsyncGenerator<Conformed> {
  async function use(schema: StructType): Promise<StructType> {
    if (schema !== definition.schema) await beforeChange()
    definition.adopt(schema)
    return definition.schema as StructType
  }

  let waiting: readonly unknown[] = []
  let untyped: string[] | undefined
  for await (const chunk of chunks) {
    if ('batch' in chunk) {
      const { batch } = chunk
      if (batch.schema.fields.length === 0 && batch.length === 0) continue
      const schema = definition.follows ? await use(definition.merged(batch.schema)) : (definition.schema as StructType)
      yield {
        batch: castBatchExactly(batch, schema),
        omitted: ({ name }) => (findField(batch.schema, name) ? null : fullBitmap(batch.length)),
      }
      if (waiting.length === 0) continue
    }
    const rows = 'rows' in chunk ? (waiting.length > 0 ? [...waiting, ...chunk.rows] : chunk.rows) : waiting
    if (rows.length === 0) continue
    let schema = definition.schema as StructType
    if (definition.follows) {
      const wanted = definition.merged(inferSchema(rows, definition.schema))
      untyped = newVoid(wanted, definition.schema, [])
      waiting = untyped ? rows : []
      if (waiting.length > MOST_UNTYPED_ROWS) break
      if (untyped) continue
      schema = await use(wanted)
    }
    for (let at = 0; at < rows.length; at += CHUNK_ROWS) {
      const some = rows.slice(at, at + CHUNK_ROWS) as Record<string, unknown>[]
      yield { batch: batchFromRows(schema, some), omitted: omittedFrom(some) }
    }
  }
  if (!untyped) return
  const column = formatPath(untyped)
  throw new DeltaError(
    'INVALID_SCHEMA',
    `The column ${column} has no value to take a type from; give the table a schema`,
    { column },
  )
}

export function omittedFrom(rows: readonly Record<string, unknown>[]): OmittedRows {
  return (field) => {
    const struct = structType([field])
    let omitted: Uint8Array | null = null
    for (const [index, row] of rows.entries()) {
      const given = memberNames(row, struct).some((key) => sameName(key, field.name) && row[key] !== undefined)
      if (!given) setBit((omitted ??= new Uint8Array(bitmapBytes(rows.length))), index)
    }
    return omitted
  }
}

/** The path of the first `void`, or struct with no fields, that `known` does not have already. */
function newVoid(type: DataType, known: DataType | undefined, path: string[]): string[] | undefined {
  if (type.kind === 'void' || (type.kind === 'struct' && type.fields.length === 0 && path.length > 0))
    return known ? undefined : path
  const knownChildren = known ? childTypes(known) : []
  for (const [index, child] of childTypes(type).entries()) {
    const found = newVoid(
      child,
      knownChildren[index],
      type.kind === 'struct' ? [...path, type.fields[index].name] : path,
    )
    if (found) return found
  }
  return undefined
}
