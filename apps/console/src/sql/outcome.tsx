import type { VNode } from 'preact'
import type { ApiError, StatementResult } from '../api/client.ts'
import { amount, cellText } from '../format.ts'
import { Facts } from '../widgets/controls.tsx'
import { Grid } from '../widgets/grid.tsx'
import { Icon } from '../widgets/icon.tsx'
import { Empty, Failure, Loading } from '../widgets/states.tsx'

export type Run =
  | { readonly state: 'idle' | 'running' | 'cancelled' }
  | { readonly state: 'done'; readonly result: StatementResult; readonly seconds: number }
  /** `at` is the offset of the fault in the editor's text. */
  | { readonly state: 'failed'; readonly error: ApiError; readonly at?: number }

export function Outcome({ run, onGoTo }: { run: Run; onGoTo: (at: number) => void }): VNode {
  switch (run.state) {
    case 'idle':
      return (
        <Empty icon="sql" title="Results appear here">
          <p>
            <kbd>Ctrl</kbd> or <kbd>⌘</kbd> with <kbd>Enter</kbd> runs the selection, or else everything.{' '}
            <kbd>Ctrl</kbd> <kbd>Space</kbd> completes a name. Each run is a session of its own.
          </p>
        </Empty>
      )
    case 'running':
      return <Loading what="Running" />
    case 'cancelled':
      return (
        <p class="notice" role="status">
          Cancelled. Whatever had been committed by then stays.
        </p>
      )
    case 'failed': {
      const { error, at } = run
      return (
        <Failure error={error}>
          {at !== undefined && <button onClick={() => onGoTo(at)}>Go to line {error.line}</button>}
        </Failure>
      )
    }
    case 'done':
      return <Result result={run.result} took={`${run.seconds.toFixed(2)} s`} />
  }
}

function Result({ result, took }: { result: StatementResult; took: string }): VNode {
  const { command, columns, rows, truncated, version, affectedRows, metrics = {}, warnings } = result
  const told = [
    columns.length > 0 ? `${truncated ? 'The first ' : ''}${amount(rows.length, 'row')}` : `${command} is done`,
    affectedRows !== undefined && `${amount(affectedRows, 'row')} affected`,
    version !== undefined && `version ${version}`,
    took,
  ]
  const summary = told.filter(Boolean).join(' · ')
  return (
    <>
      {warnings.map(({ message }, at) => (
        <p key={at} class="notice" role="status">
          <Icon name="alert" /> {message}
        </p>
      ))}
      {columns.length > 0 ? (
        <Grid label="Result" data={result} footer={summary} />
      ) : (
        <div class="card done">
          <p role="status">
            <Icon name="check" /> {summary}
          </p>
          <Facts facts={Object.fromEntries(Object.entries(metrics).map(([name, value]) => [name, cellText(value)]))} />
        </div>
      )}
    </>
  )
}
