import type { TableMark } from '@siltlake/write/internal'
import type { CheckpointFiles } from './files.ts'

export interface PlannedFile {
  readonly name: string
  readonly size: number
  readonly modifiedAt: number
  /** Why it is set aside. */
  readonly error?: string
}

export interface SegmentRef {
  /** Its name in `segments/`, which starts with the number of the batch that wrote it. */
  readonly file: string
  /** The lowest file name in it. Segments do not overlap. */
  readonly first: string
}

/** Ranges of batch numbers, both ends included. */
export type Ranges = readonly (readonly [number, number])[]

/** Every file of the batches before a plan, which makes their own plans unnecessary. */
export interface Summary {
  readonly segments: readonly SegmentRef[]
  /** The batches that it covers. */
  readonly batches: Ranges
}

/**
 * A batch's files, written before its rows. It counts only once the table records its number, and may commit only
 * while the table records `after`. So of all the plans that follow one batch, at most one ever commits.
 */
export interface Plan {
  readonly batch: number
  /** 0 for a first batch. */
  readonly after: number
  /** Absent if there was no table yet. */
  readonly table?: TableMark
  readonly files: readonly PlannedFile[]
  readonly summary?: Summary
}

export function padded(batch: number): string {
  return String(batch).padStart(20, '0')
}

export function planName(batch: number): string {
  return `batches/${padded(batch)}.json`
}

/** In ascending order. */
export async function listPlans(files: CheckpointFiles): Promise<number[]> {
  const names = await files.list('batches')
  return names.filter((name) => /^\d{20}\.json$/.test(name)).map((name) => parseInt(name, 10))
}

export function readPlan(files: CheckpointFiles, batch: number): Promise<Plan | undefined> {
  return files.read<Plan>(planName(batch), (plan) => {
    const { after = NaN, files: planned, summary, table } = plan
    if (table !== undefined && !(typeof table?.id === 'string' && Number.isSafeInteger(table.version))) return false
    const isFile = (file: PlannedFile): boolean =>
      typeof file?.name === 'string' && Number.isSafeInteger(file.size) && Number.isSafeInteger(file.modifiedAt)
    const follows = plan.batch === batch && Number.isSafeInteger(after) && after >= 0 && after < batch
    return follows && Array.isArray(planned) && planned.every(isFile) && (summary === undefined || isSummary(summary))
  })
}

function isSummary(summary: Summary): boolean {
  const isSegment = (segment: SegmentRef): boolean =>
    /^[\w-]+\.parquet$/.test(segment?.file) && typeof segment.first === 'string'
  const isRange = (range: unknown): boolean =>
    Array.isArray(range) && range.length === 2 && range.every(Number.isSafeInteger)
  const { segments, batches } = summary ?? {}
  return Array.isArray(segments) && segments.every(isSegment) && Array.isArray(batches) && batches.every(isRange)
}

export function sameFiles(a: readonly PlannedFile[], b: readonly PlannedFile[]): boolean {
  const same = ({ name, size, modifiedAt, error }: PlannedFile, other: PlannedFile): boolean =>
    name === other.name && size === other.size && modifiedAt === other.modifiedAt && error === other.error
  return a.length === b.length && a.every((file, at) => same(file, b[at]))
}
