import { DeltaError } from '@siltlake/core/internal'

/** The most characters in one SQL text. */
export const MAX_SQL_LENGTH = 16 * 1024 * 1024

/** How deep an expression may nest. A chain of AND, OR or `||`, an IN list and a CASE each count once. */
export const MAX_NESTING = 256

/** The most operations in one expression, counting an operand that is used twice, as in BETWEEN, twice. */
export const MAX_OPERATIONS = 10_000_000

/** The most characters or elements that a function such as `repeat` makes for one value. */
export const MAX_VALUE_SIZE = 2 ** 26

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) throw new DeltaError('LIMIT_EXCEEDED', `Expressions nest at most ${MAX_NESTING} deep`)
}

export function checkValueSize(name: string, size: number): void {
  if (size <= MAX_VALUE_SIZE) return
  throw new DeltaError('LIMIT_EXCEEDED', `${name} would make a value of size ${size}; the limit is ${MAX_VALUE_SIZE}`)
}
