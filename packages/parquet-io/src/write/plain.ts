import { bytesOf, sliceBits } from '@siltlake/core/internal'
import type { ByteSink } from './byte-sink.ts'
import type { BitValues, ByteValues, LeafValues, WordValues } from './leaf-values.ts'

/** From this size, a call to copy a value is quicker than a loop. */
const LONG_VALUE = 160

/** The bytes that `writePlain` writes. */
export function plainSize(values: LeafValues, start: number, end: number): number {
  if (values.kind === 'bits') return Math.ceil((end - start) / 8)
  if (values.kind === 'words') return (end - start) * values.storedBytes
  const { starts, ends } = values
  let size = 0
  for (let i = start; i < end; i++) size += ends[i] - starts[i]
  return size + 4 * (end - start)
}

/** Where the values from `start` reach `budget` bytes. It is at least one value on, if there is one. */
export function plainEnd(values: LeafValues, start: number, budget: number): number {
  if (values.kind === 'bits') return Math.min(values.length, start + budget * 8)
  if (values.kind === 'words') return Math.min(values.length, start + Math.ceil(budget / values.storedBytes))
  const { starts, ends, length } = values
  let end = start
  for (; end < length && budget > 0; end++) budget -= 4 + ends[end] - starts[end]
  return end
}

export function writePlain(sink: ByteSink, values: LeafValues, start: number, end: number): void {
  if (start === end) return
  if (values.kind === 'bits') writeBits(sink, values, start, end)
  else if (values.kind === 'bytes') writeByteArrays(sink, values, start, end)
  else if (values.width === 4) writeDecimals(sink, values, start, end)
  else sink.append(bytesOf(values.words.subarray(start * values.width, end * values.width)))
}

function writeBits(sink: ByteSink, { bits }: BitValues, start: number, end: number): void {
  sink.append(sliceBits(bits, start, end))
  sink.bytes[sink.length - 1] &= 0xff >>> ((start - end) & 7)
}

function writeByteArrays(sink: ByteSink, values: ByteValues, start: number, end: number): void {
  const { bytes, view: from, starts, ends } = values
  // The loop copies eight bytes a step, so it reads and writes up to seven past a value.
  sink.reserve(plainSize(values, start, end) + 8)
  const lastSafe = bytes.length - 8
  const to = sink.view
  let at = sink.length
  for (let i = start; i < end; i++) {
    const first = starts[i]
    const last = ends[i]
    const size = last - first
    to.setInt32(at, size, true)
    at += 4
    if (size >= LONG_VALUE || last > lastSafe) sink.bytes.set(bytes.subarray(first, last), at)
    else {
      for (let done = 0; done < size; done += 8) {
        to.setInt32(at + done, from.getInt32(first + done, true), true)
        to.setInt32(at + done + 4, from.getInt32(first + done + 4, true), true)
      }
    }
    at += size
  }
  sink.length = at
}

/** Keeps the low bytes of each value: little-endian as an INT32 or INT64, and big-endian when wider. */
function writeDecimals(sink: ByteSink, { words, storedBytes }: WordValues, start: number, end: number): void {
  sink.reserve((end - start) * storedBytes)
  const { view } = sink
  const source = bytesOf(words)
  let at = sink.length
  for (let i = start; i < end; i++, at += storedBytes) {
    if (storedBytes <= 8) {
      view.setInt32(at, words[i * 4], true)
      if (storedBytes === 8) view.setInt32(at + 4, words[i * 4 + 1], true)
      continue
    }
    let done = 0
    for (; done + 4 <= storedBytes; done += 4) view.setInt32(at + storedBytes - done - 4, words[i * 4 + (done >>> 2)])
    for (; done < storedBytes; done++) view.setUint8(at + storedBytes - done - 1, source[i * 16 + done])
  }
  sink.length = at
}
