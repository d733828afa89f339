import {
  checkOptions,
  DeltaError,
  loadArrow,
  type OperationOptions,
  quote,
  requireField,
  type StructType,
  structType,
} from '@siltlake/core/internal'
import type { RecordBatch } from 'apache-arrow'
import { readBatches } from './batches.ts'
import { fileSchema } from './file-schema.ts'
import { openParquet, type ParquetFile } from './file.ts'
import { planRead } from './plan.ts'
import { type ByteSource, bytesSource } from './source.ts'

export interface ReadParquetOptions extends OperationOptions {
  /** The top-level columns to read, in this order. Names ignore case. By default, all. */
  readonly columns?: readonly string[]
}

/**
 * Streams a Parquet file as Arrow batches, one for each row group. Only the bytes of the wanted columns are fetched.
 * Columns have their own Delta types, or the narrowest that hold them.
 */
export async function* readParquet(
  source: Uint8Array | ByteSource,
  options: ReadParquetOptions = {},
): AsyncIterable<RecordBatch> {
  checkOptions('readParquet', options, ['columns'])
  const { columns, signal, onProgress } = options
  const file = await openParquet(toSource(source), { signal })
  const plan = planRead(file, columns === undefined ? fileSchema(file) : selectColumns(file, columns))
  const { batchToArrow } = await loadArrow()
  let done = 0
  for await (const batch of readBatches(file, plan, { signal })) {
    done += batch.length
    onProgress?.({ phase: 'read', unit: 'rows', done, total: file.numRows })
    yield batchToArrow(batch)
  }
}

function toSource(source: Uint8Array | ByteSource): ByteSource {
  if (source instanceof Uint8Array) return bytesSource(source)
  if (typeof source?.read === 'function' && Number.isSafeInteger(source.size) && source.size >= 0) return source
  throw new DeltaError('INVALID_ARGUMENT', 'readParquet takes a Uint8Array, or an object with name, size and read')
}

/** Other columns may have types that Delta lacks. */
function selectColumns(file: ParquetFile, columns: readonly string[]): StructType {
  if (!Array.isArray(columns) || columns.some((name) => typeof name !== 'string')) {
    throw new DeltaError('INVALID_ARGUMENT', 'The columns of readParquet must be an array of names')
  }
  const all = structType(
    file.root.children.map(({ name }) => ({ name, type: { kind: 'void' }, nullable: true, metadata: {} })),
  )
  const names = new Set<string>()
  for (const column of columns) {
    const { name } = requireField(all, column)
    if (names.has(name)) throw new DeltaError('INVALID_ARGUMENT', `The column ${quote(name)} is asked for twice`)
    names.add(name)
  }
  const kept = fileSchema(file, (name) => names.has(name))
  return structType([...names].map((name) => requireField(kept, name)))
}
