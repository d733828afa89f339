import { DeltaError, quote } from '@siltlake/core/internal'
import { cloudStore, localStore, localUrl } from '#platform'
import { httpStore } from './http-store.ts'
import { namedMemoryStore } from './memory-store.ts'
import { decodePath, normalizePath, withoutSecrets } from './paths.ts'
import type { Store } from './store.ts'

/** A path in a store. */
export interface Place {
  readonly store: Store
  readonly path: string
}

/** Other spellings of one origin. A log that Spark wrote may use any of them. */
const ALIASES: readonly (readonly [RegExp, string])[] = [
  [/^file:\/\/localhost$/, 'file://'],
  [/^s3[an]:/, 's3:'],
  [/^(?:abfss?|wasbs?|az):(\/\/[^@]+@[^.]+)\.(?:dfs|blob)\./, 'abfss:$1.dfs.'],
]

const SHARED_STORES = Symbol.for('siltlake.memoryStores')

/** Whether text starts with a scheme. One letter is a Windows drive. */
export function isUrl(text: string): boolean {
  return /^[A-Za-z][A-Za-z\d+.-]+:\//.test(text)
}

/** Finds the store and path of a table's location: a URL, a local path or, with `store` given, a path in that. */
export function resolveLocation(location: string, store?: Store): Place {
  if (typeof location !== 'string' || (location === '' && !store) || location.includes('\0')) {
    throw new DeltaError('INVALID_ARGUMENT', 'A table must be a handle from deltaTable(), a path or a URL')
  }
  const onDisk = !store || store.url === 'file:///' || (store.url.startsWith('file:') && location.startsWith('/'))
  if (store && !onDisk && !isUrl(location)) return { store, path: normalizePath(location) }
  const url = isUrl(location) ? location : localUrl(location)
  const bare = /^(file|memory|https?):/i.test(url) ? url : withoutSecrets(url)
  const chosen = store ?? storeFor(bare)
  if (bare !== url) {
    const message = `The location ${quote(bare)} came with a password or a query. Give credentials in the environment or in a client, and write a ? in a name as %3F`
    throw new DeltaError('INVALID_ARGUMENT', message)
  }
  const path = pathInStore(chosen, /^https?:/i.test(url) ? bareHttpUrl(url) : url)
  if (path !== undefined) return { store: chosen, path }
  throw new DeltaError('INVALID_ARGUMENT', `The location ${quote(withoutSecrets(url))} is not under ${chosen.url}`)
}

/** The path of an absolute URI in a store, or undefined when it lies elsewhere. A URI with no scheme is on its host. */
export function pathInStore(store: Store, uri: string): string | undefined {
  const root = splitUrl(store.url)
  const target = isUrl(uri) ? splitUrl(uri) : { origin: root.origin, path: normalizePath(decodePath(uri)) }
  if (target.origin !== root.origin) return undefined
  if (root.path === '') return target.path
  return `${target.path}/`.startsWith(`${root.path}/`) ? target.path.slice(root.path.length + 1) : undefined
}

/** A place as people write it: a local path, or a URL. */
export function displayPlace({ store, path }: Place): string {
  const local = store.url.startsWith('file:///')
  return (local ? decodePath(store.url.slice('file://'.length)) : store.url) + path
}

function splitUrl(url: string): { origin: string; path: string } {
  const [, scheme, host = '', path] = /^([^:]+):(?:\/\/([^/]*))?(.*)$/s.exec(url) as RegExpExecArray
  const origin = ALIASES.reduce((text, [from, to]) => text.replace(from, to), `${scheme.toLowerCase()}://${host}`)
  return { origin, path: normalizePath(decodePath(path)) }
}

function bareHttpUrl(url: string): string {
  if (!URL.canParse(url)) return withoutSecrets(url)
  const { origin, pathname } = new URL(url)
  return origin + pathname
}

function storeFor(url: string): Store {
  const [scheme, host] = splitUrl(url).origin.split('://')
  if (scheme === 'file') return localStore()
  if (scheme === 'http' || scheme === 'https') return httpStore(url.replace(/^([^:]+:\/\/[^/?#]*)[^?#]*/, '$1/'))
  if (scheme !== 'memory') {
    const cloud = cloudStore(url.slice(0, url.indexOf(':')).toLowerCase(), /^[^:]+:\/\/([^/]*)/.exec(url)?.[1] ?? '')
    if (cloud) return cloud
    const message = `There is no store for ${scheme}:// locations; use a local path, s3://, abfss://, az://, gs:// or https://, or give the table a Store as storage`
    throw new DeltaError('UNSUPPORTED_STORE', message, { table: withoutSecrets(url) })
  }
  // Kept on the global object, so that one name is one store in every copy of this package.
  const stores = ((globalThis as { [SHARED_STORES]?: Map<string, Store> })[SHARED_STORES] ??= new Map())
  if (!stores.has(host)) stores.set(host, namedMemoryStore(host))
  return stores.get(host) as Store
}
