import { md5, sha1 } from '@noble/hashes/legacy.js'
import { sha224, sha256, sha384, sha512 } from '@noble/hashes/sha2.js'
import { bytesOf, crc32, type DataType, type Scalar } from '@siltlake/core/internal'
import { call } from '../bound.ts'
import { fromHex, toHex } from '../cast/hex.ts'
import { murmur3 } from '../hashing/murmur3.ts'
import { xxhash64 } from '../hashing/xxhash64.ts'
import { checkOrderable } from '../types/common-type.ts'
import { BINARY, INTEGER, LONG, STRING } from '../types/sql-types.ts'
import { type FunctionDefinition, type Functions, simple } from './definition.ts'
import { asBytes } from './matching.ts'

const SHA2 = new Map<number, (bytes: Uint8Array) => Uint8Array>([
  [0, sha256],
  [224, sha224],
  [256, sha256],
  [384, sha384],
  [512, sha512],
])

/** The bytes by which Spark hashes a value that is not nested. */
function hashedBytes(value: Scalar, type: DataType): Uint8Array {
  if (type.kind === 'decimal' && type.precision > 18) {
    const unscaled = value as bigint
    let size = 1
    while (BigInt.asIntN(size * 8, unscaled) !== unscaled) size++
    return fromHex(
      BigInt.asUintN(size * 8, unscaled)
        .toString(16)
        .padStart(size * 2, '0'),
    ) as Uint8Array
  }
  if (type.kind === 'float' || type.kind === 'double') {
    const isFloat = type.kind === 'float'
    if (Number.isNaN(value)) return bytesOf(isFloat ? Int32Array.of(0x7fc00000) : Int32Array.of(0, 0x7ff80000))
    // Adding zero turns -0 into 0.
    return bytesOf(isFloat ? Float32Array.of(Number(value) + 0) : Float64Array.of(Number(value) + 0))
  }
  if (typeof value === 'bigint') return bytesOf(BigInt64Array.of(value))
  return typeof value === 'number' || typeof value === 'boolean'
    ? bytesOf(Int32Array.of(Number(value)))
    : asBytes(value as string | Uint8Array)
}

/** Each value's hash is the seed for the next, and nulls are passed over. */
function chained<Hash extends number | bigint>(
  gives: DataType,
  start: Hash,
  hash: (bytes: Uint8Array, seed: Hash) => Hash,
): FunctionDefinition {
  const add = (seed: Hash, value: Scalar, type: DataType): Hash => {
    if (value === null) return seed
    if (type.kind !== 'array' && type.kind !== 'struct') return hash(hashedBytes(value, type), seed)
    return (value as Scalar[]).reduce<Hash>(
      (last, item, at) => add(last, item, type.kind === 'array' ? type.elementType : type.fields[at].type),
      seed,
    )
  }
  return {
    arity: [1, Infinity],
    acceptsNull: true,
    bind(args, { name }) {
      for (const arg of args) checkOrderable(name, arg.type)
      return call(name, args, gives, false)
    },
    scalar:
      ({ args }) =>
      (...values: Scalar[]) =>
        values.reduce<Hash>((seed, value, at) => add(seed, value, args[at].type), start),
  }
}

export const HASHES: Functions = {
  md5: simple([BINARY], STRING, (bytes: Uint8Array) => toHex(md5(bytes))),
  'sha1, sha': simple([BINARY], STRING, (bytes: Uint8Array) => toHex(sha1(bytes))),
  sha2: simple([BINARY, INTEGER], STRING, (bytes: Uint8Array, bits: number) => {
    const digest = SHA2.get(bits)
    return digest ? toHex(digest(bytes)) : null
  }),
  crc32: simple([BINARY], LONG, (bytes: Uint8Array) => BigInt(crc32(bytes))),
  hash: chained<number>(INTEGER, 42, murmur3),
  xxhash64: chained<bigint>(LONG, 42n, xxhash64),
}
