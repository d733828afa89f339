import { DeltaError, didYouMean, quote } from '@siltlake/core/internal'
import { ARITHMETIC } from './arithmetic.ts'
import { ARRAYS } from './arrays.ts'
import { COMPARISON } from './comparison.ts'
import { CONVERSION } from './conversion.ts'
import { DATES } from './dates.ts'
import type { FunctionDefinition } from './definition.ts'
import { ENCODINGS } from './encodings.ts'
import { FORMATTING } from './formatting.ts'
import { HASHES } from './hashes.ts'
import { HIGHER_ORDER } from './higher-order.ts'
import { JSON_FUNCTIONS } from './json.ts'
import { LOGIC } from './logic.ts'
import { MAPS } from './maps.ts'
import { MATCHING } from './matching.ts'
import { MATHS } from './maths.ts'
import { REGEX } from './regex.ts'
import { SEQUENCES } from './sequences.ts'
import { STRINGS } from './strings.ts'
import { TIME_ARITHMETIC } from './time-arithmetic.ts'
import { TIME_CONVERSION } from './time-conversion.ts'
import { TIME_FIELDS } from './time-fields.ts'
import { VARIANTS } from './variants.ts'
import { WORDS } from './words.ts'

const FAMILIES = [
  ARITHMETIC,
  ARRAYS,
  COMPARISON,
  CONVERSION,
  DATES,
  ENCODINGS,
  FORMATTING,
  HASHES,
  HIGHER_ORDER,
  JSON_FUNCTIONS,
  LOGIC,
  MAPS,
  MATCHING,
  MATHS,
  REGEX,
  SEQUENCES,
  STRINGS,
  TIME_ARITHMETIC,
  TIME_CONVERSION,
  TIME_FIELDS,
  VARIANTS,
  WORDS,
]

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
