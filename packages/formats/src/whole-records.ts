import { defineTask } from '@siltlake/compute/internal'
import {
  type Column,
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
import { mapPieces } from './plain/lines.ts'
import { run } from './plain/variant-task.ts'
import { readText } from './text/decode.ts'

const variantTask = defineTask(run, import.meta.url, './plain/variant-task.js')

function variantSchema(column: string): StructType {
  return structType([field(column, { kind: 'variant' })])
}

/** Each JSON record as one variant, whatever kinds its fields have. */
export function jsonAsVariants(file: InputFile, column: string, options: OpenOptions): Source {
  return {
    schema: variantSchema(column),
    async *batches(schema) {
      for await (const variants of variantsOf(file, options))
        yield { schema, length: variants.length, columns: [variants] }
    },
  }
}

/** Workers take the records while each is a line of its own, and the general parser takes the rest. */
async function* variantsOf(file: InputFile, options: OpenOptions): AsyncGenerator<Column> {
  if (options.encoding !== undefined) return yield* generalVariants(file, 0, options)
  let done = 0
  for await (const variants of mapPieces(file, 0, variantTask, (parts) => parts, options.signal)) {
    if (!variants) return yield* generalVariants(file, done, options)
    done += variants.length
    yield variants
  }
}

async function* generalVariants(file: InputFile, skip: number, options: OpenOptions): AsyncGenerator<Column> {
  for await (const { texts, lines } of readRecords(file, readText(file, options))) {
    const skipped = Math.min(skip, texts.length)
    skip -= skipped
    const builder = new VariantBuilder()
    const parser = new VariantJsonParser(builder)
    try {
      for (const text of texts.slice(skipped)) {
        parser.parse(encodeUtf8(text))
        builder.endRow()
      }
    } catch (error) {
      if (!(error instanceof DeltaError)) throw error
      throw fileError(file, error.message, { line: lines[skipped + builder.length] }, error.code)
    }
    yield builder.finish()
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
