import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { runStatement, type Statement } from '../api/client.ts'
import { useLoad } from '../api/use-load.ts'
import { amount } from '../format.ts'
import { Grid, type GridProps } from '../widgets/grid.tsx'
import { Loaded } from '../widgets/states.tsx'

/** Without ORDER BY, OFFSET may skip or repeat rows. So scrolling on asks for a longer first part instead. */
const LIMITS = [400, 2000, 10_000, 50_000]

interface PreviewProps extends Pick<GridProps, 'label' | 'sort' | 'onSort' | 'rowClass'> {
  /** A query without LIMIT. */
  readonly statement: Statement
  readonly empty: VNode
  /** Shown in place of an error that is no fault, by its code. */
  readonly expected?: Readonly<Record<string, VNode>>
}

/** A query's rows, loaded as far as they are scrolled. */
export function Preview({ statement, empty, expected, ...grid }: PreviewProps): VNode {
  const query = JSON.stringify(statement)
  const [reached, setReached] = useState({ query, step: 0 })
  const step = reached.query === query ? reached.step : 0
  const load = useLoad(
    async (signal) => {
      const maxRows = LIMITS[step]
      return runStatement({ ...statement, sql: `${statement.sql} LIMIT ${maxRows + 1}`, maxRows }, signal)
    },
    // A new order keeps the grid, and with it the keyboard's place.
    [statement.params],
    [query, step],
  )
  const instead = load.error && expected?.[load.error.code]
  if (instead) return instead
  return (
    <Loaded load={load} what="rows">
      {(result) => {
        if (result.rows.length === 0) return empty
        const canGrow = result.truncated && result.rows.length === LIMITS[step] && step + 1 < LIMITS.length
        const count = amount(result.rows.length, 'row')
        const advice = canGrow ? 'scroll for more' : 'narrow them down to see others'
        const footer = result.truncated ? `The first ${count}; ${advice}` : count
        return (
          <Grid
            {...grid}
            data={result}
            footer={load.isLoading ? 'Loading rows…' : footer}
            onNearEnd={() => canGrow && !load.isLoading && setReached({ query, step: step + 1 })}
          />
        )
      }}
    </Loaded>
  )
}
