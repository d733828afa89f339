import { parseVariantPath } from '@siltlake/core/internal'
import { toHex } from '../cast/hex.ts'
import { textMaker } from '../cast/to-text.ts'
import { sqlTypeName } from '../types/sql-types.ts'
import type { Expr } from './ast.ts'

const INFIX = new Set('+ - * / % div & | ^ << >> >>> = <=> < <= > >= and or'.split(' '))

/** The name that Spark gives a result column that has no alias. */
export function outputName(expr: Expr): string {
  if (expr.kind === 'name') return expr.parts[expr.parts.length - 1]
  if (expr.kind === 'alias') return expr.name
  const uncast = expr.kind === 'cast' ? expr.of : expr
  const path = uncast.kind === 'call' && uncast.name === ':' ? uncast.args[1] : undefined
  const key =
    path?.kind === 'literal'
      ? parseVariantPath(path.value as string).findLast((step) => typeof step === 'string')
      : undefined
  if (key !== undefined) return key
  const keepsName = expr.kind === 'cast' && expr.of.kind === 'name' && expr.of.parts.length === 1
  return display(keepsName ? expr.of : expr)
}

export function display(expr: Expr): string {
  switch (expr.kind) {
    case 'literal': {
      const { type, value } = expr
      if (value === null) return 'NULL'
      if (type.kind === 'binary') return `X'${toHex(value as Uint8Array).toUpperCase()}'`
      const text = textMaker(type)(value)
      return /^(?:date|timestamp)/.test(type.kind) ? `${type.kind.toUpperCase()} '${text}'` : text
    }
    case 'name':
      return expr.parts.join('.')
    case 'star':
      return [...expr.parts, '*'].join('.')
    case 'param':
      return `:${expr.name}`
    case 'field':
      return `${display(expr.of)}.${expr.name}`
    case 'alias':
      return `${display(expr.of)} AS ${expr.name}`
    case 'cast':
      return `${expr.lenient ? 'TRY_CAST' : 'CAST'}(${display(expr.of)} AS ${sqlTypeName(expr.type).toUpperCase()})`
    case 'lambda':
      return `(${expr.variables.join(', ')}) -> ${display(expr.of)}`
    case 'foreign':
      return expr.label
    case 'call':
      return displayCall(expr.name, expr.args.map(display))
  }
}

function displayCall(name: string, args: string[]): string {
  const [first, second] = args
  if (INFIX.has(name))
    return args.reduce((left, right) => `(${left} ${name === 'div' ? name : name.toUpperCase()} ${right})`)
  switch (name) {
    case '!=':
      return `(NOT (${first} = ${second}))`
    case 'not':
      return `(NOT ${first})`
    case 'unary -':
    case 'unary +':
      return `(${name.slice(-1)} ${first})`
    case '~':
      return `~${first}`
    case '[]':
      return `${first}[${second}]`
    case ':':
      return `variant_get(${first}, ${second})`
    case 'isnull':
      return `(${first} IS NULL)`
    case 'isnotnull':
      return `(${first} IS NOT NULL)`
    case 'in':
      return `(${first} IN (${args.slice(1).join(', ')}))`
    case 'like':
      return `${first} LIKE ${second}`
    case 'if':
      return `(IF(${args.join(', ')}))`
    case 'case': {
      const branches = args.slice(0, -1).map((text, index) => `${index % 2 ? 'THEN' : 'WHEN'} ${text}`)
      return `CASE ${branches.join(' ')}${args.at(-1) === 'NULL' ? '' : ` ELSE ${args.at(-1)}`} END`
    }
    default:
      return `${name}(${args.join(', ')})`
  }
}
