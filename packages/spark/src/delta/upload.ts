import { randomUUID } from 'node:crypto'
import {
  type Batch,
  batchBytes,
  type BatchStream,
  castBatchExactly,
  concatBatches,
  DeltaError,
  emptyBatch,
  field,
  makeColumn,
  type OperationOptions,
  structType,
  type StructType,
  throwIfAborted,
} from '@siltlake/core/internal'
import type { Connection } from '../connection.ts'

/** The rows go in one message, which Spark takes up to 128 MiB, and then lie in the driver's memory. */
const MAX_UPLOAD_BYTES = 64 * 2 ** 20
/** What Spark spends on each value besides its bytes. */
const BYTES_PER_VALUE = 8

export interface Upload {
  /** A temporary view, which goes when the session does. */
  readonly view: string
  /** An extra column that numbers the rows. */
  readonly position: string
}

/** Sends rows to the cluster as Arrow data of the given types. A value that would change is an error. */
export async function upload(
  connection: Connection,
  rows: BatchStream,
  schema: StructType,
  options: OperationOptions,
): Promise<Upload> {
  const { length, columns } = await gather(rows, schema, options)
  const view = `silt_${randomUUID().replaceAll('-', '')}`
  const position = `${view}_row`
  const numbers = makeColumn({ kind: 'integer' }, length, { values: Int32Array.from({ length }, (_, row) => row) })
  const numbered = structType([...schema.fields, field(position, numbers.type)])
  await connection.createView(view, { schema: numbered, length, columns: [...columns, numbers] }, options)
  return { view, position }
}

async function gather({ batches }: BatchStream, schema: StructType, { signal }: OperationOptions): Promise<Batch> {
  const parts = [emptyBatch(schema)]
  let bytes = 0
  for await (const batch of batches) {
    throwIfAborted(signal)
    const part = castBatchExactly(batch, schema)
    parts.push(part)
    bytes += batchBytes(part) + part.length * (part.columns.length + 1) * BYTES_PER_VALUE
    if (bytes <= MAX_UPLOAD_BYTES) continue
    const message = `At most ${MAX_UPLOAD_BYTES / 2 ** 20} MiB of rows can be sent to Spark. Write them to a table that the cluster can read, and run MERGE INTO … USING that table`
    throw new DeltaError('LIMIT_EXCEEDED', message)
  }
  return concatBatches(parts)
}
