import { DeltaError } from './errors.ts'
import { didYouMean, quote } from './text.ts'

/** How far one phase of an operation has come. */
export interface Progress {
  /** What is being done, such as `write` or `scan`. */
  readonly phase: string
  readonly unit: 'rows' | 'files' | 'bytes'
  readonly done: number
  /** Absent when it is not known in advance. */
  readonly total?: number
}

/** What every operation accepts. */
export interface OperationOptions {
  /** Cancels the operation with an `ABORTED` error. A change that has committed stays committed. */
  readonly signal?: AbortSignal
  readonly onProgress?: (progress: Progress) => void
}

/** Something that the caller should know, which did not stop the operation. */
export interface Warning {
  readonly code: string
  readonly message: string
}

/** Refuses misspelt options, which JavaScript callers would otherwise see ignored. */
export function checkOptions(operation: string, options: object, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null) {
    throw new DeltaError('INVALID_ARGUMENT', `The options of ${operation} must be an object`)
  }
  const all = [...known, 'signal', 'onProgress']
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined || all.includes(key)) continue
    throw new DeltaError('INVALID_ARGUMENT', `${operation} has no option ${quote(key)}.${didYouMean(key, all)}`)
  }
  const { signal, onProgress } = options as OperationOptions
  if (signal && typeof signal.aborted !== 'boolean')
    throw new DeltaError('INVALID_ARGUMENT', 'signal must be an AbortSignal, such as the signal of an AbortController')
  if (onProgress && typeof onProgress !== 'function')
    throw new DeltaError('INVALID_ARGUMENT', 'onProgress must be a function')
}

/** Refuses an option that is given but is not a whole number of at least `least`. */
export function checkCount(name: string, value: number | undefined, least = 0): void {
  if (value === undefined || (Number.isSafeInteger(value) && value >= least)) return
  const given = typeof value === 'number' ? value : `a value of type ${typeof value}`
  throw new DeltaError('INVALID_ARGUMENT', `${name} must be a whole number of at least ${least}, not ${given}`)
}

/** The longest wait that a timer keeps to. */
const LONGEST_WAIT = 2 ** 31 - 1

/** `checkCount` for a wait in milliseconds. */
export function checkMillis(name: string, value: number | undefined, least = 0): void {
  checkCount(name, value, least)
  if (value !== undefined && value > LONGEST_WAIT)
    throw new DeltaError('INVALID_ARGUMENT', `${name} must be at most ${LONGEST_WAIT} milliseconds`)
}

/** Waits that long, or until the signal is aborted. */
export function pause(millis: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', wake)
      resolve()
    }
    const timer = setTimeout(wake, millis)
    signal?.addEventListener('abort', wake)
    if (signal?.aborted) wake()
  })
}
