import {
  type Bitmap,
  type Column,
  fromScalars,
  getBit,
  isFloating,
  keyIdentity,
  layoutOf,
  toScalars,
} from '@siltlake/core/internal'

/** One key column in a form where SQL's equal values have equal bits: `width` words a row, or else bytes. */
interface KeyPart {
  readonly validity: Bitmap | null
  readonly width: number
  readonly words: Int32Array
  readonly bytes: Uint8Array
  readonly offsets: Int32Array
}

/** The keys of some rows, ready to compare with keys of the same types. As in Spark, -0 equals 0 and NaN equals NaN. */
export interface Keys {
  readonly hashes: Int32Array
  readonly parts: readonly KeyPart[]
}

const NO_WORDS = new Int32Array(0)
const NO_BYTES = new Uint8Array(0)
const NAN_HIGH_WORD = 0x7ff80000

export function keysOf(columns: readonly Column[], length: number): Keys {
  const parts = columns.map(partOf)
  const hashes = new Int32Array(length)
  for (const part of parts) {
    if (part.width > 0) hashWords(part, hashes)
    else hashBytes(part, hashes)
  }
  return { hashes, parts }
}

/** Null equals null. */
export function sameKey(left: Keys, i: number, right: Keys, j: number): boolean {
  for (let index = 0; index < left.parts.length; index++) {
    const a = left.parts[index]
    const b = right.parts[index]
    const valid = a.validity === null || getBit(a.validity, i)
    if (valid !== (b.validity === null || getBit(b.validity, j))) return false
    if (!valid) continue
    const { width } = a
    for (let word = 0; word < width; word++) if (a.words[i * width + word] !== b.words[j * width + word]) return false
    if (width > 0) continue
    const x = a.offsets[i]
    const y = b.offsets[j]
    const size = a.offsets[i + 1] - x
    if (size !== b.offsets[j + 1] - y) return false
    for (let at = 0; at < size; at++) if (a.bytes[x + at] !== b.bytes[y + at]) return false
  }
  return true
}

function partOf(column: Column): KeyPart {
  const { type, length, validity, values, offsets } = column
  const fixed = (words: Int32Array, width: number): KeyPart => ({ validity, width, words, bytes: NO_BYTES, offsets })
  switch (layoutOf(type)) {
    case 'bytes':
      return { validity, width: 0, words: NO_WORDS, bytes: values as Uint8Array, offsets }
    case 'bits':
      return fixed(
        Int32Array.from({ length }, (_, row) => Number(getBit(values as Bitmap, row))),
        1,
      )
    case 'fixed': {
      if (isFloating(type)) return fixed(floatWords(values as Float64Array), 2)
      if (values.BYTES_PER_ELEMENT < 4) return fixed(new Int32Array(values as Int16Array), 1)
      const words = new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4)
      return fixed(words, type.kind === 'decimal' ? 4 : values.BYTES_PER_ELEMENT / 4)
    }
    default: {
      const texts = toScalars(column).map((value) => keyIdentity(value) as string | null)
      return partOf(fromScalars({ kind: 'string' }, texts))
    }
  }
}

function floatWords(values: Float32Array | Float64Array): Int32Array {
  const doubles = new Float64Array(values.length)
  const words = new Int32Array(doubles.buffer)
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) words[2 * row + 1] = NAN_HIGH_WORD
    else if (values[row] !== 0) doubles[row] = values[row]
  }
  return words
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1)
  return product ^ (product >>> 15)
}

function hashWords({ validity, words, width }: KeyPart, hashes: Int32Array): void {
  const { length } = hashes
  // Longs with no nulls are the usual key, and a loop with no branch hashes them much faster.
  if (width === 2 && validity === null) {
    for (let row = 0; row < length; row++) hashes[row] = mix(mix(hashes[row], words[2 * row]), words[2 * row + 1])
    return
  }
  for (let row = 0; row < length; row++) {
    if (validity !== null && !getBit(validity, row)) continue
    let hash = hashes[row]
    for (let at = row * width; at < (row + 1) * width; at++) hash = mix(hash, words[at])
    hashes[row] = hash
  }
}

function hashBytes({ validity, bytes, offsets }: KeyPart, hashes: Int32Array): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  for (let row = 0; row < hashes.length; row++) {
    let hash = hashes[row]
    const start = offsets[row]
    const end = validity === null || getBit(validity, row) ? offsets[row + 1] : start
    let at = start
    for (; at + 4 <= end; at += 4) hash = mix(hash, view.getInt32(at, true))
    for (; at < end; at++) hash = mix(hash, bytes[at])
    hashes[row] = mix(hash, end - start)
  }
}
