// The ways in which a store lets a caller down, each starting at one of its calls.
import { type StoreCall, watchStore } from '@siltlake/testkit'
import { DeltaError, type Store } from 'siltlake'

export const FAULTS = [
  'failure',
  'lost reply',
  'delay',
  'outage',
  'outage after the call',
  'late arrival',
  'full',
  'cancel',
] as const
export type Fault = (typeof FAULTS)[number]

const noAnswer = () => Promise.reject(new DeltaError('STORAGE_FAILED', 'injected: no answer', { retryable: true }))
const noRoom = () => Promise.reject(new DeltaError('STORAGE_FAILED', 'injected: no room'))

/** `meanwhile` runs while a delayed call waits. A call that arrives late does so at `arrive()`. */
export function faultyStore(inner: Required<Store>, fault: Fault, at: number, meanwhile: () => Promise<unknown>) {
  let isFull = false
  const storage = watchStore({
    ...inner,
    async put(path, data, options) {
      if (!isFull) return inner.put(path, data, options)
      // Room runs out inside the file, with its producer still at work.
      if (!(data instanceof Uint8Array)) for await (const _ of data) break
      return noRoom()
    },
    create: (path, data, options) => (isFull ? noRoom() : inner.create(path, data, options)),
  })
  const controller = new AbortController()
  let late: (() => Promise<unknown>) | undefined
  storage.intercept = async ({ method }, proceed) => {
    const number = storage.calls.length - 1
    if (number < at) return proceed()
    isFull = fault === 'full'
    if (number > at) return /outage|late/.test(fault) ? noAnswer() : proceed()
    if (fault === 'cancel') controller.abort()
    if (fault === 'full' || fault === 'cancel') return proceed()
    if (fault === 'delay') return meanwhile().then(proceed)
    if (fault === 'lost reply' || fault === 'outage after the call') await proceed()
    if (fault === 'late arrival' && method !== 'put') late = proceed
    return noAnswer()
  }
  return {
    storage,
    signal: controller.signal,
    struck: (): StoreCall | undefined => storage.calls[at],
    arrive: () => late?.().catch(() => {}),
    mend() {
      storage.intercept = undefined
      isFull = false
    },
  }
}
