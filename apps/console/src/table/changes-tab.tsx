import type { TableFacts } from '@siltlake/endpoint/internal'
import type { VNode } from 'preact'
import { changeQuery, sqlHref } from '../address.ts'
import { changesRows, loadHistory, RECENT_COMMITS } from '../api/history.ts'
import { useLoad } from '../api/use-load.ts'
import { isScalarType, quoteName } from '../format.ts'
import { Form } from '../widgets/controls.tsx'
import { Empty, Loaded } from '../widgets/states.tsx'
import { Preview } from './preview.tsx'
import type { TabProps } from './tab.ts'

const KINDS = ['insert', 'update', 'delete']
const FEED_COLUMNS = '_commit_version, _change_type'

/** It starts at the last commit that changed rows, since upkeep has no changes to show. */
export function ChangesTab(props: TabProps<TableFacts>): VNode {
  const { table, facts } = props
  const history = useLoad((signal) => loadHistory(table, RECENT_COMMITS, signal), [table])
  return (
    <Loaded load={history} what="changes">
      {(commits) => {
        const last = commits.find((commit) => Number(commit.version) <= facts.version && changesRows(commit))
        return <Feed {...props} start={Number(last?.version ?? facts.version)} />
      }}
    </Loaded>
  )
}

function Feed({ table, facts, query, start }: TabProps<TableFacts> & { start: number }): VNode {
  const name = quoteName(table.schema, table.name)
  const to = versionIn(query.to) ?? (query.from === undefined ? start : facts.version)
  const from = versionIn(query.from) ?? to
  const kind = KINDS.find((known) => known === query.kind)
  // The first column is most often the key, and then a row's old form comes just before its new one.
  const order = facts.columns.length > 0 && isScalarType(facts.columns[0].type) ? '1, 3, 2 DESC' : '1, 2 DESC'
  const sql = `SELECT ${FEED_COLUMNS}, * EXCEPT (${FEED_COLUMNS}) FROM table_changes(:name, :first, :last)
    WHERE _change_type LIKE :kind ORDER BY ${order}`
  const isOn = facts.properties.some(
    ({ key, value }) => key === 'delta.enableChangeDataFeed' && /^true$/i.test(value ?? ''),
  )
  const range = from === to ? `version ${to}` : `versions ${from} to ${to}`
  return (
    <>
      <Form label="Range of changes" onSubmit={changeQuery}>
        <label>
          From version <input name="from" type="number" min={0} max={facts.newestVersion} value={from} required />
        </label>
        <label>
          to{' '}
          <input
            name="to"
            aria-label="To version"
            type="number"
            min={0}
            max={facts.newestVersion}
            value={to}
            required
          />
        </label>
        <select name="kind" aria-label="Kind of change" value={kind ?? ''}>
          <option value="">All changes</option>
          {KINDS.map((each) => (
            <option key={each} value={each}>{`Only ${each}s`}</option>
          ))}
        </select>
        <button>Show</button>
      </Form>
      <Preview
        label="Changes"
        statement={{ sql, params: { name, first: from, last: to, kind: `${kind ?? ''}%` } }}
        rowClass={(row) => `change ${String(row[1])}`}
        empty={<Empty title={`No ${kind ?? 'change'}s in ${range}`} />}
        expected={{ CHANGES_NOT_RECORDED: <NotRecorded name={name} range={range} isOn={isOn} /> }}
      />
    </>
  )
}

function versionIn(text = ''): number | undefined {
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined
}

function NotRecorded({ name, range, isOn }: { name: string; range: string; isOn: boolean }): VNode {
  return (
    <Empty title={`The change feed does not cover ${range}`}>
      <p>
        A table records its changes only while <code>delta.enableChangeDataFeed</code> is on.
        {isOn && ' Start from a later version.'}
      </p>
      {!isOn && (
        <a class="button" href={sqlHref(`ALTER TABLE ${name} SET TBLPROPERTIES (delta.enableChangeDataFeed = true)`)}>
          Turn it on in the editor
        </a>
      )}
    </Empty>
  )
}
