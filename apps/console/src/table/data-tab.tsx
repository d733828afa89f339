import type { ColumnFacts } from '@siltlake/endpoint/internal'
import type { VNode } from 'preact'
import { changeQuery, hrefWith, type Query } from '../address.ts'
import { isScalarType, quoteName } from '../format.ts'
import { Form } from '../widgets/controls.tsx'
import { Empty } from '../widgets/states.tsx'
import { Preview } from './preview.tsx'
import type { TabProps } from './tab.ts'

type Test = (column: string, value: string) => string

/** An address picks from these and from the table's columns. None of its own text becomes SQL. */
const TESTS = new Map<string, Test>([
  ...['=', '!=', '<', '<=', '>', '>='].map((sign): [string, Test] => [
    sign,
    (column, value) => `${column} ${sign} ${value}`,
  ]),
  ['contains', (column) => `instr(CAST(${column} AS STRING), :value) > 0`],
  ['is null', (column) => `${column} IS NULL`],
  ['is not null', (column) => `${column} IS NOT NULL`],
])

export function DataTab({ table, facts, query }: TabProps): VNode {
  const scalars = facts.columns.filter(({ type }) => isScalarType(type))
  const sortable = scalars.filter(({ path }) => path.length === 1).map(({ path }) => path[0])
  const sorted = sortable.find((name) => name === query.sort)
  const sort = sorted === undefined ? undefined : { column: sorted, descending: query.order === 'desc' }
  const condition = conditionOf(scalars, query)
  const clauses = [
    `SELECT * FROM ${quoteName(table.schema, table.name)}`,
    facts.kind === 'table' && 'VERSION AS OF :version',
    condition && `WHERE ${condition}`,
    sort && `ORDER BY ${quoteName(sort.column)} ${sort.descending ? 'DESC' : 'ASC'}`,
  ]
  const params = {
    version: facts.kind === 'table' ? facts.version : undefined,
    value: condition && (query.value ?? ''),
  }

  /** Ascending, then descending, then as stored. */
  function onSort(column: string): void {
    if (!sortable.includes(column)) return
    if (column !== sort?.column) changeQuery({ sort: column, order: undefined })
    else changeQuery(sort.descending ? { sort: undefined, order: undefined } : { order: 'desc' })
  }

  return (
    <>
      {scalars.length > 0 && <Filter columns={scalars} query={query} isActive={condition !== undefined} />}
      <Preview
        label="Rows"
        statement={{ sql: clauses.filter(Boolean).join(' '), params }}
        sort={sort}
        onSort={onSort}
        empty={<Empty icon="table" title={condition ? 'No row matches' : 'No rows'} />}
      />
    </>
  )
}

function conditionOf(columns: readonly ColumnFacts[], query: Query): string | undefined {
  const column = columns.find(({ name }) => name === query.where)
  if (!column) return undefined
  const type = /^(?:var)?char/i.test(column.type) ? 'string' : column.type
  return TESTS.get(query.test ?? '=')?.(quoteName(...column.path), `CAST(:value AS ${type})`)
}

function Filter({
  columns,
  query,
  isActive,
}: {
  columns: readonly ColumnFacts[]
  query: Query
  isActive: boolean
}): VNode {
  return (
    <Form label="Filter the rows" onSubmit={changeQuery}>
      <label>
        Where
        <select name="where" aria-label="Column" value={query.where ?? columns[0].name}>
          {columns.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <select name="test" aria-label="Test" value={query.test ?? '='}>
        {[...TESTS.keys()].map((test) => (
          <option key={test}>{test}</option>
        ))}
      </select>
      <input name="value" aria-label="Value" placeholder="value" autocomplete="off" value={query.value ?? ''} />
      <button>Filter</button>
      {isActive && <a href={hrefWith({ where: undefined, test: undefined, value: undefined })}>Show all rows</a>}
    </Form>
  )
}
