import type { Store } from '@siltlake/storage'

export type StoreMethod = Exclude<keyof Store, 'url'>

export interface StoreCall {
  readonly method: StoreMethod
  readonly path: string
}

/** Runs in place of a call. `proceed` makes the real one; for a listing it gives an array. */
export type Interceptor = (call: StoreCall, proceed: () => Promise<unknown>) => Promise<unknown>

export interface WatchedStore extends Required<Store> {
  calls: StoreCall[]
  /** How many entries consumers have taken from listings. */
  listed: number
  /** Set it to delay calls, fail them or change their answers. */
  intercept: Interceptor | undefined
  /** Forgets the calls so far. */
  reset(): void
}

/** A store that records its calls, and lets a test come between the caller and `inner`. */
export function watchStore(inner: Required<Store>): WatchedStore {
  function through<T>(method: StoreMethod, path: string, proceed: () => Promise<T>): Promise<T> {
    store.calls.push({ method, path })
    return store.intercept ? (store.intercept({ method, path }, proceed) as Promise<T>) : proceed()
  }

  const store: WatchedStore = {
    url: inner.url,
    calls: [],
    listed: 0,
    intercept: undefined,
    reset() {
      store.calls = []
      store.listed = 0
    },
    read: (path, options) => through('read', path, () => inner.read(path, options)),
    stat: (path, options) => through('stat', path, () => inner.stat(path, options)),
    put: (path, data, options) => through('put', path, () => inner.put(path, data, options)),
    create: (path, data, options) => through('create', path, () => inner.create(path, data, options)),
    delete: (path, options) => through('delete', path, () => inner.delete(path, options)),
    async *list(folder, options) {
      const entries = await through('list', folder, async () => {
        const all = []
        for await (const entry of inner.list(folder, options)) all.push(entry)
        return all
      })
      for (const entry of entries) {
        store.listed++
        yield entry
      }
    },
  }
  return store
}
