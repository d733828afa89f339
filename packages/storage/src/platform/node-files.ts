import type { BigIntStats } from 'node:fs'
import { type FileHandle, mkdir, open, unlink } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { throwIfAborted } from '@siltlake/core/internal'

/** Past this many unsynced bytes the disk is asked to start on them, so that the last sync has little left to wait for. */
const SYNC_AHEAD_BYTES = 16 * 2 ** 20

/** VACUUM may remove an empty folder just after a writer has made it. */
const FOLDER_ATTEMPTS = 10

/** Folders that this process has made, or is making, and has yet to sync. */
const pendingFolders = new Set<Promise<void>>()

export function errnoOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? ''
}

export function isMissing(error: unknown): boolean {
  return errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ENOTDIR'
}

export function hiddenSibling(file: string, suffix: string): string {
  return join(dirname(file), `.${basename(file)}.${suffix}`)
}

export async function remove(file: string): Promise<void> {
  try {
    await unlink(file)
  } catch (error) {
    if (!isMissing(error) && errnoOf(error) !== 'ENAMETOOLONG') throw error
  }
}

/** Makes the names in a folder durable. Windows and some network file systems have no such call. */
export async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return
  const handle = await open(folder, 'r')
  try {
    await handle.sync()
  } catch (error) {
    if (errnoOf(error) !== 'EINVAL' && errnoOf(error) !== 'ENOTSUP') throw error
  } finally {
    await handle.close()
  }
}

async function makeFolder(folder: string): Promise<void> {
  const first = await mkdir(folder, { recursive: true })
  for (let made = folder; first !== undefined && made.length >= first.length; made = dirname(made)) {
    await syncFolder(dirname(made))
  }
}

async function openNew(file: string): Promise<FileHandle> {
  for (let attempt = 0; ; attempt++) {
    try {
      if (attempt > 0) {
        const making = makeFolder(dirname(file))
        pendingFolders.add(making)
        await making.finally(() => pendingFolders.delete(making))
      }
      return await open(file, 'wx')
    } catch (error) {
      if (errnoOf(error) !== 'ENOENT' || attempt === FOLDER_ATTEMPTS) throw error
    }
  }
}

/**
 * Writes and syncs a hidden file in the folder of `file`, and leaves none behind on failure. Errors of the disk pass
 * through `explain`; errors of `data` do not.
 */
export async function writeTemporary(
  file: string,
  data: Uint8Array | AsyncIterable<Uint8Array>,
  signal: AbortSignal | undefined,
  explain: (error: unknown) => Error,
): Promise<{ temporary: string; stats: BigIntStats }> {
  const fail = (error: unknown): never => {
    throw explain(error)
  }
  const temporary = join(dirname(file), `.${crypto.randomUUID()}.tmp`)
  const handle = await openNew(temporary).catch(fail)
  try {
    let syncing = Promise.resolve()
    let unsynced = 0
    for await (const part of data instanceof Uint8Array ? [data] : data) {
      throwIfAborted(signal)
      for (let done = 0; done < part.length;) done += (await handle.write(part, done).catch(fail)).bytesWritten
      unsynced += part.length
      if (unsynced < SYNC_AHEAD_BYTES) continue
      unsynced = 0
      syncing = syncing.then(() => handle.datasync())
      syncing.catch(() => {})
    }
    const [stats] = await Promise.all([handle.stat({ bigint: true }), syncing.then(() => handle.sync())]).catch(fail)
    await handle.close().catch(fail)
    await Promise.allSettled(pendingFolders)
    return { temporary, stats }
  } catch (error) {
    await handle.close().catch(() => {})
    await remove(temporary).catch(() => {})
    throw error
  }
}
