import { type Column, sliceBits } from '@siltlake/core/internal'
import { Encoding, PageType } from '../format.ts'
import { arena } from './arena.ts'
import type { ByteSink } from './byte-sink.ts'
import { buildDictionary } from './dictionary.ts'
import type { Dictionary } from './distinct.ts'
import type { ChunkMetadata } from './footer.ts'
import { bitWidth, writeBitmapHybrid, writeHybrid, writeRepeated } from './hybrid.ts'
import { leafValues, selectValues } from './leaf-values.ts'
import { type Levels, PRESENT } from './levels.ts'
import type { PageWriter } from './page-writer.ts'
import { storedType } from './physical-types.ts'
import { plainEnd, writePlain } from './plain.ts'
import type { SchemaNode } from './schema-tree.ts'
import { type LeafSummary, summarize } from './statistics.ts'

/** Small enough that a page is still in the processor's cache when it is compressed. */
const PAGE_BYTES = 256 << 10
const PAGE_ENTRIES = 128 << 10

export interface EncodedChunk {
  readonly metadata: ChunkMetadata
  readonly summary: LeafSummary
}

/** A place in a chunk: so many entries, of which so many have a value. */
interface Position {
  readonly entry: number
  readonly value: number
}

/** Writes the pages of one leaf. */
export function encodeChunk(leaf: SchemaNode, column: Column, levels: Levels, pages: PageWriter): EncodedChunk {
  const all = leafValues(leaf.type, column)
  const values = levels.rows === null ? all : selectValues(all, levels.rows)
  const dictionary = buildDictionary(values)
  const { summary, statistics } = summarize(leaf, values, dictionary?.entries ?? values, levels.length - values.length)
  const { size: offset, uncompressedSize: before } = pages

  const entries = dictionary?.entries
  if (entries) pages.dictionaryPage(entries.length, (body) => writePlain(body, entries, 0, entries.length))
  const dataOffset = pages.size
  const encoding = entries ? Encoding.RLE_DICTIONARY : Encoding.PLAIN
  let count = 0
  for (let start: Position = { entry: 0, value: 0 }; start.entry < levels.length; count++) {
    const end = pageEnd(levels, start, entries ? values.length : plainEnd(values, start.value, PAGE_BYTES))
    pages.dataPage(end.entry - start.entry, encoding, (body) => {
      writeLevels(body, leaf, levels, start.entry, end.entry)
      if (dictionary) writeIndices(body, dictionary, start.value, end.value)
      else writePlain(body, values, start.value, end.value)
    })
    start = end
  }

  const metadata: ChunkMetadata = {
    type: storedType(leaf.type).physical as number,
    path: leaf.storedPath,
    codec: pages.codec,
    encodings: entries ? [Encoding.PLAIN, Encoding.RLE, encoding] : [Encoding.PLAIN, Encoding.RLE],
    pageCounts: [
      ...(entries ? [{ type: PageType.DICTIONARY_PAGE, encoding: Encoding.PLAIN, count: 1 }] : []),
      { type: PageType.DATA_PAGE, encoding, count },
    ],
    numValues: levels.length,
    size: pages.size - offset,
    uncompressedSize: pages.uncompressedSize - before,
    dictionaryOffset: entries && offset,
    dataOffset,
    statistics,
  }
  return { metadata, summary }
}

/** The end of the row in which the page has `PAGE_ENTRIES` entries, or would pass `valueLimit`. */
function pageEnd({ length, definitions, repetitions }: Levels, start: Position, valueLimit: number): Position {
  const entryLimit = Math.min(length, start.entry + PAGE_ENTRIES)
  let { entry, value } = start
  if (definitions === null) entry = value = Math.min(entryLimit, valueLimit)
  else {
    for (; entry < entryLimit; entry++) {
      // PRESENT is the one level that carries into the next byte.
      const present = (definitions[entry] + 1) >>> 8
      if (value + present > valueLimit) break
      value += present
    }
  }
  if (repetitions !== null) {
    for (; entry < length && repetitions[entry] !== 0; entry++) {
      if (definitions === null || definitions[entry] === PRESENT) value++
    }
  }
  return { entry, value }
}

function writeLevels(body: ByteSink, leaf: SchemaNode, levels: Levels, start: number, end: number): void {
  const { repetitions, definitions, presence } = levels
  const count = end - start
  const write = (some: Uint8Array | null, max: number): void => {
    if (some === null) writeRepeated(body, max, count, bitWidth(max))
    else arena.scoped(() => writeHybrid(body, storedLevels(some.subarray(start, end), max), count, bitWidth(max)))
  }
  if (leaf.repetition > 0) withSize(body, () => write(repetitions, leaf.repetition))
  if (leaf.definition === 1 && presence)
    withSize(body, () => writeBitmapHybrid(body, sliceBits(presence, start, end), count))
  else if (leaf.definition > 0) withSize(body, () => write(definitions, leaf.definition))
}

function withSize(body: ByteSink, write: () => void): void {
  const sizeAt = body.length
  body.int32(0)
  write()
  body.view.setInt32(sizeAt, body.length - sizeAt - 4, true)
}

/** The levels as words in the arena, with `max` for `PRESENT`. */
function storedLevels(levels: Uint8Array, max: number): number {
  const stored = arena.allocate(4 * levels.length)
  arena.kernels.widenLevels(arena.load(levels), levels.length, max, stored)
  return stored
}

function writeIndices(body: ByteSink, { entries, indices }: Dictionary, start: number, end: number): void {
  const width = bitWidth(entries.length - 1)
  body.byte(width)
  writeHybrid(body, indices + 4 * start, end - start, width)
}
