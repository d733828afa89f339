import { DeltaError, didYouMean, quote } from '@siltlake/core/internal'
import { ARITHMETIC } from './arithmetic.ts'
import { COMPARISON } from './comparison.ts'
import { CONVERSION } from './conversion.ts'
import type { FunctionDefinition } from './definition.ts'
import { LOGIC } from './logic.ts'
import { MATCHING } from './matching.ts'
import { TIME_ARITHMETIC } from './time-arithmetic.ts'

const FAMILIES = [ARITHMETIC, COMPARISON, CONVERSION, LOGIC, MATCHING, TIME_ARITHMETIC]

const FUNCTIONS = new Map(
  FAMILIES.flatMap(Object.entries<FunctionDefinition>).flatMap(([names, definition]) =>
    names.split(', ').map((name) => [name, definition] as const),
  ),
)

/** The names that SQL text can call, in order. Operators are left out. */
export function functionNames(): string[] {
  return [...FUNCTIONS.keys()].filter((name) => /^\w+$/.test(name) && name !== 'case').sort()
}

export function requireFunction(name: string): FunctionDefinition {
  const definition = FUNCTIONS.get(name)
  if (definition) return definition
  const message = `There is no function ${quote(name)} for the expressions of a row.${didYouMean(name, functionNames())}`
  throw new DeltaError('UNKNOWN_FUNCTION', message, { condition: 'UNRESOLVED_ROUTINE', value: name })
}
