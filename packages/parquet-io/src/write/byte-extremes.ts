import type { ByteValues } from './leaf-values.ts'

/**
 * Part of the range between two values, with a quick test: they share `prefix`, and the four bytes after it, as a
 * big-endian word with the top bit flipped, are `low` and `high`.
 */
interface Window {
  readonly prefix: Int32Array
  readonly prefixBytes: number
  readonly low: number
  readonly high: number
}

const SIGN = 1 << 31
const LONGEST_PREFIX = 256
/** The extremes only move apart, so an old window stays right. A new one is made after this many values miss it. */
const MISSES_PER_WINDOW = 64

/** The positions of the least and the greatest value in unsigned byte order. */
export function byteExtremes(values: ByteValues): [least: number, greatest: number] {
  let least = 0
  let greatest = 0
  let window: Window | undefined
  for (let i = 1, misses = 0; i < values.length; i++) {
    if (window) i = skipInside(values, i, window)
    if (i === values.length) break
    if (below(values, greatest, i)) greatest = i
    else if (below(values, i, least)) least = i
    if (++misses % MISSES_PER_WINDOW === 0) window = windowBetween(values, least, greatest)
  }
  return [least, greatest]
}

/** The first value from `start` that may lie outside the window. Its cost is one pass over the shared prefix. */
function skipInside({ view, starts, ends, length }: ByteValues, start: number, window: Window): number {
  const { prefix, prefixBytes, low, high } = window
  const words = prefixBytes >>> 2
  for (let i = start; i < length; i++) {
    const first = starts[i]
    const keyAt = first + prefixBytes
    if (keyAt + 4 > ends[i]) return i
    let difference = 0
    for (let word = 0; word < words; word++) difference |= view.getInt32(first + (word << 2), true) ^ prefix[word]
    // The prefix's last word overlaps the one before it.
    if (words > 0) difference |= view.getInt32(keyAt - 4, true) ^ prefix[words]
    const key = view.getInt32(keyAt) ^ SIGN
    if (difference !== 0 || key <= low || key >= high) return i
  }
  return length
}

function windowBetween({ bytes, view, starts, ends }: ByteValues, least: number, greatest: number): Window {
  const [a, b] = [starts[least], starts[greatest]]
  const most = Math.min(ends[least] - a, ends[greatest] - b, LONGEST_PREFIX)
  let shared = 0
  while (shared < most && bytes[a + shared] === bytes[b + shared]) shared++
  const prefixBytes = shared < 4 ? 0 : shared
  const prefix = new Int32Array(prefixBytes && (prefixBytes >>> 2) + 1)
  for (let word = 0; word < prefix.length; word++)
    prefix[word] = view.getInt32(a + Math.min(word * 4, shared - 4), true)
  const keyOf = (value: number): number => {
    let key = 0
    for (let at = starts[value] + prefixBytes, left = 4; left > 0; at++, left--) {
      key = (key << 8) | (at < ends[value] ? bytes[at] : 0)
    }
    return key ^ SIGN
  }
  return { prefix, prefixBytes, low: keyOf(least), high: keyOf(greatest) }
}

function below({ view, starts, ends }: ByteValues, left: number, right: number): boolean {
  const a = starts[left]
  const b = starts[right]
  const size = Math.min(ends[left] - a, ends[right] - b)
  let at = 0
  while (at + 4 <= size && view.getInt32(a + at, true) === view.getInt32(b + at, true)) at += 4
  if (at + 4 <= size) return view.getUint32(a + at) < view.getUint32(b + at)
  while (at < size && view.getUint8(a + at) === view.getUint8(b + at)) at++
  return at < size ? view.getUint8(a + at) < view.getUint8(b + at) : ends[left] - a < ends[right] - b
}
