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
  /** Is told of each entry that is left out because its name is not UTF-8, as may happen on a disk. */
  readonly onBadName?: (path: string) => void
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
  /**
   * What lies directly in a folder, by name in ascending order. A missing folder is empty. An object store may place a
   * folder as if its name ended in a slash, and compare names as UTF-8.
   */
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

/** What a store adds if one request can delete many files. */
export interface BulkDeletion {
  /** Deletes any number of files, in no set order. Missing ones succeed. After a failure, any of them may be gone. */
  deleteMany(paths: readonly string[], options?: CallOptions): Promise<void>
}

/** What a store adds if its service can copy a file without sending it through this process. */
export interface ServerCopy {
  /**
   * Copies a file of `size` bytes from this store, or from another on the same service, to a path that is free. False
   * means that the service would not, and the caller must copy the bytes.
   */
  copy(source: Store, from: string, to: string, options: CallOptions & { readonly size: number }): Promise<boolean>
}

/** What a store adds if each call crosses a network. Readers then keep more calls in flight. */
export interface RemoteAccess {
  readonly remote: {
    /** How many requests the store has in flight at most. */
    readonly concurrency: number
    /** False if `list` is refused, as by a web server. A table's log is then found by asking for its files by name. */
    readonly canList: boolean
    /** Names the service and the bucket, which `url` does not: two endpoints may each have an `s3://lake/`. No secrets. */
    identity(): Promise<string>
    /** As `read`, with the version of the file that the bytes are from. `info` is absent for a range with no bytes. */
    readTagged(path: string, options?: ReadOptions): Promise<{ bytes: Uint8Array; info?: FileInfo }>
  }
}

/** A bucket or container of an object store. */
export type CloudStore = Required<Store> & BulkDeletion & ServerCopy & RemoteAccess
