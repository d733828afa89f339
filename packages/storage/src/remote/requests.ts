import { checkCount, DeltaError, pause, throwIfAborted } from '@siltlake/core/internal'
import type { Attempt } from './driver.ts'
import { Fault, toFault } from './fault.ts'

/** How a remote store treats its requests. */
export interface RequestOptions {
  /** The most requests in flight. 64 by default. */
  readonly concurrency?: number
  /** How many milliseconds a request may go without an answer or a byte. 30,000 by default; uploads get longer. */
  readonly timeout?: number
  /** How often a request that fails in a passing way is tried again. 7 by default. */
  readonly retries?: number
}

export const REQUEST_OPTIONS = ['concurrency', 'timeout', 'retries'] as const

export interface Call {
  /** For messages: `read`, `write`. */
  readonly verb: string
  readonly path: string
  readonly signal?: AbortSignal
  /** How many bytes the request sends or copies, during which nothing is heard. */
  readonly bytes?: number
  /** Fewer than the store's, for tidying up after a failure. */
  readonly retries?: number
}

const FIRST_PAUSE = 100
const LONGEST_PAUSE = 20_000
/** A whole pool of kept-alive connections can be dead at once, as after lost races on MinIO, and each fails one try. */
const DROPS_PER_RETRY = 10
/** The slowest upload that is waited for, in bytes a millisecond. */
const SLOWEST_UPLOAD = 32
const LONGEST_TIMER = 2 ** 31 - 1

/** Sends a store's requests: so many at once, each with a timeout, and again after a growing, random pause. */
export class Requests {
  readonly concurrency: number
  readonly #url: string
  readonly #timeout: number
  readonly #retries: number
  readonly #waiting = new Set<() => void>()
  #running = 0

  constructor(url: string, { concurrency = 64, timeout = 30_000, retries = 7 }: RequestOptions) {
    checkCount('concurrency', concurrency, 1)
    checkCount('timeout', timeout, 1)
    checkCount('retries', retries)
    this.concurrency = concurrency
    this.#url = url
    this.#timeout = timeout
    this.#retries = retries
  }

  /** Fails with a `DeltaError`, whose `cause` is the last `Fault`. It is `retryable` if any try may have had effect. */
  async send<Result>(call: Call, request: (attempt: Attempt) => Promise<Result>): Promise<Result> {
    const retries = Math.min(this.#retries, call.retries ?? Infinity)
    for (let failures = 0, drops = 0, doubt = false; ;) {
      try {
        return await this.#attempt(call, request)
      } catch (error) {
        throwIfAborted(call.signal)
        if (error instanceof DeltaError) throw error
        const fault = toFault(error)
        // Only an answer that refuses the request shows that it had no effect.
        doubt ||= fault.isPassing || (fault.status ?? 400) < 400
        if (fault.isDropped && retries > 0 && ++drops % DROPS_PER_RETRY > 0) continue
        if (!fault.isPassing || failures === retries) throw this.#failure(call, fault, doubt)
        const backOff = FIRST_PAUSE * 2 ** failures++ * (0.5 + Math.random() / 2)
        const waking = new AbortController()
        const unwatch = onAbort(call.signal, () => waking.abort())
        await pause(Math.min(LONGEST_PAUSE, Math.max(backOff, fault.retryAfter)), waking.signal).finally(unwatch)
      }
    }
  }

  #failure({ verb, path }: Call, cause: Fault, retryable: boolean): DeltaError {
    const url = this.#url + path
    return new DeltaError('STORAGE_FAILED', `Cannot ${verb} ${url}: ${cause.describe()}`, {
      path: url,
      cause,
      retryable,
    })
  }

  async #attempt<Result>({ signal, bytes = 0 }: Call, request: (attempt: Attempt) => Promise<Result>): Promise<Result> {
    throwIfAborted(signal)
    const controller = new AbortController()
    const stopped = new Promise<never>((_, reject) => {
      controller.signal.addEventListener('abort', () => reject(controller.signal.reason as Error))
    })
    const unwatch = onAbort(signal, () => controller.abort())
    const limit = Math.min(LONGEST_TIMER, this.#timeout + Math.floor(bytes / SLOWEST_UPLOAD))
    let timer: ReturnType<typeof setTimeout> | undefined
    let heard = 0
    const watch = (): void => {
      const left = heard + limit - performance.now()
      if (left > 0) timer = setTimeout(watch, left)
      else controller.abort(new Fault('TimeoutError', `no answer came in ${limit} ms`))
    }
    const touch = (): void => void (heard = performance.now())
    let start!: () => void
    const turn = new Promise<void>((resolve) => (start = resolve))
    this.#waiting.add(start)
    this.#admit()
    try {
      await Promise.race([turn, stopped])
      touch()
      watch()
      // Not every client can be told to stop, so the request is not waited for.
      return await Promise.race([stopped, request({ signal: controller.signal, touch })])
    } finally {
      clearTimeout(timer)
      unwatch()
      if (!this.#waiting.delete(start)) this.#running--
      this.#admit()
    }
  }

  #admit(): void {
    for (const start of this.#waiting) {
      if (this.#running >= this.concurrency) return
      this.#waiting.delete(start)
      this.#running++
      start()
    }
  }
}

/** The fault behind an error of `Requests.send`. */
export function faultOf(error: unknown): Fault | undefined {
  return error instanceof DeltaError && error.cause instanceof Fault ? error.cause : undefined
}

const watchers = new WeakMap<AbortSignal, Set<() => void>>()

/** Shares one listener among the requests of a signal, as Node warns about more than ten. */
function onAbort(signal: AbortSignal | undefined, react: () => void): () => void {
  if (!signal) return () => {}
  const reactions = watchers.get(signal) ?? new Set()
  if (!watchers.has(signal)) {
    watchers.set(signal, reactions)
    signal.addEventListener('abort', () => reactions.forEach((each) => each()), { once: true })
  }
  reactions.add(react)
  return () => reactions.delete(react)
}
