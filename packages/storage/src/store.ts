export interface FileInfo {
  readonly kind: 'file'
  /** From the store's root. */
  readonly path: string
  readonly size: number
  /** Milliseconds since 1970. */
  readonly modifiedAt: number
  /** Differs whenever the file at this path has been replaced, like an ETag. */
  readonly tag: string
  /** Set for a symbolic link. The other fields then describe what it leads to. */
  readonly link?: true
}

export interface FolderInfo {
  readonly kind: 'folder'
  /** From the store's root, with no slash at the end. */
  readonly path: string
  /** Set for a symbolic link to a folder. */
  readonly link?: true
}

export interface CallOptions {
  readonly signal?: AbortSignal
}

export interface ReadOptions extends CallOptions {
  readonly start?: number
  /** Exclusive. A range past the end of the file gives the bytes that there are. */
  readonly end?: number
}

export interface ListOptions extends CallOptions {
  /** Only entries whose name sorts after this one. */
  readonly startAfter?: string
}

/**
 * Where tables are kept. Paths are relative to the store's root, use `/`, and are not URL-encoded.
 *
 * Whatever a call has finished is durable and seen by every later call, listings included. A write that throws may
 * still have happened, unless the error is a `DeltaError` whose `retryable` is false.
 */
export interface Store {
  /** The URL of the root, ending in `/`. Absolute paths in a log are read only if they lie under it. */
  readonly url: string
  /** The bytes, in a buffer that the caller may keep. A missing file is a `FILE_NOT_FOUND` error. */
  read(path: string, options?: ReadOptions): Promise<Uint8Array>
  /** Undefined when there is no such file. */
  stat(path: string, options?: CallOptions): Promise<FileInfo | undefined>
  /** What lies directly in a folder, by name in ascending order. A missing folder is empty. */
  list(folder: string, options?: ListOptions): AsyncIterable<FileInfo | FolderInfo>
  /** Creates or replaces a file, which appears whole or not at all. If `data` throws, that error is rethrown. */
  put(path: string, data: Uint8Array | AsyncIterable<Uint8Array>, options?: CallOptions): Promise<FileInfo>
  /**
   * Creates a file only if there is none, and otherwise returns undefined. Of any number of racing calls, from any
   * process, exactly one succeeds. Commits depend on this: a store that cannot promise it leaves it out, and is read-only.
   */
  create?(path: string, data: Uint8Array, options?: CallOptions): Promise<FileInfo | undefined>
  /** Deleting a missing file succeeds. */
  delete(path: string, options?: CallOptions): Promise<void>
}

/** What a store adds if its folders outlive their files, as on a disk. */
export interface FolderRemoval {
  /**
   * Removes a folder if it is empty and, given `unchangedSince`, nothing has entered or left it after that time. Says
   * whether it did. A write that races with this still succeeds.
   */
  deleteFolder(path: string, options?: CallOptions & { readonly unchangedSince?: number }): Promise<boolean>
}
