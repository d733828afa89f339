import { DeltaError, hasCode } from '@siltlake/core/internal'

/** A failure while evaluating. `condition` is Spark's name for it. */
export function failure(condition: string, message: string, value?: string): DeltaError {
  return new DeltaError('EVALUATION_FAILED', message, value === undefined ? { condition } : { condition, value })
}

export function mismatch(message: string, condition = 'DATATYPE_MISMATCH'): DeltaError {
  return new DeltaError('TYPE_MISMATCH', message, { condition })
}

/** The result of `attempt`, or undefined when evaluation fails. */
export function unlessFailing<T>(attempt: () => T): T | undefined {
  try {
    return attempt()
  } catch (error) {
    if (hasCode(error, 'EVALUATION_FAILED')) return undefined
    throw error
  }
}
