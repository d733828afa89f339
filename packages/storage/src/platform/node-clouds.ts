import { createRequire } from 'node:module'
import { azureStore } from '../azure.ts'
import type { Environment } from '../clouds/sdk.ts'
import { gcsStore } from '../gcs.ts'
import { s3Store } from '../s3.ts'
import type { CloudStore } from '../store.ts'

const OPENERS: readonly (readonly [RegExp, (root: string) => CloudStore])[] = [
  [/^s3[an]?$/, s3Store],
  [/^(az|abfss?|wasbs?)$/, azureStore],
  [/^gs$/, gcsStore],
]
const SDK_VARIABLES = /^(AWS_|AZURE_|GOOGLE_|STORAGE_EMULATOR_HOST$)/
const MOST_KEPT = 100

const stores = new Map<string, CloudStore>()

/** Tables in one bucket share a store, with its connections and credentials, until the environment changes. */
export function cloudStore(scheme: string, host: string): CloudStore | undefined {
  const open = OPENERS.find(([schemes]) => schemes.test(scheme))?.[1]
  if (!open) return undefined
  const root = `${scheme}://${host}`
  const key = JSON.stringify([root, Object.entries(process.env).filter(([name]) => SDK_VARIABLES.test(name))])
  const store = stores.get(key) ?? open(root)
  stores.delete(key)
  stores.set(key, store)
  if (stores.size > MOST_KEPT) stores.delete(stores.keys().next().value as string)
  return store
}

/** Makes the process fit to load an SDK, and gives its environment. */
export function prepareForSdk(): Environment {
  // The SDKs are CommonJS. In an ES module, esbuild gives them a `require` that fails unless there is a global one.
  if (typeof require === 'function' && !('require' in globalThis)) {
    try {
      require('node:module')
    } catch {
      const value = createRequire(import.meta.url)
      Object.defineProperty(globalThis, 'require', { value, configurable: true, writable: true })
    }
  }
  return process.env
}
