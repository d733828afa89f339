import { viewOf } from '@siltlake/core/internal'

function rotate(value: number, bits: number): number {
  return (value << bits) | (value >>> (32 - bits))
}

/** MurmurHash3, 32 bits, as Spark has it: each byte after the last whole word is mixed as a signed word of its own. */
export function murmur3(bytes: Uint8Array, seed: number): number {
  const view = viewOf(bytes)
  let hash = seed
  for (let at = 0; at < bytes.length;) {
    const whole = at + 4 <= bytes.length && at % 4 === 0
    const word = whole ? view.getInt32(at, true) : view.getInt8(at)
    const mixed = Math.imul(rotate(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593)
    hash = (Math.imul(rotate(hash ^ mixed, 13), 5) + 0xe6546b64) | 0
    at += whole ? 4 : 1
  }
  hash ^= bytes.length
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b)
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35)
  return hash ^ (hash >>> 16)
}
