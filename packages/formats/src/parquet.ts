import type { StructType } from '@siltlake/core/internal'
import { fileError, type InputFile, type Source, startsWith } from './input.ts'
import type { OpenOptions } from './options.ts'
import { fitBatch } from './rescue.ts'
import type { Batches } from './text/lines.ts'

// parquet-io is imported on demand, so that a command on text files does not wait for it.

export async function openParquetFile(file: InputFile, { signal, rescue }: OpenOptions): Promise<Source> {
  if (file.size >= 2 && startsWith(await file.read(0, 2, signal), '\x1f\x8b'))
    throw fileError(file, 'Parquet cannot be read through gzip; unpack it')
  const { fileSchema, openParquet, planRead, readBatches } = await import('@siltlake/parquet-io/internal')
  const parquet = await openParquet(file, { signal })
  const schema = fileSchema(parquet)
  return {
    schema,
    async *batches(wanted) {
      for await (const batch of readBatches(parquet, planRead(parquet, schema), { signal }))
        yield fitBatch(batch, wanted, rescue)
    },
  }
}

export async function* encodeParquet(schema: StructType, batches: Batches): AsyncGenerator<Uint8Array> {
  const { writeBatches } = await import('@siltlake/parquet-io/internal')
  yield* writeBatches(schema, batches)
}
