import { DeltaError } from '@siltlake/core/internal'
import { ROUNDS, oneOf, type Random, seeded } from './random.ts'

/** Extremes as bytes, little-endian numbers and varints. */
const EXTREME_BYTES = [
  [0],
  [1],
  [0x7f],
  [0x80],
  [0xff],
  [0xff, 0xff],
  [0, 0, 0, 0],
  [0xff, 0xff, 0xff, 0x7f],
  [0xff, 0xff, 0xff, 0xff],
  [0xfe, 0xff, 0xff, 0xff, 0x07],
  [0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x01],
]

/** Changes one to three places. Unless `mayResize`, every other byte keeps its offset. */
export function mutateBytes(original: Uint8Array, random: Random, mayResize = false): Uint8Array {
  let bytes = new Uint8Array(original)
  for (let left = 1 + Math.max(0, random(5) - 2); left > 0; left--) {
    const at = random(bytes.length)
    const overwrite = (part: ArrayLike<number>): void => bytes.set(Array.from(part).slice(0, bytes.length - at), at)
    const kind = random(mayResize ? 7 : 5)
    if (kind === 0) bytes[at] ^= 1 << random(8)
    else if (kind === 1) bytes[at] = random(256)
    else if (kind === 2) bytes[at] += oneOf(random, [-2, -1, 1, 2])
    else if (kind === 3) overwrite(oneOf(random, EXTREME_BYTES))
    else if (kind === 4) overwrite(original.subarray(random(original.length)).subarray(0, 1 + random(8)))
    else if (kind === 5) bytes = bytes.slice(0, at)
    else bytes = new Uint8Array([...bytes.subarray(0, at), ...bytes.subarray(random(bytes.length))])
  }
  return bytes
}

const SQL_TOKEN = /'(?:[^'\\]|\\.)*'|`[^`]*`|\w+(?:\.\d+)?|\S/gu
const ODD_SQL = [
  ...`( ) [ ] , . * - : ; ' " \` \\ ? /* -- NULL '' 0 -1 2147483647 -2147483648 9223372036854775807 1e308 1e-400`.split(
    ' ',
  ),
  ...`constructor __proto__ '__proto__' \0 '\0' '😀' '\ud800' X'ff' array() map() struct() double('NaN') () ${'9'.repeat(40)}`.split(
    ' ',
  ),
]

/** The longest is past what a call can take as arguments. */
const REPEATS = [1, 1, 1, 2, 2, 300, 300, 5000, ...(ROUNDS > 1 ? [130_000] : [])]

/** A value or a name, a keyword, or a sign. */
function sortOf(token: string): number {
  return [/^['`\da-z]/, /^[A-Z]/].findIndex((pattern) => pattern.test(token))
}

/** One of `texts`, with tokens dropped, repeated, swapped, or taken from the others. */
export function mutateSql(texts: readonly string[], random: Random): string {
  const tokensOf = (): string[] =>
    oneOf(random, texts)
      .replace(/([<>!=|:-])(?=[<>=|:])/g, '$1\uffff')
      .match(SQL_TOKEN) ?? []
  const tokens = tokensOf()
  for (let left = 1 + Math.max(0, random(4) - 1); left > 0; left--) {
    const at = random(tokens.length)
    const values = tokens.flatMap((token, index) => (sortOf(token) === 0 ? [index] : []))
    const alike = (token: string): boolean => sortOf(token) === sortOf(tokens[at] ?? '')
    const kind = random(12)
    if (kind === 0) tokens.splice(at, 1 + random(3))
    else if (kind === 1) tokens.length = at
    else if (kind === 2) tokens.splice(at, 0, ...tokens.slice(at, at + 1 + random(6)))
    else if (kind === 3) tokens.splice(at, random(2), oneOf(random, ODD_SQL))
    else if (kind === 4)
      tokens.splice(
        at,
        random(3),
        ...tokensOf()
          .slice(random(8))
          .slice(0, 1 + random(4)),
      )
    else if (kind === 5)
      tokens.splice(
        at,
        0,
        `${tokens
          .slice(at, at + 1 + random(4))
          .join(' ')
          .slice(0, 100)} `.repeat(oneOf(random, REPEATS)),
      )
    else if (kind < 8) tokens.splice(oneOf(random, values) ?? at, 1, oneOf(random, ODD_SQL))
    else tokens.splice(at, 1, oneOf(random, [...tokens, ...tokensOf()].filter(alike)) ?? '')
  }
  return tokens.join(' ').replaceAll(' \uffff ', '')
}

/** Far past what any small input needs, and far below what a runaway takes. */
const MOST_CPU_MICROS = 10e6
const MOST_GROWTH_KIB = 512 * 1024

/**
 * Has `use` take `count` inputs in each round. It must succeed or throw a `DeltaError`, within bounds of time and memory.
 * Gives the first input for each other kind of outcome.
 */
export async function faultsIn<Input>(
  count: number,
  make: (random: Random) => Input,
  use: (input: Input) => unknown,
): Promise<string[]> {
  const faults = new Map<string, string>()
  const outcomes = new Set<string>()
  const random = seeded(ROUNDS)
  for (let number = 0; number < count * ROUNDS; number++) {
    const input = make(random)
    const note = (kind: string, detail = kind): void => {
      const shown = input instanceof Uint8Array ? Buffer.from(input).toString('hex') : JSON.stringify(input)
      if (!faults.has(kind)) faults.set(kind, `${detail}, for input ${number}: ${shown.slice(0, 400)}`)
    }
    const before = process.resourceUsage()
    try {
      await use(input)
      outcomes.add('taken')
    } catch (error) {
      outcomes.add('refused')
      const [message, ...frames] = String((error as Error).stack).split(/\s+at (?=.*:\d+)/)
      if (!(error instanceof DeltaError)) note(frames.slice(0, 2).join(), [message, ...frames.slice(0, 3)].join(' at '))
    }
    const after = process.resourceUsage()
    if (after.userCPUTime - before.userCPUTime > MOST_CPU_MICROS) note('too much time')
    if (after.maxRSS - before.maxRSS > MOST_GROWTH_KIB) note('too much memory')
  }
  return [...faults.values(), ...(outcomes.size === 2 ? [] : [`every input was ${[...outcomes].join()}`])]
}
