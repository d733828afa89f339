import { type Bitmap, bitmapBytes, type Column, type DataType, layoutOf } from '@siltlake/core/internal'
import { arena } from './arena.ts'
import { decimalBytes } from './physical-types.ts'
import { scratchBytes, scratchWords } from './scratch.ts'

/** The values of a column chunk with the nulls left out. All but bits lie in the arena. */
export type LeafValues = BitValues | WordValues | ByteValues

export interface BitValues {
  readonly kind: 'bits'
  readonly length: number
  readonly bits: Bitmap
}

/** Numbers as their bits, so that no loop makes a bigint or alters a NaN. */
export interface WordValues {
  readonly kind: 'words'
  readonly length: number
  /** Their address. */
  readonly words: number
  /** The bytes of one value: 4, 8, or 16 for every decimal. */
  readonly width: number
  /** The bytes of one value in a page. */
  readonly storedBytes: number
}

/** The addresses of the bytes, and of two lists of words that say where in them each value starts and ends. */
export interface ByteValues {
  readonly kind: 'bytes'
  readonly length: number
  readonly bytes: number
  readonly starts: number
  readonly ends: number
}

/** Every row of a leaf column, null or not. */
export function leafValues(type: DataType, { length, values, offsets }: Column): LeafValues {
  const layout = layoutOf(type)
  if (layout === 'bits' || layout === 'void') return { kind: 'bits', length, bits: values as Bitmap }
  if (layout === 'bytes') {
    const starts = arena.load(offsets)
    return { kind: 'bytes', length, bytes: arena.load(values), starts, ends: starts + 4 }
  }
  if (values instanceof Int8Array || values instanceof Int16Array) {
    const widened = scratchWords(length)
    widened.set(values)
    return { kind: 'words', length, words: arena.load(widened), width: 4, storedBytes: 4 }
  }
  const words = arena.load(values)
  if (type.kind === 'decimal') return { kind: 'words', length, words, width: 16, storedBytes: decimalBytes(type) }
  return { kind: 'words', length, words, width: values.BYTES_PER_ELEMENT, storedBytes: values.BYTES_PER_ELEMENT }
}

/** The values at `rows`. Byte strings stay where they are. */
export function selectValues(values: LeafValues, rows: Int32Array): LeafValues {
  const { length } = rows
  if (values.kind === 'bits') return { ...values, length, bits: selectBits(values.bits, rows) }
  const loaded = arena.load(rows)
  const select = (from: number, width: number): number => selectWords(from, values.length, width, loaded, length)
  if (values.kind === 'words') return { ...values, length, words: select(values.words, values.width) }
  return { ...values, length, starts: select(values.starts, 4), ends: select(values.ends, 4) }
}

function selectBits(bits: Bitmap, rows: Int32Array): Bitmap {
  const selected = scratchBytes(bitmapBytes(rows.length)).fill(0)
  for (let i = 0; i < rows.length; i++) selected[i >>> 3] |= ((bits[rows[i] >>> 3] >>> (rows[i] & 7)) & 1) << (i & 7)
  return selected
}

/** `rows` is the address of `count` words. */
function selectWords(from: number, size: number, width: number, rows: number, count: number): number {
  const to = arena.allocate(count * width)
  arena.kernels.gather(rows, count, from, size, width, to)
  return to
}
