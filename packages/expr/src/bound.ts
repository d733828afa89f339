import type { DataType, Scalar } from '@siltlake/core/internal'

interface Typed {
  readonly type: DataType
  /** False only when the result is certainly never null. */
  readonly nullable: boolean
}

export interface Literal extends Typed {
  readonly op: 'literal'
  readonly value: Scalar
  /** Absent for a value that was computed. Beside a decimal, a given number counts only the digits that it has. */
  readonly origin?: 'text' | 'param'
}

export interface ColumnRef extends Typed {
  readonly op: 'column'
  /** A column, then fields of structs, spelt as in the schema. */
  readonly path: readonly string[]
}

export interface Call extends Typed {
  readonly op: 'call'
  /** The function's or operator's name in the registry. */
  readonly name: string
  readonly args: readonly Bound[]
  /** Whether a failure gives null, as in `try_cast`. */
  readonly lenient?: boolean
}

export interface Variable extends Typed {
  readonly op: 'variable'
  readonly id: number
}

/** A function's argument such as `x -> x + 1`. Its type is its body's. */
export interface Lambda extends Typed {
  readonly op: 'lambda'
  readonly variables: readonly Variable[]
  readonly body: Bound
}

/** An expression with its names resolved and every conversion explicit. Plain data, so that it crosses threads. */
export type Bound = Literal | ColumnRef | Call | Variable | Lambda

export function literal(type: DataType, value: Scalar): Bound {
  return { op: 'literal', type, nullable: value === null, value }
}

export function call(name: string, args: readonly Bound[], type: DataType, nullable = true): Call {
  return { op: 'call', name, args, type, nullable }
}

/** A call that is null only when an argument is. */
export function strictCall(name: string, args: readonly Bound[], type: DataType): Call {
  return call(
    name,
    args,
    type,
    args.some((arg) => arg.nullable),
  )
}

/** The arguments, when the expression is a call of that name. */
export function argsOf(expr: Bound, name: string): readonly Bound[] | undefined {
  return expr.op === 'call' && expr.name === name ? expr.args : undefined
}

export function childrenOf(expr: Bound): readonly Bound[] {
  return expr.op === 'call' ? expr.args : expr.op === 'lambda' ? [expr.body] : []
}

/** The paths that evaluation needs, each once. A path inside another that is needed whole is left out. */
export function referencedPaths(expr: Bound): string[][] {
  const paths = new Map<string, readonly string[]>()
  const visit = (node: Bound): void => {
    if (node.op === 'column') paths.set(JSON.stringify(node.path), node.path)
    else childrenOf(node).forEach(visit)
  }
  visit(expr)
  const isCovered = (path: readonly string[]): boolean =>
    path.some((_, end) => paths.has(JSON.stringify(path.slice(0, end))))
  return [...paths.values()].filter((path) => !isCovered(path)).map((path) => [...path])
}
