import { DeltaError, throwIfAborted } from '@siltlake/core/internal'
import { remoteOf } from '../capabilities.ts'
import { eachAtOnce } from '../each-at-once.ts'
import { joinPath, normalizePath } from '../paths.ts'
import type { CloudStore, FileInfo, FolderInfo } from '../store.ts'
import { Creator } from './create.ts'
import type { Driver, ListPage } from './driver.ts'
import { RemoteReader, toFileInfo } from './reader.ts'
import { faultOf, type RequestOptions, Requests } from './requests.ts'
import { Uploader } from './upload.ts'

const BULK_DELETES_AT_ONCE = 4

/** A store over the requests of one service. `open` is first called when the store is first used. */
export function objectStore(
  url: string,
  options: RequestOptions & { readonly client?: object },
  open: (concurrency: number) => Promise<Driver>,
): CloudStore {
  const requests = new Requests(url, options)
  const connect = untilItWorks(() => open(requests.concurrency))
  const reader = new RemoteReader(url, requests, connect)
  const uploader = new Uploader(requests)
  const creator = new Creator(url, requests, reader, options.client !== undefined)

  async function remove(path: string, signal?: AbortSignal): Promise<void> {
    throwIfAborted(signal)
    if (path === '') return
    const driver = await connect()
    await requests
      .send({ verb: 'delete', path, signal }, (attempt) => driver.delete(path, attempt))
      .catch((error: unknown) => (faultOf(error)?.isMissing ? undefined : Promise.reject(error)))
  }

  async function removeInBulk({ bulk }: Driver, paths: string[], signal?: AbortSignal): Promise<void> {
    // Not every service has bulk deletion. One by one, a file either goes or fails with its own reason.
    const left = await requests
      .send({ verb: 'delete', path: paths[0], signal }, (attempt) => bulk.delete(paths, attempt))
      .catch((error: unknown) => (faultOf(error)?.isPassing === false ? paths : Promise.reject(error)))
    await eachAtOnce(left, requests.concurrency, (path) => remove(path, signal))
  }

  return {
    url,
    remote: {
      concurrency: requests.concurrency,
      canList: true,
      identity: async () => (await connect()).identity,
      readTagged: (path, range) => reader.read(path, range),
    },
    read: async (path, range) => (await reader.read(path, range)).bytes,
    stat: (path, call) => reader.stat(path, call),
    async *list(folder, { startAfter = '', signal } = {}) {
      const prefix = joinPath(normalizePath(folder), '')
      const driver = await connect()
      const after = startAfter === '' || driver.isUnordered ? undefined : prefix + startAfter
      const held: ListPage[] = []
      let next: string | undefined
      do {
        const request = { prefix, after, next }
        const page = await requests.send({ verb: 'list', path: prefix, signal }, (attempt) =>
          driver.list(request, attempt),
        )
        held.push(page)
        next = page.next
        if (!next || !driver.isUnordered) yield* entriesOf(held.splice(0), prefix, startAfter)
      } while (next)
    },
    async put(given, data, { signal } = {}) {
      const path = filePath(given)
      const target = { verb: 'write', path, signal, writeId: crypto.randomUUID() }
      return toFileInfo(path, { modifiedAt: Date.now(), ...(await uploader.put(await connect(), target, data)) })
    },
    create: async (path, data, { signal } = {}) => creator.create(await connect(), filePath(path), data, signal),
    delete: async (path, { signal } = {}) => remove(normalizePath(path), signal),
    async deleteMany(given, { signal } = {}) {
      const paths = given.map(normalizePath).filter(Boolean)
      const driver = await connect()
      const { size } = driver.bulk
      const starts = Array.from({ length: Math.ceil(paths.length / size) }, (_, index) => index * size)
      await eachAtOnce(starts, BULK_DELETES_AT_ONCE, (at) => removeInBulk(driver, paths.slice(at, at + size), signal))
    },
    async copy(source, from, to, { size, signal }) {
      const driver = await connect()
      const [service, bucket] = splitIdentity((await remoteOf(source)?.identity()) ?? '')
      if (service !== splitIdentity(driver.identity)[0] || size > driver.copyLimit) return false
      const [original, path] = [{ bucket, key: filePath(from) }, filePath(to)]
      // Not every service honours the condition on a copy.
      if (await reader.head(path, signal)) return false
      try {
        await requests.send({ verb: 'write', path, signal, bytes: size }, (attempt) =>
          driver.copy(original, path, attempt),
        )
      } catch (error) {
        if (faultOf(error)?.isPassing === false) return false
        throw error
      }
      if ((await reader.head(path, signal))?.size === size) return true
      await remove(path, signal)
      return false
    },
  }
}

/** Keeps the first result that is not a failure. */
function untilItWorks<Result>(make: () => Promise<Result>): () => Promise<Result> {
  let kept: Promise<Result> | undefined
  return () =>
    (kept ??= make().catch((error: unknown) => {
      kept = undefined
      throw error
    }))
}

function filePath(given: string): string {
  const path = normalizePath(given)
  if (path === '') throw new DeltaError('INVALID_ARGUMENT', 'A file needs a name')
  return path
}

function splitIdentity(identity: string): [service: string, bucket: string] {
  const slash = identity.lastIndexOf('/')
  return [identity.slice(0, slash), identity.slice(slash + 1)]
}

/** Leaves out a folder's own marker, and names that no path can reach, such as the empty one in `a//b`. */
function entriesOf(pages: readonly ListPage[], prefix: string, startAfter: string): (FileInfo | FolderInfo)[] {
  const keyed = pages.flatMap(({ objects, prefixes }) => [
    ...objects.map((object) => ({ key: object.key, entry: toFileInfo(object.key, object) })),
    ...prefixes.map((key) => ({ key, entry: { kind: 'folder', path: key.slice(0, -1) } as const })),
  ])
  return keyed
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ entry }) => entry)
    .filter(({ path }) => {
      const name = path.slice(prefix.length)
      return path.startsWith(prefix) && name > startAfter && !/^\.\.?$|\//.test(name)
    })
}
