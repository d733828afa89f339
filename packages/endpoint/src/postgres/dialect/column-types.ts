// PostgreSQL's names of types, in the columns that CREATE TABLE and ALTER TABLE define.
import { arrayType } from '@siltlake/core/internal'
import { sqlTypeName } from '@siltlake/expr/internal'
import { unsupported } from '../../errors.ts'
import { BARE_NUMERIC, readTarget } from './casts.ts'
import { isName, type Node, split, syntax, value } from './nodes.ts'

/** After one of these, brackets hold something other than definitions. */
const OTHER_CLAUSES = ['AS', 'SELECT', 'WITH', 'FROM', 'VALUES', 'CHECK', 'DEFAULT', 'TBLPROPERTIES', 'OPTIONS']

export function rewriteColumnTypes(nodes: readonly Node[]): readonly Node[] {
  const isOfTable = nodes.slice(1, 5).some(({ key }) => key === 'TABLE')
  if (!isOfTable || !['CREATE', 'REPLACE', 'ALTER'].includes(nodes[0].key)) return nodes
  const found = nodes.findIndex(
    ({ key }, at) => nodes[0].key === 'ALTER' && at > 2 && (key === 'ADD' || key === 'TYPE'),
  )
  // `TYPE` stands where the name does in a definition.
  const bare = nodes[found]?.key === 'TYPE' ? found : found + (/^COLUMNS?$/.test(nodes[found + 1]?.key) ? 2 : 1)
  if (found >= 0 && isName(nodes[bare])) return [...nodes.slice(0, bare), ...definitions(nodes.slice(bare))]
  const end = nodes.findIndex(({ key }, at) => OTHER_CLAUSES.includes(key) && nodes[at + 1]?.key !== '.')
  return nodes.map((node, at) => {
    const isList = node.key === '(' && (end < 0 || at < end) && !OTHER_CLAUSES.includes(node.items[0]?.key)
    return isList ? { ...node, items: definitions(node.items) } : node
  })
}

function definitions(list: readonly Node[]): Node[] {
  return split(list, ',').flatMap((column, at) => [...(at > 0 ? [syntax(',')] : []), ...definition(column)])
}

function definition(column: readonly Node[]): readonly Node[] {
  const target = isName(column[0]) && column[0].key !== 'CONSTRAINT' ? readTarget(column, 1) : undefined
  if (!target) return column
  const { delta } = target.type
  // In PostgreSQL it holds any number.
  if (delta.kind === 'decimal') throw unsupported(BARE_NUMERIC)
  return [column[0], value(sqlTypeName(target.isArray ? arrayType(delta) : delta)), ...column.slice(1 + target.length)]
}
