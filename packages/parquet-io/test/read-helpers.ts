import { readFileSync } from 'node:fs'
import {
  concatBytes,
  type DataType,
  encodeUtf8,
  field,
  fromScalars,
  makeColumn,
  type Scalar,
  type StructType,
  structType,
  toScalars,
} from '@siltlake/core/internal'
import {
  bytesSource,
  fileSchema,
  openParquet,
  type ParquetFile,
  type PlanOptions,
  planRead,
  readBatches,
  writeBatches,
} from '@siltlake/parquet-io/internal'
import { collect } from '@siltlake/testkit'

/** The fixtures that hold the same rows in different encodings and codecs. */
export const ENCODED = [
  'plain-v1',
  'dictionary-v1-snappy',
  'dictionary-v2-zstd',
  'delta-v2',
  'split-v1-lz4',
  'plain-v2-brotli',
  'checksums-v1-gzip',
]

export function fixture(name: string): Uint8Array {
  return new Uint8Array(readFileSync(new URL(`fixtures/read/${name}.parquet`, import.meta.url)))
}

export function open(bytes: Uint8Array): Promise<ParquetFile> {
  return openParquet(bytesSource(bytes, 'test.parquet'))
}

export function struct(fields: Record<string, DataType>): StructType {
  return structType(Object.entries(fields).map(([name, type]) => field(name, type)))
}

export async function readRows(bytes: Uint8Array, wanted?: StructType, options?: PlanOptions): Promise<Scalar[]> {
  const file = await open(bytes)
  const batches = await collect(readBatches(file, planRead(file, wanted ?? fileSchema(file), options)))
  return batches.flatMap(({ schema, length, columns }) => toScalars(makeColumn(schema, length, { children: columns })))
}

export async function written(
  schema: StructType,
  rows: readonly Scalar[],
  options?: Parameters<typeof writeBatches>[2],
): Promise<Uint8Array> {
  const batch = { schema, length: rows.length, columns: fromScalars(schema, rows).children }
  return concatBytes(await collect(writeBatches(schema, [batch], options)))
}

/** A Thrift struct by field id. */
export interface Thrift {
  [id: number]: number | boolean | string | Uint8Array | Thrift | Thrift[] | undefined
}

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) | 128, ...varint(Math.floor(value / 128))]
}

function thrift(fields: Thrift): number[] {
  const encoded = Object.entries(fields).flatMap(([key, value]) => {
    const id = varint(2 * Number(key))
    if (value === undefined) return []
    if (typeof value === 'boolean') return [value ? 1 : 2, ...id]
    if (typeof value === 'number') return [6, ...id, ...varint(value < 0 ? -2 * value - 1 : 2 * value)]
    if (Array.isArray(value)) return [9, ...id, 0xfc, ...varint(value.length), ...value.flatMap(thrift)]
    const bytes = typeof value === 'string' ? encodeUtf8(value) : value
    return bytes instanceof Uint8Array ? [8, ...id, ...varint(bytes.length), ...bytes] : [12, ...id, ...thrift(bytes)]
  })
  return [...encoded, 0]
}

export function int32s(...values: number[]): Uint8Array {
  return new Uint8Array(Int32Array.from(values).buffer)
}

/** Levels as a version 1 page holds them, each in a run of its own. */
export function levelRuns(...levels: number[]): number[] {
  return [...int32s(2 * levels.length), ...levels.flatMap((level) => [2, level])]
}

/** One column chunk of one version 1 page. The Thrift members add to or replace what is worked out. */
export interface RawChunk {
  physical?: number
  count: number
  body: Iterable<number>
  pageHeader?: Thrift
  dataHeader?: Thrift
  meta?: Thrift
}

export function withFooter(data: Iterable<number>, footer: number[], magic = 'PAR1'): Uint8Array {
  return Uint8Array.from([...encodeUtf8(magic), ...data, ...footer, ...int32s(footer.length), ...encodeUtf8(magic)])
}

/** A file that no current writer would make. `schema` lists the elements under a root with one field. */
export function rawFile(schema: Thrift[], rows: number, chunks: RawChunk[], footer: Thrift = {}): Uint8Array {
  const data: number[] = []
  const columns = chunks.map(({ physical = 1, count, body, pageHeader, dataHeader, meta }) => {
    const bytes = [...body]
    const header = { 1: 0, 2: bytes.length, 3: bytes.length, 5: { 1: count, 2: 0, 3: 3, 4: 3, ...dataHeader } }
    const page = [...thrift({ ...header, ...pageHeader }), ...bytes]
    const start = 4 + data.length
    data.push(...page)
    return { 3: { 1: physical, 4: 0, 5: count, 6: page.length, 7: page.length, 9: start, ...meta } }
  })
  return withFooter(
    data,
    thrift({ 2: [{ 4: 'root', 5: 1 }, ...schema], 3: rows, 4: [{ 1: columns, 3: rows }], ...footer }),
  )
}

export const [REQUIRED, OPTIONAL, REPEATED] = [0, 1, 2]

export function leaf(name: string, repetition: number, physical = 1, more: Thrift = {}): Thrift {
  return { 1: physical, 3: repetition, 4: name, ...more }
}

export function group(name: string, repetition: number, children: number, converted?: number): Thrift {
  return { 3: repetition, 4: name, 5: children, 6: converted }
}
