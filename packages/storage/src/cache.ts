import type { Store } from './store.ts'

export interface CacheSettings {
  /** Unset, it is `SILT_CACHE_DIR` or lies in the user's cache folder. */
  readonly directory?: string
  readonly maxBytes: number
}

/** What every process has done with a cache since it was last cleared. */
export interface CacheCounts {
  /** Reads that the cache served: byte ranges, decoded columns and queries' files. */
  readonly hits: number
  readonly hitBytes: number
  /** Of the hits, those that were decoded columns. */
  readonly decodedHits: number
  /** Byte ranges that had to be fetched. */
  readonly misses: number
  readonly missBytes: number
  /** Entries that were deleted to make room. */
  readonly evictions: number
}

export interface CacheContents extends CacheCounts {
  /** The folder that holds the entries. */
  readonly directory: string
  /** Why the folder cannot be used, if it cannot. */
  readonly problem?: string
  readonly entries: number
  /** What the entries take on disk. */
  readonly bytes: number
}

export interface RemoteFile {
  readonly store: Store
  readonly path: string
  readonly size: number
  /** Entries are shared only within one scope, such as a table's id. */
  readonly scope: string
}

/**
 * A remote file, read through the cache. All that it gives is of the version that the store had when it was opened.
 * No failure of the cache is an error: what cannot be read is absent, and what cannot be written is not kept.
 */
export interface CachedFile {
  /** Whether the cache had any of this version at opening. */
  readonly isWarm: boolean
  /** As the store's `read`. What has to be fetched is kept. */
  read(start: number, end: number, signal?: AbortSignal): Promise<Uint8Array>
  /** How many bytes of a range the cache had at opening. */
  heldBytes(start: number, end: number): number
  /** Decoded forms go by a key that says all that they depend on, besides the file. */
  hasDecoded(key: string): boolean
  /** In a buffer of its own, from its start. */
  readDecoded(key: string): Promise<Uint8Array | undefined>
  /** The parts must not change until this returns. */
  keepDecoded(key: string, parts: readonly Uint8Array[]): Promise<void>
  /** Gives a kept file a second name, at a free path, where no eviction reaches it. Says whether there was one. */
  pinCopy(key: string, target: string): Promise<boolean>
  /** Keeps a local file that was made from this one. It must never change. */
  keepCopy(key: string, source: string): Promise<void>
}

export interface DiskCache {
  /** Undefined when the cache's folder cannot be used. */
  open(file: RemoteFile, signal?: AbortSignal): Promise<CachedFile | undefined>
  /** Waits for this process's writes. */
  idle(): Promise<void>
  contents(): Promise<CacheContents>
  clear(): Promise<void>
}
