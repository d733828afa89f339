import type { Finding, Health } from '@siltlake/endpoint/internal'
import type { VNode } from 'preact'
import { sqlHref, type TableName } from '../address.ts'
import { get } from '../api/client.ts'
import { useLoad } from '../api/use-load.ts'
import { amount, formatBytes, formatCount, formatShare, quoteName } from '../format.ts'
import { CopyButton, Facts } from '../widgets/controls.tsx'
import { Empty, Loaded } from '../widgets/states.tsx'

const REMEDIES: Partial<Record<Finding['code'], (table: string) => string>> = {
  SMALL_FILES: (table) => `OPTIMIZE ${table}`,
  POOR_CLUSTERING: (table) => `OPTIMIZE ${table} FULL`,
  DELETED_ROWS: (table) => `REORG TABLE ${table} APPLY (PURGE)`,
  UNUSED_FILES: (table) => `VACUUM ${table} DRY RUN`,
}

export function HealthTab({ table }: { table: TableName }): VNode {
  const load = useLoad((signal) => get<Health>('console/doctor', { ...table }, signal), [table])
  return (
    <Loaded load={load} what="the report">
      {(report) => (
        <>
          <div class="card">
            <Facts facts={overview(report)} />
          </div>
          {report.findings.length === 0 ? (
            <Empty icon="check" title="Nothing to mend">
              <p>The log and the files are whole, and no upkeep is due.</p>
            </Empty>
          ) : (
            <ul class="findings" aria-label="Findings">
              {report.findings.map((finding, at) => (
                <FindingCard key={at} finding={finding} table={table} />
              ))}
            </ul>
          )}
        </>
      )}
    </Loaded>
  )
}

function overview({ version, damaged, summary }: Health): Record<string, string | number | undefined> {
  return {
    State: damaged ? 'Damaged' : 'No damage',
    'Version checked': version,
    Files: summary && `${formatCount(summary.numFiles)}, ${formatBytes(summary.sizeInBytes)} in all`,
    Rows: summary?.numRows === undefined ? undefined : formatCount(summary.numRows),
    'Deleted rows still stored': summary && formatCount(summary.numDeletedRows),
    Clustered: summary?.clustering && `${formatShare(summary.clustering.clusteredShare)} of the data`,
  }
}

function FindingCard({ finding, table }: { finding: Finding; table: TableName }): VNode {
  const { code, severity, message, command, advice, facts } = finding
  const statement = REMEDIES[code]?.(quoteName(table.schema, table.name))
  return (
    <li class={`card ${severity}`}>
      <header>
        <span class="badge">{severity}</span> <code class="muted">{code}</code>
      </header>
      <p class="message">{message}</p>
      {advice && <p class="muted">{advice}</p>}
      {facts.paths && facts.paths.length > 1 && (
        <details>
          <summary>{amount(facts.paths.length, 'path')}</summary>
          <pre>{facts.paths.join('\n')}</pre>
        </details>
      )}
      <div class="toolbar">
        {statement && (
          <a class="button" href={sqlHref(statement)}>
            Mend in the editor
          </a>
        )}
        {command && <code>{command}</code>}
        {command && <CopyButton text={() => command} label="Copy command" />}
      </div>
    </li>
  )
}
