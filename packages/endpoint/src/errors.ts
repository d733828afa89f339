import { DeltaError, type ErrorCode, getOwn } from '@siltlake/core/internal'

const STATES: Readonly<Partial<Record<ErrorCode, string>>> = {
  ABORTED: '57014',
  AMBIGUOUS_MATCH: '21000',
  APPEND_ONLY: '42809',
  CHANGES_NOT_RECORDED: '55000',
  COLUMN_NOT_FOUND: '42703',
  COMMIT_UNKNOWN: '40003',
  CONCURRENT_APPEND: '40001',
  CONCURRENT_DELETE_DELETE: '40001',
  CONCURRENT_DELETE_READ: '40001',
  CONCURRENT_TRANSACTION: '40001',
  CONCURRENT_WRITE: '40001',
  CONSTRAINT_VIOLATION: '23514',
  CORRUPT_FILE: 'XX001',
  CORRUPT_LOG: 'XX001',
  EVALUATION_FAILED: '22000',
  FEATURE_IN_USE: '55000',
  FILE_NOT_FOUND: '58P01',
  INVALID_ARGUMENT: '22023',
  INVALID_CONFIG: '22023',
  INVALID_INPUT: '22P04',
  INVALID_SCHEMA: '42P16',
  INVALID_VALUE: '22P02',
  LIMIT_EXCEEDED: '54000',
  METADATA_CHANGED: '40001',
  PERMISSION_DENIED: '42501',
  PRINCIPAL_EXISTS: '42710',
  PRINCIPAL_NOT_FOUND: '42704',
  PROTOCOL_CHANGED: '40001',
  SCHEMA_EXISTS: '42P06',
  SCHEMA_MISMATCH: '42804',
  SCHEMA_NOT_FOUND: '3F000',
  STORAGE_FAILED: '58030',
  SYNTAX_ERROR: '42601',
  TABLE_EXISTS: '42P07',
  TABLE_IN_USE: '2BP01',
  TABLE_NOT_FOUND: '42P01',
  TYPE_MISMATCH: '42804',
  UNAUTHENTICATED: '28000',
  UNKNOWN_FUNCTION: '42883',
  UNSAFE_VACUUM: '55000',
  UNSUPPORTED_FEATURE: '0A000',
  UNSUPPORTED_STORE: '0A000',
  UNSUPPORTED_TYPE: '0A000',
  VERSION_NOT_FOUND: '22023',
}

const CONDITION_STATES: Readonly<Record<string, string>> = {
  ARITHMETIC_OVERFLOW: '22003',
  CAST_INVALID_INPUT: '22P02',
  CAST_OVERFLOW: '22003',
  CAST_OVERFLOW_IN_TABLE_INSERT: '22003',
  DIVIDE_BY_ZERO: '22012',
  NUMERIC_VALUE_OUT_OF_RANGE: '22003',
  UNBOUND_SQL_PARAMETER: '42P02',
}

/** An error for which its code alone would not give the right SQLSTATE. */
export function refusal(code: ErrorCode, sqlState: string, message: string, retryable = false): DeltaError {
  return new DeltaError(code, message, { sqlState, retryable })
}

export function unsupported(message: string): DeltaError {
  return new DeltaError('UNSUPPORTED_FEATURE', message)
}

export function sqlStateOf({ sqlState, code, constraint, condition = '' }: DeltaError): string {
  if (code === 'CONSTRAINT_VIOLATION' && constraint === 'NOT NULL') return '23502'
  return sqlState ?? getOwn(CONDITION_STATES, condition) ?? STATES[code] ?? 'XX000'
}

export function shuttingDown(): DeltaError {
  return refusal('ABORTED', '57P01', 'The server is shutting down', true)
}

export function tooLarge(bytes: number): DeltaError {
  return new DeltaError('LIMIT_EXCEEDED', `A statement and its parameters have at most ${bytes} bytes`)
}
