import { type DataType, sameName, type Scalar } from '@siltlake/core/internal'
import type { Bound } from '../bound.ts'

/** An expression as written, with no name resolved. An operator is a call whose name is its symbol or keywords. */
export type Expr =
  | { readonly kind: 'literal'; readonly type: DataType; readonly value: Scalar }
  | { readonly kind: 'name'; readonly parts: readonly string[] }
  /** `*` or `s.*`, in a select list or among a function's arguments. */
  | { readonly kind: 'star'; readonly parts: readonly string[]; readonly except: readonly string[] }
  | { readonly kind: 'param'; readonly name: string }
  | { readonly kind: 'call'; readonly name: string; readonly args: readonly Expr[] }
  | { readonly kind: 'field'; readonly of: Expr; readonly name: string }
  | { readonly kind: 'cast'; readonly of: Expr; readonly type: DataType; readonly lenient: boolean }
  | { readonly kind: 'alias'; readonly of: Expr; readonly name: string }
  | { readonly kind: 'lambda'; readonly variables: readonly string[]; readonly of: Expr }
  /** What a larger grammar read, such as a subquery. Its owner binds it; `label` is how a column's name shows it. */
  | {
      readonly kind: 'foreign'
      readonly label: string
      /** The name that it gives a struct's field. */
      readonly name?: string
      readonly node?: unknown
      readonly bound?: Bound
    }

export interface SelectItem {
  readonly expr: Expr
  readonly alias?: string
}

export function callOf(name: string, ...args: Expr[]): Expr {
  return { kind: 'call', name, args }
}

export function textOf(value: string): Expr {
  return { kind: 'literal', type: { kind: 'string' }, value }
}

/** The dotted names that an expression mentions, each once and as written, without lambda variables. */
export function referencedNames(expr: Expr): string[][] {
  const names = new Map<string, string[]>()
  const pending: [Expr, readonly string[]][] = [[expr, []]]
  for (let next; (next = pending.pop());) {
    const [node, variables] = next
    if (node.kind === 'call') for (const arg of node.args.toReversed()) pending.push([arg, variables])
    else if (node.kind === 'lambda') pending.push([node.of, [...variables, ...node.variables]])
    else if ('of' in node) pending.push([node.of, variables])
    else if ('parts' in node && node.parts.length > 0 && !variables.some((name) => sameName(name, node.parts[0]))) {
      names.set(JSON.stringify(node.parts), [...node.parts])
    }
  }
  return [...names.values()]
}
