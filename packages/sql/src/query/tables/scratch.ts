import { rmSync } from 'node:fs'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DeltaError, messageOf } from '@siltlake/core/internal'

const folders = new Set<string>()

function removeAll(): void {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true })
}

function failed(cause: unknown): never {
  if (cause instanceof DeltaError || !(cause instanceof Error && 'syscall' in cause)) throw cause
  const message = `Cannot spill to ${tmpdir()}: ${messageOf(cause)}. Free some space there, or set TMPDIR`
  throw new DeltaError('STORAGE_FAILED', message, { cause })
}

/** A private folder among the system's temporary files. It is made on first use, and removed at exit at the latest. */
export class Scratch {
  #folder: Promise<string> | undefined
  #count = 0

  async newPath(): Promise<string> {
    const name = String(this.#count++)
    this.#folder ??= mkdtemp(join(tmpdir(), 'siltlake-query-')).then((folder) => {
      if (folders.size === 0) process.on('exit', removeAll)
      folders.add(folder)
      return folder
    }, failed)
    return join(await this.#folder, name)
  }

  /** Writes a new file, and gives its path. */
  async write(data: Uint8Array | AsyncIterable<Uint8Array>): Promise<string> {
    const path = await this.newPath()
    await writeFile(path, data, { flag: 'wx' }).catch(failed)
    return path
  }

  async remove(): Promise<void> {
    const folder = await this.#folder?.catch(() => undefined)
    if (!folder) return
    await rm(folder, { recursive: true, force: true, maxRetries: 3 })
    folders.delete(folder)
    if (folders.size === 0) process.off('exit', removeAll)
  }
}
