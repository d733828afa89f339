import { viewOf } from '@siltlake/core/internal'

const [P1, P2, P3, P4, P5] = [
  0x9e3779b185ebca87n,
  0xc2b2ae3d27d4eb4fn,
  0x165667b19e3779f9n,
  0x85ebca77c2b2ae63n,
  0x27d4eb2f165667c5n,
]

function wrap(value: bigint): bigint {
  return BigInt.asUintN(64, value)
}

function rotate(value: bigint, bits: bigint): bigint {
  return wrap(value << bits) | (wrap(value) >> (64n - bits))
}

function round(accumulator: bigint, lane: bigint): bigint {
  return wrap(rotate(accumulator + lane * P2, 31n) * P1)
}

/** XXH64, signed. */
export function xxhash64(bytes: Uint8Array, seed: bigint): bigint {
  const view = viewOf(bytes)
  const { length } = bytes
  let at = 0
  let hash = seed + P5
  if (length >= 32) {
    const lanes = [seed + P1 + P2, seed + P2, seed, seed - P1]
    while (at + 32 <= length)
      for (let lane = 0; lane < 4; lane++, at += 8) lanes[lane] = round(lanes[lane], view.getBigUint64(at, true))
    hash = rotate(lanes[0], 1n) + rotate(lanes[1], 7n) + rotate(lanes[2], 12n) + rotate(lanes[3], 18n)
    for (const lane of lanes) hash = wrap((hash ^ round(0n, lane)) * P1 + P4)
  }
  hash += BigInt(length)
  for (; at + 8 <= length; at += 8) hash = rotate(hash ^ round(0n, view.getBigUint64(at, true)), 27n) * P1 + P4
  for (; at + 4 <= length; at += 4) hash = rotate(hash ^ (BigInt(view.getUint32(at, true)) * P1), 23n) * P2 + P3
  for (; at < length; at++) hash = rotate(hash ^ (BigInt(bytes[at]) * P5), 11n) * P1
  hash = wrap(hash)
  hash = wrap((hash ^ (hash >> 33n)) * P2)
  hash = wrap((hash ^ (hash >> 29n)) * P3)
  return BigInt.asIntN(64, hash ^ (hash >> 32n))
}
