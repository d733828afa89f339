import {
  DeltaError,
  encodeUtf8,
  field,
  makeColumn,
  structType,
  type StructType,
  VariantBuilder,
  VariantJsonParser,
} from '@siltlake/core/internal'
import { toVariantColumn } from '@siltlake/variant/internal'
import { settle } from './guess.ts'
import { fileError, type InputFile, type Source } from './input.ts'
import { readRecords } from './json/records.ts'
import type { OpenOptions } from './options.ts'
import { readText } from './text/decode.ts'

function variantSchema(column: string): StructType {
  return structType([field(column, { kind: 'variant' })])
}

/** Each JSON record as one variant, whatever kinds its fields have. */
export function jsonAsVariants(file: InputFile, column: string, options: OpenOptions): Source {
  return {
    schema: variantSchema(column),
    async *batches(schema) {
      for await (const { texts, lines } of readRecords(file, readText(file, options))) {
        const builder = new VariantBuilder()
        const parser = new VariantJsonParser(builder)
        try {
          for (const text of texts) {
            parser.parse(encodeUtf8(text))
            builder.endRow()
          }
        } catch (error) {
          if (!(error instanceof DeltaError)) throw error
          throw fileError(file, error.message, { line: lines[builder.length] }, error.code)
        }
        yield { schema, length: texts.length, columns: [builder.finish()] }
      }
    },
  }
}

/** Each row of a file that has columns as one variant object. */
export function rowsAsVariants(source: Source, column: string): Source {
  return {
    schema: variantSchema(column),
    warnings: source.warnings,
    async *batches(schema) {
      for await (const batch of source.batches(settle(source.schema))) {
        const rows = makeColumn(batch.schema, batch.length, { children: batch.columns })
        yield { schema, length: batch.length, columns: [toVariantColumn(rows)] }
      }
    },
  }
}
