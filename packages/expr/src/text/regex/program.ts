// A pattern as steps for the matcher, each of which names the one that follows it.

import { flagsFor, hasNode, lengthsOf, type Pattern, type RegexNode } from './tree.ts'

export type Step =
  | { readonly op: 'end' }
  | { readonly op: 'set'; readonly next: number; readonly set: CharacterSet }
  | { readonly op: 'anchor'; readonly next: number; readonly regex: RegExp }
  /** A greedy repeat of one character, which needs no record for each. */
  | {
      readonly op: 'run'
      readonly next: number
      readonly set: CharacterSet
      readonly min: number
      readonly max: number
    }
  | { readonly op: 'fork'; readonly next: number; readonly other: number }
  /** A group has three registers: its start, its end, and the start of the attempt at it. A loop has its count and start. */
  | { readonly op: 'open' | 'close' | 'enter' | 'iterate'; readonly next: number; readonly register: number }
  | LoopStep
  | { readonly op: 'atomic'; readonly next: number; readonly body: number }
  | LookStep
  | ReferenceStep

export interface LoopStep {
  readonly op: 'loop'
  readonly next: number
  readonly body: number
  readonly register: number
  readonly min: number
  readonly max: number
  readonly lazy: boolean
  /** Whether the outcome from here depends on the place alone, so that no place need be tried twice. */
  readonly remembers: boolean
}

export interface LookStep {
  readonly op: 'look'
  readonly next: number
  readonly body: number
  readonly negated: boolean
  /** The most characters to go back. Undefined when looking ahead. */
  readonly behind: number | undefined
}

export interface ReferenceStep {
  readonly op: 'reference'
  readonly next: number
  readonly register: number | undefined
  readonly folds: 'ascii' | 'unicode' | undefined
}

export class CharacterSet {
  readonly #regex: RegExp
  readonly #ascii = new Int8Array(128).fill(-1)

  constructor(source: string, folds: boolean) {
    this.#regex = new RegExp(source, `y${flagsFor(source, folds)}`)
  }

  /** The code units of the character at `at`, or 0 if it is not in the set. */
  widthAt(text: string, at: number): number {
    if (at >= text.length) return 0
    const unit = text.charCodeAt(at)
    if (unit < 128 && this.#ascii[unit] >= 0) return this.#ascii[unit]
    this.#regex.lastIndex = at
    const width = this.#regex.test(text) ? this.#regex.lastIndex - at : 0
    if (unit < 128) this.#ascii[unit] = width
    return width
  }
}

const END = 0

export class Program {
  readonly steps: Step[] = [{ op: 'end' }]
  readonly start: number
  readonly hasReferences: boolean
  registerCount: number
  readonly #groupCount: number
  readonly #sets = new Map<string, CharacterSet>()

  constructor({ root, groupCount }: Pattern) {
    this.#groupCount = groupCount
    this.registerCount = 3 * (groupCount + 1)
    this.hasReferences = hasNode(root, ({ kind }) => kind === 'reference')
    this.start = this.#compile(root, END, !this.hasReferences)
  }

  setOf({ source, folds }: { source: string; folds: boolean }): CharacterSet {
    const key = `${folds} ${source}`
    if (!this.#sets.has(key)) this.#sets.set(key, new CharacterSet(source, folds))
    return this.#sets.get(key) as CharacterSet
  }

  #add(step: Step): number {
    return this.steps.push(step) - 1
  }

  /** `isFree` says that nothing matched so far bears on what follows. */
  #compile(node: RegexNode, next: number, isFree: boolean): number {
    switch (node.kind) {
      case 'set':
        return this.#add({ op: 'set', next, set: this.setOf(node) })
      case 'anchor':
        return this.#add({ op: 'anchor', next, regex: new RegExp(node.source, 'yu') })
      case 'sequence':
        return node.parts.reduceRight((after, part) => this.#compile(part, after, isFree), next)
      case 'choice':
        return node.parts
          .map((part) => this.#compile(part, next, isFree))
          .reduceRight((other, first) => this.#add({ op: 'fork', next: first, other }))
      case 'group': {
        const register = 3 * node.number
        const body = this.#compile(node.body, this.#add({ op: 'close', next, register }), isFree)
        return this.#add({ op: 'open', next: body, register })
      }
      case 'atomic':
        return this.#add({ op: 'atomic', next, body: this.#compile(node.body, END, false) })
      case 'look': {
        const behind = node.behind ? lengthsOf(node.body)[1] : undefined
        const body = this.#compile(node.body, END, false)
        return this.#add({ op: 'look', next, body, negated: node.negated, behind })
      }
      case 'reference': {
        const register = node.number <= this.#groupCount ? 3 * node.number : undefined
        return this.#add({ op: 'reference', next, register, folds: node.folds })
      }
      case 'repeat':
        return this.#repeat(node, next, isFree)
    }
  }

  #repeat({ body, min, max, lazy }: Extract<RegexNode, { kind: 'repeat' }>, next: number, isFree: boolean): number {
    if (body.kind === 'set' && !lazy) return this.#add({ op: 'run', next, set: this.setOf(body), min, max })
    if (min === 0 && max === 1) {
      const once = this.#compile(body, next, isFree)
      return this.#add({ op: 'fork', next: lazy ? next : once, other: lazy ? once : next })
    }
    const register = this.registerCount
    this.registerCount += 2
    // The body leads back to the loop, whose place is kept until the body is known.
    const loop = this.#add({ op: 'end' })
    const iterate = this.#add({ op: 'iterate', next: this.#compile(body, loop, false), register })
    const remembers = isFree && max === Infinity
    this.steps[loop] = { op: 'loop', next, body: iterate, register, min, max, lazy, remembers }
    return this.#add({ op: 'enter', next: loop, register })
  }
}
