// What can be told of a catalog query without running it.
import { isName, type Node, split } from './nodes.ts'

/** PostgreSQL's catalogs of things that a workspace does not have. */
export const VACANT: ReadonlySet<string> = new Set(
  `pg_auth_members pg_constraint pg_depend pg_enum pg_extension pg_foreign_table pg_index pg_indexes pg_inherits
  pg_matviews pg_partitioned_table pg_policy pg_proc pg_publication pg_range pg_rewrite pg_sequence pg_statistic_ext
  pg_trigger`.split(/\s+/),
)

const AFTER_FROM = ['WHERE', 'GROUP', 'HAVING', 'ORDER', 'LIMIT', 'UNION']
const AGGREGATE = /^(?:COUNT|SUM|MIN|MAX|AVG|EVERY|BOOL_\w+|\w+_AGG)$/

function selectList(query: readonly Node[]): Node[] {
  const end = query.findIndex(({ key }) => key === 'FROM' || AFTER_FROM.includes(key))
  return query.slice(1, end < 0 ? undefined : end)
}

/** The names that PostgreSQL gives the columns. Undefined if the text alone does not say. */
export function outputNames(query: readonly Node[]): string[] | undefined {
  const items = split(selectList(query), ',')
  if (query[0].key !== 'SELECT' || items.some((item) => item.some(({ key }) => key === '*'))) return undefined
  return items.map((item) => {
    const named = item.at(-2)?.key === 'AS' ? item : split(item, '::')[0]
    const last = named.at(named.at(-1)?.kind === 'group' ? -2 : -1)
    if (!last || !isName(last) || last.key === 'END') return '?column?'
    return last.kind === 'word' ? last.text.toLowerCase() : last.text
  })
}

/**
 * Whether every branch is an inner join with a vacant catalog, and so has no rows. Clients ask after indexes, keys and
 * policies with much of PostgreSQL's own SQL, none of which then has to be understood.
 */
export function findsNothing(query: readonly Node[]): boolean {
  return split(query, 'UNION').every((given) => {
    const branch = given[0]?.key === 'ALL' ? given.slice(1) : given
    if (branch[0]?.key !== 'SELECT' || branch.some(({ key }) => ['RIGHT', 'FULL', 'HAVING'].includes(key))) return false
    const list = selectList(branch)
    const rest = branch.slice(list.length + 1)
    const end = rest.findIndex(({ key }) => AFTER_FROM.includes(key))
    return !aggregates(list) && rest.slice(0, end < 0 ? undefined : end).some(isVacantSource)
  })
}

function aggregates(nodes: readonly Node[]): boolean {
  return nodes.some(({ key, items }) => AGGREGATE.test(key) || (items[0]?.key !== 'SELECT' && aggregates(items)))
}

function isVacantSource(node: Node, at: number, from: readonly Node[]): boolean {
  const [before, kind] = [from[at - 1]?.key, from[at - 2]?.key]
  if (before !== 'FROM' && before !== ',' && (before !== 'JOIN' || kind === 'LEFT' || kind === 'OUTER')) return false
  if (node.kind === 'group') return findsNothing(node.items)
  return VACANT.has((node.key === 'PG_CATALOG' ? (from[at + 2] ?? node) : node).text.toLowerCase())
}
