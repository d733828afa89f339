import { MAGIC, Repetition } from '../format.ts'
import type { Bound } from './byte-bounds.ts'
import { ByteSink } from './byte-sink.ts'
import { type StoredType, storedType } from './physical-types.ts'
import type { SchemaNode } from './schema-tree.ts'
import { type ThriftFields, writeStruct } from './thrift-writer.ts'

export interface ChunkStatistics {
  readonly nullCount?: number
  readonly nanCount?: number
  readonly min?: Bound
  readonly max?: Bound
}

/** A column chunk as a footer describes it. Offsets count from the row group's first byte, so the group can move. */
export interface ChunkMetadata {
  readonly type: number
  readonly path: readonly string[]
  readonly codec: number
  readonly encodings: readonly number[]
  /** Tells readers when the dictionary covers every page, so that they can filter by it. */
  readonly pageCounts?: readonly { readonly type: number; readonly encoding: number; readonly count: number }[]
  readonly numValues: number
  readonly size: number
  readonly uncompressedSize: number
  readonly dictionaryOffset?: number
  readonly dataOffset: number
  readonly statistics?: ChunkStatistics
}

export interface PlacedRowGroup {
  /** Its first byte in the file. */
  readonly offset: number
  readonly numRows: number
  readonly chunks: readonly ChunkMetadata[]
}

interface SchemaElement extends StoredType {
  readonly name: string
  readonly repetition?: number
  readonly childCount?: number
  readonly fieldId?: number
}

/** parquet-mr ignores the string statistics of a file whose writer is not named in this form. */
const CREATED_BY = 'siltlake version 0.1.0 (build js)'
const FORMAT_VERSION = 1
const TYPE_DEFINED_ORDER = 1

/** The end of a file: its metadata, the size of that, and the magic number. */
export function encodeFooter(
  columns: readonly SchemaNode[],
  groups: readonly PlacedRowGroup[],
  keyValues: Readonly<Record<string, string>>,
): Uint8Array {
  const elements: SchemaElement[] = [{ name: 'schema', childCount: columns.length }, ...columns.flatMap(elementsOf)]
  const leaves = elements.filter((element) => element.physical !== undefined)
  const numRows = sum(groups, (group) => group.numRows)
  const sink = new ByteSink()
  writeStruct(sink, (file) =>
    file
      .i32(1, FORMAT_VERSION)
      .structs(2, elements, writeElement)
      .i64(3, numRows)
      .structs(4, groups, writeRowGroup)
      .structs(5, Object.entries(keyValues), (pair, [key, value]) => pair.binary(1, key).binary(2, value))
      .binary(6, CREATED_BY)
      .structs(7, leaves, (order) => order.struct(TYPE_DEFINED_ORDER)),
  )
  sink.int32(sink.length)
  sink.int32(MAGIC)
  return sink.take()
}

function elementsOf({
  name,
  type,
  optional,
  fieldId,
  repeatedGroup,
  children,
  isVariant,
}: SchemaNode): SchemaElement[] {
  const stored = storedType(isVariant ? { kind: 'variant' } : type)
  const own = { name, fieldId, repetition: optional ? Repetition.OPTIONAL : Repetition.REQUIRED, ...stored }
  if (children.length === 0) return [own]
  const childCount = children.length
  const inner = children.flatMap(elementsOf)
  if (repeatedGroup === undefined) return [{ ...own, childCount }, ...inner]
  return [{ ...own, childCount: 1 }, { name: repeatedGroup, repetition: Repetition.REPEATED, childCount }, ...inner]
}

function writeElement(fields: ThriftFields, element: SchemaElement): void {
  fields
    .i32(1, element.physical)
    .i32(2, element.length)
    .i32(3, element.repetition)
    .binary(4, element.name)
    .i32(5, element.childCount)
    .i32(6, element.converted)
    .i32(7, element.decimal?.scale)
    .i32(8, element.decimal?.precision)
    .i32(9, element.fieldId)
  if (element.logical) fields.struct(10, element.logical)
}

function writeRowGroup(fields: ThriftFields, { offset, numRows, chunks }: PlacedRowGroup): void {
  const size = sum(chunks, (chunk) => chunk.size)
  const uncompressedSize = sum(chunks, (chunk) => chunk.uncompressedSize)
  fields
    .structs(1, chunks, (column, chunk) => column.i64(2, 0).struct(3, (inner) => writeChunk(inner, chunk, offset)))
    .i64(2, uncompressedSize)
    .i64(3, numRows)
    .i64(5, offset)
    .i64(6, size)
}

function writeChunk(fields: ThriftFields, chunk: ChunkMetadata, base: number): void {
  const { dictionaryOffset, statistics, pageCounts } = chunk
  fields
    .i32(1, chunk.type)
    .i32s(2, chunk.encodings)
    .strings(3, chunk.path)
    .i32(4, chunk.codec)
    .i64(5, chunk.numValues)
    .i64(6, chunk.uncompressedSize)
    .i64(7, chunk.size)
    .i64(9, base + chunk.dataOffset)
    .i64(11, dictionaryOffset === undefined ? undefined : base + dictionaryOffset)
  if (statistics) fields.struct(12, (inner) => writeStatistics(inner, statistics))
  if (pageCounts) {
    fields.structs(13, pageCounts, (inner, pages) =>
      inner.i32(1, pages.type).i32(2, pages.encoding).i32(3, pages.count),
    )
  }
}

function writeStatistics(fields: ThriftFields, { nullCount, nanCount, min, max }: ChunkStatistics): void {
  fields.i64(3, nullCount).binary(5, max?.bytes).binary(6, min?.bytes).bool(7, max?.exact).bool(8, min?.exact)
  fields.i64(9, nanCount)
}

function sum<Item>(items: readonly Item[], measure: (item: Item) => number): number {
  return items.reduce((total, item) => total + measure(item), 0)
}
