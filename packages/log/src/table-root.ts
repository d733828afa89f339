import { DeltaError, hasCode } from '@siltlake/core/internal'
import type { ByteSource } from '@siltlake/parquet-io/internal'
import type { FileInfo, Store } from '@siltlake/storage'
import {
  callsAtOnce,
  decodePath,
  displayPlace,
  isUrl,
  joinPath,
  normalizePath,
  pathInStore,
  type Place,
  withoutSecrets,
} from '@siltlake/storage/internal'
import type { DeletionVector, FileAction } from './actions/actions.ts'

const NEEDS_RESOLVING = /[%:]|^\/|\.\/|\/\//

/** A table's folder in its store, and the meaning of the paths in its log. */
export class TableRoot {
  readonly store: Store
  readonly path: string
  /** For messages. */
  readonly location: string
  readonly logFolder: string

  constructor(place: Place) {
    this.store = place.store
    this.path = place.path
    this.location = displayPlace(place)
    this.logFolder = joinPath(place.path, '_delta_log')
  }

  /** The store path of something in the table's folder. */
  child(relative: string): string {
    return joinPath(this.path, relative)
  }

  logFile(name: string): string {
    return `${this.logFolder}/${name}`
  }

  display(path: string): string {
    return displayPlace({ store: this.store, path })
  }

  /** The store path that a URI in the log means. A log never leads to another store, or to the local disk. */
  resolve(uri: string): string {
    const path = this.tryResolve(uri)
    if (path !== undefined) return path
    const message = `The log of ${this.location} names ${withoutSecrets(uri)}, which is outside the table's store`
    throw new DeltaError('UNSUPPORTED_STORE', message, { table: this.location, path: withoutSecrets(uri) })
  }

  tryResolve(uri: string): string | undefined {
    try {
      return isUrl(uri) || uri.startsWith('/')
        ? pathInStore(this.store, uri)
        : normalizePath(this.child(decodePath(uri)))
    } catch (error) {
      if (hasCode(error, 'INVALID_ARGUMENT')) return undefined
      throw error
    }
  }

  /** One spelling for all the ways that a log can name a file. */
  pathKey(uri: string): string {
    if (!NEEDS_RESOLVING.test(uri)) return uri
    const path = this.tryResolve(uri)
    if (path === undefined) return decodePath(uri)
    const inside = this.child('')
    return path.startsWith(inside) ? path.slice(inside.length) : `/${path}`
  }

  /** What identifies a logical file: its path and its deletion vector. */
  fileKey({ path, deletionVector }: FileAction): string {
    return deletionVector ? `${this.pathKey(path)}\0${deletionVectorId(deletionVector)}` : this.pathKey(path)
  }

  /** Creates a log file unless there is one, which gives undefined. */
  create(path: string, data: Uint8Array, signal?: AbortSignal): Promise<FileInfo | undefined> {
    this.checkWritable()
    return (this.store as Required<Store>).create(path, data, { signal })
  }

  checkWritable(): void {
    if (this.store.create) return
    const message = `Cannot write ${this.location}: its store is read-only, or cannot create a file only if it is absent, which commits need`
    throw new DeltaError('UNSUPPORTED_STORE', message, { table: this.location })
  }

  /** How many store calls to have in flight, where `onDisk` would do for a disk. */
  atOnce(onDisk: number): number {
    return callsAtOnce(this.store, onDisk)
  }

  /** A file of a known size, for the Parquet reader. */
  source(path: string, size: number): ByteSource {
    return {
      name: this.display(path),
      size,
      read: (start, end, signal) => this.store.read(path, { start, end, signal }),
    }
  }
}

function deletionVectorId({ storageType, pathOrInlineDv, offset }: DeletionVector): string {
  return `${storageType}${pathOrInlineDv}${offset === undefined ? '' : `@${offset}`}`
}

/** A path relative to the table, as the URI that the log holds. */
export function encodeLogPath(relative: string): string {
  return encodeURI(relative).replace(/[#?:]/g, encodeURIComponent)
}

/** Explains a data file or deletion vector that the log names and the store lacks. */
export function explainMissingFile(error: unknown, root: TableRoot, version: number): unknown {
  if (!hasCode(error, 'FILE_NOT_FOUND')) return error
  const message = `Version ${version} of ${root.location} needs ${error.path}, which is gone: VACUUM removed it, or it was deleted by hand`
  return new DeltaError('FILE_NOT_FOUND', message, { table: root.location, path: error.path, version, cause: error })
}
