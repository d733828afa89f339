/** One try of one request. */
export interface Attempt {
  readonly signal: AbortSignal
  /** Says that bytes are still arriving, which puts off the timeout. */
  readonly touch: () => void
}

export interface ObjectInfo {
  readonly size: number
  readonly modifiedAt: number
  readonly tag: string
  /** The `writeId` that the object was written with. */
  readonly writeId?: string
}

export interface ListPage {
  readonly objects: readonly (ObjectInfo & { readonly key: string })[]
  /** Each ends in a slash. */
  readonly prefixes: readonly string[]
  /** Absent on the last page. */
  readonly next?: string
}

export interface ListRequest {
  readonly prefix: string
  /** A service may ignore this key, and list from the start. */
  readonly after?: string
  readonly next?: string
}

export interface WriteRequest {
  /** Stored with the object, so that a writer whose reply was lost can recognise its own work. */
  readonly writeId: string
  readonly ifAbsent: boolean
}

export type Written = Pick<ObjectInfo, 'tag'> & Partial<ObjectInfo>

export interface Part {
  readonly index: number
  readonly offset: number
  readonly bytes: Uint8Array
  readonly last: boolean
}

/** An object that is being sent in parts, and stays unseen until it is complete. */
export interface Upload {
  /** How many parts may be in flight. */
  readonly lanes: number
  send(part: Part, attempt: Attempt): Promise<void>
  complete(attempt: Attempt): Promise<Written>
  abort(attempt: Attempt): Promise<void>
}

export interface Download {
  /** Of the whole object. */
  readonly info: ObjectInfo
  readonly bytes: Uint8Array
}

/** The requests that read from a service. Each is tried once, and throws whatever the client does. */
export interface ReadDriver {
  /** The service, then a slash and the bucket. */
  readonly identity: string
  /** `end` is exclusive. With neither bound, no range is sent. */
  get(key: string, start: number, end: number | undefined, attempt: Attempt): Promise<Download>
  head(key: string, attempt: Attempt): Promise<ObjectInfo>
}

/** The requests of an object store. */
export interface Driver extends ReadDriver {
  /** Whether this is the maker's own service, which is known to honour conditional writes. */
  readonly isGenuine: boolean
  /** Set if a later page of a listing may have earlier keys. */
  readonly isUnordered?: boolean
  list(request: ListRequest, attempt: Attempt): Promise<ListPage>
  put(key: string, bytes: Uint8Array, request: WriteRequest, attempt: Attempt): Promise<Written>
  beginUpload(key: string, writeId: string, attempt: Attempt): Promise<Upload>
  delete(key: string, attempt: Attempt): Promise<unknown>
  readonly bulk: {
    readonly size: number
    /** Gives the keys that were not deleted. */
    delete(keys: readonly string[], attempt: Attempt): Promise<string[]>
  }
  /** The largest object that `copy` takes. */
  readonly copyLimit: number
  copy(from: { bucket: string; key: string }, to: string, attempt: Attempt): Promise<void>
}

/** The name of the metadata entry for `writeId`. Azure allows only identifiers. */
export const WRITE_ID = 'siltlakewrite'

export function rangeHeader(start: number, end: number | undefined): string | undefined {
  return start === 0 && end === undefined ? undefined : `bytes=${start}-${end === undefined ? '' : end - 1}`
}

/** An ETag comes quoted in a header, and in some listings bare. */
export function bareTag(etag: string | null | undefined): string {
  return etag?.replace(/^W\/|"/g, '') ?? ''
}

export function encodeKey(key: string): string {
  return key.split('/').map(encodeURIComponent).join('/')
}
