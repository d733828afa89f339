import type { FileFacts, FileSurvey } from '@siltlake/endpoint/internal'
import type { ComponentChildren, VNode } from 'preact'
import { amount, formatBytes, formatCount, formatShare } from '../format.ts'
import { type Axis, rangeText, type Span } from './axis.ts'

const FEWEST_BARS = 6
/** So that a file of one value still shows. */
const LEAST_LENGTH = 0.008

const percent = (share: number): string => `${share * 100}%`

function Chart(props: { title: string; note: string; children: ComponentChildren }): VNode {
  return (
    <figure class="chart">
      <figcaption>
        <b>{props.title}</b> <span class="muted">{props.note}</span>
      </figcaption>
      {props.children}
    </figure>
  )
}

/** The powers of two that the bars of every version start at. */
export function sizeSteps(surveys: readonly FileSurvey[]): number[] {
  const used = surveys.flatMap(({ sizeCounts }) => sizeCounts.flatMap((count, step) => (count > 0 ? step : [])))
  if (used.length === 0) return []
  const span = Math.max(...used) - Math.min(...used) + 1
  const length = Math.max(FEWEST_BARS, span)
  const first = Math.max(0, Math.min(...used) - Math.floor((length - span) / 2))
  return Array.from({ length }, (_, at) => first + at)
}

export function SizeChart({ survey, steps }: { survey: FileSurvey; steps: readonly number[] }): VNode {
  const most = Math.max(...survey.sizeCounts)
  const bars = steps.map((step) => {
    const count = survey.sizeCounts[step] ?? 0
    return {
      step,
      count,
      text: `${amount(count, 'file')} of ${formatBytes(2 ** step)} to ${formatBytes(2 ** (step + 1))}`,
    }
  })
  const told = bars.filter(({ count }) => count > 0).map(({ text }) => text)
  const stride = Math.ceil(steps.length / 4)
  return (
    <Chart title="File sizes" note={`${formatBytes(survey.sizeInBytes / survey.numFiles)} on average`}>
      <div class="plot bars" role="img" aria-label={told.join('; ')}>
        {bars.map(({ step, count, text }) => (
          <div key={step} title={text}>
            {count > 0 && <div style={{ height: percent((count / most) * 0.86) }} data-count={formatCount(count)} />}
          </div>
        ))}
      </div>
      <div class="ticks even" aria-hidden="true">
        {steps.map((step, at) => (
          <span key={step}>{at % stride === 0 && formatBytes(2 ** step)}</span>
        ))}
      </div>
    </Chart>
  )
}

/** A bar for each file, from its least value to its greatest. Steps mean that a search skips most files. */
export function RangeChart({ survey, axis }: { survey: FileSurvey; axis: Axis }): VNode {
  const { readShare } = survey.columns[axis.index]
  const title = `Ranges of ${axis.name}`
  if (readShare === undefined || !axis.ends) return <Blank title={title} isMissing={readShare === undefined} />
  const bars = survey.files
    .flatMap((file) => [axis.spanOf(file.ranges[axis.index]) ?? []].flat().map((span) => ({ file, span })))
    .sort((a, b) => a.span.from - b.span.from || a.span.to - b.span.to)
  const pitch = 1 / Math.max(bars.length, 8)
  const note = `one value reads ${formatShare(readShare)} of the files`
  return (
    <Chart title={title} note={note}>
      <svg
        class="plot ranges"
        role="img"
        aria-label={`${amount(bars.length, 'file')} between ${axis.ends.join(' and ')}; ${note}`}
      >
        {bars.map(({ file, span }, at) => (
          <rect
            key={at}
            class={span.isOpen ? 'open' : undefined}
            {...across(span)}
            y={percent((at + 0.15) * pitch)}
            height={percent(pitch * 0.7)}
          >
            <title>{tip(file, [axis])}</title>
          </rect>
        ))}
      </svg>
      <Ticks axis={axis} />
    </Chart>
  )
}

/** A box for each file. Z-order and clustering turn boxes that cover everything into tiles. */
export function BoxChart({ survey, x, y }: { survey: FileSurvey; x: Axis; y: Axis }): VNode {
  const { readShare } = survey.columns[y.index]
  const title = `${x.name} by ${y.name}`
  const isMissing = survey.columns.some((column) => column.readShare === undefined)
  if (readShare === undefined || isMissing || !x.ends || !y.ends) return <Blank title={title} isMissing={isMissing} />
  const note = `one ${y.name} reads ${formatShare(readShare)} of the files`
  const boxes = survey.files.flatMap((file) => {
    const [wide, tall] = [x, y].map((axis) => axis.spanOf(file.ranges[axis.index]))
    if (!wide || !tall) return []
    const upright = across({ ...tall, from: 1 - tall.to, to: 1 - tall.from })
    return { file, isOpen: wide.isOpen || tall.isOpen, place: { ...across(wide), y: upright.x, height: upright.width } }
  })
  return (
    <Chart title={title} note={note}>
      <div class="ticks upright" aria-hidden="true">
        <span title={y.ends[1]}>{y.ends[1]}</span>
        <span title={y.ends[0]}>{y.ends[0]}</span>
      </div>
      <svg
        class="plot boxes"
        role="img"
        aria-label={`A box for each file's ranges of ${x.name} and ${y.name}; ${note}`}
      >
        <g class="shade">
          {boxes.map(({ place }, at) => (
            <rect key={at} {...place} />
          ))}
        </g>
        {boxes.map(({ file, isOpen, place }, at) => (
          <rect key={at} class={isOpen ? 'open' : undefined} {...place}>
            <title>{tip(file, [x, y])}</title>
          </rect>
        ))}
      </svg>
      <Ticks axis={x} />
    </Chart>
  )
}

function across({ from, to }: Span): { x: string; width: string } {
  return { x: percent(Math.min(from, 1 - LEAST_LENGTH)), width: percent(Math.max(LEAST_LENGTH, to - from)) }
}

function tip({ path, size, numRows, ranges }: FileFacts, axes: readonly Axis[]): string {
  const weight = numRows === undefined ? formatBytes(size) : `${formatBytes(size)}, ${amount(numRows, 'row')}`
  return [path ?? [], weight, axes.map(({ name, index }) => `${name}: ${rangeText(ranges[index])}`)].flat().join('\n')
}

function Ticks({ axis }: { axis: Axis }): VNode {
  return (
    <div class="ticks" aria-hidden="true">
      {axis.ends?.map((text, at) => (
        <span key={at} title={text}>
          {text}
        </span>
      ))}
    </div>
  )
}

function Blank({ title, isMissing }: { title: string; isMissing: boolean }): VNode {
  return (
    <Chart title={title} note="">
      <p class="plot blank">{isMissing ? 'This version lacks the column.' : 'The log has no statistics to draw.'}</p>
    </Chart>
  )
}
