import { corrupt, unsupported } from './faults.ts'
import { type FileStruct, readFields } from './fields.ts'
import { readSchemaTree } from './schema-tree.ts'
import { ThriftReader, type ThriftStruct } from './thrift.ts'

export interface Footer {
  readonly numRows: number
  readonly rowGroups: readonly RowGroup[]
  readonly keyValues: ReadonlyMap<string, string>
  readonly createdBy: string
  readonly root: FileStruct
  readonly hasFieldIds: boolean
  /** For each leaf, the member of `ColumnOrder` that its statistics follow. */
  readonly columnOrders: readonly number[] | undefined
  /** The `FileMetaData`, by Thrift field id. */
  readonly thrift: ThriftStruct
}

export interface RowGroup {
  readonly numRows: number
  readonly firstRow: number
  /** Each leaf's `ColumnChunk`, which `chunkInfo` checks when the column is read. */
  readonly chunks: readonly ThriftStruct[]
}

export interface ChunkInfo {
  readonly physical: number
  readonly codec: number
  /** Values, nulls and empty lists. */
  readonly entries: number
  readonly start: number
  readonly size: number
  readonly uncompressedSize: number
  /** The total length of byte arrays, where the writer recorded it. */
  readonly byteArraySize: number | undefined
  readonly statistics: ThriftStruct | undefined
}

export function parseFooter(bytes: Uint8Array): Footer {
  const thrift = new ThriftReader(bytes, 'the footer').readStruct()
  if (thrift.has(8)) unsupported('encryption', 'it has encrypted columns, and Parquet encryption is not supported')
  const elements = thrift.structs(2) ?? corrupt('the footer has no schema')
  const { tree, leafCount } = readSchemaTree(elements)

  let numRows = 0
  const rowGroups = (thrift.structs(4) ?? corrupt('the footer has no list of row groups')).map((group) => {
    const chunks = group.structs(1) ?? []
    if (chunks.length !== leafCount) corrupt(`a row group has ${chunks.length} columns, and the schema ${leafCount}`)
    const rowGroup = { numRows: group.count(3, "a row group's number of rows"), firstRow: numRows, chunks }
    numRows += rowGroup.numRows
    return rowGroup
  })
  // Early versions of parquet-rs left the total at 0.
  const stated = thrift.count(3, 'the number of rows')
  if (stated !== numRows && stated !== 0) corrupt(`the footer counts ${stated} rows, and its row groups ${numRows}`)

  const orders = thrift.structs(7)
  return {
    numRows,
    rowGroups,
    keyValues: new Map(thrift.structs(5)?.map((pair) => [pair.text(1) ?? '', pair.text(2) ?? ''])),
    createdBy: thrift.text(6) ?? '',
    root: readFields(tree),
    hasFieldIds: elements.some((element, index) => index > 0 && element.has(9)),
    columnOrders: orders?.length === leafCount ? orders.map((order) => order.member) : undefined,
    thrift,
  }
}

export function chunkInfo(chunk: ThriftStruct): ChunkInfo {
  if (chunk.text(1)) unsupported('externalColumnChunks', 'its data lies in another file, which is not supported')
  const meta = chunk.struct(3) ?? corrupt('a chunk has no metadata')
  const data = meta.count(9, "a chunk's offset")
  // Writers put 0 for a page that is not there.
  const dictionary = meta.number(11) ?? 0
  return {
    physical: meta.count(1, "a chunk's type"),
    codec: meta.count(4, "a chunk's codec"),
    entries: meta.count(5, "a chunk's number of values"),
    start: dictionary > 0 && (dictionary < data || data === 0) ? meta.count(11, "a dictionary's offset") : data,
    size: meta.count(7, "a chunk's size"),
    uncompressedSize: Math.max(0, meta.number(6) ?? 0),
    byteArraySize: meta.struct(16)?.number(1),
    statistics: meta.struct(12),
  }
}

/** Whether `createdBy` names this writer, at an earlier version than the given one or at none. */
export function writtenBefore(createdBy: string, writer: string, version: readonly number[]): boolean {
  return createdBy.startsWith(writer) && isBefore(/version (\S+)/.exec(createdBy)?.[1] ?? '', version)
}

export function isBefore(version: string, other: readonly number[]): boolean {
  const parts = version.split('.').map((part) => Number.parseInt(part, 10) || 0)
  const differences = other.map((part, i) => (parts[i] ?? 0) - part)
  return (differences.find((difference) => difference !== 0) ?? 0) < 0
}
