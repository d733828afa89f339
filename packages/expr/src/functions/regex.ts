import { arrayType, quote, type Scalar } from '@siltlake/core/internal'
import { failure } from '../failure.ts'
import { checkValueSize } from '../limits.ts'
import { compileJavaRegex, type JavaRegex, type Match } from '../text/java-regex.ts'
import { BOOLEAN, INTEGER, STRING } from '../types/sql-types.ts'
import { type FunctionDefinition, type Functions, type Signature, signature } from './definition.ts'
import { rememberLast } from './remember.ts'
import { characterCount, offsetOf } from './strings.ts'

/** A function of a string, a pattern and perhaps more. */
function withRegex(
  more: Signature['takes'],
  least: number,
  gives: Signature['gives'],
  compute: (text: string, pattern: JavaRegex, ...rest: never[]) => Scalar,
): FunctionDefinition {
  return {
    ...signature({ takes: [STRING, STRING, ...more], least, gives }),
    scalar() {
      const compile = rememberLast(compileJavaRegex)
      return (text: string, pattern: string, ...rest: never[]) => compute(text, compile(pattern), ...rest)
    },
  }
}

function groupOf(match: Match, { groupCount }: JavaRegex, number: number): string {
  if (number >= 0 && number <= groupCount) return match[number] ?? ''
  throw failure(
    'INVALID_PARAMETER_VALUE',
    `The pattern has no group ${number}; its groups are 0 to ${groupCount}`,
    String(number),
  )
}

function expand(replacement: string, match: Match, pattern: JavaRegex): string {
  return replacement.replace(/\\([^])|\$(\d+)|\$\{(\w+)\}|[\\$]/g, (_, character?: string, digits = '', name = '') => {
    if (character !== undefined) return character
    let length = digits.length
    while (length > 1 && Number(digits.slice(0, length)) > pattern.groupCount) length--
    const number = digits ? Number(digits.slice(0, length)) : pattern.groupNumbers.get(name)
    if (number !== undefined && number <= pattern.groupCount)
      return groupOf(match, pattern, number) + digits.slice(length)
    const rule = 'a $ must name a group of the pattern, or have a backslash before it'
    throw failure('INVALID_REGEXP_REPLACE', `The replacement ${quote(replacement)} is invalid: ${rule}`, replacement)
  })
}

function replaceAll(text: string, pattern: JavaRegex, replacement: string, position = 1): string {
  if (position < 1)
    throw failure('INVALID_PARAMETER_VALUE', `The position must be positive, not ${position}`, String(position))
  if (position > 1 && position > characterCount(text)) return text
  let [result, end] = ['', 0]
  for (const match of pattern.findAll(text, Infinity, offsetOf(text, position - 1))) {
    result += text.slice(end, match.index) + expand(replacement, match, pattern)
    checkValueSize('regexp_replace', result.length)
    end = match.index + match[0].length
  }
  return result + text.slice(end)
}

export function split(text: string, pattern: JavaRegex, limit = -1): string[] {
  const bySingles = pattern.text === ''
  const pieces: string[] = []
  let end = 0
  for (const { 0: found, index } of pattern.findAll(text)) {
    if (pieces.length + 1 === limit) break
    if (found === '' && (index === 0 || (bySingles && index === text.length))) continue
    pieces.push(text.slice(end, index))
    end = index + found.length
  }
  return [...pieces, text.slice(end)]
}

const STRINGS = arrayType(STRING)

export const REGEX: Functions = {
  'rlike, regexp, regexp_like': withRegex([], 2, BOOLEAN, (text, pattern) => pattern.search(text) >= 0),
  regexp_extract: withRegex([INTEGER], 2, STRING, (text, pattern, group: number = 1) => {
    const [match] = pattern.findAll(text, 1)
    return match ? groupOf(match, pattern, group) : ''
  }),
  regexp_extract_all: withRegex([INTEGER], 2, STRINGS, (text, pattern, group: number = 1) =>
    pattern.findAll(text).map((match) => groupOf(match, pattern, group)),
  ),
  regexp_replace: withRegex([STRING, INTEGER], 3, STRING, replaceAll),
  regexp_count: withRegex([], 2, INTEGER, (text, pattern) => pattern.findAll(text).length),
  regexp_substr: withRegex([], 2, STRING, (text, pattern) => pattern.findAll(text, 1)[0]?.[0] || null),
  regexp_instr: withRegex([INTEGER], 2, INTEGER, (text, pattern) => {
    const index = pattern.search(text)
    return index < 0 ? 0 : characterCount(text.slice(0, index)) + 1
  }),
  split: withRegex([INTEGER], 2, STRINGS, split),
}
