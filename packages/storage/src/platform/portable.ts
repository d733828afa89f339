import { DeltaError } from '@siltlake/core/internal'
import type { CacheSettings, DiskCache } from '../cache.ts'
import type { CloudStore, FolderRemoval, Store } from '../store.ts'

function noDisk(): never {
  throw new DeltaError('UNSUPPORTED_STORE', 'Local files need Node; give the table a storage such as memoryStore()')
}

export const localStore: (root?: string) => Required<Store> & FolderRemoval = noDisk
export const localUrl: (path: string) => string = noDisk

export function cloudStore(scheme: string, _host: string): CloudStore | undefined {
  const message = `Outside Node, ${scheme}:// locations need a Store: give the table one as storage`
  throw new DeltaError('UNSUPPORTED_STORE', message)
}

export function prepareForSdk(): Readonly<Record<string, string | undefined>> {
  return {}
}

export function leanSocketOptions(): Promise<object> {
  return Promise.resolve({})
}

export function openDiskCache(_settings: CacheSettings): Promise<DiskCache | undefined> {
  return Promise.resolve(undefined)
}
