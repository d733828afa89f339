import { type DeltaError, hasCode } from '@siltlake/core/internal'
import { refusal } from './errors.ts'

/** A statement, from its start until its rows have been read or given up. */
export class Job {
  readonly #controller = new AbortController()
  readonly signal: AbortSignal = this.#controller.signal
  #onEnd: (() => void) | undefined

  constructor(onEnd: () => void) {
    this.#onEnd = onEnd
  }

  cancel(reason: DeltaError): void {
    this.#controller.abort(reason)
  }

  /** Does a part of the job, for which it has `millis`. */
  async run<T>(millis: number, work: () => Promise<T>): Promise<T> {
    const expire = (): void =>
      this.cancel(refusal('LIMIT_EXCEEDED', '57014', `The statement ran past its limit of ${millis / 1000} s`))
    const timer = setTimeout(expire, millis)
    try {
      return await work()
    } catch (error) {
      throw causeOf(error, this.signal)
    } finally {
      clearTimeout(timer)
    }
  }

  end(): void {
    this.#onEnd?.()
    this.#onEnd = undefined
  }
}

/** Why a job was cancelled, in place of the bare fact. */
export function causeOf(error: unknown, signal: AbortSignal): unknown {
  return signal.aborted && hasCode(error, 'ABORTED') ? signal.reason : error
}
