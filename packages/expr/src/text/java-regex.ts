// Spark's patterns are Java's. They look like JavaScript's but differ in `$`, `.`, `\s`, classes, flags and escapes, so
// each is rewritten. Every group gets a name, which keeps its number whatever helper groups are added around it.

import { type DeltaError, quote } from '@siltlake/core/internal'
import { failure } from '../failure.ts'
import { checkNesting } from '../limits.ts'

export interface JavaRegex {
  /** Global, with group `n` named `gn`. */
  readonly regex: RegExp
  readonly groupCount: number
  readonly groupNumbers: ReadonlyMap<string, number>
}

const LINE_END = '\\n\\r\\x85\\u2028\\u2029'
const INPUT_END = `(?=(?:\\r\\n|[${LINE_END}])?$)`
const SETS = new Map(
  Object.entries({
    d: '0-9',
    w: '\\w',
    s: ' \\t-\\r',
    h: '\\t\\p{Zs}\\u180e',
    v: `${LINE_END}\\x0b\\f`,
    Lower: 'a-z',
    Upper: 'A-Z',
    ASCII: '\\x00-\\x7f',
    Alpha: 'a-zA-Z',
    Digit: '0-9',
    Alnum: 'a-zA-Z0-9',
    Punct: '\\x21-\\x2f\\x3a-\\x40\\x5b-\\x60\\x7b-\\x7e',
    Graph: '\\x21-\\x7e',
    Print: '\\x20-\\x7e',
    Blank: ' \\t',
    Cntrl: '\\x00-\\x1f\\x7f',
    XDigit: '0-9a-fA-F',
    Space: ' \\t-\\r',
  }),
)
const UNICODE_SETS = new Map(
  Object.entries({ d: '\\p{Nd}', w: '\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}', s: '\\p{White_Space}' }),
)
const WORD = '[\\p{L}\\p{Nd}_]'
const ANCHORS = new Map(
  Object.entries({
    A: '^',
    z: '$',
    Z: INPUT_END,
    R: `(?:\\r\\n|[${LINE_END}\\x0b\\f])`,
    b: `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`,
    B: `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`,
  }),
)
const CONTROLS = new Map(Object.entries({ t: 9, n: 10, f: 12, r: 13, a: 7, e: 27 }))

function escaped(point: number): string {
  return `\\u{${point.toString(16)}}`
}

class Translator {
  readonly groupNumbers = new Map<string, number>()
  groupCount = 0
  foldsUnicode = false
  readonly #original: string
  readonly #source: string
  #at = 0
  #flags = ''
  #helpers = 0

  constructor(pattern: string) {
    this.#original = pattern
    const literally = (text: string): string =>
      Array.from(text, (c) => `\\x{${c.codePointAt(0)?.toString(16)}}`).join('')
    this.#source = pattern.replace(/\\Q([^]*?)(?:\\E|$)|\\[^]/g, (all, text?: string) =>
      text === undefined ? all : literally(text),
    )
  }

  invalid(problem: string): DeltaError {
    const message = `${quote(this.#original)} is not a valid regular expression: ${problem}`
    return failure('INVALID_PARAMETER_VALUE', message, this.#original)
  }

  /** Reads up to the parenthesis that closes the group at `depth`, or to the end. */
  sequence(depth: number): string {
    checkNesting(depth)
    const outerFlags = this.#flags
    let result = ''
    for (;;) {
      if (this.#flags.includes('x')) while (this.#take(/\s+|#.*/y));
      const closed = this.#take(/\)/y)
      if (closed || this.#at === this.#source.length) {
        if (Boolean(closed) !== depth > 0) throw this.invalid('its parentheses do not match')
        this.#flags = outerFlags
        return result
      }
      const atom = this.#atom(depth)
      const repeat = this.#take(/([*+?]|\{\d+(?:,\d*)?\})([?+]?)/y)
      if (repeat && (atom === '' || atom === '|')) throw this.invalid(`${quote(repeat[0])} has nothing to repeat`)
      result += !repeat ? atom : repeat[2] === '+' ? this.#atomic(`(?:${atom})${repeat[1]}`) : `(?:${atom})${repeat[0]}`
    }
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at
    const match = pattern.exec(this.#source)
    if (match) this.#at = pattern.lastIndex
    return match
  }

  #atomic(body: string): string {
    const name = `h${this.#helpers++}`
    return `(?=(?<${name}>${body}))\\k<${name}>`
  }

  #atom(depth: number): string {
    const multiline = this.#flags.includes('m')
    const special = this.#take(/[(|[.^$*+?{]/y)?.[0]
    if (special === '(') return this.#group(depth + 1)
    if (special === '[') return this.#set(depth + 1)
    if (special === '.') return this.#flags.includes('s') ? '[\\s\\S]' : `[^${LINE_END}]`
    if (special === '^') return multiline ? `(?<=^|[${LINE_END}])(?!$)(?!(?<=\\r)\\n)` : '^'
    if (special === '$') return multiline ? `(?=[${LINE_END}]|$)(?!(?<=\\r)\\n)` : INPUT_END
    if (special === '|') return special
    if (special) throw this.invalid(`${quote(special)} has nothing to repeat`)
    const anchor = this.#take(/\\([AzZRbB])/y)
    if (anchor) return ANCHORS.get(anchor[1]) as string
    const reference = this.#take(this.groupCount < 10 ? /\\(?:([1-9])|k<(\w+)>)/y : /\\(?:([1-9]\d?)|k<(\w+)>)/y)
    if (reference) return `\\k<g${reference[1] ?? this.groupNumbers.get(reference[2])}>`
    const named = this.#namedSet()
    if (named) return named
    const point = this.#character()
    return this.#flags.includes('i') ? `[${this.#range(point, point)}]` : escaped(point)
  }

  #group(depth: number): string {
    const flags = this.#take(/\?([idmsuxU]*)(?:-([idmsuxU]*))?([:)])/y)
    if (flags) {
      const before = this.#flags
      this.#flags = Array.from(before + flags[1])
        .filter((flag) => !flags[2]?.includes(flag))
        .join('')
      this.foldsUnicode ||= this.#flags.includes('i') && /u/i.test(this.#flags)
      if (flags[3] === ')') return ''
      const body = this.sequence(depth)
      this.#flags = before
      return `(?:${body})`
    }
    const kind = this.#take(/\?(?:<?[=!]|>)/y)?.[0]
    if (kind) return kind === '?>' ? this.#atomic(this.sequence(depth)) : `(${kind}${this.sequence(depth)})`
    const number = ++this.groupCount
    const name = this.#take(/\?<([a-zA-Z][a-zA-Z\d]*)>/y)
    if (name) this.groupNumbers.set(name[1], number)
    return `(?<g${number}>${this.sequence(depth)})`
  }

  #set(depth: number): string {
    checkNesting(depth)
    const negation = this.#take(/\^/y) ? '^' : ''
    const operands: string[] = []
    let members = ''
    do {
      if (this.#take(/&&/y)) {
        operands.push(`[${members}]`)
        members = ''
      } else if (this.#take(/\[/y)) members += this.#set(depth + 1)
      else members += this.#namedSet() ?? this.#member()
    } while (!this.#take(/\]/y))
    return operands.length === 0
      ? `[${negation}${members}]`
      : `[${negation}${[...operands, `[${members}]`].join('&&')}]`
  }

  #member(): string {
    const first = this.#character()
    return this.#range(first, this.#take(/-(?![[\]])/y) ? this.#character() : first)
  }

  /** Without the `u` flag, Java ignores the case of ASCII letters only. */
  #range(first: number, last: number): string {
    let range = `${escaped(first)}-${escaped(last)}`
    for (const start of this.#flags.includes('i') ? [65, 97] : []) {
      const [low, high] = [Math.max(first, start), Math.min(last, start + 25)]
      if (low <= high) range += `${escaped(low ^ 32)}-${escaped(high ^ 32)}`
    }
    return range
  }

  #namedSet(): string | undefined {
    const match = this.#take(/\\(?:([dwshvDWSHV])|([pP])(?:\{([^}]+)\}|([A-Z])))/y)
    if (!match) return undefined
    const name = match[1]?.toLowerCase() ?? match[3] ?? match[4]
    const members =
      (this.#flags.includes('U') ? UNICODE_SETS.get(name) : undefined) ?? SETS.get(name) ?? unicodeProperty(name)
    return `[${/[A-Z]/.test(match[1] ?? match[2]) ? '^' : ''}${members}]`
  }

  #character(): number {
    const hex = this.#take(/\\(?:x([\da-fA-F]{2})|x\{([\da-fA-F]{1,6})\})/y)
    if (hex) return parseInt(hex[1] ?? hex[2], 16)
    const units = this.#take(/\\u[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2}|\\u[\da-fA-F]{4}/y)
    if (units) return (JSON.parse(`"${units[0]}"`) as string).codePointAt(0) as number
    const octal = this.#take(/\\0([0-3]?[0-7]{1,2})/y)
    if (octal) return parseInt(octal[1], 8)
    const control = this.#take(/\\c(.)/y)
    if (control) return control[1].charCodeAt(0) ^ 64
    const match = this.#take(/\\([^])|([^\\])/uy)
    if (!match) throw this.invalid('it ends too soon')
    if (match[1] === undefined || !/[a-zA-Z\d]/.test(match[1])) return (match[1] ?? match[2]).codePointAt(0) as number
    const point = CONTROLS.get(match[1])
    if (point === undefined) throw this.invalid(`\\${match[1]} is not supported`)
    return point
  }
}

function unicodeProperty(javaName: string): string {
  const name = javaName.replace(/^Is/, '').replace(/[^\w=]/g, '')
  try {
    return new RegExp(`\\p{${name}}`, 'v').source
  } catch {
    return `\\p{Script=${name}}`
  }
}

export function compileJavaRegex(pattern: string): JavaRegex {
  const translator = new Translator(pattern)
  const source = translator.sequence(0)
  const { groupCount, groupNumbers, foldsUnicode } = translator
  try {
    // Only nested sets and intersections need the newer `v` mode.
    const nests = /\[[^\]]*\[/.test(source)
    return { regex: new RegExp(source, `g${nests ? 'v' : 'u'}${foldsUnicode ? 'i' : ''}`), groupCount, groupNumbers }
  } catch (error) {
    throw translator.invalid((error as Error).message.split(': ').at(-1)?.toLowerCase() ?? '')
  }
}
