import type { StructType } from '@siltlake/core/internal'
import { encodeArrow } from './arrow/write.ts'
import { encodeCsv } from './csv/write.ts'
import { encodeJson, encodeJsonLines } from './json/write.ts'
import { checkChoice, type FormatBatchesOptions, FORMATS, type OutputFormat } from './options.ts'
import { encodeParquet } from './parquet.ts'
import type { Batches } from './text/lines.ts'

const ENCODERS = {
  csv: encodeCsv,
  json: encodeJson,
  jsonl: encodeJsonLines,
  arrow: encodeArrow,
  parquet: encodeParquet,
}

/** The bytes of one file. Every batch has the columns of `schema`. */
export function encodeBatches(
  schema: StructType,
  batches: Batches,
  format: OutputFormat,
  options: Pick<FormatBatchesOptions, 'escapeFormulas'> = {},
): AsyncGenerator<Uint8Array> {
  checkChoice('format', format, FORMATS)
  return ENCODERS[format](schema, batches, options.escapeFormulas ?? false)
}
