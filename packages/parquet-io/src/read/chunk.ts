import type { Decompress } from '../codecs/decompress.ts'
import { Codec, nameOf, PageType, PhysicalType } from '../format.ts'
import type { StoredValues } from './convert.ts'
import { corrupt, Fault } from './faults.ts'
import type { FetchedChunk } from './fetch.ts'
import { ChunkLevels, decodeLevels, type Span, take, takeLevels } from './levels.ts'
import { type Page, readPages } from './pages.ts'
import type { LeafPlan } from './plan.ts'
import type { Scratch } from './scratch.ts'
import { checkSize, ValueDecoder } from './values.ts'

/** A few bytes of runs can stand for any number of values. */
const MAX_ENTRIES = 2 ** 28

/** Decodes one column chunk: its levels into the scratch buffers, and its values, a page at a time, into their own. */
export class ChunkDecoder {
  readonly #chunk: FetchedChunk
  readonly #leaf: LeafPlan
  readonly #scratch: Scratch
  readonly #decompress: Decompress
  readonly #values: ValueDecoder
  readonly #isBytes: boolean
  /** The size of one slot of the output. Byte arrays have their ends there, after a leading 0. */
  readonly #width: number
  #output: Uint8Array | undefined
  #entries = 0
  #slots = 0
  #present = 0

  constructor(chunk: FetchedChunk, leaf: LeafPlan, decompress: Decompress, scratch: Scratch) {
    this.#chunk = chunk
    this.#leaf = leaf
    this.#scratch = scratch
    this.#decompress = decompress
    this.#values = new ValueDecoder(scratch, leaf.stored)
    this.#isBytes = leaf.stored.physical === PhysicalType.BYTE_ARRAY
    this.#width = this.#isBytes ? 4 : leaf.stored.width
  }

  /** Reads every page. A leaf that is wanted as void has only its levels decoded. */
  read(rows: number): ChunkLevels {
    const { entries, bytes } = this.#chunk
    const { workspace, definitions, repetitions } = this.#scratch
    const { definition, slotRepetition } = this.#leaf.levels
    const repeated = slotRepetition > 0
    if (repeated ? entries < rows : entries !== rows) corrupt(`a chunk has ${entries} values for ${rows} rows`)
    const pages = readPages(bytes, entries)
    if (entries > MAX_ENTRIES) {
      throw new Fault('LIMIT_EXCEEDED', `one row group has ${entries} values of it, and the most is ${MAX_ENTRIES}`)
    }
    if (definition > 0) definitions.reserve(entries)
    if (repeated) repetitions.reserve(entries)

    const wanted = this.#leaf.type.kind !== 'void'
    for (const page of pages) {
      if (page.type === PageType.DICTIONARY_PAGE) {
        if (wanted) this.#values.readDictionary(this.#inflate(page.body, page.size), page.encoding, page.count)
      } else if (page.count > 0) {
        const values = page.type === PageType.DATA_PAGE ? this.#openV1(page) : this.#openV2(page)
        if (wanted) this.#readValues(page, values)
        this.#entries += page.count
      }
    }

    if (repeated) {
      const found = entries - workspace.kernels.countAtLeast(repetitions.address, entries, 1)
      if (found !== rows) corrupt(`a chunk has ${found} rows, and its row group ${rows}`)
    }
    return new ChunkLevels(this.#scratch, entries, repeated, this.#present === entries ? definition : 0)
  }

  /** The values that `read` found. */
  finish(): StoredValues {
    const { workspace, bytes } = this.#scratch
    const length = this.#slots
    const size = (length + Number(this.#isBytes)) * this.#width
    // Null and empty lists are entries with no slot.
    const whole = this.#output ?? new Uint8Array(size)
    const output = size < whole.length * 0.75 ? whole.slice(0, size) : whole.subarray(0, size)
    if (!this.#isBytes) return { length, bytes: output, offsets: undefined }
    const offsets = new Int32Array(output.buffer, 0, length + 1)
    return { length, bytes: workspace.copyOut(bytes.address, this.#values.byteLength), offsets }
  }

  /** Decodes the levels, and returns a way to the values. */
  #openV1({ header, body, size, count }: Page): () => Span {
    const { workspace, definitions, repetitions } = this.#scratch
    const { definition, slotRepetition } = this.#leaf.levels
    const span = this.#inflate(body, size)
    if (slotRepetition > 0) {
      const encoding = header.count(4, 'the encoding of levels')
      takeLevels(workspace, span, encoding, slotRepetition, count, repetitions.address + this.#entries)
    }
    if (definition > 0) {
      const encoding = header.count(3, 'the encoding of levels')
      takeLevels(workspace, span, encoding, definition, count, definitions.address + this.#entries)
    }
    return () => span
  }

  /** Here the levels are not compressed, and the values of a page of nulls may not be valid for their codec. */
  #openV2({ header, body, size, count }: Page): () => Span {
    const { workspace, definitions, repetitions } = this.#scratch
    const { definition, slotRepetition } = this.#leaf.levels
    const repetitionSize = header.count(6, 'the size of levels')
    const definitionSize = header.count(5, 'the size of levels')
    const levelsSize = repetitionSize + definitionSize
    const span = this.#load(body.subarray(0, levelsSize))
    const repetitionRuns = take(span, repetitionSize)
    const definitionRuns = take(span, definitionSize)
    if (slotRepetition > 0) {
      decodeLevels(workspace, repetitionRuns, slotRepetition, count, repetitions.address + this.#entries)
    }
    if (definition > 0) decodeLevels(workspace, definitionRuns, definition, count, definitions.address + this.#entries)
    const values = body.subarray(levelsSize)
    return () => (header.boolean(7) === false ? this.#load(values) : this.#inflate(values, size - levelsSize))
  }

  #readValues({ count, encoding }: Page, open: () => Span): void {
    const { workspace, definitions, spread } = this.#scratch
    const { kernels } = workspace
    const { definition, slotDefinition } = this.#leaf.levels
    const width = this.#width
    const levels = definitions.address + this.#entries
    const present = definition === 0 ? count : kernels.countAtLeast(levels, count, definition)
    const slots = slotDefinition === 0 ? count : kernels.countAtLeast(levels, count, slotDefinition)
    const start = this.#values.byteLength
    const first = this.#slots + Number(this.#isBytes)
    this.#slots += slots
    this.#present += present
    const capacity = (this.#chunk.entries + Number(this.#isBytes)) * width
    if (this.#leaf.stored.physical === PhysicalType.FIXED_LEN_BYTE_ARRAY) checkSize(capacity)
    // Nulls are zeros, which the output holds already.
    if (present === 0 && start === 0) return

    let from = present === 0 ? 0 : this.#values.decode(open(), encoding, present)
    if (present < slots) {
      const to = spread.reserve(slots * width)
      if (this.#isBytes) kernels.spreadEnds(from, start, levels, count, slotDefinition, definition, to)
      else kernels.spread(from, width, levels, count, slotDefinition, definition, to)
      from = to
    }
    this.#output ??= new Uint8Array(capacity)
    this.#output.set(workspace.view(from, slots * width), first * width)
  }

  #load(bytes: Uint8Array): Span {
    const at = this.#scratch.page.load(bytes)
    return { at, end: at + bytes.length }
  }

  #inflate(body: Uint8Array, size: number): Span {
    if (size === 0) return this.#load(body.subarray(0, 0))
    if (size < 0 || !this.#decompress(body, size, this.#scratch)) {
      corrupt(`a page is not ${size} bytes of ${nameOf(Codec, this.#chunk.codec)} data`)
    }
    const at = this.#scratch.page.address
    return { at, end: at + size }
  }
}
