import {
  andBits,
  type Bitmap,
  bitmapBytes,
  type Column,
  concatColumns,
  countBits,
  fromScalars,
  fullBitmap,
  notBits,
  nullColumn,
  setPositions,
  takeColumn,
} from '@siltlake/core/internal'
import { convert, unify } from '../bind/coerce.ts'
import { type Bound, call, type Call, literal } from '../bound.ts'
import type { Evaluator, Frame } from '../evaluate/frame.ts'
import { booleanColumn, orBits, rowsHolding, without } from '../evaluate/truth.ts'
import { failure, mismatch } from '../failure.ts'
import { allOf, anyOf, isTrue, not } from '../predicates.ts'
import { BOOLEAN, INTEGER, sqlTypeName, STRING, VOID } from '../types/sql-types.ts'
import { type FunctionDefinition, type Functions, rewrite, signature } from './definition.ts'

function condition(what: string, arg: Bound): Bound {
  const readsText = arg.type.kind === 'string' && /^(?:and|or|not)$/.test(what)
  if (arg.type.kind === 'boolean' || arg.type.kind === 'void' || readsText) return convert(arg, BOOLEAN)
  throw mismatch(`${what.toUpperCase()} needs a boolean condition, not ${sqlTypeName(arg.type)}`)
}

/** AND and OR. A row that an operand has decided is not shown to the later ones. */
function connective(decisive: boolean): FunctionDefinition {
  return {
    arity: [1, Infinity],
    conditional: true,
    bind: (args, { name }) => (decisive ? anyOf : allOf)(args.map((arg) => condition(name, arg))),
    columnar: (_, inputs) => (frame, active) => {
      const { length } = frame
      let decided: Bitmap = new Uint8Array(bitmapBytes(length))
      let allKnown: Bitmap | null = null
      let open = active
      for (const input of inputs) {
        const column = input(frame, open)
        decided = orBits(decided, rowsHolding(column, decisive)) as Bitmap
        allKnown = andBits(allKnown, column.validity, length)
        open = without(active, decided, length)
        if (countBits(open, length) === 0) break
      }
      return booleanColumn(length, decisive ? decided : notBits(decided, length), orBits(allKnown, decided))
    },
  }
}

/** A test of one argument that works on whole bitmaps. */
function bitwise(bind: (arg: Bound) => Bound, apply: (column: Column) => Column): FunctionDefinition {
  return {
    arity: [1, 1],
    bind: ([arg]) => bind(arg),
    columnar:
      (_, [input]) =>
      (frame, active) =>
        apply(input(frame, active)),
  }
}

/** Gathers, for each row, the value of the first branch that claims it. */
class Branches {
  readonly #node: Call
  readonly #frame: Frame
  readonly #parts: Column[] = []
  readonly #sources: Int32Array
  #taken = 0
  open: Bitmap

  constructor(node: Call, frame: Frame, active: Bitmap | null) {
    this.#node = node
    this.#frame = frame
    this.#sources = new Int32Array(frame.length).fill(-1)
    this.open = active ?? fullBitmap(frame.length)
  }

  get done(): boolean {
    return countBits(this.open, this.#frame.length) === 0
  }

  /** Gives the open rows among `claimed` the values that `compute` has for them. */
  claim(claimed: Bitmap | null, arg: Bound, compute: (rows: Bitmap) => Column): void {
    const { length } = this.#frame
    const rows = andBits(this.open, claimed, length) as Bitmap
    const positions = setPositions(rows, length)
    if (positions.length === 0) return
    const part = arg.op === 'literal' ? fromScalars(arg.type, [arg.value]) : takeColumn(compute(rows), positions)
    const step = arg.op === 'literal' ? 0 : 1
    for (let i = 0; i < positions.length; i++) this.#sources[positions[i]] = this.#taken + i * step
    this.#parts.push(part)
    this.#taken += part.length
    this.open = without(this.open, rows, length)
  }

  merged(): Column {
    const { type } = this.#node
    if (this.#parts.length === 0) return nullColumn(type, this.#frame.length)
    return { ...takeColumn(concatColumns(this.#parts), this.#sources), type }
  }
}

function caseEvaluator(node: Call, inputs: readonly Evaluator[]): Evaluator {
  return (frame, active) => {
    const branches = new Branches(node, frame, active)
    for (let at = 0; at < inputs.length && !branches.done; at += 2) {
      const result = Math.min(at + 1, inputs.length - 1)
      const claimed = result === at ? null : rowsHolding(inputs[at](frame, branches.open), true)
      branches.claim(claimed, node.args[result], (rows) => inputs[result](frame, rows))
    }
    return branches.merged()
  }
}

function bindCase(what: string, args: readonly Bound[]): Bound {
  const isResult = (index: number): boolean => index % 2 === 1 || index === args.length - 1
  const results = unify(
    what.toUpperCase(),
    args.filter((_, index) => isResult(index)),
  )
  const converted = args.map((arg, index) => (isResult(index) ? results[index >> 1] : condition(what, arg)))
  return call(
    'case',
    converted,
    results[0].type,
    results.some((result) => result.nullable),
  )
}

const ZERO = literal(INTEGER, 0)

export const LOGIC: Functions = {
  and: connective(false),
  or: connective(true),
  not: bitwise(
    (arg) => not(condition('not', arg)),
    ({ length, values, validity }) => booleanColumn(length, notBits(values as Bitmap, length), validity),
  ),
  'is true': bitwise(isTrue, (column) => booleanColumn(column.length, rowsHolding(column, true), null)),
  isnull: bitwise(
    (arg) => call('isnull', [arg], BOOLEAN, false),
    ({ length, validity }) => booleanColumn(length, notBits(validity ?? fullBitmap(length), length), null),
  ),
  isnotnull: rewrite(1, 1, ([arg], site) => not(site.call('isnull', arg))),
  case: { arity: [3, Infinity], conditional: true, bind: (args) => bindCase('case', args), columnar: caseEvaluator },
  if: rewrite(3, 3, (args) => bindCase('if', args)),
  coalesce: {
    arity: [1, Infinity],
    conditional: true,
    bind(given) {
      const args = unify('coalesce', given)
      return call(
        'coalesce',
        args,
        args[0].type,
        args.every((arg) => arg.nullable),
      )
    },
    columnar: (node, inputs) => (frame, active) => {
      const first = inputs[0](frame, active)
      if (first.validity === null && node.args[0].op === 'column') return { ...first, type: node.type }
      const branches = new Branches(node, frame, active)
      for (let at = 0; at < inputs.length && !branches.done; at++) {
        const column = at === 0 ? first : inputs[at](frame, branches.open)
        branches.claim(column.validity, node.args[at], () => column)
      }
      return branches.merged()
    },
  },
  'nvl, ifnull': rewrite(2, 2, (args, site) => site.call('coalesce', ...args)),
  nvl2: rewrite(3, 3, ([test, some, none], site) => bindCase('nvl2', [site.call('isnotnull', test), some, none])),
  nullif: rewrite(2, 2, ([a, b], site) => bindCase('nullif', [site.call('=', a, b), literal(a.type, null), a])),
  raise_error: {
    ...signature({ takes: [STRING], gives: VOID }),
    acceptsNull: true,
    // So that it is never taken for a constant.
    volatile: true,
    scalar: () => (message: string | null) => {
      throw failure('USER_RAISED_EXCEPTION', message ?? 'raise_error was called')
    },
  },
  assert_true: rewrite(1, 2, ([test, message = literal(STRING, 'The condition of assert_true is not true')], site) =>
    bindCase('assert_true', [test, literal(VOID, null), site.call('raise_error', message)]),
  ),
  nullifzero: rewrite(1, 1, ([arg], site) => site.call('nullif', arg, ZERO)),
  zeroifnull: rewrite(1, 1, ([arg], site) => site.call('coalesce', arg, ZERO)),
}
