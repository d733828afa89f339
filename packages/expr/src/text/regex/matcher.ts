// Backtracks in the order that Java does, on a stack of its own, and counts its steps.

import { matchingSteps, tooMuchBacktracking } from '../../limits.ts'
import { type CharacterSet, type LookStep, type LoopStep, Program, type ReferenceStep } from './program.ts'
import { firstOf, isAnchored, type Match, type Pattern } from './tree.ts'

const FAILED = -1
const LARGEST_STACK = 3 * 2 ** 22

export function after(text: string, at: number): number {
  return at + ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1)
}

function before(text: string, at: number): number {
  return at - (at > 1 && (text.codePointAt(at - 2) as number) > 0xffff ? 2 : 1)
}

const FOLDS = {
  ascii: (text: string): string => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
  unicode: (text: string): string => text.toUpperCase().toLowerCase(),
}

export class Matcher {
  readonly #pattern: Pattern
  readonly #program: Program
  readonly #isAnchored: boolean
  /** If the pattern starts with any number of these, a failure holds for each start within the same run of them. */
  readonly #leading: CharacterSet | undefined
  readonly #registers: Int32Array
  /**
   * Records of three numbers. A step, a place and the least place that a run may give back to are a way still to be
   * tried. A register's complement and a value undo a change.
   */
  readonly #stack: number[] = []
  /** For each loop that remembers, the number of the search that was last at each place. */
  readonly #visits = new Map<LoopStep, Int32Array>()
  #search = 0
  #text = ''
  #allowed = 0

  constructor(pattern: Pattern) {
    this.#pattern = pattern
    this.#program = new Program(pattern)
    this.#registers = new Int32Array(this.#program.registerCount)
    this.#isAnchored = isAnchored(pattern.root)
    const first = firstOf(pattern.root)
    if (first.kind === 'repeat' && first.max === Infinity && first.body.kind === 'set' && !this.#program.hasReferences)
      this.#leading = this.#program.setOf(first.body)
  }

  /** Starts on a value. All searches in it share one allowance of steps. */
  reset(text: string): this {
    this.#text = text
    this.#allowed = matchingSteps(text.length)
    this.#search = 0
    this.#visits.clear()
    return this
  }

  find(from: number): Match | null {
    const text = this.#text
    this.#search++
    this.#stack.length = 0
    this.#spend(this.#registers.fill(-1).length)
    for (let index = from; index <= (this.#isAnchored ? 0 : text.length); index = after(text, index)) {
      const end = this.#run(this.#program.start, index)
      if (end !== FAILED) return this.#match(index, end)
      if (this.#leading) for (let width; (width = this.#leading.widthAt(text, index));) index += width
    }
    return null
  }

  #match(index: number, end: number): Match {
    const match: { index: number; 0: string; [group: number]: string | undefined } = {
      index,
      0: this.#text.slice(index, end),
    }
    for (let group = 1; group <= this.#pattern.groupCount; group++) match[group] = this.#captured(3 * group)
    return match
  }

  #captured(register: number): string | undefined {
    const start = this.#registers[register]
    return start < 0 ? undefined : this.#text.slice(start, this.#registers[register + 1])
  }

  #spend(steps: number): void {
    this.#allowed -= steps
    if (this.#allowed < 0 || this.#stack.length > LARGEST_STACK)
      throw tooMuchBacktracking(this.#pattern.text, this.#text.length)
  }

  #set(register: number, value: number): void {
    this.#stack.push(~register, this.#registers[register], 0)
    this.#registers[register] = value
  }

  /** Where the first match from `at` ends. A failure leaves the registers as they were. */
  #run(start: number, at: number, mustEndAt?: number): number {
    const stack = this.#stack
    const base = stack.length
    for (let next = start; ;) {
      const end = this.#advance(next, at)
      if (end !== FAILED && (mustEndAt ?? end) === end) return end
      let least = 0
      for (next = -1; next < 0;) {
        if (stack.length === base) return FAILED
        least = stack.pop() as number
        at = stack.pop() as number
        next = stack.pop() as number
        if (next < 0) this.#registers[~next] = at
      }
      if (at > least) stack.push(next, before(this.#text, at), least)
    }
  }

  /** Takes the first way at each fork, and notes the others. */
  #advance(next: number, at: number): number {
    const text = this.#text
    const registers = this.#registers
    while (at !== FAILED && next !== FAILED) {
      this.#spend(1)
      const step = this.#program.steps[next]
      if (step.op === 'end') return at
      next = step.next
      switch (step.op) {
        case 'set': {
          const width = step.set.widthAt(text, at)
          at = width ? at + width : FAILED
          break
        }
        case 'run':
          at = this.#takeRun(step.set, step.min, step.max, next, at)
          break
        case 'anchor':
          step.regex.lastIndex = at
          if (!step.regex.test(text)) return FAILED
          break
        case 'fork':
          this.#stack.push(step.other, at, at)
          break
        case 'open':
          this.#set(step.register + 2, at)
          break
        case 'close':
          this.#set(step.register, registers[step.register + 2])
          this.#set(step.register + 1, at)
          break
        case 'enter':
        case 'iterate':
          this.#set(step.register, step.op === 'enter' ? 0 : registers[step.register] + 1)
          this.#set(step.register + 1, step.op === 'enter' ? -1 : at)
          break
        case 'loop':
          next = this.#loop(step, at)
          break
        case 'atomic':
          at = this.#once(step.body, at)
          break
        case 'look':
          if (this.#sees(step, at) === step.negated) return FAILED
          break
        case 'reference':
          at = this.#again(step, at)
      }
    }
    return FAILED
  }

  #takeRun(set: CharacterSet, min: number, max: number, next: number, at: number): number {
    let count = 0
    let least = at
    for (let width; count < max && (width = set.widthAt(this.#text, at));) {
      at += width
      if (++count === min) least = at
    }
    this.#spend(count)
    if (count < min) return FAILED
    if (at > least) this.#stack.push(next, before(this.#text, at), least)
    return at
  }

  /** The step to take: the body once more, or what follows. An empty repetition is the last. */
  #loop(step: LoopStep, at: number): number {
    const count = this.#registers[step.register]
    if (at === this.#registers[step.register + 1] || count >= step.max) return step.next
    if (count < step.min) return step.body
    if (step.remembers) {
      let visits = this.#visits.get(step)
      if (!visits) {
        this.#spend(this.#text.length)
        this.#visits.set(step, (visits = new Int32Array(this.#text.length + 1)))
      }
      if (visits[at] === this.#search) return FAILED
      visits[at] = this.#search
    }
    this.#stack.push(step.lazy ? step.body : step.next, at, at)
    return step.lazy ? step.next : step.body
  }

  /** As `#run`, but forgets the other ways to match. */
  #once(start: number, at: number, mustEndAt?: number): number {
    const stack = this.#stack
    let kept = stack.length
    const end = this.#run(start, at, mustEndAt)
    for (let record = kept; record < stack.length; record += 3) {
      if (stack[record] < 0) for (let part = 0; part < 3; part++) stack[kept++] = stack[record + part]
    }
    if (stack.length > kept) stack.length = kept
    return end
  }

  #sees({ body, behind }: LookStep, at: number): boolean {
    if (behind === undefined) return this.#once(body, at) !== FAILED
    for (let start = at, back = 0; start >= 0 && back <= behind; start = before(this.#text, start), back++) {
      if (this.#once(body, start, at) !== FAILED) return true
    }
    return false
  }

  #again({ register, folds }: ReferenceStep, at: number): number {
    const earlier = register === undefined ? undefined : this.#captured(register)
    if (earlier === undefined || at + earlier.length > this.#text.length) return FAILED
    this.#spend(earlier.length)
    const here = this.#text.slice(at, at + earlier.length)
    return here === earlier || (folds && FOLDS[folds](here) === FOLDS[folds](earlier)) ? at + here.length : FAILED
  }
}
