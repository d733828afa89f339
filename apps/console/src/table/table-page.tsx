import type { TableFacts } from '@siltlake/endpoint/internal'
import type { VNode } from 'preact'
import { changeQuery, hrefWith, type Query, sqlHref, tableHref, type TableName } from '../address.ts'
import { get } from '../api/client.ts'
import { refreshAll, useLoad } from '../api/use-load.ts'
import { FilesTab } from '../files/files-tab.tsx'
import { amount, formatBytes, formatTime, quoteName } from '../format.ts'
import { Form } from '../widgets/controls.tsx'
import { Icon } from '../widgets/icon.tsx'
import { Empty, Loaded } from '../widgets/states.tsx'
import { ChangesTab } from './changes-tab.tsx'
import { DataTab } from './data-tab.tsx'
import { HealthTab } from './health-tab.tsx'
import { HistoryTab } from './history-tab.tsx'
import { PropertiesTab } from './properties-tab.tsx'
import { SchemaTab } from './schema-tab.tsx'
import type { ObjectFacts, TabProps } from './tab.ts'

const VIEW_TABS = ['Data', 'Schema', 'Properties']
const TABLE_TABS = [...VIEW_TABS, 'History', 'Changes', 'Files', 'Health']

export function TablePage({ table, tab, query }: { table: TableName; tab: string; query: Query }): VNode {
  const when = { version: query.version, timestamp: query.timestamp }
  const load = useLoad((signal) => get<ObjectFacts>('console/table', { ...table, ...when }, signal), [table, when])
  const facts = load.value
  const isTravelling = (when.version ?? when.timestamp) !== undefined
  const asOf = isTravelling && facts?.kind === 'table' ? ` VERSION AS OF ${facts.version}` : ''
  return (
    <>
      <header class="page-head">
        <div>
          <h1>
            <span class="muted">{table.schema}.</span>
            {table.name}
          </h1>
          <p class="summary">{facts ? summaryOf(facts) : '\u00a0'}</p>
          {facts?.comment && <p class="comment">{facts.comment}</p>}
        </div>
        {facts?.kind !== 'view' && <TimeTravel current={when.version ?? when.timestamp ?? ''} />}
        <a class="button" href={sqlHref(`SELECT * FROM ${quoteName(table.schema, table.name)}${asOf} LIMIT 100`)}>
          <Icon name="sql" /> Query
        </a>
        <button onClick={refreshAll}>
          <Icon name="refresh" /> Refresh
        </button>
      </header>
      <nav class="tabs" aria-label="Parts of the table">
        {(facts?.kind === 'view' ? VIEW_TABS : TABLE_TABS).map((name) => (
          <a
            key={name}
            href={tableHref(table, name.toLowerCase(), when)}
            aria-current={name.toLowerCase() === tab && 'page'}
          >
            {name}
          </a>
        ))}
      </nav>
      {isTravelling && <TravelNotice facts={facts?.kind === 'table' ? facts : undefined} />}
      <div class="page-body" key={tab}>
        {tab === 'health' ? (
          // It needs no facts, so that a table too damaged to open gets its report.
          <HealthTab table={table} />
        ) : (
          <Loaded load={load} what="the table">
            {(loaded) => <Tab tab={tab} table={table} facts={loaded} query={query} />}
          </Loaded>
        )}
      </div>
    </>
  )
}

function Tab({ tab, ...props }: TabProps & { tab: string }): VNode {
  const { facts } = props
  if (tab === 'data') return <DataTab {...props} />
  if (tab === 'schema') return <SchemaTab {...props} />
  if (tab === 'properties') return <PropertiesTab {...props} />
  if (facts.kind === 'table') {
    if (tab === 'history') return <HistoryTab {...props} facts={facts} />
    if (tab === 'changes') return <ChangesTab {...props} facts={facts} />
    if (tab === 'files') return <FilesTab {...props} facts={facts} />
  }
  return <Empty title={`A ${facts.kind} has no such page`} />
}

function summaryOf(facts: ObjectFacts): string {
  const columns = amount(facts.columns.filter(({ path }) => path.length === 1).length, 'column')
  if (facts.kind === 'view') return `View · ${columns}`
  const parts = [`Version ${facts.version}`, columns, amount(facts.numFiles, 'file'), formatBytes(facts.sizeInBytes)]
  return [...parts, ...(facts.committedAt ? [formatTime(facts.committedAt)] : [])].join(' · ')
}

function TimeTravel({ current }: { current: string }): VNode {
  function travel(text = ''): void {
    const isVersion = /^\d+$/.test(text)
    changeQuery({ version: isVersion ? text : undefined, timestamp: isVersion ? undefined : text || undefined })
  }
  return (
    <Form class="travel" label="Time travel" onSubmit={({ when }) => travel(when?.trim())}>
      <label>
        <Icon name="clock" /> As of
        <input name="when" value={current} placeholder="version or UTC time" autocomplete="off" />
      </label>
    </Form>
  )
}

function TravelNotice({ facts }: { facts: TableFacts | undefined }): VNode {
  return (
    <p class="notice" role="status">
      <Icon name="clock" />
      {facts ? `You are looking at version ${facts.version}; the newest is ${facts.newestVersion}.` : 'Time travel.'}
      <a href={hrefWith({ version: undefined, timestamp: undefined })}>Back to the newest</a>
    </p>
  )
}
