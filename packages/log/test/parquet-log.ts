import { readFileSync } from 'node:fs'
import { concatBytes, type DataType, fromScalars, getScalar, type Scalar } from '@siltlake/core/internal'
import { parseSchema } from '@siltlake/expr/internal'
import { fileSchema, openParquet, planRead, readBatches, writeBatches } from '@siltlake/parquet-io/internal'
import { collect } from '@siltlake/testkit'

type Members = Record<string, unknown>

export const ADD =
  'path string, partitionValues map<string,string>, size long, modificationTime long, dataChange boolean'
export const STATE = `protocol struct<minReaderVersion int, minWriterVersion int, readerFeatures array<string>, writerFeatures array<string>>,
  metaData struct<id string, schemaString string, partitionColumns array<string>, configuration map<string,string>>`

function toScalar(type: DataType, value: unknown): Scalar {
  if (value == null) return null
  if (type.kind === 'struct') return type.fields.map((f) => toScalar(f.type, (value as Members)[f.name]))
  if (type.kind === 'map') return Object.entries(value)
  return type.kind === 'long' ? BigInt(value as number) : (value as Scalar)
}

function fromScalar(type: DataType, value: Scalar): unknown {
  if (value === null || type.kind !== 'struct') return value
  return Object.fromEntries(type.fields.map((f, i) => [f.name, fromScalar(f.type, (value as Scalar[])[i])]))
}

/** A checkpoint file with just these columns, as another engine might write it. */
export async function parquetOf(columns: string, rows: object[]): Promise<Uint8Array> {
  const schema = parseSchema(columns)
  const valuesOf = (name: string, type: DataType) => rows.map((row) => toScalar(type, (row as Members)[name]))
  async function* batches() {
    yield {
      schema,
      length: rows.length,
      columns: schema.fields.map((f) => fromScalars(f.type, valuesOf(f.name, f.type))),
    }
  }
  return concatBytes(await collect(writeBatches(schema, batches(), {})))
}

/** The values in one column of a checkpoint file, without the nulls. */
export async function checkpointActions(path: string, kind: string): Promise<Members[]> {
  const bytes = new Uint8Array(readFileSync(path))
  const file = await openParquet(
    { name: path, size: bytes.length, read: async (from, to) => bytes.slice(from, to) },
    {},
  )
  const schema = fileSchema(file, (name) => name === kind)
  const batches = await collect(readBatches(file, planRead(file, schema), {}))
  const values = batches.flatMap(({ columns: [column], length }) =>
    Array.from({ length }, (_, row) => fromScalar(column.type, getScalar(column, row))),
  )
  return values.filter((value) => value !== null) as Members[]
}
