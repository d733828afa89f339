// Rewrites the PostgreSQL in which clients ask about the catalog: its functions, operators and object identifiers.
import { getOwn } from '@siltlake/core/internal'
import { quoteString } from '@siltlake/sql/internal'
import { isSystemTable } from '../../catalog/system-tables.ts'
import { type Hints, rewriteCasts } from './casts.ts'
import { type CatalogFacts, FUNCTIONS, objectCast } from './catalog-functions.ts'
import { VACANT } from './catalog-shape.ts'
import { isName, type Node, someNode, split, sqlOf, syntax, value } from './nodes.ts'

export type { CatalogFacts }

/** A call of one of these is enough to make a query one of the catalog. */
const TELLING = /^(?:PG_\w+|VERSION|CURRENT_(?:SETTING|DATABASE|SCHEMAS?)|FORMAT_TYPE)$/
const KEYWORDS = new Set('SELECT WHERE AND OR NOT ON WHEN THEN ELSE CASE BY IN FROM JOIN'.split(' '))

export function isCatalogQuery(nodes: readonly Node[]): boolean {
  if (!['SELECT', 'WITH', '('].includes(nodes[0].key)) return false
  return someNode(nodes, (node, at, list) => {
    if (!isName(node)) return false
    const [name, before, after] = [node.text.toLowerCase(), list[at - 1]?.key, list[at + 1]?.key]
    if (after === '.') return name === 'pg_catalog' || name === 'information_schema'
    if (after === '(') return TELLING.test(node.key)
    if (before === 'FROM' || before === 'JOIN') return isSystemTable([name]) || VACANT.has(name)
    return node.key === 'CURRENT_CATALOG' && before !== '.'
  })
}

export function rewriteCatalogQuery(given: readonly Node[], facts: CatalogFacts, hints: Hints): Node[] {
  const nodes = unqualified(given).map((node) => ({ ...node, items: rewriteCatalogQuery(node.items, facts, hints) }))
  const out: Node[] = []
  for (let at = 0; at < nodes.length;) {
    const ahead = nodes.slice(at, at + 3)
    const taken = rewriteCall(ahead, out, facts) || rewriteOperator(ahead, out) || rewriteSuffix(ahead, out)
    if (!taken) out.push(nodes[at])
    at += taken || 1
  }
  // Now, since the call around these nodes may turn them into text.
  return rewriteCasts(out, hints)
}

/** Without `pg_catalog.` before anything but a table, and with `OPERATOR(~)` as the bare operator. */
function unqualified(nodes: readonly Node[]): Node[] {
  const out: Node[] = []
  for (let at = 0; at < nodes.length; at++) {
    const [node, next, name] = nodes.slice(at, at + 3)
    if (node.key === 'OPERATOR' && next?.key === '(') {
      out.push(syntax(''), ...unqualified(next.items).filter(({ key }) => key !== ''))
      at++
    } else if (node.key === 'PG_CATALOG' && next?.key === '.' && name && !isSystemTable(['pg_catalog', name.text])) {
      out.push({ ...name, sql: ` ${name.sql}` })
      at += 2
    } else out.push(node)
  }
  return out.filter(({ kind, key }) => kind !== 'symbol' || key !== '')
}

/** Each of these three adds to `out`, and says how many nodes it took. */
function rewriteCall([node, next, after]: readonly Node[], out: Node[], facts: CatalogFacts): number {
  if (node.kind !== 'word' || out.at(-1)?.key === '.') return 0
  if (next?.key !== '(') return node.key === 'CURRENT_CATALOG' ? (out.push(value(quoteString(facts.database))), 1) : 0
  if (node.key === 'ARRAY' && next.items[0]?.key === 'SELECT') {
    out.push(value(`(SELECT collect_list(_item) FROM (${sqlOf(next.items)}) AS _items(_item))`))
    return 2
  }
  if (node.key === 'UNNEST' && out.at(-1)?.key === 'FROM' && after?.kind === 'word' && !KEYWORDS.has(after.key)) {
    out.push(value(`explode(${sqlOf(next.items)}) AS ${after.text}(${after.text})`))
    return 3
  }
  const expand = getOwn(FUNCTIONS, node.text.toLowerCase())
  if (!expand) return 0
  const args = split(next.items, ',')
  const texts = args.map((arg) => (arg.length === 1 && arg[0].kind === 'string' ? arg[0].text : undefined))
  const sql = expand(
    args.map((arg) => `(${sqlOf(arg)})`),
    facts,
    texts,
  )
  out.push({ ...value(`(${sql})`), text: node.key })
  return 2
}

function rewriteOperator([node, next, after]: readonly Node[], out: Node[]): number {
  if (node.key === '=' && next?.key === 'ANY' && after?.key === '(' && after.items[0]?.kind !== 'marker') {
    const list = sqlOf(after.items)
    out.push(syntax('IN'), value(after.items[0]?.key === 'SELECT' ? `(${list})` : `(SELECT explode(${list}))`))
    return 3
  }
  const isNegated = node.key === '!' && next?.key === '~'
  if ((node.key !== '~' && !isNegated) || !isOperand(out.at(-1))) return 0
  const modifier = (isNegated ? after : next)?.key
  const operator = modifier === '~' ? 'LIKE' : modifier === '*' ? "RLIKE '(?i)' ||" : 'RLIKE'
  out.push(syntax(`${isNegated ? 'NOT ' : ''}${operator}`))
  return 1 + Number(isNegated) + Number(operator !== 'RLIKE')
}

function rewriteSuffix([node, next]: readonly Node[], out: Node[]): number {
  // Text already sorts by its bytes.
  if (node.key === 'COLLATE' && /^(?:default|C)$/i.test(next?.text ?? '')) return 2
  if (node.key === '[' && firstOf(out.at(-1))?.text === 'CURRENT_SCHEMAS') {
    out.push(value(`try_element_at(${sqlOf(out.splice(-1))}, CAST(${sqlOf(node.items)} AS INT))`))
    return 1
  }
  if (node.key !== '::' || !/^REG(?:CLASS|TYPE|PROC|NAMESPACE)$/.test(next?.key ?? '') || out.length === 0) return 0
  const operand = out.splice(operandStart(out))
  out.push(
    value(`(${objectCast(next.key, sqlOf(operand), operand[0].kind === 'string' ? operand[0].text : undefined)})`),
  )
  return 2
}

function firstOf(node: Node | undefined): Node | undefined {
  return node?.items.length === 1 ? node.items[0] : node
}

function isOperand(node: Node | undefined): boolean {
  return node !== undefined && node.kind !== 'symbol' && !KEYWORDS.has(node.key)
}

/** Where the dotted name or the call starts with which the nodes end. */
function operandStart(nodes: readonly Node[]): number {
  let at = nodes.length - 1
  if (nodes[at].key === '(' && isName(nodes[at - 1]) && isOperand(nodes[at - 1])) at--
  while (nodes[at - 1]?.key === '.' && at > 1) at -= 2
  return at
}
