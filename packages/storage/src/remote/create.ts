import { DeltaError, messageOf, optionsOf, throwIfAborted } from '@siltlake/core/internal'
import type { FileInfo } from '../store.ts'
import type { Driver } from './driver.ts'
import { type RemoteReader, toFileInfo } from './reader.ts'
import { faultOf, type Requests } from './requests.ts'

/** Creates objects only where there are none, on a service that has shown that it can. */
export class Creator {
  readonly #url: string
  readonly #requests: Requests
  readonly #reader: RemoteReader
  /** Whether the client may repeat a request by itself, unseen. */
  readonly #clientRetries: boolean
  #verified: Promise<void> | undefined

  constructor(url: string, requests: Requests, reader: RemoteReader, clientRetries: boolean) {
    this.#url = url
    this.#requests = requests
    this.#reader = reader
    this.#clientRetries = clientRetries
  }

  async create(driver: Driver, path: string, bytes: Uint8Array, signal?: AbortSignal): Promise<FileInfo | undefined> {
    throwIfAborted(signal)
    if (!driver.isGenuine) await this.#verify(driver, path)
    const request = { writeId: crypto.randomUUID(), ifAbsent: true }
    let tries = 0
    try {
      const written = await this.#requests.send({ verb: 'write', path, signal, bytes: bytes.length }, (attempt) => {
        tries++
        return driver.put(path, bytes, request, attempt)
      })
      return toFileInfo(path, { modifiedAt: Date.now(), ...written, size: bytes.length })
    } catch (error) {
      if (!faultOf(error)?.isTaken) throw error
    }
    if (tries === 1 && !this.#clientRetries) return undefined
    // What is in the way may be an earlier try of this very call, whose reply was lost.
    const holder = await this.#reader.head(path, signal).catch((error: unknown) => rethrow(error, true))
    return holder?.writeId === request.writeId ? toFileInfo(path, holder) : undefined
  }

  #verify(driver: Driver, path: string): Promise<void> {
    return (this.#verified ??= this.#probe(driver, path).catch((error: unknown) => {
      this.#verified = undefined
      // The file itself was never sent.
      return rethrow(error, false)
    }))
  }

  /** Tries to create a hidden object that exists, beside the real one: credentials may reach no other folder. */
  async #probe(driver: Driver, beside: string): Promise<void> {
    const writeId = crypto.randomUUID()
    const key = beside.replace(/[^/]*$/, `.${writeId}.tmp`)
    const call = { verb: 'write', path: beside }
    const put = (ifAbsent: boolean): Promise<unknown> =>
      this.#requests.send(call, (attempt) => driver.put(key, Uint8Array.of(0), { writeId, ifAbsent }, attempt))
    await put(false)
    let reason = 'it ignores the condition'
    try {
      await put(true)
    } catch (error) {
      const fault = faultOf(error)
      if (fault?.isTaken) return
      if (fault?.status !== 400 && fault?.status !== 501) throw error
      reason = `it refuses the condition: ${fault.describe()}`
    } finally {
      await this.#requests.send({ ...call, retries: 1 }, (attempt) => driver.delete(key, attempt)).catch(() => {})
    }
    const message = `Cannot write to ${this.#url}: commits could be lost, as its server cannot create a file only if it is absent (${reason}). Its tables can still be read`
    throw new DeltaError('UNSUPPORTED_STORE', message, { path: this.#url + beside })
  }
}

/** To the caller of `create`, `retryable` says whether the file may have been made. */
function rethrow(error: unknown, retryable: boolean): never {
  if (!(error instanceof DeltaError)) throw error
  throw new DeltaError(error.code, messageOf(error), { ...optionsOf(error), cause: error.cause, retryable })
}
