import type { FileSurvey, TableFacts } from '@siltlake/endpoint/internal'
import type { VNode } from 'preact'
import { changeQuery } from '../address.ts'
import { get } from '../api/client.ts'
import { type Commit, loadHistory, orderedBy, RECENT_COMMITS } from '../api/history.ts'
import { useLoad } from '../api/use-load.ts'
import { amount, formatBytes } from '../format.ts'
import type { TabProps } from '../table/tab.ts'
import { Failure, Loaded } from '../widgets/states.tsx'
import { type Axis, axisOf } from './axis.ts'
import { BoxChart, RangeChart, SizeChart, sizeSteps } from './charts.tsx'
import { FileList } from './file-list.tsx'

const NONE = ''

export function FilesTab(props: TabProps<TableFacts>): VNode {
  const history = useLoad((signal) => loadHistory(props.table, RECENT_COMMITS, signal), [props.table])
  return (
    <Loaded load={history} what="files">
      {(commits) => <Comparison {...props} commits={commits} />}
    </Loaded>
  )
}

type Props = TabProps<TableFacts> & { readonly commits: readonly Commit[] }

/** Unless the address says otherwise, it shows what the last OPTIMIZE did to the columns that it ordered by. */
function choicesOf({ facts, query, commits }: Props): { names: string[]; x: string; y: string; compare: string } {
  const past = commits.filter(({ version }) => Number(version) <= facts.version)
  const last = past.find(({ operation }) => operation === 'OPTIMIZE')
  // One OPTIMIZE may commit several times.
  const before = last && past.slice(past.indexOf(last)).find(({ operation }) => operation !== 'OPTIMIZE')
  const columns = facts.columns.filter(({ hasBounds }) => hasBounds)
  const ordered = (last ? orderedBy(last) : []).flatMap((text) =>
    columns.filter(({ name, path }) => text === name || text === path.join('.')),
  )
  const likely = new Set([...ordered, ...columns.filter(({ role }) => role).concat(columns)].map(({ name }) => name))
  const x = query.x !== undefined && likely.has(query.x) ? query.x : ([...likely].at(0) ?? NONE)
  likely.delete(x)
  const y = query.y === NONE || likely.has(query.y ?? NONE) ? (query.y as string) : ([...likely].at(0) ?? NONE)
  const compare = query.compare ?? before?.version ?? NONE
  return { names: columns.map(({ name }) => name), x, y, compare: compare === `${facts.version}` ? NONE : compare }
}

function Comparison(props: Props): VNode {
  const { table, facts, commits } = props
  const { names, x, y, compare } = choicesOf(props)
  const column = [x, y].filter((name) => name !== NONE)
  const survey = (version: string | number, signal: AbortSignal): Promise<FileSurvey> =>
    get('console/files', { ...table, version, column }, signal)
  const shown = useLoad((signal) => survey(facts.version, signal), [table, facts.version, column])
  const other = useLoad(
    async (signal) => (compare === NONE ? undefined : survey(compare, signal)),
    [table, compare, column],
  )
  const operationOf = (version: string): string => commits.find((each) => each.version === version)?.operation ?? ''
  const versions = new Set([...commits.map(({ version }) => version), compare])
  const others = [...versions].filter((version) => version !== NONE && version !== `${facts.version}`)
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Compare with"
          name="compare"
          value={compare}
          options={[NONE, ...others]}
          text={(version) => `version ${version} ${operationOf(version)}`}
        />
        {x !== NONE && <Choice label="Column" name="x" value={x} options={names} />}
        {names.length > 1 && (
          <Choice label="Second column" name="y" value={y} options={[NONE, ...names.filter((name) => name !== x)]} />
        )}
      </div>
      {other.error && <Failure error={other.error} />}
      <Loaded load={other.isLoading && !other.value ? { ...shown, value: undefined } : shown} what="files">
        {(own) => {
          const surveys = [own, other.value ?? []].flat().sort((a, b) => a.version - b.version)
          const scales = { axes: column.map((_, index) => axisOf(surveys, index)), steps: sizeSteps(surveys) }
          return (
            <>
              {surveys.map((each) => (
                <Panel
                  key={each.version}
                  survey={each}
                  isOther={each !== own}
                  operation={operationOf(`${each.version}`)}
                  {...scales}
                />
              ))}
              {own.numFiles > 0 && <FileList survey={own} />}
            </>
          )
        }}
      </Loaded>
    </>
  )
}

interface ChoiceProps {
  readonly label: string
  /** Its key in the address. */
  readonly name: string
  readonly value: string
  readonly options: readonly string[]
  readonly text?: (option: string) => string
}

function Choice({ label, name, value, options, text = String }: ChoiceProps): VNode {
  return (
    <label>
      {label}
      <select aria-label={label} value={value} onChange={(event) => changeQuery({ [name]: event.currentTarget.value })}>
        {options.map((option) => (
          <option key={option} value={option}>
            {option === NONE ? 'none' : text(option)}
          </option>
        ))}
      </select>
    </label>
  )
}

interface PanelProps {
  readonly survey: FileSurvey
  readonly operation: string
  readonly isOther: boolean
  readonly axes: readonly Axis[]
  readonly steps: readonly number[]
}

function Panel({ survey, operation, isOther, axes: [x, y], steps }: PanelProps): VNode {
  const { version, numFiles, numRows, sizeInBytes, files } = survey
  const totals = [
    amount(numFiles, 'file'),
    formatBytes(sizeInBytes),
    numRows !== undefined && amount(numRows, 'row'),
    files.length < numFiles && `ranges of a sample of ${files.length}`,
  ]
  return (
    <section class={isOther ? 'card panel other' : 'card panel'} aria-label={`Version ${version}`}>
      <header>
        <h2>Version {version}</h2>
        {operation && <span class="badge">{operation}</span>}
        <span class="muted">{totals.filter(Boolean).join(' · ')}</span>
      </header>
      {numFiles === 0 ? (
        <p class="muted">This version has no data files.</p>
      ) : (
        <div class="charts">
          <SizeChart survey={survey} steps={steps} />
          {x && <RangeChart survey={survey} axis={x} />}
          {y && <BoxChart survey={survey} x={x} y={y} />}
        </div>
      )}
    </section>
  )
}
