// A statement as tokens, nested by their brackets: enough structure to rewrite it, and no more.
import { DeltaError } from '@siltlake/core/internal'
import { checkNesting, tokenize, type TokenKind } from '@siltlake/expr/internal'

export interface Node {
  /** A `marker` is `$1`. A `value` was made by a rewrite. */
  readonly kind: TokenKind | 'group' | 'marker' | 'value'
  /** As a token's; of a group, its opening bracket. */
  readonly key: string
  /** As a token's; of a marker, its number. */
  readonly text: string
  /** As written, with the blanks before it. */
  readonly sql: string
  readonly items: readonly Node[]
}

const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']' }

/** The statements of a script. */
export function toNodes(script: string): Node[][] {
  const tokens = tokenize(script).slice(0, -1)
  const statements: Node[][] = [[]]
  const open: { readonly items: Node[]; readonly closer: string }[] = []
  for (let at = 0, from = 0; at < tokens.length; from = tokens[at++].end) {
    const isMarker =
      tokens[at].key === '$' && tokens[at + 1]?.start === tokens[at].end && /^\d+$/.test(tokens[at + 1].text)
    const { kind, key, text, end } = tokens[isMarker ? ++at : at]
    const list = open.at(-1)?.items ?? statements[statements.length - 1]
    const [sql, items]: [string, Node[]] = [script.slice(from, end), []]
    if (key === ';' && open.length === 0) statements.push([])
    else if (key === open.at(-1)?.closer) open.pop()
    else if (key !== '(' && key !== '[') list.push({ kind: isMarker ? 'marker' : kind, key, text, sql, items })
    else {
      list.push({ kind: 'group', key, text, sql, items })
      checkNesting(open.push({ items, closer: CLOSERS[key] }))
    }
  }
  if (open.length > 0) throw new DeltaError('SYNTAX_ERROR', `Syntax error: a '${open.at(-1)?.closer}' is missing`)
  return statements.filter((nodes) => nodes.length > 0)
}

export function sqlOf(nodes: readonly Node[]): string {
  let text = ''
  for (const { kind, key, sql, items } of nodes) text += kind === 'group' ? sql + sqlOf(items) + CLOSERS[key] : sql
  return text
}

/** An operand, from SQL. */
export function value(sql: string): Node {
  return { kind: 'value', key: '', text: '', sql: ` ${sql} `, items: [] }
}

/** Keywords or an operator. */
export function syntax(sql: string): Node {
  return { kind: 'symbol', key: sql, text: sql, sql: ` ${sql} `, items: [] }
}

export function group(items: readonly Node[]): Node {
  return { kind: 'group', key: '(', text: '(', sql: ' (', items }
}

export function split(nodes: readonly Node[], key: string): Node[][] {
  const parts: Node[][] = [[]]
  for (const node of nodes) {
    if (node.key === key) parts.push([])
    else parts[parts.length - 1].push(node)
  }
  return parts
}

export function isName(node: Node | undefined): boolean {
  return node?.kind === 'word' || node?.kind === 'quoted'
}

/** Whether the test holds at any depth. */
export function someNode(
  nodes: readonly Node[],
  test: (node: Node, at: number, list: readonly Node[]) => boolean,
): boolean {
  return nodes.some((node, at) => test(node, at, nodes) || someNode(node.items, test))
}
