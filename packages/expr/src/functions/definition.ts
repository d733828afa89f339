import type { DataType, Scalar } from '@siltlake/core/internal'
import { coerceArgument, type Parameter } from '../bind/coerce.ts'
import { type Bound, call, type Call } from '../bound.ts'
import type { Evaluator } from '../evaluate/frame.ts'

/** Takes one row's arguments, as the scalars of the types that `bind` gave them. */
export type ScalarFunction = (...values: never[]) => Scalar

/** What a function may know of the place where it is called. */
export interface CallSite {
  readonly name: string
  /** The instant, in microseconds, that stands for now in the whole expression. */
  readonly now: bigint
  /** For each argument, the name that it would give a struct's field. */
  readonly names: readonly (string | undefined)[]
  /** Binds the lambda at a position among the arguments. It may leave out variables past the first `least`. */
  lambda(index: number, types: readonly DataType[], least?: number): Bound
  /** Binds a call of another function. */
  call(name: string, ...args: Bound[]): Bound
}

export interface FunctionDefinition {
  /** The least and the most arguments. */
  readonly arity: readonly [number, number]
  /** Checks and converts the arguments, which hold a null in place of each lambda. May give any expression. */
  readonly bind: (args: readonly Bound[], site: CallSite) => Bound
  /** Evaluates whole columns. Where it is absent or gives undefined, `scalar` is used. */
  readonly columnar?: (node: Call, inputs: readonly Evaluator[]) => Evaluator | undefined
  readonly scalar?: (node: Call) => ScalarFunction
  /** Whether `scalar` sees nulls. Otherwise a null argument gives null. */
  readonly acceptsNull?: boolean
  /** Whether the arguments after the first are evaluated only for some rows. */
  readonly conditional?: boolean
  /** Whether the same arguments may give another result. */
  readonly volatile?: boolean
  /** Whether the result, for the one argument that is not constant, never falls as that rises, and is never null. */
  readonly ascending?: (node: Call) => boolean
}

/** Definitions by name. A key lists all the names of its function, with commas between them. */
export type Functions = Readonly<Record<string, FunctionDefinition>>

/** The parameters of a function. Those after the first `least` are optional. */
export interface Signature {
  readonly takes: readonly Parameter[]
  readonly least?: number
  readonly gives: DataType | ((args: readonly Bound[]) => DataType)
}

/** The `arity` and `bind` of a function with a fixed list of parameters. */
export function signature({
  takes,
  least = takes.length,
  gives,
}: Signature): Pick<FunctionDefinition, 'arity' | 'bind'> {
  return {
    arity: [least, takes.length],
    bind(given, { name }) {
      const args = given.map((arg, index) => coerceArgument(name, index, arg, takes[index]))
      return call(name, args, typeof gives === 'function' ? gives(args) : gives)
    },
  }
}

/** A function that works on one row at a time and gives null for a null argument. */
export function simple(
  takes: readonly Parameter[],
  gives: Signature['gives'],
  compute: ScalarFunction,
  least?: number,
): FunctionDefinition {
  return { ...signature({ takes, gives, least }), scalar: () => compute }
}

/** A function that is another way to write some expression. */
export function rewrite(least: number, most: number, bind: FunctionDefinition['bind']): FunctionDefinition {
  return { arity: [least, most], bind }
}

/** The `try_` form of a function: null where that would fail. Failures of the arguments still count. */
export function lenientForm(name: string, least: number, most = least): FunctionDefinition {
  return rewrite(least, most, (args, site) => {
    const strict = site.call(name, ...args)
    return strict.op === 'call' && !args.includes(strict) ? { ...strict, lenient: true, nullable: true } : strict
  })
}

export function firstType(args: readonly Bound[]): DataType {
  return args[0].type
}
