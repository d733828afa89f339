import { hashJoin, type Pairs } from '@siltlake/compute/internal'
import {
  type Batch,
  type Bitmap,
  DeltaError,
  field,
  formatPath,
  getBit,
  makeColumn,
  rowReader,
  setBit,
  structType,
  takeBatch,
} from '@siltlake/core/internal'
import { type Bound, evaluate, matchingRows } from '@siltlake/expr/internal'
import { type AddFile, fileFilter, type TableTransaction } from '@siltlake/log/internal'
import { allColumns, type FileBatch, planQuery, type Query, readFiles, type ReadOptions } from '@siltlake/scan/internal'
import { type Matches, project } from './matches.ts'
import type { MergePlan } from './plan.ts'

const INTEGER = { kind: 'integer' } as const
/** Where each target row lies, after the condition's columns. */
const PLACE = [field('\0file', INTEGER), field('\0position', INTEGER)]

export function queryOf({ layout }: TableTransaction, columns: readonly string[], predicate?: Bound): Query {
  return planQuery(layout, {
    select: allColumns(layout.schema).filter(({ name }) => columns.includes(name)),
    predicate,
  })
}

/** Reads target rows with their positions, from those of the files that the query's `pruneBy` keeps. */
export async function* readTarget(
  { table, snapshot, layout, options }: TableTransaction,
  query: Query,
  candidates: readonly AddFile[],
  phase: string,
  rowsOf?: ReadOptions<AddFile>['rowsOf'],
): AsyncGenerator<Required<FileBatch<AddFile>>> {
  const { signal, onProgress } = options
  const files = fileFilter(layout, query.pruneBy)(candidates)
  const seen = new Set<AddFile>()
  for await (const read of readFiles({ table, version: snapshot?.version ?? 0 }, query, files, {
    signal,
    positions: true,
    rowsOf,
  })) {
    onProgress?.({ phase, unit: 'files', done: seen.add(read.source.file).size, total: files.length })
    yield read as Required<typeof read>
  }
}

/** Notes in `matches` which target rows the source matches, and gives the source rows that match none, if wanted. */
export async function* joinTarget(
  txn: TableTransaction,
  plan: MergePlan,
  reach: Bound,
  files: readonly AddFile[],
  matches: Matches,
  wantsUnmatched: boolean,
): AsyncGenerator<Batch> {
  const { on, matched: clauses, source } = plan
  const query = { ...queryOf(txn, on.targetColumns, on.targetFilter), pruneBy: reach }
  const probeSchema = structType([...query.outputSchema.fields, ...PLACE])
  // Which of several source rows matched makes no difference to a plain delete.
  const mustBeUnique = clauses.some(({ action, condition }) => action !== 'delete' || condition)

  async function* probe(): AsyncGenerator<Batch> {
    for await (const { source: file, batch, positions } of readTarget(txn, query, files, 'match')) {
      const { length } = batch
      const place = [new Int32Array(length).fill(matches.open(file).id), positions]
      const columns = [...batch.columns, ...place.map((values) => makeColumn(INTEGER, length, { values }))]
      yield { schema: probeSchema, length, columns }
    }
  }

  for await (const output of hashJoin({
    build: source,
    buildKeys: (batch) => on.keys.map((key) => evaluate(key.source, batch)),
    probe: probe(),
    probeSchema,
    probeKeys: (batch) => on.keys.map((key) => evaluate(key.target, batch)),
    nullSafe: on.keys.map(({ nullSafe }) => nullSafe),
    filter: on.residual && residualTest(plan, on.residual),
    enoughPairs: mustBeUnique ? 2 : 1,
    wantsUnmatched,
    signal: txn.options.signal,
  })) {
    if ('unmatched' in output) {
      yield output.unmatched
      continue
    }
    const { pairs } = output
    const [fileIds, positions] = pairs.probe.columns
      .slice(-PLACE.length)
      .map(({ values }) => pairs.probeRows.map((row) => values[row] as number))
    const repeated = markMatched(matches, fileIds, positions)
    if (repeated >= 0 && mustBeUnique)
      throw ambiguous(project(pairs.probe, on.targetColumns), pairs.probeRows[repeated])
    await matches.add(fileIds, positions, pairs.build, pairs.buildRows)
  }
}

function residualTest({ scope }: MergePlan, residual: Bound): (pairs: Pairs) => Bitmap {
  const [ours, theirs] = [scope.columnsIn('target', [residual]), scope.columnsIn('source', [residual])]
  return ({ probe, probeRows, build, buildRows }) =>
    matchingRows(
      residual,
      scope.join(takeBatch(project(probe, ours), probeRows), takeBatch(project(build, theirs), buildRows)),
    )
}

/** Gives a pair whose target row had been matched already; -1 if there is none. */
function markMatched({ files }: Matches, fileIds: Int32Array, positions: Int32Array): number {
  let repeated = -1
  for (let index = 0; index < positions.length; index++) {
    const { matched } = files[fileIds[index]]
    if (repeated < 0 && getBit(matched, positions[index])) repeated = index
    setBit(matched, positions[index])
  }
  return repeated
}

function ambiguous(keys: Batch, row: number): DeltaError {
  const shown = rowReader(keys, 'json')(row)
  const value = keys.schema.fields
    .map(({ name, type }) => {
      const isBare = typeof shown[name] === 'string' && type.kind !== 'string'
      return `${formatPath([name])} = ${isBare ? (shown[name] as string) : JSON.stringify(shown[name])}`
    })
    .join(', ')
    .slice(0, 300)
    .toWellFormed()
  const message = `Several source rows match one row of the table${value && ` (${value})`}. Keep one source row for each key, as upsert does`
  return new DeltaError('AMBIGUOUS_MATCH', message, {
    value,
    row: rowReader(keys)(row),
    condition: 'DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE',
  })
}
