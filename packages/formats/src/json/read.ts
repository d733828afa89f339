import { fromScalars, type Scalar, structType } from '@siltlake/core/internal'
import { fileError, type InputFile, type Source } from '../input.ts'
import type { ReadFilesOptions } from '../options.ts'
import { misfit, statedSpelling } from '../text/cells.ts'
import { readText } from '../text/decode.ts'
import { type Members, showJson } from './parser.ts'
import { readRecords } from './records.ts'
import { jsonConverter, Misfit } from './scalars.ts'
import { Shape } from './shape.ts'

/** Bounds the nulls that a run of short records makes when the file as a whole has many keys. */
const MAX_CELLS = 2 ** 20

/** Reads JSON and JSON Lines alike, as files are often named for the other. */
export async function openJson(file: InputFile, options: ReadFilesOptions): Promise<Source> {
  const shape = new Shape(file, [], options.schema)
  let count = 0
  for await (const { records, lines } of readRecords(file, readText(file, options))) {
    records.forEach((record, at) => shape.add(record, lines[at]))
    count += records.length
  }
  const type = shape.type()
  return {
    schema: count > 0 && type.kind === 'struct' ? type : structType([]),
    async *batches(schema) {
      const convert = jsonConverter(schema, statedSpelling(options), [])
      const step = Math.ceil(MAX_CELLS / (schema.fields.length + 1))
      const toRow = (record: Members, line: number): Scalar => {
        try {
          return convert(record)
        } catch (error) {
          if (!(error instanceof Misfit)) throw error
          if (error.path.length === 0) throw fileError(file, error.message, { line })
          throw misfit(file, line, error.path.join('.'), showJson(error.value), error.type, error.message)
        }
      }
      for await (const { records, lines } of readRecords(file, readText(file, options))) {
        for (let start = 0; start < records.length; start += step) {
          const rows = records.slice(start, start + step).map((record, at) => toRow(record, lines[start + at]))
          yield { schema, length: rows.length, columns: fromScalars(schema, rows).children }
        }
      }
    },
  }
}
