// PostgreSQL's casts, where Spark lacks the type's name or would give another value.
import { arrayType, type DataType, DeltaError, formatScaled, parseScaled, quote } from '@siltlake/core/internal'
import { sqlTypeName } from '@siltlake/expr/internal'
import { unsupported } from '../../errors.ts'
import { parseBytea } from '../values/decode.ts'
import { type PgType, typeNamed } from '../values/types.ts'
import { group, type Node, syntax, value } from './nodes.ts'

/** What a statement's text says of its markers, by their numbers. */
export interface Hints {
  readonly types: Map<number, DataType>
  /** Those of `= ANY($1)`. */
  readonly lists: Set<number>
}

interface Target {
  readonly type: PgType
  readonly isArray: boolean
  /** How many nodes name it. */
  readonly length: number
}

export const BARE_NUMERIC = 'NUMERIC alone would be DECIMAL(10, 0) and lose digits; give its precision and scale'
/** Spark has these names too, and they keep its meaning. */
const SHARED = ['timestamp', 'date', 'boolean', 'smallint', 'integer', 'bigint', 'real']

export function rewriteCasts(nodes: readonly Node[], hints: Hints): Node[] {
  const out: Node[] = []
  for (let at = 0; at < nodes.length; at++) {
    const [node, next] = [nodes[at], nodes.at(at + 1)]
    const target = node.key === '::' && out.length > 0 ? readTarget(nodes, at + 1) : undefined
    const call = node.key === 'CAST' && next?.key === '(' ? asOperator(next.items) : undefined
    if (target) {
      out.push(...cast(out.pop() as Node, target, hints))
      at += target.length
    } else if (call) {
      out.push(group(rewriteCasts(call, hints)))
      at++
    } else if (node.kind === 'group') {
      out.push({ ...node, items: rewriteCasts(node.items, hints) })
      rewriteAny(out, hints)
    } else out.push(node)
  }
  return out
}

/** `x AS type` as `x::type`, if the type is one of ours to rewrite. */
function asOperator(items: readonly Node[]): Node[] | undefined {
  const at = items.findLastIndex(({ key }) => key === 'AS')
  if (at < 1 || readTarget(items, at + 1)?.length !== items.length - at - 1) return undefined
  return [at === 1 ? items[0] : group(items.slice(0, at)), syntax('::'), ...items.slice(at + 1)]
}

/** The type of PostgreSQL's that is named from `start` on, unless Spark reads it too. */
export function readTarget(nodes: readonly Node[], start: number): Target | undefined {
  for (let words = 4; words > 0; words--) {
    const named = nodes.slice(start, start + words)
    const name = named.map(({ key }) => key.toLowerCase()).join(' ')
    const type = named.length === words ? typeNamed(name === 'int' ? 'int4' : name) : undefined
    const after = nodes.at(start + words)
    if (!type || after?.key === '(') continue
    const isArray = after?.key === '[' && after.items.length === 0
    return isArray || !SHARED.includes(name) ? { type, isArray, length: words + Number(isArray) } : undefined
  }
  return undefined
}

function cast(operand: Node, { type: { delta, name }, isArray }: Target, hints: Hints): Node[] {
  const type = isArray ? arrayType(delta) : delta
  const isSpecial = isArray || delta.kind === 'decimal' || delta.kind === 'variant'
  if (operand.kind === 'marker') hints.types.set(Number(operand.text), type)
  if (isSpecial && (operand.kind === 'marker' || operand.key === 'NULL')) return [operand]
  if (isArray && operand.kind === 'string')
    throw unsupported(`For an array of ${name}, write array(...) or use a parameter`)
  if (delta.kind === 'decimal') return [decimalLiteral(operand)]
  if (delta.kind === 'binary' && operand.kind === 'string')
    return [value(`X'${parseBytea(operand.text).toString('hex')}'`)]
  if (delta.kind === 'variant' && !isArray) {
    if (operand.kind === 'string') return [value(`parse_json(${operand.sql})`)]
    throw unsupported(`Only a string or a parameter can be cast to ${name}; use parse_json or to_json`)
  }
  return [operand, syntax('::'), value(sqlTypeName(type))]
}

function decimalLiteral({ kind, text }: Node): Node {
  if (kind !== 'string' && kind !== 'number') throw unsupported(BARE_NUMERIC)
  const number = parseScaled(text)
  if (number) return value(`(${formatScaled(number.unscaled, number.scale)}BD)`)
  throw new DeltaError('INVALID_VALUE', `${quote(text)} is not a value of the type decimal`)
}

/** Turns a closing `= ANY($1)` into `IN ($1)`, and `<> ALL($1)` into `NOT IN ($1)`. */
function rewriteAny(out: Node[], hints: Hints): void {
  const [operator, word, list] = out.slice(-3)
  if (list?.items.length !== 1 || list.items[0].kind !== 'marker') return
  const isAny = operator.key === '=' && word.key === 'ANY'
  if (!isAny && !(['<>', '!='].includes(operator.key) && word.key === 'ALL')) return
  hints.lists.add(Number(list.items[0].text))
  out.splice(-3, 2, syntax(isAny ? 'IN' : 'NOT IN'))
}
