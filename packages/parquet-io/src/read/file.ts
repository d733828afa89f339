import { concatBytes, throwIfAborted, viewOf } from '@siltlake/core/internal'
import { MAGIC } from '../format.ts'
import { blame, corrupt, Fault, fileError, unsupported } from './faults.ts'
import { type Footer, parseFooter } from './footer.ts'
import type { ByteSource } from './source.ts'

export interface ParquetFile extends Footer {
  readonly source: ByteSource
  /** Where the footer starts. */
  readonly dataEnd: number
  /** The whole of a small file. */
  readonly contents: Uint8Array | undefined
}

/** "PARE", which ends a file with an encrypted footer. */
const ENCRYPTED_MAGIC = 0x45524150
/** The footer's length and the magic number. */
const TRAILER = 8
const SMALL_FILE = 2 ** 19
const USUAL_FOOTER = 2 ** 16
const MAX_FOOTER = 2 ** 28

export async function openParquet(source: ByteSource, options: { signal?: AbortSignal } = {}): Promise<ParquetFile> {
  const { name, size } = source
  const tailStart = size <= SMALL_FILE ? 0 : size - USUAL_FOOTER
  const tail = await readExactly(source, tailStart, size, options.signal)
  const dataEnd = size - TRAILER - blame(name, undefined, () => footerLength(tail, size))
  const footer =
    dataEnd >= tailStart
      ? tail.subarray(dataEnd - tailStart, -TRAILER)
      : concatBytes([await readExactly(source, dataEnd, tailStart, options.signal), tail.subarray(0, -TRAILER)])
  const contents = tailStart === 0 ? tail : undefined
  return { ...blame(name, undefined, () => parseFooter(footer)), source, dataEnd, contents }
}

/** A range of the file, in a buffer of its own. */
export async function readRange(
  file: ParquetFile,
  start: number,
  end: number,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  return file.contents?.slice(start, end) ?? readExactly(file.source, start, end, signal)
}

async function readExactly(source: ByteSource, start: number, end: number, signal?: AbortSignal): Promise<Uint8Array> {
  throwIfAborted(signal)
  const bytes = start === end ? new Uint8Array(0) : await source.read(start, end, signal)
  if (bytes.length !== end - start) {
    const reason = `reading bytes ${start} to ${end} gave ${bytes.length}, so it is not the expected ${source.size} bytes long`
    throw fileError(source.name, undefined, new Fault('CORRUPT_FILE', reason))
  }
  if (bytes.constructor === Uint8Array) return bytes
  // A Node Buffer slices without copying, and a small one shares its memory with others.
  return bytes.length === bytes.buffer.byteLength ? new Uint8Array(bytes.buffer) : new Uint8Array(bytes)
}

function footerLength(tail: Uint8Array, size: number): number {
  if (size < 4 + TRAILER) corrupt(`it has only ${size} bytes`)
  const view = viewOf(tail)
  const magic = view.getUint32(tail.length - 4, true)
  if (magic === ENCRYPTED_MAGIC) unsupported('encryption', 'it is encrypted, and Parquet encryption is not supported')
  if (magic !== MAGIC) corrupt('it does not end in PAR1, so it is truncated or is not Parquet')
  const length = view.getUint32(tail.length - TRAILER, true)
  if (length > size - 4 - TRAILER) corrupt(`its footer claims ${length} of the file's ${size} bytes`)
  if (length > MAX_FOOTER) throw new Fault('LIMIT_EXCEEDED', `its footer has ${length} bytes, and the most is 256 MiB`)
  return length
}
