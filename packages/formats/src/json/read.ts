import {
  arrayType,
  type DataType,
  type DeltaError,
  fromScalars,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { fileError, type InputFile, type Source } from '../input.ts'
import type { OpenOptions } from '../options.ts'
import { type FileBatch, Rescued } from '../rescue.ts'
import { misfit, statedSpelling } from '../text/cells.ts'
import { readText } from '../text/decode.ts'
import { jsonText, type Members, showJson } from './parser.ts'
import { readRecords } from './records.ts'
import { jsonConverter, Misfit, type Rescue } from './scalars.ts'
import { Shape } from './shape.ts'

/** Bounds the nulls that a run of short records makes when the file as a whole has many keys. */
const MAX_CELLS = 2 ** 20

/** Reads JSON and JSON Lines alike, as files are often named for the other. */
export async function openJson(file: InputFile, options: OpenOptions): Promise<Source> {
  const shape = new Shape(file, [], options.schema, options.rescue === 'columns')
  let count = 0
  for await (const { records, lines } of readRecords(file, readText(file, options))) {
    records.forEach((record, at) => shape.add(record, lines[at]))
    count += records.length
  }
  const type = options.rescue ? storable(shape.type()) : shape.type()
  return {
    schema: count > 0 && type?.kind === 'struct' ? type : structType([]),
    async *batches(schema) {
      const convert = recordConverter(file, schema, options)
      const step = Math.ceil(MAX_CELLS / (schema.fields.length + 1))
      for await (const { records, lines } of readRecords(file, readText(file, options))) {
        for (let start = 0; start < records.length; start += step)
          yield convert(records.slice(start, start + step), lines.slice(start, start + step))
      }
    },
  }
}

/** Without the objects that have had no keys, which no column can hold and which are therefore rescued. */
function storable(type: DataType): DataType | undefined {
  if (type.kind === 'array') {
    const element = storable(type.elementType)
    return element && arrayType(element)
  }
  if (type.kind !== 'struct') return type
  const fields = type.fields.flatMap((f) => {
    const kept = storable(f.type)
    return kept ? [{ ...f, type: kept }] : []
  })
  return fields.length > 0 ? structType(fields) : undefined
}

function recordConverter(
  file: InputFile,
  schema: StructType,
  options: OpenOptions,
): (records: readonly Members[], lines: readonly number[]) => FileBatch {
  let rescued: Rescued
  let [row, line] = [0, 0]
  const explain = ({ path, value, type, message }: Misfit): DeltaError =>
    path.length === 0
      ? fileError(file, message, { line })
      : misfit(file, line, path.join('.'), showJson(value), type, message)
  const rescue: Rescue = (path, value, error) =>
    rescued.add(row, path, jsonText(value), error && (() => explain(error).message))
  const convert = jsonConverter(schema, statedSpelling(options), [], options.rescue && rescue)
  return (records, lines) => {
    rescued = new Rescued()
    try {
      const rows = records.map((record, at) => {
        row = at
        line = lines[at]
        return convert(record)
      })
      return { schema, length: rows.length, columns: fromScalars(schema, rows).children, rescued }
    } catch (error) {
      throw error instanceof Misfit ? explain(error) : error
    }
  }
}
