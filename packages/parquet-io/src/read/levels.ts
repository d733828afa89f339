import { type Bitmap, bitmapBytes } from '@siltlake/core/internal'
import { Encoding, nameOf } from '../format.ts'
import type { Workspace } from '../kernels/workspace.ts'
import { corrupt } from './faults.ts'
import type { Levels } from './fields.ts'
import type { Scratch } from './scratch.ts'

/** Bytes of a workspace that are still to be read. */
export interface Span {
  at: number
  readonly end: number
}

export function need({ at, end }: Span, length: number): void {
  if (length > end - at) corrupt('a page is shorter than its contents')
}

/** Takes `length` bytes off the front of a span. */
export function take(span: Span, length: number): Span {
  need(span, length)
  return { at: span.at, end: (span.at += length) }
}

/** Takes bytes that follow their length. */
export function takeSized(workspace: Workspace, span: Span): Span {
  const { at } = take(span, 4)
  const { bytes } = workspace
  return take(span, (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0)
}

/** Decodes levels of at most `most` from their runs. */
export function decodeLevels({ kernels }: Workspace, { at, end }: Span, most: number, count: number, to: number): void {
  if (!kernels.decodeLevels(at, end, bitWidth(most), count, to)) corrupt("a page's levels are cut short or malformed")
  if (most & (most + 1)) checkLevels(kernels.countAtLeast(to, count, most + 1))
}

/** Takes levels off the front of a version 1 page, and decodes them. */
export function takeLevels(
  workspace: Workspace,
  page: Span,
  encoding: number,
  most: number,
  count: number,
  to: number,
): void {
  if (encoding === Encoding.RLE) return decodeLevels(workspace, takeSized(workspace, page), most, count, to)
  if (encoding !== Encoding.BIT_PACKED) corrupt(`levels cannot have the encoding ${nameOf(Encoding, encoding)}`)
  const width = bitWidth(most)
  const { at } = take(page, Math.ceil((count * width) / 8))
  const { bytes } = workspace
  // Unlike all other packing, this one starts from the highest bit.
  for (let i = 0, bit = 0; i < count; i++, bit += width) {
    const pair = (bytes[at + (bit >>> 3)] << 8) | bytes[at + (bit >>> 3) + 1]
    bytes[to + i] = (pair >> (16 - width - (bit & 7))) & ((1 << width) - 1)
  }
  checkLevels(workspace.kernels.countAtLeast(to, count, most + 1))
}

function bitWidth(most: number): number {
  return 32 - Math.clz32(most)
}

function checkLevels(tooHigh: number): void {
  if (tooHigh > 0) corrupt('a level is deeper than the schema')
}

/** The levels of the chunk that was decoded last, which give the shape of its leaf and of every field above it. */
export class ChunkLevels {
  readonly #scratch: Scratch
  readonly #count: number
  readonly #repeated: boolean
  /** No entry is defined below this. */
  readonly #floor: number

  constructor(scratch: Scratch, count: number, repeated: boolean, floor: number) {
    this.#scratch = scratch
    this.#count = count
    this.#repeated = repeated
    this.#floor = floor
  }

  /** Which of a field's rows are present, with every field above them; null when all are. */
  present({ slotDefinition, slotRepetition, definition }: Levels): Bitmap | null {
    if (definition <= this.#floor) return null
    const { workspace, definitions, repetitions, spread } = this.#scratch
    const { kernels } = workspace
    const count = this.#count
    const from = definitions.address
    const slots = slotDefinition === 0 ? count : kernels.countAtLeast(from, count, slotDefinition)
    if (kernels.countAtLeast(from, count, definition) === slots) return null
    const to = spread.reserve(bitmapBytes(count))
    const repeats = this.#repeated ? repetitions.address : 0
    const length = kernels.levelsToValidity(from, repeats, count, slotDefinition, slotRepetition, definition, to)
    return workspace.copyOut(to, bitmapBytes(length))
  }

  /** How many rows a field has. */
  length({ slotDefinition, slotRepetition }: Levels): number {
    if (!this.#repeated) return this.#count
    const { workspace, definitions, repetitions } = this.#scratch
    const { countAtLeast } = workspace.kernels
    // Entries that continue a list inside the field are always defined, and start no row of it.
    const defined = countAtLeast(definitions.address, this.#count, slotDefinition)
    return defined - countAtLeast(repetitions.address, this.#count, slotRepetition + 1)
  }

  validity(levels: Levels): Bitmap | null {
    return levels.nullable ? this.present(levels) : null
  }

  /** Where each row of an array or map starts among its elements. */
  offsets({ slotDefinition, slotRepetition, definition }: Levels): Int32Array {
    const { workspace, definitions, repetitions, spread } = this.#scratch
    const to = spread.reserve(4 * (this.#count + 1))
    const length = workspace.kernels.levelsToOffsets(
      definitions.address,
      repetitions.address,
      this.#count,
      slotDefinition,
      slotRepetition,
      definition + 1,
      to,
    )
    if (length < 0) corrupt('the levels continue a list that has not begun')
    return new Int32Array(workspace.bytes.buffer, to, length + 1).slice()
  }
}
