import { type Bitmap, bitmapBytes, type Column, encodeUtf8, quote, setBit } from '@siltlake/core/internal'
import { coerceArgument, constantOf, TEXT_OR_BYTES } from '../bind/coerce.ts'
import { type Bound, literal, strictCall } from '../bound.ts'
import { booleanColumn } from '../evaluate/truth.ts'
import { failure, mismatch, unlessFailing } from '../failure.ts'
import { matchingSteps, tooMuchBacktracking } from '../limits.ts'
import { BOOLEAN, STRING } from '../types/sql-types.ts'
import { type CallSite, type FunctionDefinition, type Functions, rewrite } from './definition.ts'
import { rememberLast } from './remember.ts'

/** Whether `part` is in `bytes` from `start` to `end`, at the place that the test asks for. */
type ByteTest = (bytes: Uint8Array, start: number, end: number, part: Uint8Array) => boolean

function occursAt(bytes: Uint8Array, at: number, part: Uint8Array): boolean {
  for (let i = 0; i < part.length; i++) if (bytes[at + i] !== part[i]) return false
  return true
}

const LONGEST_TRIED_EVERYWHERE = 64

/** Knuth-Morris-Pratt, whose time does not grow with the product of the lengths. */
function containsLong(bytes: Uint8Array, start: number, end: number, part: Uint8Array): boolean {
  const borders = new Int32Array(part.length)
  const extend = (matched: number, byte: number): number => {
    while (matched > 0 && part[matched] !== byte) matched = borders[matched - 1]
    return part[matched] === byte ? matched + 1 : 0
  }
  for (let at = 1; at < part.length; at++) borders[at] = extend(borders[at - 1], part[at])
  let matched = 0
  for (let at = start; at < end && matched < part.length; at++) matched = extend(matched, bytes[at])
  return matched === part.length
}

function testColumn({ length, values, offsets }: Column, part: Uint8Array, test: ByteTest): Bitmap {
  const bits = new Uint8Array(bitmapBytes(length))
  for (let row = 0; row < length; row++) {
    const start = offsets[row]
    const end = offsets[row + 1]
    if (end - start >= part.length && test(values as Uint8Array, start, end, part)) setBit(bits, row)
  }
  return bits
}

export function asBytes(value: string | Uint8Array): Uint8Array {
  return typeof value === 'string' ? encodeUtf8(value) : value
}

function partTest(test: ByteTest): FunctionDefinition {
  return {
    arity: [2, 2],
    bind: (args, { name }) =>
      strictCall(
        name,
        args.map((arg, index) => coerceArgument(name, index, arg, TEXT_OR_BYTES)),
        BOOLEAN,
      ),
    columnar({ args: [, sought] }, [input]) {
      if (sought.op !== 'literal' || sought.value === null) return undefined
      const part = asBytes(sought.value as string | Uint8Array)
      return (frame, active) => {
        const column = input(frame, active)
        return booleanColumn(frame.length, testColumn(column, part, test), column.validity)
      }
    },
    scalar: () => (whole: string | Uint8Array, sought: string | Uint8Array) => {
      const [bytes, part] = [asBytes(whole), asBytes(sought)]
      return bytes.length >= part.length && test(bytes, 0, bytes.length, part)
    },
  }
}

const [ANY_ONE, ANY_RUN] = [-1, -2]

/** A LIKE pattern as code points and wildcards. */
function parseLike(pattern: string, escape: string): number[] {
  const steps: number[] = []
  const characters = Array.from(pattern)
  for (let at = 0; at < characters.length; at++) {
    const escaped = characters[at] === escape
    const character = characters[escaped ? ++at : at]
    if (escaped && character !== '%' && character !== '_' && character !== escape) {
      const rule = `${quote(escape)} must be followed by %, _ or itself`
      throw failure('INVALID_FORMAT', `The LIKE pattern ${quote(pattern)} is invalid: ${rule}`, pattern)
    }
    steps.push(
      !escaped && character === '%'
        ? ANY_RUN
        : !escaped && character === '_'
          ? ANY_ONE
          : (character.codePointAt(0) as number),
    )
  }
  return steps
}

/** Goes back only to the latest `%`, so that no pattern takes exponential time. */
function matchesLike(text: string, pattern: string, steps: readonly number[]): boolean {
  const after = (at: number): number => at + ((text.codePointAt(at) as number) > 0xffff ? 2 : 1)
  let step = 0
  let allowed = matchingSteps(text.length)
  for (let at = 0, runStep = -1, runEnd = 0; at < text.length;) {
    if (steps[step] === ANY_RUN) {
      runStep = ++step
      runEnd = at
    } else if (steps[step] === ANY_ONE || steps[step] === text.codePointAt(at)) {
      step++
      at = after(at)
    } else if (runStep < 0) return false
    else {
      allowed -= step - runStep
      if (allowed < 0) throw tooMuchBacktracking(pattern, text.length)
      step = runStep
      at = runEnd = after(runEnd)
    }
  }
  while (steps[step] === ANY_RUN) step++
  return step === steps.length
}

function plainText(steps: readonly number[]): string {
  return steps.map((point) => String.fromCodePoint(point)).join('')
}

/** The text with which everything that a pattern matches starts. */
export function likePrefix(pattern: string, escape: string): string {
  const steps = unlessFailing(() => parseLike(pattern, escape)) ?? []
  const end = steps.findIndex((step) => step < 0)
  return plainText(end < 0 ? steps : steps.slice(0, end))
}

function bindLike(given: readonly Bound[], site: CallSite): Bound {
  const [text, pattern, mark = literal(STRING, '\\')] = given.map((arg, index) =>
    coerceArgument('like', index, arg, STRING),
  )
  const escape = constantOf('like', 'escape character', mark) as string | null
  if (escape?.length !== 1) throw mismatch('The escape of LIKE must be one character', 'INVALID_ESCAPE_CHAR')
  if (pattern.op === 'literal' && pattern.value !== null) {
    const steps = parseLike(pattern.value as string, escape)
    const openEnd = steps.at(-1) === ANY_RUN
    const openStart = steps.length > 1 && steps[0] === ANY_RUN
    const middle = steps.slice(Number(openStart), steps.length - Number(openEnd))
    const simpler = openEnd ? (openStart ? 'contains' : 'startswith') : openStart ? 'endswith' : '='
    if (middle.every((step) => step >= 0)) return site.call(simpler, text, literal(STRING, plainText(middle)))
  }
  return strictCall('like', [text, pattern, mark], BOOLEAN)
}

export const MATCHING: Functions = {
  startswith: partTest((bytes, start, _, part) => occursAt(bytes, start, part)),
  endswith: partTest((bytes, _, end, part) => occursAt(bytes, end - part.length, part)),
  contains: partTest((bytes, start, end, part) => {
    if (part.length > LONGEST_TRIED_EVERYWHERE) return containsLong(bytes, start, end, part)
    for (let at = start; at <= end - part.length; at++) if (occursAt(bytes, at, part)) return true
    return false
  }),
  like: {
    arity: [2, 3],
    bind: bindLike,
    scalar({ args }) {
      const parse = rememberLast((pattern: string) =>
        parseLike(pattern, constantOf('like', 'escape', args[2]) as string),
      )
      return (text: string, pattern: string) => matchesLike(text, pattern, parse(pattern))
    },
  },
  ilike: rewrite(2, 3, ([text, pattern, ...escape], site) =>
    site.call('like', site.call('lower', text), site.call('lower', pattern), ...escape),
  ),
}
