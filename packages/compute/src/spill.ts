import {
  allocateValues,
  type Batch,
  bytesOf,
  type Column,
  type DataType,
  makeColumn,
  storedChildTypes,
  type StructType,
  type Values,
} from '@siltlake/core/internal'
import { platform } from '#platform'
import type { ScratchFile } from './platform/types.ts'

/** Where one batch lies in its spill file. */
export interface SpilledBatch {
  readonly position: number
  readonly size: number
  readonly length: number
}

/** Each column starts with four words: its length, and the bytes of its validity (-1 for none), values and offsets. */
const HEADER_BYTES = 16
const PADDING = new Uint8Array(8)

/** Batches of one schema, parked on disk. The file opens on the first write, and lasts no longer than the process. */
export class SpillFile {
  readonly #schema: StructType
  #file: Promise<ScratchFile> | undefined
  #size = 0

  constructor(schema: StructType) {
    this.#schema = schema
  }

  /** Writes the batches in one call to the disk. */
  async write(batches: readonly Batch[]): Promise<SpilledBatch[]> {
    const start = this.#size
    const parts: Uint8Array[] = []
    const spilled = batches.map((batch) => {
      const position = this.#size
      for (const part of batch.columns.flatMap(columnParts)) {
        parts.push(part, PADDING.subarray(0, -part.length & 7))
        this.#size += part.length + (-part.length & 7)
      }
      return { position, size: this.#size - position, length: batch.length }
    })
    await (await (this.#file ??= platform.openScratchFile())).write(parts, start)
    return spilled
  }

  async read({ position, size, length }: SpilledBatch): Promise<Batch> {
    const { buffer } = await (await (this.#file as Promise<ScratchFile>)).read(position, size)
    let at = 0
    const next = <T extends Values>(like: T, bytes: number): T => {
      const Typed = like.constructor as new (buffer: ArrayBufferLike, offset: number, length: number) => T
      const array = new Typed(buffer, at, bytes / like.BYTES_PER_ELEMENT)
      at += bytes + (-bytes & 7)
      return array
    }
    const words = new Int32Array(0)
    const readColumn = (type: DataType): Column => {
      const [rows, validityBytes, valueBytes, offsetBytes] = next(words, HEADER_BYTES)
      return makeColumn(type, rows, {
        validity: validityBytes < 0 ? null : next(PADDING, validityBytes),
        values: next(allocateValues(type, 0), valueBytes),
        offsets: next(words, offsetBytes),
        children: storedChildTypes(type).map(readColumn),
      })
    }
    return { schema: this.#schema, length, columns: this.#schema.fields.map((f) => readColumn(f.type)) }
  }

  async close(): Promise<void> {
    const file = await this.#file?.catch(() => undefined)
    this.#file = undefined
    await file?.close()
  }
}

function columnParts({ length, validity, values, offsets, children }: Column): Uint8Array[] {
  const header = Int32Array.of(length, validity?.length ?? -1, values.byteLength, offsets.byteLength)
  return [
    bytesOf(header),
    ...(validity ? [validity] : []),
    bytesOf(values),
    bytesOf(offsets),
    ...children.flatMap(columnParts),
  ]
}
