import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { TableRoot } from '@siltlake/log/internal'
import type { OpenFile } from '@siltlake/scan/internal'
import type { Scratch } from './scratch.ts'

const COPY_BYTES = 8 * 2 ** 20

/** What lasts until the statement ends. */
export interface Pins {
  readonly scratch: Scratch
  readonly signal: AbortSignal
  /** The copies that the statement has, by their URLs. */
  readonly copies: Map<string, Promise<string>>
}

/**
 * The path of a local Parquet file that has the data file's rows at their own numbers, and stays until the statement
 * ends. It needs only the column chunks of `source.plan.leaves`.
 */
export async function localFile(root: TableRoot, source: OpenFile, pins: Pins): Promise<string> {
  const { url } = root.store
  const path = root.resolve(source.file.path)
  if (url.startsWith('file:')) return join(fileURLToPath(url), path)
  const { contents, source: bytes } = source.parquet
  async function* ranges(): AsyncGenerator<Uint8Array> {
    for (let start = 0; start < bytes.size; start += COPY_BYTES)
      yield await bytes.read(start, Math.min(start + COPY_BYTES, bytes.size), pins.signal)
  }
  const copy = pins.copies.get(url + path) ?? pins.scratch.write(contents ?? ranges())
  pins.copies.set(url + path, copy)
  return copy
}
