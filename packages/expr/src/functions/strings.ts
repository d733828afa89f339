import { arrayType, concatBytes, type Scalar } from '@siltlake/core/internal'
import { ANY, coerceArgument, TEXT_OR_BYTES, unify } from '../bind/coerce.ts'
import { type Bound, call, strictCall } from '../bound.ts'
import { failure } from '../failure.ts'
import { checkValueSize } from '../limits.ts'
import { BINARY, INTEGER, LONG, STRING } from '../types/sql-types.ts'
import { firstType, type FunctionDefinition, type Functions, signature, simple } from './definition.ts'
import { asBytes } from './matching.ts'

type Sequence = string | Uint8Array

const SURROGATE = /[\ud800-\udbff]/

/** Spark counts code points, where JavaScript counts UTF-16 units. */
export function characterCount(value: Sequence): number {
  return typeof value === 'string' && SURROGATE.test(value) ? Array.from(value).length : value.length
}

/** The UTF-16 offset after `count` characters. */
export function offsetOf(text: string, count: number): number {
  if (!SURROGATE.test(text)) return Math.min(count, text.length)
  let at = 0
  for (; count > 0 && at < text.length; count--) at += (text.codePointAt(at) as number) > 0xffff ? 2 : 1
  return at
}

function substring(value: Sequence, position: number, length = 2 ** 31 - 1): Sequence {
  const first = position > 0 ? position - 1 : position < 0 ? characterCount(value) + position : 0
  const [start, end] = [Math.max(first, 0), Math.max(first + length, 0)]
  return typeof value === 'string'
    ? value.slice(offsetOf(value, start), offsetOf(value, end))
    : value.subarray(start, end)
}

function join(parts: readonly Sequence[]): Sequence {
  return parts.every((part) => typeof part === 'string') ? parts.join('') : concatBytes(parts.map(asBytes))
}

function locate(part: string, text: string, position = 1): number {
  if (position < 1) return 0
  if (part === '') return 1
  const index = text.indexOf(part, offsetOf(text, position - 1))
  return index < 0 ? 0 : characterCount(text.slice(0, index)) + 1
}

function trimmer(left: boolean, right: boolean): (text: string, characters?: string) => string {
  return (text, characters = ' ') => {
    const units = SURROGATE.test(characters) ? Array.from(text) : text
    let [start, end] = [0, units.length]
    while (left && start < end && characters.includes(units[start])) start++
    while (right && end > start && characters.includes(units[end - 1])) end--
    return typeof units === 'string' ? units.slice(start, end) : units.slice(start, end).join('')
  }
}

/** With two arguments, these take the characters first. */
function trimming(left: boolean, right: boolean): FunctionDefinition {
  const trim = trimmer(left, right)
  return simple(
    [STRING, STRING],
    STRING,
    (first: string, second?: string) => (second === undefined ? trim(first) : trim(second, first)),
    1,
  )
}

function padding(atStart: boolean): FunctionDefinition {
  return {
    arity: [2, 3],
    bind(args, site) {
      const type = args[0].type.kind === 'binary' && (args[2]?.type.kind ?? 'binary') === 'binary' ? BINARY : STRING
      return signature({ takes: [type, INTEGER, type], gives: type }).bind(args, site)
    },
    scalar:
      ({ name }) =>
      (value: Sequence, length: number, pad: Sequence = typeof value === 'string' ? ' ' : new Uint8Array(1)) => {
        const missing = length - characterCount(value)
        if (missing <= 0 || pad.length === 0) return substring(value, 1, length)
        checkValueSize(name, length)
        const fill =
          typeof pad === 'string'
            ? pad.repeat(Math.ceil(missing / characterCount(pad)))
            : Uint8Array.from({ length: missing }, (_, at) => pad[at % pad.length])
        const filler = substring(fill, 1, missing)
        return join(atStart ? [filler, value] : [value, filler])
      },
  }
}

function titleCase(character: string): string {
  const [first, ...rest] = character.toUpperCase()
  // These four digraphs have a title form of their own, one code point after the capital.
  return 'ǄǇǊǱ'.includes(first) ? String.fromCharCode(first.charCodeAt(0) + 1) : first + rest.join('').toLowerCase()
}

function repeat(text: string, times: number): string {
  checkValueSize('repeat', text.length * times)
  return text.repeat(Math.max(times, 0))
}

/** Binary when all of the arguments are, and otherwise strings. */
function asSequences(name: string, args: readonly Bound[]): Bound[] {
  const type = args.length > 0 && args.every((arg) => arg.type.kind === 'binary') ? BINARY : STRING
  return args.map((arg, index) => coerceArgument(name, index, arg, type))
}

function substringIndex(text: string, delimiter: string, count: number): string {
  if (delimiter === '' || count === 0) return ''
  let at = count > 0 ? -1 : text.length - delimiter.length + 1
  for (let left = Math.abs(count); left > 0; left--) {
    at = count > 0 ? text.indexOf(delimiter, at + 1) : at === 0 ? -1 : text.lastIndexOf(delimiter, at - 1)
    if (at < 0) return text
  }
  return count > 0 ? text.slice(0, at) : text.slice(at + delimiter.length)
}

export const STRINGS: Functions = {
  'length, len, char_length, character_length': simple([TEXT_OR_BYTES], INTEGER, characterCount),
  octet_length: simple([TEXT_OR_BYTES], INTEGER, (value: Sequence) => asBytes(value).length),
  bit_length: simple([TEXT_OR_BYTES], INTEGER, (value: Sequence) => asBytes(value).length * 8),
  'upper, ucase': simple([STRING], STRING, (text: string) => text.toUpperCase()),
  'lower, lcase': simple([STRING], STRING, (text: string) => text.toLowerCase()),
  initcap: simple([STRING], STRING, (text: string) => text.toLowerCase().replace(/(?<=^| )[^ ]/gu, titleCase)),
  'substring, substr': simple([TEXT_OR_BYTES, INTEGER, INTEGER], firstType, substring, 2),
  left: simple([TEXT_OR_BYTES, INTEGER], firstType, (value: Sequence, count: number) => substring(value, 1, count)),
  right: simple([STRING, INTEGER], STRING, (text: string, count: number) => (count > 0 ? substring(text, -count) : '')),
  trim: trimming(true, true),
  ltrim: trimming(true, false),
  rtrim: trimming(false, true),
  btrim: simple([STRING, STRING], STRING, trimmer(true, true), 1),
  lpad: padding(true),
  rpad: padding(false),
  concat: {
    arity: [0, Infinity],
    bind(given, { name }) {
      const args =
        given.length > 0 && given.every((arg) => arg.type.kind === 'array')
          ? unify(name, given)
          : asSequences(name, given)
      return strictCall(name, args, args[0]?.type ?? STRING)
    },
    scalar: ({ type }) =>
      type.kind === 'array' ? (...lists: Scalar[][]) => lists.flat() : (...parts: Sequence[]) => join(parts),
  },
  concat_ws: {
    arity: [1, Infinity],
    acceptsNull: true,
    bind(given, { name }) {
      const args = given.map((arg, index) =>
        coerceArgument(name, index, arg, index > 0 && arg.type.kind === 'array' ? arrayType(STRING) : STRING),
      )
      return call(name, args, STRING, args[0].nullable)
    },
    scalar:
      () =>
      (separator: string | null, ...parts: (string | string[] | null)[]) =>
        separator === null
          ? null
          : parts
              .flat()
              .filter((part) => part !== null)
              .join(separator),
  },
  instr: simple([STRING, STRING], INTEGER, (text: string, part: string) => locate(part, text)),
  'locate, position': simple([STRING, STRING, INTEGER], INTEGER, locate, 2),
  replace: simple(
    [STRING, STRING, STRING],
    STRING,
    (text: string, old: string, fresh: string = '') => (old === '' ? text : text.split(old).join(fresh)),
    2,
  ),
  overlay: simple(
    [TEXT_OR_BYTES, TEXT_OR_BYTES, INTEGER, INTEGER],
    firstType,
    (value: Sequence, fresh: Sequence, at: number, length: number = -1) =>
      join([substring(value, 1, at - 1), fresh, substring(value, at + (length < 0 ? characterCount(fresh) : length))]),
    3,
  ),
  translate: simple([STRING, STRING, STRING], STRING, (text: string, from: string, to: string) => {
    const [old, fresh] = [Array.from(from), Array.from(to)]
    return Array.from(text, (character) =>
      old.includes(character) ? (fresh[old.indexOf(character)] ?? '') : character,
    ).join('')
  }),
  repeat: simple([STRING, INTEGER], STRING, repeat),
  space: simple([INTEGER], STRING, (count: number) => repeat(' ', count)),
  reverse: {
    arity: [1, 1],
    bind: (args, site) =>
      signature({ takes: [args[0].type.kind === 'array' ? ANY : STRING], gives: firstType }).bind(args, site),
    scalar: () => (value: string | Scalar[]) =>
      typeof value === 'string' ? Array.from(value).reverse().join('') : value.toReversed(),
  },
  ascii: simple([STRING], INTEGER, (text: string) => text.codePointAt(0) ?? 0),
  'chr, char': simple([LONG], STRING, (code: bigint) => (code < 0n ? '' : String.fromCharCode(Number(code & 255n)))),
  split_part: simple([STRING, STRING, INTEGER], STRING, (text: string, delimiter: string, part: number) => {
    if (part === 0) throw failure('INVALID_INDEX_OF_ZERO', 'The parts of split_part are counted from 1, not 0', '0')
    return (delimiter === '' ? [text] : text.split(delimiter)).at(part > 0 ? part - 1 : part) ?? ''
  }),
  substring_index: simple([STRING, STRING, INTEGER], STRING, substringIndex),
  find_in_set: simple([STRING, STRING], INTEGER, (item: string, list: string) => list.split(',').indexOf(item) + 1),
  elt: {
    arity: [2, Infinity],
    acceptsNull: true,
    bind([index, ...given], { name }) {
      const choices = asSequences(name, given)
      return call(name, [coerceArgument(name, 0, index, INTEGER), ...choices], choices[0].type)
    },
    scalar:
      () =>
      (index: number | null, ...choices: Scalar[]) => {
        if (index === null || (index >= 1 && index <= choices.length)) return index && choices[index - 1]
        throw failure(
          'INVALID_ARRAY_INDEX',
          `elt has ${choices.length} choices, so ${index} is out of range`,
          String(index),
        )
      },
  },
}
