import { DeltaError } from '@siltlake/core/internal'
import type { FolderRemoval, Store } from '../store.ts'

function noDisk(): never {
  throw new DeltaError('UNSUPPORTED_STORE', 'Local files need Node; give the table a storage such as memoryStore()')
}

export const localStore: (root?: string) => Required<Store> & FolderRemoval = noDisk
export const localUrl: (path: string) => string = noDisk
