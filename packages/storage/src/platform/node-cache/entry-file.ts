// An entry is its bytes, and then a CRC-32 of each block of them, so that a part can be checked without the rest.
// Nothing is synced: what a power cut tears fails its check. Checksums start from the entry's name, so a file under
// another's name fails too.
import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { open } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import { crc32 } from 'node:zlib'
import { viewOf } from '@siltlake/core/internal'
import { readRange } from '../node-reading.ts'

const BLOCK = 2 ** 17
const SUM_BYTES = 4

/** A file name that gives nothing away. */
export function digest(...parts: readonly (string | number)[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32)
}

export function lengthOf(parts: readonly Uint8Array[]): number {
  return parts.reduce((total, { length }) => total + length, 0)
}

export function storedLength(length: number): number {
  return length + Math.ceil(length / BLOCK) * SUM_BYTES
}

/** Writes the entry that is to be at `path` to a new file. */
export async function writeEntry(temporary: string, path: string, parts: readonly Uint8Array[]): Promise<void> {
  const handle = await open(temporary, 'wx', 0o600)
  try {
    const all = [...parts.filter(({ length }) => length > 0), blockSums(seedOf(path), parts, 0)]
    const { bytesWritten } = await handle.writev(all)
    if (bytesWritten !== lengthOf(all)) throw new Error('the disk is full')
  } finally {
    await handle.close()
  }
}

/** A range of an entry of `length` bytes. Undefined if it is damaged. */
export async function readEntry(
  path: string,
  length: number,
  start: number,
  end: number,
): Promise<Uint8Array | undefined> {
  const [first, last] = [Math.floor(start / BLOCK), Math.ceil(end / BLOCK)]
  const [from, to] = [first * BLOCK, Math.min(length, last * BLOCK)]
  const [bytes, sums] = await Promise.all([
    readRange(path, from, to),
    readRange(path, length + first * SUM_BYTES, length + last * SUM_BYTES),
  ])
  const isWhole = bytes.length === to - from && Buffer.compare(sums, blockSums(seedOf(path), [bytes], first)) === 0
  return isWhole ? bytes.subarray(start - from, end - from) : undefined
}

/** For a file that another program reads, and that so has its checksum in its name. */
export async function fileSum(path: string, key: string): Promise<number> {
  let sum = crc32(key)
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) sum = crc32(chunk as Buffer, sum)
  return sum
}

function seedOf(path: string): number {
  return crc32(basename(dirname(path)) + basename(path))
}

function blockSums(seed: number, parts: readonly Uint8Array[], firstBlock: number): Uint8Array {
  const sums = new Uint8Array(Math.ceil(lengthOf(parts) / BLOCK) * SUM_BYTES)
  const view = viewOf(sums)
  let [position, sum] = [0, 0]
  for (const part of parts) {
    for (let at = 0; at < part.length;) {
      const [block, filled] = [Math.floor(position / BLOCK), position % BLOCK]
      const piece = part.subarray(at, at + BLOCK - filled)
      sum = crc32(piece, filled === 0 ? (seed + firstBlock + block) >>> 0 : sum)
      view.setUint32(block * SUM_BYTES, sum, true)
      at += piece.length
      position += piece.length
    }
  }
  return sums
}
