// A copy of a file with only some of its columns, made without decoding. Every row keeps its number.
import { Codec, Encoding, MAGIC, PageType, PhysicalType, Repetition } from './format.ts'
import { blame, corrupt } from './read/faults.ts'
import { locateChunk } from './read/fetch.ts'
import type { ParquetFile } from './read/file.ts'
import type { RowGroup } from './read/footer.ts'
import type { ReadPlan } from './read/plan.ts'
import { readSchemaTree, type SchemaNode } from './read/schema-tree.ts'
import { ThriftStruct } from './read/thrift.ts'
import { readRanges } from './splice.ts'
import { ByteSink } from './write/byte-sink.ts'
import { type StructBody, type ThriftFields, writeStruct } from './write/thrift-writer.ts'

export interface Projection {
  /** The places of the kept columns among the file's top-level fields. */
  readonly fields: readonly number[]
  /** The whole of the new file. Of the old one, it reads only the kept chunks. */
  read(signal?: AbortSignal): AsyncIterable<Uint8Array>
}

/** Writes a `ColumnMetaData`. */
type Chunk = StructBody

interface Body {
  readonly elements: readonly StructBody[]
  readonly groups: readonly { readonly numRows: number; readonly size: number; readonly chunks: readonly Chunk[] }[]
  readonly orders?: readonly ThriftStruct[]
  readonly ranges: readonly [number, number][]
}

const FILLER = 'filler'
/** The member of `LogicalType` whose width is the schema's only integer of one byte. */
const INTEGER_TYPE = 10

/** Keeps each top-level column that a plan reads any part of. Page indexes and bloom filters stay behind. */
export function projectFile(file: ParquetFile, plan: ReadPlan): Projection {
  const wanted = new Set(plan.leaves.map(({ index }) => index))
  const { children } = readSchemaTree(file.thrift.structs(2) ?? []).tree
  const isWanted = (node: SchemaNode): boolean => nodesOf(node).some(({ leafIndex = -1 }) => wanted.has(leafIndex))
  const fields = children.flatMap((node, index) => (isWanted(node) ? [index] : []))
  async function* read(signal?: AbortSignal): AsyncGenerator<Uint8Array> {
    const groups = file.rowGroups.filter(({ numRows }) => numRows > 0)
    const nodes = fields.flatMap((index) => nodesOf(children[index]))
    const head = new ByteSink()
    head.int32(MAGIC)
    const body = blame(file.source.name, undefined, () =>
      nodes.length > 0 ? keptBody(file, groups, nodes, head.length) : fillerBody(groups, head),
    )
    yield head.take()
    yield* readRanges(file, body.ranges, signal)
    yield footerOf(file, body, Math.max(1, fields.length))
  }
  return { fields, read }
}

function nodesOf(node: SchemaNode): SchemaNode[] {
  return [node, ...node.children.flatMap(nodesOf)]
}

function keptBody(file: ParquetFile, rowGroups: readonly RowGroup[], nodes: SchemaNode[], offset: number): Body {
  const leaves = nodes.flatMap(({ leafIndex }) => leafIndex ?? [])
  const ranges: [number, number][] = []
  const groups = rowGroups.map(({ numRows, chunks: stored }) => {
    let size = 0
    const chunks = leaves.map((leaf): Chunk => {
      const { start, end, uncompressedSize } = locateChunk(file, stored[leaf])
      const chunk = movedChunk(stored[leaf].struct(3) as ThriftStruct, start, offset)
      const last = ranges.at(-1)
      if (last?.[1] === start) last[1] = end
      else ranges.push([start, end])
      offset += end - start
      size += uncompressedSize
      return chunk
    })
    return { numRows, size, chunks }
  })
  const orders = file.columnOrders && file.thrift.structs(7)
  const elements = nodes.map(
    ({ element }): StructBody =>
      (fields) =>
        copyStruct(fields, element, 'i32'),
  )
  return { elements, groups, ranges, orders: orders && leaves.map((leaf) => orders[leaf]) }
}

function movedChunk(meta: ThriftStruct, from: number, to: number): Chunk {
  const [encodings, path] = [meta.fields[2], meta.fields[3]]
  if (!Array.isArray(encodings) || !encodings.every((item) => typeof item === 'number'))
    corrupt("a chunk's encodings are missing")
  if (!Array.isArray(path) || !path.every((item) => item instanceof Uint8Array)) corrupt("a chunk's path is missing")
  const data = Math.max(from, meta.count(9, "a chunk's offset"))
  const statistics = meta.struct(12)
  return (fields) => {
    fields.i32(1, meta.number(1)).i32s(2, encodings).strings(3, path).i32(4, meta.number(4))
    fields
      .i64(5, meta.number(5))
      .i64(6, meta.number(6) ?? 0)
      .i64(7, meta.number(7))
    fields.i64(9, to + data - from).i64(11, data > from ? to : undefined)
    if (statistics) fields.struct(12, (inner) => copyStruct(inner, statistics, 'i64'))
  }
}

/** A file must have a column, so one that is only counted gets one of nulls. Its pages go into `sink`. */
function fillerBody(rowGroups: readonly RowGroup[], sink: ByteSink): Body {
  const groups = rowGroups.map(({ numRows }) => {
    const start = sink.length
    writeNullPage(sink, numRows)
    const size = sink.length - start
    const chunk: Chunk = (fields) => {
      fields.i32(1, PhysicalType.INT32).i32s(2, [Encoding.PLAIN, Encoding.RLE]).strings(3, [FILLER])
      fields.i32(4, Codec.UNCOMPRESSED).i64(5, numRows).i64(6, size).i64(7, size).i64(9, start)
    }
    return { numRows, size, chunks: [chunk] }
  })
  const element: StructBody = (fields) =>
    fields.i32(1, PhysicalType.INT32).i32(3, Repetition.OPTIONAL).binary(4, FILLER)
  return { elements: [element], groups, ranges: [] }
}

/** Its definition levels are one run of zeros. */
function writeNullPage(sink: ByteSink, rows: number): void {
  const run = new ByteSink()
  run.varint(rows * 2)
  run.byte(0)
  const size = 4 + run.length
  writeStruct(sink, (page) => {
    page.i32(1, PageType.DATA_PAGE).i32(2, size).i32(3, size)
    page.struct(5, (data) => data.i32(1, rows).i32(2, Encoding.PLAIN).i32(3, Encoding.RLE).i32(4, Encoding.RLE))
  })
  sink.int32(run.length)
  sink.append(run.written())
}

function footerOf({ numRows, createdBy }: ParquetFile, { elements, groups, orders }: Body, width: number): Uint8Array {
  const root: StructBody = (fields) => fields.binary(4, 'schema').i32(5, width)
  const sink = new ByteSink()
  writeStruct(sink, (file) => {
    file.i32(1, 1).structs(2, [root, ...elements], (fields, element) => element(fields))
    file.i64(3, numRows).structs(4, groups, (fields, group) => {
      fields.structs(1, group.chunks, (column, chunk) => column.i64(2, 0).struct(3, chunk))
      fields.i64(2, group.size).i64(3, group.numRows)
    })
    file.binary(6, createdBy)
    if (orders) file.structs(7, orders, (fields, order) => copyStruct(fields, order, 'i32'))
  })
  sink.int32(sink.length)
  sink.int32(MAGIC)
  return sink.take()
}

/** Reading forgets how wide an integer was, but those of one struct are all alike. None of these structs has a list. */
function copyStruct(fields: ThriftFields, struct: ThriftStruct, width: 'i8' | 'i32' | 'i64', depth = 0): void {
  struct.fields.forEach((value, id) => {
    if (typeof value === 'boolean') fields.bool(id, value)
    else if (typeof value === 'number') fields[width](id, value)
    else if (value instanceof Uint8Array) fields.binary(id, value)
    else if (value instanceof ThriftStruct) {
      const inner = depth === 1 && id === INTEGER_TYPE ? 'i8' : width
      fields.struct(id, (nested) => copyStruct(nested, value, inner, depth + 1))
    }
  })
}
