import { type ColumnStats, type DataType, MICROS_PER_DAY, type Scalar, valueMaker } from '@siltlake/core/internal'
import { FileSample, readShare } from '@siltlake/doctor/internal'
import { fileStatsReader, numRecords } from '@siltlake/log/internal'
import type { Caller } from './caller.ts'
import { flatColumns } from './columns.ts'
import type { Bound, FileFacts, FileSurvey, ValueRange } from './shapes.ts'

/** What stands after a greatest string that its writer may have cut short. */
const CUT_MARK = /\u{10ffff}+$/u

/** The sizes of a version's files, and their ranges of the columns named. Bounds are values, so it takes SELECT. */
export async function surveyFiles(
  { gate, operation, isAdmin }: Caller,
  name: readonly string[],
  { version, names }: { readonly version?: number; readonly names: readonly string[] },
): Promise<FileSurvey> {
  const snapshot = await (await gate.table(name, 'read')).snapshot({ version, ...operation })
  const known = flatColumns(snapshot.schema)
  const columns = names.map((wanted) => known.find((column) => column.name === wanted))
  const statsOf = fileStatsReader(
    snapshot.layout,
    columns.map((column) => column?.path ?? []),
  )
  const sample = new FileSample((file) => ({ file, stats: statsOf(file) }))
  const sizeCounts: number[] = []
  let [numFiles, sizeInBytes, numRows] = [0, 0, 0]
  for await (const file of snapshot.files(operation)) {
    const step = Math.floor(Math.log2(Math.max(1, file.size)))
    sizeCounts[step] = (sizeCounts[step] ?? 0) + 1
    numFiles++
    sizeInBytes += file.size
    numRows += (numRecords(file) ?? NaN) - (file.deletionVector?.cardinality ?? 0)
    sample.add(file)
  }
  const files = sample.items.map(({ file, stats }): FileFacts => {
    const [stored, numDeletedRows] = [numRecords(file), file.deletionVector?.cardinality ?? 0]
    return {
      path: isAdmin ? file.path : undefined,
      size: file.size,
      numRows: stored === undefined ? undefined : stored - numDeletedRows,
      numDeletedRows,
      ranges: columns.map((column, at) => (column ? rangeOf(stats[at], column.field.type) : { onlyNulls: false })),
    }
  })
  return {
    version: snapshot.version,
    numFiles,
    sizeInBytes,
    numRows: Number.isNaN(numRows) ? undefined : numRows,
    sizeCounts: Array.from(sizeCounts, (count) => count ?? 0),
    columns: names.map((each, at) => ({
      name: each,
      readShare: columns[at] && readShare(sample.items.map(({ stats }) => stats[at])),
    })),
    files,
  }
}

function rangeOf({ min, max, mayHaveValues }: ColumnStats, type: DataType): ValueRange {
  return { min: boundOf(min, type), max: boundOf(max, type), onlyNulls: !mayHaveValues }
}

function boundOf(value: Scalar | undefined, type: DataType): Bound | undefined {
  if (value === undefined) return undefined
  if (typeof value === 'string') return { text: value.replace(CUT_MARK, '…') }
  const text = String(valueMaker(type, 'json')(value) as string | number | boolean)
  // In units that stay the same when a column is widened, so that versions share an axis.
  const at =
    type.kind === 'decimal' ? Number(text) : Number(value) * (type.kind === 'date' ? Number(MICROS_PER_DAY) : 1)
  return { text, at: Number.isFinite(at) ? at : undefined }
}
