import { DeltaError, type DeltaErrorOptions, type ErrorCode, messageOf, optionsOf } from '@siltlake/core/internal'

export interface TaskRequest {
  readonly id: number
  readonly module: string
  readonly input: unknown
  /** The buffers of the input that the worker now owns. They are freed after the reply. */
  readonly moved: readonly ArrayBuffer[]
  /** Holds parts of the input, and is used again after the reply. */
  readonly staging?: SharedArrayBuffer
}

export interface TaskReply {
  readonly id: number
  readonly output?: unknown
  readonly error?: SentError
}

/** Structured cloning drops an error's own fields. */
interface SentError {
  readonly code: ErrorCode
  readonly message: string
  readonly options: DeltaErrorOptions
}

export function errorToMessage(error: unknown): SentError {
  if (error instanceof DeltaError) return { code: error.code, message: error.message, options: optionsOf(error) }
  return { code: 'WORKER_FAILED', message: `A worker thread failed: ${messageOf(error)}`, options: { cause: error } }
}

export function errorFromMessage({ code, message, options }: SentError): DeltaError {
  return new DeltaError(code, message, options)
}
