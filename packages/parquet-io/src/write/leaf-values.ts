import { type Bitmap, bitmapBytes, type Column, type DataType, layoutOf, viewOf } from '@siltlake/core/internal'
import { decimalBytes } from './physical-types.ts'
import { scratchBytes, scratchWords } from './scratch.ts'

/** The values of a column chunk with the nulls left out. They may be views of the column or of scratch memory. */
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
  readonly words: Int32Array
  /** The words of one value, low first: 1, 2, or 4 for every decimal. */
  readonly width: number
  /** The bytes of one value in a page. */
  readonly storedBytes: number
}

export interface ByteValues {
  readonly kind: 'bytes'
  readonly length: number
  readonly bytes: Uint8Array
  readonly view: DataView
  readonly starts: Int32Array
  readonly ends: Int32Array
}

/** Every row of a leaf column, null or not. */
export function leafValues(type: DataType, { length, values, offsets }: Column): LeafValues {
  const layout = layoutOf(type)
  if (layout === 'bits' || layout === 'void') return { kind: 'bits', length, bits: values as Bitmap }
  if (layout === 'bytes') {
    const bytes = values as Uint8Array
    return { kind: 'bytes', length, bytes, view: viewOf(bytes), starts: offsets, ends: offsets.subarray(1) }
  }
  if (values instanceof Int8Array || values instanceof Int16Array) {
    const words = scratchWords(length)
    words.set(values)
    return { kind: 'words', length, words, width: 1, storedBytes: 4 }
  }
  const words = new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4)
  if (type.kind === 'decimal') return { kind: 'words', length, words, width: 4, storedBytes: decimalBytes(type) }
  const storedBytes = values.BYTES_PER_ELEMENT
  return { kind: 'words', length, words, width: storedBytes / 4, storedBytes }
}

/** The values at `rows`. Byte strings stay where they are. */
export function selectValues(values: LeafValues, rows: Int32Array): LeafValues {
  const { length } = rows
  switch (values.kind) {
    case 'bits':
      return { ...values, length, bits: selectBits(values.bits, rows) }
    case 'words':
      return { ...values, length, words: selectWords(values.words, values.width, rows) }
    case 'bytes':
      return { ...values, length, starts: selectWords(values.starts, 1, rows), ends: selectWords(values.ends, 1, rows) }
  }
}

function selectBits(bits: Bitmap, rows: Int32Array): Bitmap {
  const selected = scratchBytes(bitmapBytes(rows.length)).fill(0)
  for (let i = 0; i < rows.length; i++) selected[i >>> 3] |= ((bits[rows[i] >>> 3] >>> (rows[i] & 7)) & 1) << (i & 7)
  return selected
}

function selectWords(words: Int32Array, width: number, rows: Int32Array): Int32Array {
  const { length } = rows
  const selected = scratchWords(length * width)
  const shift = width >>> 1
  if (width === 1) for (let i = 0; i < length; i++) selected[i] = words[rows[i]]
  else for (let word = 0; word < width; word += 2) selectPairs(words, rows, shift, word, selected)
  return selected
}

function selectPairs(words: Int32Array, rows: Int32Array, shift: number, word: number, selected: Int32Array): void {
  for (let i = 0; i < rows.length; i++) {
    const from = (rows[i] << shift) | word
    const to = (i << shift) | word
    selected[to] = words[from]
    selected[to | 1] = words[from | 1]
  }
}
