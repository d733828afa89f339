import { DeltaError, type ErrorCode, type ErrorFacts } from '@siltlake/core/internal'

/** A problem found by code that does not know which file it is reading. `blame` adds that. */
export class Fault extends Error {
  readonly code: ErrorCode
  readonly facts: ErrorFacts

  constructor(code: ErrorCode, reason: string, facts: ErrorFacts = {}) {
    super(reason)
    this.code = code
    this.facts = facts
  }
}

export function corrupt(reason: string): never {
  throw new Fault('CORRUPT_FILE', reason)
}

export function unsupported(feature: string, reason: string): never {
  throw new Fault('UNSUPPORTED_FEATURE', reason, { feature })
}

/** Runs a step, and turns its faults into errors that name the file, and the column if there is one. */
export function blame<T>(path: string, column: string | undefined, step: () => T): T {
  try {
    return step()
  } catch (error) {
    throw error instanceof Fault ? fileError(path, column, error) : error
  }
}

export function fileError(path: string, column: string | undefined, { code, message, facts }: Fault): DeltaError {
  const where = column === undefined ? '' : ` in column ${column}`
  const subject =
    code === 'CORRUPT_FILE'
      ? `The Parquet file ${path} is corrupt${where}`
      : `Cannot read ${column === undefined ? '' : `column ${column} of `}the Parquet file ${path}`
  return new DeltaError(code, `${subject}: ${message}`, { ...facts, path, ...(column !== undefined && { column }) })
}
