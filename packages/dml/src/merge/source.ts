import { inBlocks, memoryLimit, Spool, type StoredRows } from '@siltlake/compute/internal'
import {
  type Batch,
  batchFromRows,
  bitmapBytes,
  castBatchExactly,
  checkNames,
  type Column,
  constantColumn,
  field,
  type Field,
  FIELD_KEYS,
  findField,
  inferSchema,
  makeColumn,
  type OperationOptions,
  type Row,
  sameType,
  structType,
  type StructType,
  throwIfAborted,
} from '@siltlake/core/internal'
import { asNewColumns, type Chunk, CHUNK_ROWS, mergeSchemas, omittedFrom } from '@siltlake/write/internal'

const BOOLEAN = { kind: 'boolean' } as const
const FILLED_BY_TABLE = [FIELD_KEYS.generatedAs, FIELD_KEYS.identityStart, FIELD_KEYS.default]

/** The hidden column that is true where a source row gives no value, not even null, for a column that the table fills. */
export function omissionColumn(name: string): string {
  return `\0${name}`
}

/** A merge's source, read once and kept. Later rows may bring new columns, which are null in the earlier ones. */
export class Source implements StoredRows {
  /** The columns that the rows have, without the hidden ones. */
  columns: StructType = structType([])
  /** Whether any rows came as objects, which may leave columns out. */
  hasObjects = false
  readonly #target: StructType
  readonly #filled: readonly Field[]
  /** One for each schema that the rows have had. */
  readonly #spools: Spool[] = []

  /** Objects take the types of the `target` columns that have their keys' names. */
  constructor(target: StructType) {
    this.#target = asNewColumns(target)
    this.#filled = target.fields.filter(({ metadata }) => FILLED_BY_TABLE.some((key) => key in metadata))
  }

  get schema(): StructType {
    return structType([...this.columns.fields, ...this.#filled.map(({ name }) => field(omissionColumn(name), BOOLEAN))])
  }

  get length(): number {
    return this.#spools.reduce((sum, { length }) => sum + length, 0)
  }

  get bytes(): number {
    return this.#spools.reduce((sum, { bytes }) => sum + bytes, 0)
  }

  async read(chunks: AsyncIterable<Chunk>, { signal, onProgress }: OperationOptions): Promise<void> {
    for await (const chunk of chunks) {
      throwIfAborted(signal)
      if ('batch' in chunk) await this.#addBatch(chunk.batch)
      else await this.#addObjects(chunk.rows as Row[])
      onProgress?.({ phase: 'source', unit: 'rows', done: this.length })
    }
  }

  /** Adds columns that are null in every row so far, or makes room in those that there are. */
  extend(incoming: StructType): void {
    checkNames(incoming)
    const merged = asNewColumns(mergeSchemas(this.columns, incoming, { widen: true }))
    if (!sameType(merged, this.columns)) this.columns = merged
  }

  async *batches(): AsyncGenerator<Batch> {
    const { schema } = this
    for (const spool of this.#spools) {
      const isCurrent = sameType(spool.schema, schema)
      for await (const batch of inBlocks(spool.batches(), memoryLimit() / 64))
        yield isCurrent ? batch : castBatchExactly(batch, schema)
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#spools.map((spool) => spool.close()))
  }

  async #addBatch(batch: Batch): Promise<void> {
    this.extend(batch.schema)
    const omissions = this.#filled.map(({ name }) =>
      constantColumn(BOOLEAN, !findField(batch.schema, name), batch.length),
    )
    await this.#store(castBatchExactly(batch, this.columns), omissions)
  }

  async #addObjects(rows: readonly Row[]): Promise<void> {
    this.hasObjects = true
    const seen = inferSchema(rows, mergeSchemas(this.columns, this.#target, { widen: false }))
    this.extend(
      structType(
        seen.fields.map((own) => findField(this.columns, own.name) ?? findField(this.#target, own.name) ?? own),
      ),
    )
    this.extend(seen)
    for (let at = 0; at < rows.length; at += CHUNK_ROWS) {
      const some = rows.slice(at, at + CHUNK_ROWS)
      const omitted = omittedFrom(some)
      const omissions = this.#filled.map((filled) =>
        makeColumn(BOOLEAN, some.length, { values: omitted(filled) ?? new Uint8Array(bitmapBytes(some.length)) }),
      )
      await this.#store(batchFromRows(this.columns, some), omissions)
    }
  }

  async #store({ length, columns }: Batch, omissions: readonly Column[]): Promise<void> {
    const { schema } = this
    let spool = this.#spools.at(-1)
    if (!spool || !sameType(spool.schema, schema)) this.#spools.push((spool = new Spool(schema)))
    await spool.add({ schema, length, columns: [...columns, ...omissions] })
  }
}
