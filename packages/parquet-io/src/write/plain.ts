import { sliceBits, viewOf } from '@siltlake/core/internal'
import { arena } from './arena.ts'
import type { ByteSink } from './byte-sink.ts'
import type { BitValues, ByteValues, LeafValues, WordValues } from './leaf-values.ts'

/** The bytes that `writePlain` writes. */
export function plainSize(values: LeafValues, start: number, end: number): number {
  if (values.kind === 'bits') return Math.ceil((end - start) / 8)
  if (values.kind === 'words') return (end - start) * values.storedBytes
  return arena.kernels.byteArraysSize(values.starts + 4 * start, values.ends + 4 * start, end - start)
}

/** Where the values from `start` reach `budget` bytes. It is at least one value on, if there is one. */
export function plainEnd(values: LeafValues, start: number, budget: number): number {
  if (values.kind === 'bits') return Math.min(values.length, start + budget * 8)
  if (values.kind === 'words') return Math.min(values.length, start + Math.ceil(budget / values.storedBytes))
  const { starts, ends, length } = values
  return start + arena.kernels.byteArraysWithin(starts + 4 * start, ends + 4 * start, length - start, budget)
}

export function writePlain(sink: ByteSink, values: LeafValues, start: number, end: number): void {
  if (start === end) return
  if (values.kind === 'bits') writeBits(sink, values, start, end)
  else if (values.kind === 'bytes') writeByteArrays(sink, values, start, end)
  else if (values.width === 16) writeDecimals(sink, values, start, end)
  else sink.append(arena.view(values.words + start * values.width, (end - start) * values.width))
}

function writeBits(sink: ByteSink, { bits }: BitValues, start: number, end: number): void {
  sink.append(sliceBits(bits, start, end))
  sink.bytes[sink.length - 1] &= 0xff >>> ((start - end) & 7)
}

function writeByteArrays(sink: ByteSink, values: ByteValues, start: number, end: number): void {
  const size = plainSize(values, start, end)
  arena.scoped(() => {
    const to = arena.allocate(size)
    arena.kernels.putByteArrays(values.bytes, values.starts + 4 * start, values.ends + 4 * start, end - start, to)
    sink.append(arena.view(to, size))
  })
}

/** Keeps the low bytes of each value: little-endian as an INT32 or INT64, and big-endian when wider. */
function writeDecimals(sink: ByteSink, { words, storedBytes }: WordValues, start: number, end: number): void {
  sink.reserve((end - start) * storedBytes)
  const { view } = sink
  const source = viewOf(arena.view(words, end * 16))
  let at = sink.length
  for (let from = start * 16; from < end * 16; from += 16, at += storedBytes) {
    if (storedBytes <= 8) {
      view.setInt32(at, source.getInt32(from, true), true)
      if (storedBytes === 8) view.setInt32(at + 4, source.getInt32(from + 4, true), true)
      continue
    }
    let done = 0
    for (; done + 4 <= storedBytes; done += 4)
      view.setInt32(at + storedBytes - done - 4, source.getInt32(from + done, true))
    for (; done < storedBytes; done++) view.setUint8(at + storedBytes - done - 1, source.getUint8(from + done))
  }
  sink.length = at
}
