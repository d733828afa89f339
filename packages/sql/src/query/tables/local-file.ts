import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { TableRoot } from '@siltlake/log/internal'
import { projectFile } from '@siltlake/parquet-io/internal'
import type { OpenFile } from '@siltlake/scan/internal'
import type { Scratch } from './scratch.ts'

/** Raise it when a change to `projectFile` makes the copies in the disk cache unfit. */
const COPY_FORMAT = 1

/** What lasts until the statement ends. */
export interface Pins {
  readonly scratch: Scratch
  readonly signal: AbortSignal
  /** The copies that the statement has, by their URLs and columns. */
  readonly copies: Map<string, Promise<string>>
}

/**
 * The path of a local Parquet file that has the data file's rows at their own numbers, and stays until the statement
 * ends. It may have only the columns that `source.plan` reads.
 */
export async function localFile(root: TableRoot, source: OpenFile, pins: Pins): Promise<string> {
  const { url } = root.store
  const path = root.resolve(source.file.path)
  if (url.startsWith('file:')) return join(fileURLToPath(url), path)
  const { parquet, plan, cached } = source
  const { scratch, signal, copies } = pins
  const projection = parquet.contents ? undefined : projectFile(parquet, plan)
  const key = `${COPY_FORMAT} ${projection?.fields.join()}`

  // The statement reads the copy by a name in its own folder, which neither eviction nor a full cache can take away.
  async function makeCopy(): Promise<string> {
    if (!projection) return scratch.write(parquet.contents as Uint8Array)
    const pinned = await scratch.newPath()
    if (await cached?.pinCopy(key, pinned)) return pinned
    const written = await scratch.write(projection.read(signal))
    await cached?.keepCopy(key, written)
    return written
  }
  const name = JSON.stringify([url, path, key])
  if (!copies.has(name)) copies.set(name, makeCopy())
  return copies.get(name) as Promise<string>
}
