/** Why an operation failed. Codes are stable; messages are not. */
export type ErrorCode =
  | 'ABORTED'
  | 'AMBIGUOUS_MATCH'
  | 'APPEND_ONLY'
  | 'CHANGES_NOT_RECORDED'
  | 'CHECKPOINT_MISMATCH'
  | 'COLUMN_NOT_FOUND'
  | 'COMMIT_UNKNOWN'
  | 'CONCURRENT_APPEND'
  | 'CONCURRENT_DELETE_DELETE'
  | 'CONCURRENT_DELETE_READ'
  | 'CONCURRENT_TRANSACTION'
  | 'CONCURRENT_WRITE'
  | 'CONSTRAINT_VIOLATION'
  | 'CORRUPT_FILE'
  | 'CORRUPT_LOG'
  | 'EVALUATION_FAILED'
  | 'FEATURE_IN_USE'
  | 'FILE_NOT_FOUND'
  | 'INVALID_ARGUMENT'
  | 'INVALID_CONFIG'
  | 'INVALID_INPUT'
  | 'INVALID_SCHEMA'
  | 'INVALID_VALUE'
  | 'LIMIT_EXCEEDED'
  | 'METADATA_CHANGED'
  | 'PERMISSION_DENIED'
  | 'PRINCIPAL_EXISTS'
  | 'PRINCIPAL_NOT_FOUND'
  | 'PROTOCOL_CHANGED'
  | 'REVERT_CONFLICT'
  | 'SCHEMA_EXISTS'
  | 'SCHEMA_MISMATCH'
  | 'SCHEMA_NOT_FOUND'
  | 'SOURCE_CHANGED'
  | 'SPARK_FAILED'
  | 'SPARK_UNAVAILABLE'
  | 'STORAGE_FAILED'
  | 'SYNTAX_ERROR'
  | 'TABLE_EXISTS'
  | 'TABLE_IN_USE'
  | 'TABLE_NOT_FOUND'
  | 'TYPE_MISMATCH'
  | 'UNAUTHENTICATED'
  | 'UNKNOWN_FUNCTION'
  | 'UNSAFE_VACUUM'
  | 'UNSUPPORTED_FEATURE'
  | 'UNSUPPORTED_STORE'
  | 'UNSUPPORTED_TYPE'
  | 'VERSION_NOT_FOUND'
  | 'WORKER_FAILED'

/** What an error knows about its cause. Each fact is a field of the error. */
export interface ErrorFacts {
  /** The table's location. */
  readonly table?: string
  /** The file that is at fault. */
  readonly path?: string
  readonly version?: number
  /** The column, with dots between nested names. */
  readonly column?: string
  /** The offending value, as text. */
  readonly value?: string
  /** The offending row. */
  readonly row?: Readonly<Record<string, unknown>>
  readonly feature?: string
  /** The setting or table property. */
  readonly key?: string
  readonly constraint?: string
  /** The line of a file or of SQL text, from 1. */
  readonly line?: number
  /** The character in that line, from 1. */
  readonly position?: number
  /** Spark's name for a failure of SQL, such as `DIVIDE_BY_ZERO`. */
  readonly condition?: string
  /** The SQLSTATE of an error that a Spark cluster raised. */
  readonly sqlState?: string
}

export interface DeltaErrorOptions extends ErrorFacts {
  readonly retryable?: boolean
  readonly cause?: unknown
}

const BRAND = Symbol.for('siltlake.DeltaError')

const ErrorWithFacts: new (message: string, options?: ErrorOptions) => Error & ErrorFacts = Error

/** Every failure that Siltlake reports. `instanceof` holds across duplicate copies of this package. */
export class DeltaError extends ErrorWithFacts {
  override readonly name: string = 'DeltaError'
  readonly code: ErrorCode
  /** Whether running the same operation again is safe and may succeed. */
  readonly retryable: boolean

  constructor(code: ErrorCode, message: string, options: DeltaErrorOptions = {}) {
    const { retryable = false, cause, ...facts } = options
    super(message, cause === undefined ? undefined : { cause })
    this.code = code
    this.retryable = retryable
    Object.assign(this, facts)
    Object.defineProperty(this, BRAND, { value: true })
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    if (this !== DeltaError) return Function.prototype[Symbol.hasInstance].call(this, value)
    return typeof value === 'object' && value !== null && BRAND in value
  }
}

export function hasCode(error: unknown, code: ErrorCode): error is DeltaError {
  return error instanceof DeltaError && error.code === code
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The options that rebuild this error, for adding context to it or sending it to another thread. */
export function optionsOf(error: DeltaError): DeltaErrorOptions {
  const own = Object.entries(error).filter(([key]) => key !== 'name' && key !== 'code')
  return Object.fromEntries(own)
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new DeltaError('ABORTED', 'The operation was cancelled', { cause: signal.reason })
}
