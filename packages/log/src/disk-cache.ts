import type { ConfigValues, Session } from '@siltlake/config'
import { getSetting, toSession } from '@siltlake/config/internal'
import { checkOptions } from '@siltlake/core/internal'
import {
  type CacheContents,
  type CachedFile,
  type DiskCache,
  openDiskCache,
  type RemoteFile,
  remoteOf,
} from '@siltlake/storage/internal'
import type { TableHandle } from './table-handle.ts'

export type { CachedFile }

export interface CacheOptions {
  /** The settings that say where the cache is. */
  readonly config?: Session | ConfigValues
}

/** The counts are those of every process, since the cache was last cleared. */
export interface CacheStatus extends CacheContents {
  readonly enabled: boolean
  readonly maxBytes: number
}

/** What the disk cache holds, and how well it has served. Undefined where there can be none, as in a browser. */
export async function cacheStatus(options: CacheOptions = {}): Promise<CacheStatus | undefined> {
  checkOptions('cacheStatus', options, ['config'])
  const session = toSession(options.config)
  const contents = await (await cacheOf(session))?.contents()
  const [enabled, maxBytes] = [getSetting(session, 'silt.cache.enabled'), getSetting(session, 'silt.cache.maxSize')]
  return contents && { enabled, maxBytes, ...contents }
}

/** Empties the disk cache and resets its counts. Reads that are running, in any process, go on. */
export async function clearCache(options: CacheOptions = {}): Promise<void> {
  checkOptions('clearCache', options, ['config'])
  await (await cacheOf(toSession(options.config)))?.clear()
}

/** The cache that a session's reads go through, if there is one. */
export async function activeCache(session: Session): Promise<DiskCache | undefined> {
  return getSetting(session, 'silt.cache.enabled') ? cacheOf(session) : undefined
}

/**
 * A data file, to be read through the cache; undefined if it is not remote or there is no cache. Files of the log never
 * come this way, since some of them change.
 */
export async function openCached(
  { root: { store }, session }: Pick<TableHandle, 'root' | 'session'>,
  file: Omit<RemoteFile, 'store'>,
  signal?: AbortSignal,
): Promise<CachedFile | undefined> {
  return remoteOf(store) && (await activeCache(session))?.open({ ...file, store }, signal)
}

export function keepsHotColumns(session: Session): boolean {
  return getSetting(session, 'silt.cache.decoded.enabled')
}

function cacheOf(session: Session): Promise<DiskCache | undefined> {
  return openDiskCache({
    directory: getSetting(session, 'silt.cache.directory'),
    maxBytes: getSetting(session, 'silt.cache.maxSize'),
  })
}
