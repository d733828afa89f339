import type { Bound, FileSurvey, ValueRange } from '@siltlake/endpoint/internal'

const SECONDS_OF_A_TIME = /T(\d\d:\d\d):.*/

/** A part of an axis, from 0 to 1. */
export interface Span {
  readonly from: number
  readonly to: number
  /** The log lacks a bound, so the file may hold any value on that side. */
  readonly isOpen: boolean
}

export interface Axis {
  readonly name: string
  /** Which of each file's ranges it measures. */
  readonly index: number
  /** Absent when no file has bounds. */
  readonly ends?: readonly [string, string]
  /** Undefined for a file that holds only nulls. */
  readonly spanOf: (range: ValueRange) => Span | undefined
}

/** One axis for all the versions, so that their charts compare. Strings are spread evenly, in their order. */
export function axisOf(surveys: readonly FileSurvey[], index: number): Axis {
  const ranges = surveys.flatMap(({ files }) => files.map((file) => file.ranges[index]))
  const bounds = ranges.flatMap(({ min, max }) => [min, max]).filter((bound) => bound !== undefined)
  const isNumeric = bounds.some(({ at }) => at !== undefined)
  const placeOf = isNumeric ? ({ at }: Bound) => at : ranks(bounds)
  // A string takes up a band, so that the files of one partition show as more than a line.
  const band = isNumeric ? 0 : 1
  const placed = bounds
    .flatMap((bound) => ({ text: bound.text, at: placeOf(bound) ?? NaN }))
    .filter(({ at }) => !Number.isNaN(at))
    .sort((a, b) => a.at - b.at)
  const [least, most] = [placed[0], placed[placed.length - 1]]
  function share(bound: Bound | undefined, shift: number): number | undefined {
    const at = bound && placeOf(bound)
    if (at === undefined) return undefined
    // Halved, as the distance between two doubles can overflow.
    const length = (most.at + band) / 2 - least.at / 2
    return length === 0 ? 0.5 : ((at + shift) / 2 - least.at / 2) / length
  }
  const labelOf = ({ text }: Bound): string => (isNumeric ? text.replace(SECONDS_OF_A_TIME, ' $1') : text)
  return {
    name: surveys[0].columns[index].name,
    index,
    ends: placed.length > 0 ? [labelOf(least), labelOf(most)] : undefined,
    spanOf({ min, max, onlyNulls }) {
      const [from, to] = [share(min, 0), share(max, band)]
      return onlyNulls ? undefined : { from: from ?? 0, to: to ?? 1, isOpen: from === undefined || to === undefined }
    },
  }
}

function ranks(bounds: readonly Bound[]): (bound: Bound) => number | undefined {
  const texts = [...new Set(bounds.map(({ text }) => text))].sort()
  const places = new Map(texts.map((text, rank) => [text, rank]))
  return ({ text }) => places.get(text)
}

export function rangeText({ min, max, onlyNulls }: ValueRange): string {
  if (onlyNulls) return 'only nulls'
  if (min && min.text === max?.text) return min.text
  return (min ?? max) ? `${min?.text ?? 'unknown'} to ${max?.text ?? 'unknown'}` : 'unknown'
}
