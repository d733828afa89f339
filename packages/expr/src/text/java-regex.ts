import { matchingSteps } from '../limits.ts'
import { after, Matcher } from './regex/matcher.ts'
import { nativeRegex, worstSteps } from './regex/native.ts'
import { parseRegex } from './regex/parse.ts'
import type { Match, Pattern } from './regex/tree.ts'

export type { Match }

/** A regular expression with Java's meaning, whose work on one value is bounded. */
export class JavaRegex {
  readonly text: string
  readonly groupCount: number
  readonly groupNumbers: ReadonlyMap<string, number>
  readonly #pattern: Pattern
  readonly #native: RegExp | undefined
  #matcher: Matcher | undefined
  /** What is known of the lengths at which the worst case is within the bound. */
  #longestSafe = -1
  #shortestUnsafe = Infinity

  constructor(text: string) {
    this.#pattern = parseRegex(text)
    this.#native = nativeRegex(this.#pattern)
    this.text = text
    this.groupCount = this.#pattern.groupCount
    this.groupNumbers = this.#pattern.groupNumbers
  }

  /** Where the first match starts, or -1. */
  search(text: string): number {
    const native = this.#nativeFor(text)
    return native ? text.search(native) : (this.#matcherFor(text).find(0)?.index ?? -1)
  }

  findAll(text: string, most = Infinity, from = 0): Match[] {
    const engine = this.#nativeFor(text) ?? this.#matcherFor(text)
    const matches: Match[] = []
    while (matches.length < most) {
      if (engine instanceof RegExp) engine.lastIndex = from
      const match = engine instanceof RegExp ? engine.exec(text) : engine.find(from)
      if (!match) break
      matches.push(match)
      from = match[0] === '' ? after(text, match.index) : match.index + match[0].length
    }
    return matches
  }

  #nativeFor({ length }: string): RegExp | undefined {
    if (this.#native && length > this.#longestSafe && length < this.#shortestUnsafe) {
      if (worstSteps(this.#pattern.root, length) <= matchingSteps(length)) this.#longestSafe = length
      else this.#shortestUnsafe = length
    }
    return length <= this.#longestSafe ? this.#native : undefined
  }

  #matcherFor(text: string): Matcher {
    return (this.#matcher ??= new Matcher(this.#pattern)).reset(text)
  }
}

export function compileJavaRegex(pattern: string): JavaRegex {
  return new JavaRegex(pattern)
}
