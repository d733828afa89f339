// The workspace's folder for credentials and the audit log.
import { chmod, mkdir } from 'node:fs/promises'
import { dirname } from 'node:path'
import { DeltaError, messageOf } from '@siltlake/core/internal'
import type { FileInfo, Store } from '@siltlake/storage'
import { displayPlace, isUrl, type Place } from '@siltlake/storage/internal'
import type { Workspace } from '../workspace/workspace.ts'

export const ACCESS_FOLDER = '_access'
export const PRIVATE_FILE = 0o600
const PRIVATE_FOLDER = 0o700

/** On a disk, only the user can read what is written here. The folder is closed first, so no file is ever exposed. */
export function privatePlace(workspace: Workspace): Place {
  const place = workspace.child(ACCESS_FOLDER)
  const { store } = place
  if (isUrl(displayPlace(place))) return place
  async function privately<Info extends FileInfo | undefined>(path: string, write: () => Promise<Info>): Promise<Info> {
    await closeFolder(displayPlace(place))
    const info = await write()
    if (info) await chmod(displayPlace({ store, path }), PRIVATE_FILE).catch(() => {})
    return info
  }
  const closed: Store = {
    url: store.url,
    read: (...args) => store.read(...args),
    stat: (...args) => store.stat(...args),
    list: (...args) => store.list(...args),
    delete: (...args) => store.delete(...args),
    put: (...args) => privately(args[0], () => store.put(...args)),
    create: (...args) => privately(args[0], async () => store.create?.(...args)),
  }
  return { store: closed, path: place.path }
}

export async function closeFolder(path: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true })
    await mkdir(path, { recursive: true, mode: PRIVATE_FOLDER })
    await chmod(path, PRIVATE_FOLDER)
  } catch (cause) {
    throw new DeltaError('STORAGE_FAILED', `Cannot make ${path} private: ${messageOf(cause)}`, { path, cause })
  }
}
