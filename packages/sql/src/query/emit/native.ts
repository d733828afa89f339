// The calls that DuckDB computes itself, because it gives exactly what Spark does. All others go back to `expr`.
import { isNested, type Scalar } from '@siltlake/core/internal'
import { type Call, isDeterministic } from '@siltlake/expr/internal'
import { castSql } from '../duck/types.ts'
import { mayFail } from './conditions.ts'
import type { Emitter } from './emitter.ts'
import { NUMBERS } from './native-numbers.ts'
import { TIMES } from './native-time.ts'

/** Gives undefined for the calls that it leaves to `expr`. */
export type Native = (call: Call, out: Emitter) => string | undefined

/** A longer list is searched faster by `expr`. */
const MOST_IN_ITEMS = 200

function renamed(name: string): Native {
  return ({ args, type }, out) => castSql(`${name}(${out.list(args)})`, type)
}

function ofText(native: Native): Native {
  return (call, out) => (call.args.every(({ type }) => type.kind === 'string') ? native(call, out) : undefined)
}

/** DuckDB orders the nulls inside nested values last. */
function comparison(operator: string, isOrdered: boolean): Native {
  return ({ args: [a, b] }, out) =>
    isOrdered && isNested(a.type) ? undefined : `(${out.emit(a)} ${operator} ${out.emit(b)})`
}

/** DuckDB may evaluate every operand, where Spark stops at the first that decides. */
function connective(word: string, decisive: boolean): Native {
  return ({ args }, out) => {
    const all = `(${args.map((arg) => out.emit(arg)).join(` ${word} `)})`
    if (!args.slice(1).some(mayFail)) return all
    if (all.length > 2 ** 12 || !args.slice(0, -1).every(isDeterministic)) return undefined
    const tests = args.slice(0, -1).map((arg) => `WHEN ${out.emit(arg)} = ${decisive} THEN ${decisive}`)
    return `CASE ${tests.join(' ')} ELSE ${all} END`
  }
}

const inList: Native = ({ args: [subject, list] }, out) => {
  const items = list.op === 'literal' ? (list.value as Scalar[]) : []
  if (items.length === 0 || items.length > MOST_IN_ITEMS || isNested(subject.type)) return undefined
  return `(${out.emit(subject)} IN (${items.map((item) => out.bind(subject.type, item)).join(', ')}))`
}

const caseOf: Native = ({ args }, out) => {
  const words = (at: number): string => (at === args.length - 1 ? 'ELSE' : at % 2 === 0 ? 'WHEN' : 'THEN')
  return `CASE ${args.map((arg, at) => `${words(at)} ${out.emit(arg)}`).join(' ')} END`
}

const like: Native = ({ args: [text, pattern, escape] }, out) => {
  const isPlain =
    pattern.op === 'literal' && escape.op === 'literal' && !(pattern.value as string).includes(escape.value as string)
  // DuckDB backtracks, in time that grows with each `%`, if the pattern also has `_`.
  if (!isPlain || (pattern.value as string).includes('_')) return undefined
  return `(${out.emit(text)} LIKE ${out.emit(pattern)})`
}

const substring: Native = ({ args: [text, ...bounds] }, out) => {
  const isForward = bounds.every((bound) => bound.op === 'literal' && (bound.value as number) >= 1)
  return text.type.kind === 'string' && isForward ? `substring(${out.list([text, ...bounds])})` : undefined
}

/** Changing the case of other letters may change the length, which DuckDB does not do. */
function letterCase(name: string): Native {
  return (call, out) => {
    const text = out.emit(call.args[0])
    if (call.args[0].op !== 'column') return undefined
    return `CASE WHEN strlen(${text}) <> length(${text}) THEN ${out.callback(call)} ELSE ${name}(${text}) END`
  }
}

const NATIVE = new Map<string, Native>(
  Object.entries({
    ...NUMBERS,
    ...TIMES,
    ...Object.fromEntries(['<', '<=', '>', '>='].map((operator) => [operator, comparison(operator, true)])),
    '=': comparison('=', false),
    '!=': comparison('<>', false),
    '<=>': comparison('IS NOT DISTINCT FROM', false),
    and: connective('AND', false),
    or: connective('OR', true),
    not: ({ args }, out) => `(NOT ${out.list(args)})`,
    isnull: ({ args }, out) => `(${out.list(args)} IS NULL)`,
    'is true': ({ args }, out) => `(${out.list(args)} IS TRUE)`,
    in: inList,
    case: caseOf,
    coalesce: renamed('coalesce'),
    startswith: ofText(renamed('prefix')),
    endswith: ofText(renamed('suffix')),
    contains: ofText(renamed('contains')),
    length: ofText(renamed('length')),
    concat: ofText(({ args }, out) =>
      args.length > 100 ? undefined : `(${args.map((arg) => out.emit(arg)).join(' || ')})`,
    ),
    lower: letterCase('lower'),
    upper: letterCase('upper'),
    like,
    substring,
    substr: substring,
  } satisfies Record<string, Native>),
)

export function nativeSql(call: Call, out: Emitter): string | undefined {
  // A call of constants is left only if it fails or is random, and one with a null is as rare.
  const isOdd = call.args.every(({ op }) => op === 'literal') || call.type.kind === 'void'
  const hasNull = call.args.some((arg) => arg.op === 'literal' && arg.value === null)
  if (isOdd || call.lenient || (hasNull && call.name !== 'case')) return undefined
  return NATIVE.get(call.name)?.(call, out)
}
