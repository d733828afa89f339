import type { Batch, StructType } from '@siltlake/core/internal'
import { platform } from '#platform'
import { columnsFromBytes, columnsToBytes } from './column-bytes.ts'
import type { ScratchFile } from './platform/types.ts'

/** Where one batch lies in its spill file. */
export interface SpilledBatch {
  readonly position: number
  readonly size: number
  readonly length: number
}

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
      for (const part of columnsToBytes(batch.columns)) {
        parts.push(part)
        this.#size += part.length
      }
      return { position, size: this.#size - position, length: batch.length }
    })
    await (await (this.#file ??= platform.openScratchFile())).write(parts, start)
    return spilled
  }

  async read({ position, size, length }: SpilledBatch): Promise<Batch> {
    const bytes = await (await (this.#file as Promise<ScratchFile>)).read(position, size)
    const types = this.#schema.fields.map(({ type }) => type)
    return { schema: this.#schema, length, columns: columnsFromBytes(types, bytes) }
  }

  async close(): Promise<void> {
    const file = await this.#file?.catch(() => undefined)
    this.#file = undefined
    await file?.close()
  }
}
