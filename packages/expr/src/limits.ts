import { DeltaError, quote } from '@siltlake/core/internal'

/** The most characters in one SQL text. */
export const MAX_SQL_LENGTH = 16 * 1024 * 1024

/** How deep an expression may nest. A chain of AND, OR or `||`, an IN list and a CASE each count once. */
export const MAX_NESTING = 256

/** The most operations in one expression, counting an operand that is used twice, as in BETWEEN, twice. */
export const MAX_OPERATIONS = 10_000_000

/** The most characters or elements that a function such as `repeat` makes for one value. */
export const MAX_VALUE_SIZE = 2 ** 26

/** The most characters in a regular expression. */
export const MAX_PATTERN_LENGTH = 2 ** 18

/** The most steps that matching a pattern may take on one value of this length. */
export function matchingSteps(length: number): number {
  return 50_000_000 + 100 * length
}

export function tooMuchBacktracking(pattern: string, length: number): DeltaError {
  const message = `The pattern ${quote(pattern)} backtracks too much on a value of ${length} characters. Anchor it, or make its repeats less alike`
  return new DeltaError('LIMIT_EXCEEDED', message, { value: pattern })
}

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) throw new DeltaError('LIMIT_EXCEEDED', `Expressions nest at most ${MAX_NESTING} deep`)
}

export function checkValueSize(name: string, size: number): void {
  if (size <= MAX_VALUE_SIZE) return
  throw new DeltaError('LIMIT_EXCEEDED', `${name} would make a value of size ${size}; the limit is ${MAX_VALUE_SIZE}`)
}
