import { DeltaError, type ErrorCode, messageOf } from '@siltlake/core/internal'

/** DuckDB's messages, with the code and Spark's condition for each. The first match counts. */
const KINDS: readonly (readonly [RegExp, ErrorCode, string?])[] = [
  [/^Out of Memory|Max expression depth/, 'LIMIT_EXCEEDED'],
  [/^[\w ]+: Division by zero/, 'EVALUATION_FAILED', 'DIVIDE_BY_ZERO'],
  [/^Out of Range/, 'EVALUATION_FAILED', 'ARITHMETIC_OVERFLOW'],
  [/^Conversion.*(?:out of range|can't be cast|to DECIMAL)/, 'EVALUATION_FAILED', 'CAST_OVERFLOW'],
  [/^Conversion/, 'EVALUATION_FAILED', 'CAST_INVALID_INPUT'],
  [/More than one row returned by a subquery/, 'EVALUATION_FAILED', 'SCALAR_SUBQUERY_TOO_MANY_ROWS'],
  [/^IO.*(?:No files found|No such file)/, 'FILE_NOT_FOUND'],
  [/^(?:IO|Permission)/, 'STORAGE_FAILED'],
  [/^Catalog/, 'UNKNOWN_FUNCTION', 'UNRESOLVED_ROUTINE'],
  [/^(?:Binder|Mismatch Type)/, 'TYPE_MISMATCH'],
  [/^(?:Parser|Not implemented|Missing Extension|Extension Autoloading)/, 'UNSUPPORTED_FEATURE'],
  [/^(?:FATAL|INTERNAL)/, 'WORKER_FAILED'],
  [/parquet|TProtocol|decompress/i, 'CORRUPT_FILE'],
]

const FILE_CODES: readonly ErrorCode[] = ['FILE_NOT_FOUND', 'STORAGE_FAILED', 'CORRUPT_FILE', 'WORKER_FAILED']

/** `discreet` keeps the paths of files out of the message. */
export function duckError(error: unknown, discreet: boolean): DeltaError {
  if (error instanceof DeltaError) return error
  // The later lines quote the generated SQL, or advise on DuckDB's own settings.
  const line = messageOf(error)
    .split('\n')[0]
    .replace(/^Failed to \w+ statements?: /, '')
  const [, code = 'EVALUATION_FAILED', condition] = KINDS.find(([pattern]) => pattern.test(line)) ?? []
  if (discreet && FILE_CODES.includes(code)) return new DeltaError(code, 'DuckDB could not read the data of the query')
  const text = line
    .replace(/^[\w ]*Error: /, '')
    .replace(/\.? (?:Use TRY\(|Use "SET|- scalar subq).*| when casting from source column.*/, '')
  const advice = line.startsWith('Out of Memory') ? '. The query needs a higher silt.memory.limit' : ''
  return new DeltaError(code, text + advice, { cause: error, ...(condition && { condition }) })
}
