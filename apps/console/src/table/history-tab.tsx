import type { TableFacts } from '@siltlake/endpoint/internal'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { tableHref, type TableName } from '../address.ts'
import { type Commit, loadHistory, orderedBy } from '../api/history.ts'
import { useLoad } from '../api/use-load.ts'
import { amount, formatTime } from '../format.ts'
import { Facts } from '../widgets/controls.tsx'
import { Empty, Loaded } from '../widgets/states.tsx'
import type { TabProps } from './tab.ts'

const FIRST_PAGE = 50

/** What to tell of a commit, with the metrics that the operations keep it in. */
const HIGHLIGHTS: readonly (readonly [noun: string, verb: string, ...metrics: string[]])[] = [
  ['row', 'inserted', 'numTargetRowsInserted'],
  ['row', 'updated', 'numTargetRowsUpdated', 'numUpdatedRows'],
  ['row', 'deleted', 'numTargetRowsDeleted', 'numDeletedRows'],
  ['file', 'added', 'numAddedFiles', 'numTargetFilesAdded', 'numFiles'],
  ['file', 'removed', 'numRemovedFiles', 'numTargetFilesRemoved'],
]

const TONES: readonly (readonly [RegExp, string])[] = [
  [/^(?:WRITE|STREAMING|COPY|CREATE|CLONE|CONVERT)/, 'adds'],
  [/^(?:DELETE|TRUNCATE|REPLACE|RESTORE)/, 'removes'],
  [/^(?:UPDATE|MERGE)/, 'changes'],
  [/^(?:OPTIMIZE|REORG|VACUUM)/, 'upkeep'],
]

export function HistoryTab({ table, facts }: TabProps<TableFacts>): VNode {
  const [limit, setLimit] = useState(FIRST_PAGE)
  const load = useLoad((signal) => loadHistory(table, limit, signal), [table], limit)
  return (
    <Loaded load={load} what="the history">
      {(commits) => (
        <>
          {commits.length === 0 && <Empty icon="clock" title="The log holds only a checkpoint" />}
          <ol class="timeline" aria-label="Commits, newest first">
            {commits.map((commit) => (
              <Entry
                key={commit.version}
                commit={commit}
                table={table}
                isShown={Number(commit.version) === facts.version}
              />
            ))}
          </ol>
          {(commits.length === limit || load.isLoading) && commits.at(-1)?.version !== '0' && (
            <button class="more" onClick={() => load.isLoading || setLimit(limit * 2)}>
              {load.isLoading ? 'Loading…' : 'Show older commits'}
            </button>
          )}
        </>
      )}
    </Loaded>
  )
}

function Entry({ commit, table, isShown }: { commit: Commit; table: TableName; isShown: boolean }): VNode {
  const { version, timestamp, userName, userMetadata, engineInfo } = commit
  const operation = commit.operation ?? 'Unnamed operation'
  const before = version === '0' ? undefined : String(Number(version) - 1)
  return (
    <li class={TONES.find(([pattern]) => pattern.test(operation))?.[1]} aria-current={isShown}>
      <span class="version">v{version}</span>
      <div class="card">
        <header>
          <h2>{operation}</h2>
          <span class="muted">
            <time dateTime={timestamp}>{formatTime(timestamp)}</time>
            {userName && ` · ${userName}`}
          </span>
          <span class="links">
            <a href={tableHref(table, 'data', { version })} aria-label={`Data at version ${version}`}>
              Data
            </a>
            <a
              href={tableHref(table, 'changes', { from: version, to: version })}
              aria-label={`Changes of version ${version}`}
            >
              Changes
            </a>
            <a
              href={tableHref(table, 'files', { version, compare: before })}
              aria-label={`Files at version ${version}`}
            >
              Files
            </a>
          </span>
        </header>
        {userMetadata && <blockquote>{userMetadata}</blockquote>}
        <details>
          <summary>{highlights(commit).join(' · ') || 'Details'}</summary>
          <Facts
            facts={{ ...commit.operationParameters, ...commit.operationMetrics, engine: engineInfo ?? undefined }}
          />
        </details>
      </div>
    </li>
  )
}

function highlights(commit: Commit): string[] {
  // MERGE counts the rows that it copies among its output rows.
  const all = commit.operation === 'MERGE' ? HIGHLIGHTS : [['row', 'written', 'numOutputRows'], ...HIGHLIGHTS]
  const counts = all.flatMap(([noun, verb, ...metrics]) => {
    const count = metrics.map((metric) => commit.operationMetrics[metric]).find((value) => value !== undefined)
    return count && /^[1-9]\d*$/.test(count) ? `${amount(BigInt(count), noun)} ${verb}` : []
  })
  const columns = commit.operation === 'OPTIMIZE' ? orderedBy(commit) : []
  return columns.length > 0 ? [`Ordered by ${columns.join(', ')}`, ...counts] : counts
}
