import { type Bitmap, concatBytes, countBits, crc32, DeltaError, messageOf, viewOf } from '@siltlake/core/internal'
import { joinPath, normalizePath } from '@siltlake/storage/internal'
import type { DeletionVector } from '../actions/actions.ts'
import type { TableRoot } from '../table-root.ts'
import { decodeRoaring, encodeRoaring } from './roaring.ts'
import { decodeZ85, encodeZ85 } from './z85.ts'

const FORMAT_VERSION = 1
const ENCODED_UUID_LENGTH = 20
/** A file of vectors is closed once it is this large, as in Spark. */
const FILE_BYTES = 2 * 2 ** 20

function fileName(uuid: string): string {
  return `deletion_vector_${uuid}.bin`
}

/** The store path of the file that holds a vector; undefined for an inline one. */
export function deletionVectorPath(
  root: TableRoot,
  { storageType, pathOrInlineDv }: DeletionVector,
): string | undefined {
  if (storageType === 'i') return undefined
  if (storageType === 'p') return root.resolve(pathOrInlineDv)
  try {
    if (storageType !== 'u' || pathOrInlineDv.length < ENCODED_UUID_LENGTH)
      throw new Error('its storage type or name is not valid')
    const hex = Array.from(decodeZ85(pathOrInlineDv.slice(-ENCODED_UUID_LENGTH)), (byte) =>
      byte.toString(16).padStart(2, '0'),
    ).join('')
    const uuid = hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
    return normalizePath(root.child(joinPath(pathOrInlineDv.slice(0, -ENCODED_UUID_LENGTH), fileName(uuid))))
  } catch (cause) {
    throw damaged(root.location, cause)
  }
}

/** The deleted rows of a data file that has `rows` rows, as set bits. */
export async function readDeletionVector(
  root: TableRoot,
  vector: DeletionVector,
  rows: number,
  signal?: AbortSignal,
): Promise<Bitmap> {
  const { offset = 0, sizeInBytes, cardinality } = vector
  const path = deletionVectorPath(root, vector)
  const framed =
    path === undefined
      ? undefined
      : await root.store.read(path, { start: offset, end: offset + sizeInBytes + 8, signal })
  try {
    const deleted = decodeRoaring(framed ? unframe(framed, sizeInBytes) : decodeZ85(vector.pathOrInlineDv), rows)
    const found = countBits(deleted, rows)
    if (found !== cardinality) throw new Error(`it deletes ${found} rows, and the log says ${cardinality}`)
    return deleted
  } catch (cause) {
    throw damaged(path === undefined ? root.location : root.display(path), cause)
  }
}

/** A bitmap between its length and its checksum, as files of vectors hold it. So do Iceberg's. */
export function framedDeletionVector(deleted: Bitmap, rows: number): Uint8Array {
  const bytes = encodeRoaring(deleted, rows)
  return concatBytes([bigEndian(bytes.length), bytes, bigEndian(crc32(bytes))])
}

function unframe(framed: Uint8Array, size: number): Uint8Array {
  const view = viewOf(framed)
  if (framed.length !== size + 8 || view.getUint32(0) !== size) throw new Error('its size is not the one in the log')
  const bytes = framed.subarray(4, 4 + size)
  if (view.getUint32(4 + size) !== crc32(bytes)) throw new Error('its checksum does not match')
  return bytes
}

function damaged(path: string, cause: unknown): DeltaError {
  const reason = cause instanceof RangeError ? 'it is cut short' : messageOf(cause)
  return new DeltaError('CORRUPT_FILE', `A deletion vector in ${path} is damaged: ${reason}`, { path, cause })
}

/** Packs new deletion vectors into files. Their descriptors may be committed once `close` has returned. */
export class DeletionVectorWriter {
  readonly #root: TableRoot
  readonly #onFile: (path: string) => void
  #file: { uuid: string; parts: Uint8Array[]; size: number } | undefined

  /** `onFile` is told of each file before it is written, so that a failed operation can delete it. */
  constructor(root: TableRoot, onFile: (path: string) => void) {
    this.#root = root
    this.#onFile = onFile
  }

  async add(deleted: Bitmap, rows: number, signal?: AbortSignal): Promise<DeletionVector> {
    const framed = framedDeletionVector(deleted, rows)
    const file = (this.#file ??= { uuid: crypto.randomUUID(), parts: [Uint8Array.of(FORMAT_VERSION)], size: 1 })
    const offset = file.size
    file.parts.push(framed)
    file.size += framed.length
    if (file.size >= FILE_BYTES) await this.close(signal)
    const uuid = Uint8Array.from(file.uuid.match(/\w\w/g) as string[], (pair) => parseInt(pair, 16))
    return {
      storageType: 'u',
      pathOrInlineDv: encodeZ85(uuid),
      offset,
      sizeInBytes: framed.length - 8,
      cardinality: countBits(deleted, rows),
    }
  }

  async close(signal?: AbortSignal): Promise<void> {
    const file = this.#file
    this.#file = undefined
    if (!file) return
    const path = this.#root.child(fileName(file.uuid))
    this.#onFile(path)
    await this.#root.store.put(path, concatBytes(file.parts), { signal })
  }
}

function bigEndian(word: number): Uint8Array {
  const bytes = new Uint8Array(4)
  viewOf(bytes).setUint32(0, word)
  return bytes
}
