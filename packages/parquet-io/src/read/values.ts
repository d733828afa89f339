// https://parquet.apache.org/docs/file-format/data-pages/encodings/
import { Encoding, nameOf, PhysicalType } from '../format.ts'
import { corrupt, Fault, unsupported } from './faults.ts'
import type { LeafType } from './leaf-type.ts'
import { need, type Span, take, takeSized } from './levels.ts'
import type { Scratch } from './scratch.ts'

const { BOOLEAN, INT32, INT64, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY } = PhysicalType

/** Arrow's offsets are 32 bits wide. */
export function checkSize(bytes: number): number {
  if (bytes <= 0x7fffffff) return bytes
  throw new Fault('LIMIT_EXCEEDED', 'one row group of it holds over 2 GiB. Rewrite the file with smaller row groups')
}

/** Decodes the values of one chunk's pages. Byte arrays pile up in `scratch.bytes`. */
export class ValueDecoder {
  /** The length of the byte arrays so far. */
  byteLength = 0
  readonly #scratch: Scratch
  readonly #type: LeafType
  #dictionarySize: number | undefined

  constructor(scratch: Scratch, type: LeafType) {
    this.#scratch = scratch
    this.#type = type
  }

  readDictionary(page: Span, encoding: number, count: number): void {
    if (encoding !== Encoding.PLAIN && encoding !== Encoding.PLAIN_DICTIONARY) this.#refuse(encoding)
    const { workspace, dictionary, dictionaryOffsets } = this.#scratch
    this.#dictionarySize = count
    if (this.#type.physical === BYTE_ARRAY) {
      need(page, 4 * count)
      const offsets = dictionaryOffsets.reserve(4 * (count + 1))
      const to = dictionary.reserve(page.end - page.at)
      workspace.bytes.fill(0, offsets, offsets + 4)
      checked(workspace.kernels.plainBytes(page.at, page.end, count, 0, offsets + 4, to))
    } else {
      const from = this.#plain(page, count)
      const size = count * this.#type.width
      const to = dictionary.reserve(size)
      workspace.bytes.copyWithin(to, from, from + size)
    }
  }

  /** The address of a page's `count` values, at least one, or of the ends of its byte arrays. */
  decode(page: Span, encoding: number, count: number): number {
    const { workspace, values } = this.#scratch
    const { physical, width } = this.#type
    switch (encoding) {
      case Encoding.PLAIN:
        return physical === BYTE_ARRAY ? this.#plainBytes(page, count) : this.#plain(page, count)
      case Encoding.PLAIN_DICTIONARY:
      case Encoding.RLE_DICTIONARY:
        return this.#lookUp(page, count)
      case Encoding.RLE: {
        if (physical !== BOOLEAN) break
        const { at, end } = takeSized(workspace, page)
        if (!workspace.kernels.decodeLevels(at, end, 1, count, values.reserve(count))) malformed()
        return values.address
      }
      case Encoding.DELTA_BINARY_PACKED:
        if (physical !== INT32 && physical !== INT64) break
        return this.#deltas(page, count, width, values.reserve(count * width))
      case Encoding.DELTA_LENGTH_BYTE_ARRAY:
        if (physical !== BYTE_ARRAY) break
        return this.#lengthsThenBytes(page, count)
      case Encoding.DELTA_BYTE_ARRAY:
        if (physical !== BYTE_ARRAY && physical !== FIXED_LEN_BYTE_ARRAY) break
        return this.#prefixed(page, count)
      case Encoding.BYTE_STREAM_SPLIT:
        if (physical === BOOLEAN || physical === BYTE_ARRAY) break
        if (page.end - page.at !== count * width) malformed()
        workspace.kernels.joinStreams(page.at, count, width, values.reserve(count * width))
        return values.address
    }
    return this.#refuse(encoding)
  }

  #plain(page: Span, count: number): number {
    if (this.#type.physical !== BOOLEAN) return take(page, count * this.#type.width).at
    const { workspace, values } = this.#scratch
    workspace.kernels.unpackBits(take(page, Math.ceil(count / 8)).at, count, values.reserve(count))
    return values.address
  }

  #plainBytes(page: Span, count: number): number {
    const { workspace, values } = this.#scratch
    need(page, 4 * count)
    const ends = values.reserve(4 * count)
    const to = this.#room(page.end - page.at)
    this.byteLength += checked(workspace.kernels.plainBytes(page.at, page.end, count, this.byteLength, ends, to))
    return ends
  }

  #lookUp(page: Span, count: number): number {
    const { workspace, values, dictionary, dictionaryOffsets } = this.#scratch
    const { kernels } = workspace
    const { physical, width } = this.#type
    const size = this.#dictionarySize ?? corrupt('a page needs a dictionary, and the chunk has none')
    const bits = workspace.bytes[take(page, 1).at]
    const indices = this.#scratch.indices.reserve(4 * count)
    if (bits > 32 || !kernels.decodeIndices(page.at, page.end, bits, count, indices)) malformed()
    if (physical !== BYTE_ARRAY) {
      const to = values.reserve(count * width)
      return kernels.gather(indices, count, dictionary.address, size, width, to) ? to : outsideDictionary()
    }
    const ends = values.reserve(4 * count)
    const total = kernels.dictionaryEnds(indices, count, dictionaryOffsets.address, size, this.byteLength, ends)
    if (total < 0) outsideDictionary()
    kernels.gatherBytes(indices, count, dictionaryOffsets.address, dictionary.address, this.#room(total))
    this.byteLength += total
    return ends
  }

  #deltas(page: Span, count: number, width: number, to: number): number {
    take(page, checked(this.#scratch.workspace.kernels.decodeDeltas(page.at, page.end, count, width, to)))
    return to
  }

  #lengthsThenBytes(page: Span, count: number): number {
    const { workspace, values } = this.#scratch
    const ends = this.#deltas(page, count, 4, values.reserve(4 * count))
    const total = workspace.kernels.lengthsToEnds(ends, count, this.byteLength, ends)
    const { at, end } = take(page, total)
    const to = this.#room(total)
    workspace.bytes.copyWithin(to, at, end)
    this.byteLength += total
    return ends
  }

  #prefixed(page: Span, count: number): number {
    const { workspace, values, indices } = this.#scratch
    const { kernels } = workspace
    const { width } = this.#type
    const prefixes = this.#deltas(page, count, 4, this.#scratch.prefixes.reserve(4 * count))
    const suffixes = this.#deltas(page, count, 4, indices.reserve(4 * count))
    const ends = values.reserve(4 * count)
    const total = kernels.prefixedEnds(prefixes, suffixes, count, page.end - page.at, width, this.byteLength, ends)
    const to = this.#room(checked(total))
    kernels.joinPrefixed(prefixes, suffixes, count, page.at, to)
    if (width > 0) return to
    this.byteLength += total
    return ends
  }

  /** Where `length` more bytes of byte arrays go. */
  #room(length: number): number {
    return this.#scratch.bytes.reserve(checkSize(this.byteLength + length), this.byteLength) + this.byteLength
  }

  #refuse(encoding: number): never {
    const name = nameOf(Encoding, encoding)
    if (encoding > Encoding.BYTE_STREAM_SPLIT) unsupported(`encoding ${name}`, `the encoding ${name} is not supported`)
    corrupt(`this page of ${nameOf(PhysicalType, this.#type.physical)} cannot have the encoding ${name}`)
  }
}

function checked(result: number): number {
  return result < 0 ? malformed() : result
}

function malformed(): never {
  corrupt("a page's values are cut short or malformed")
}

function outsideDictionary(): never {
  corrupt('a page refers to a value that its dictionary lacks')
}
