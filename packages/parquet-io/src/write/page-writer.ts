import { DeltaError } from '@siltlake/core/internal'
import type { Compressor } from '../codecs/index.ts'
import { Encoding, PageType } from '../format.ts'
import { ByteSink } from './byte-sink.ts'
import { type StructBody, writeStruct } from './thrift-writer.ts'

/** Pages are gathered into parts of at least this size, so that a small row group is one write. */
const PART_BYTES = 1 << 20
/** Sizes in a page header are 32 bits wide, and the codecs need room for a page twice. */
const MOST_PAGE_BYTES = 1 << 30

// Shared by the thread's row groups, each of which is encoded without a pause.
const body = new ByteSink()
const output = new ByteSink()

/** Compresses and frames the pages of one row group. */
export class PageWriter {
  readonly #compressor: Compressor
  readonly #parts: Uint8Array[] = []
  #size = 0
  #uncompressedSize = 0

  constructor(compressor: Compressor) {
    this.#compressor = compressor
    output.clear()
  }

  get codec(): number {
    return this.#compressor.codec
  }

  /** The bytes so far, headers included. */
  get size(): number {
    return this.#size
  }

  /** What `size` would be with no compression. */
  get uncompressedSize(): number {
    return this.#uncompressedSize
  }

  dictionaryPage(count: number, fill: (body: ByteSink) => void): void {
    this.#page(PageType.DICTIONARY_PAGE, fill, (header) =>
      header.struct(7, (fields) => fields.i32(1, count).i32(2, Encoding.PLAIN)),
    )
  }

  dataPage(count: number, encoding: number, fill: (body: ByteSink) => void): void {
    this.#page(PageType.DATA_PAGE, fill, (header) =>
      header.struct(5, (fields) => fields.i32(1, count).i32(2, encoding).i32(3, Encoding.RLE).i32(4, Encoding.RLE)),
    )
  }

  finish(): Uint8Array[] {
    body.clear()
    if (output.length > 0) this.#parts.push(output.take())
    return this.#parts
  }

  #page(type: number, fill: (body: ByteSink) => void, details: StructBody): void {
    body.clear()
    fill(body)
    if (body.length > MOST_PAGE_BYTES) {
      throw new DeltaError('LIMIT_EXCEEDED', 'One row holds at most 1 GiB in one column of a Parquet file')
    }
    const compressed = this.#compressor.compress(body.written())
    const start = output.length
    writeStruct(output, (header) => details(header.i32(1, type).i32(2, body.length).i32(3, compressed.length)))
    this.#size += output.length - start + compressed.length
    this.#uncompressedSize += output.length - start + body.length
    output.append(compressed)
    if (output.length >= PART_BYTES) this.#parts.push(output.take())
  }
}
