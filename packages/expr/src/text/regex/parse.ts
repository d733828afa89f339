// Spark's patterns are Java's. They look like JavaScript's but differ in `$`, `.`, `\s`, classes, flags and escapes.

import { DeltaError, messageOf, quote } from '@siltlake/core/internal'
import { failure } from '../../failure.ts'
import { checkNesting, MAX_PATTERN_LENGTH } from '../../limits.ts'
import { ANCHORS, CONTROLS, escaped, INPUT_END, LINE_END, SETS, UNICODE_SETS, unicodeProperty } from './classes.ts'
import { flagsFor, type Pattern, type RegexNode } from './tree.ts'

const set = (source: string, folds = false): RegexNode => ({ kind: 'set', source, folds })
const anchor = (source: string): RegexNode => ({ kind: 'anchor', source })
const joined = (kind: 'sequence' | 'choice', parts: RegexNode[]): RegexNode =>
  parts.length === 1 ? parts[0] : { kind, parts }

const LINE_BREAK = joined('choice', [joined('sequence', [set('\\r'), set('\\n')]), set(`[${LINE_END}\\x0b\\f]`)])

export function parseRegex(pattern: string): Pattern {
  if (pattern.length > MAX_PATTERN_LENGTH)
    throw new DeltaError('LIMIT_EXCEEDED', `A regular expression has at most ${MAX_PATTERN_LENGTH} characters`)
  const parser = new Parser(pattern)
  return { text: pattern, root: parser.choice(0), groupCount: parser.groupCount, groupNumbers: parser.groupNumbers }
}

class Parser {
  readonly groupNumbers = new Map<string, number>()
  groupCount = 0
  readonly #original: string
  readonly #source: string
  #at = 0
  #flags = ''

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
  choice(depth: number): RegexNode {
    checkNesting(depth)
    const outerFlags = this.#flags
    const choices: RegexNode[][] = [[]]
    for (;;) {
      this.#skipComments()
      const closed = this.#take(/\)/y)
      if (closed || this.#at === this.#source.length) {
        if (Boolean(closed) !== depth > 0) throw this.invalid('its parentheses do not match')
        this.#flags = outerFlags
        const sequences = choices.map((parts) => joined('sequence', parts))
        return joined('choice', sequences)
      }
      if (this.#take(/\|/y)) choices.push([])
      else {
        const atom = this.#atom(depth)
        if (atom) choices[choices.length - 1].push(this.#repeated(atom))
      }
    }
  }

  #skipComments(): void {
    if (this.#flags.includes('x')) while (this.#take(/\s+|#.*/y));
  }

  #repeated(body: RegexNode): RegexNode {
    this.#skipComments()
    const match = this.#take(/(?:([*+?])|\{(\d+)(?:,(\d*))?\})([?+]?)/y)
    if (!match) return body
    const [text, sign, least = sign === '+' ? '1' : '0', most = sign === '?' ? '1' : sign ? '' : least, mode] = match
    const [min, max] = [Number(least), most === '' ? Infinity : Number(most)]
    if (min > max || Number(most || least) >= 2 ** 31) throw this.invalid(`${quote(text)} is not a range of counts`)
    const repeat: RegexNode = { kind: 'repeat', body, min, max, lazy: mode === '?' }
    return mode === '+' ? { kind: 'atomic', body: repeat } : repeat
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at
    const match = pattern.exec(this.#source)
    if (match) this.#at = pattern.lastIndex
    return match
  }

  /** Undefined for what only sets flags. */
  #atom(depth: number): RegexNode | undefined {
    const multiline = this.#flags.includes('m')
    const special = this.#take(/[([.^$*+?{]/y)?.[0]
    if (special === '(') return this.#group(depth + 1)
    if (special === '[') return this.#checkedSet(this.#set(depth + 1))
    if (special === '.') return set(this.#flags.includes('s') ? '[\\s\\S]' : `[^${LINE_END}]`)
    if (special === '^') return anchor(multiline ? `(?<=^|[${LINE_END}])(?!$)(?!(?<=\\r)\\n)` : '^')
    if (special === '$') return anchor(multiline ? `(?=[${LINE_END}]|$)(?!(?<=\\r)\\n)` : INPUT_END)
    if (special) throw this.invalid(`${quote(special)} has nothing to repeat`)
    const letter = this.#take(/\\([AzZRbB])/y)?.[1]
    if (letter) return letter === 'R' ? LINE_BREAK : anchor(ANCHORS.get(letter) as string)
    const reference = this.#take(this.groupCount < 10 ? /\\(?:([1-9])|k<(\w+)>)/y : /\\(?:([1-9]\d?)|k<(\w+)>)/y)
    if (reference) {
      const number = reference[1] ? Number(reference[1]) : this.groupNumbers.get(reference[2])
      if (number === undefined) throw this.invalid(`no group is named ${reference[2]}`)
      return { kind: 'reference', number, folds: this.#folding() }
    }
    const named = this.#namedSet()
    if (named) return this.#checkedSet(named)
    const point = this.#character()
    if (point > 0x10ffff) throw this.invalid('it names a character past the last')
    return set(this.#folding() ? `[${this.#range(point, point)}]` : escaped(point), this.#folding() === 'unicode')
  }

  #folding(): 'ascii' | 'unicode' | undefined {
    return !this.#flags.includes('i') ? undefined : /u/i.test(this.#flags) ? 'unicode' : 'ascii'
  }

  #checkedSet(source: string): RegexNode {
    try {
      new RegExp(source, flagsFor(source, false))
    } catch (error) {
      throw this.invalid(messageOf(error).split(': ').at(-1)?.toLowerCase() ?? '')
    }
    return set(source, this.#folding() === 'unicode')
  }

  #group(depth: number): RegexNode | undefined {
    const flags = this.#take(/\?([idmsuxU]*)(?:-([idmsuxU]*))?([:)])/y)
    if (flags) {
      const before = this.#flags
      this.#flags = [...new Set(before + flags[1])].filter((flag) => !flags[2]?.includes(flag)).join('')
      if (flags[3] === ')') return undefined
      const body = this.choice(depth)
      this.#flags = before
      return body
    }
    if (this.#take(/\?>/y)) return { kind: 'atomic', body: this.choice(depth) }
    const look = this.#take(/\?(<?)([=!])/y)
    if (look) return { kind: 'look', behind: look[1] === '<', negated: look[2] === '!', body: this.choice(depth) }
    const number = ++this.groupCount
    const name = this.#take(/\?<([a-zA-Z][a-zA-Z\d]*)>/y)?.[1]
    if (name && this.groupNumbers.has(name)) throw this.invalid(`two groups are named ${name}`)
    if (name) this.groupNumbers.set(name, number)
    return { kind: 'group', number, body: this.choice(depth) }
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
