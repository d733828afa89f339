import { type Batch, DeltaError, sliceBatch } from '@siltlake/core/internal'
import { bindPredicate } from '@siltlake/expr/internal'
import type { Snapshot, TableRef } from '@siltlake/log'
import { fileFilter, resolveSnapshot, type TableSnapshot } from '@siltlake/log/internal'
import {
  bindColumns,
  checkReadOptions,
  type FileBatch,
  type OpenRows,
  planQuery,
  type QuerySpec,
  readFiles,
} from '@siltlake/scan/internal'
import { changedRows, type FeedFile } from './commit-changes.ts'
import { FeedLog } from './feed-log.ts'
import { chooseLayout, feedLayout } from './feed-schema.ts'
import { requireFiles } from './missing-files.ts'
import type { ChangesOptions } from './options.ts'
import { commitsInRange, parseBound } from './range.ts'

/** Fixes the range and checks all of it, so that a feed that starts can finish. */
export async function openChanges(
  table: TableRef | Snapshot<unknown>,
  options: Partial<ChangesOptions> = {},
): Promise<OpenRows> {
  checkReadOptions('changes', options, ['from', 'to'])
  const { columns, where, params, limit = Infinity, signal, onProgress } = options
  if (options.from === undefined) throw new DeltaError('INVALID_ARGUMENT', 'changes needs from: a version or a time')
  const from = parseBound('from', options.from)
  const to = options.to === undefined ? undefined : parseBound('to', options.to)
  const latest = await resolveSnapshot(table, { signal })
  const { root } = latest.table
  const commits = await commitsInRange(latest, from, to, signal)
  const at = async (version = latest.version): Promise<TableSnapshot> =>
    version === latest.version ? latest : latest.table.at(version, signal)
  const first = await at(commits[0]?.version)
  const last = commits.length === 1 ? first : await at(commits.at(-1)?.version)
  const layout = chooseLayout(last.layout, latest.layout)
  const log = new FeedLog(first, layout, commits, signal)

  const [recorded, derived] = [feedLayout(layout, 'change files'), feedLayout(layout, 'data files')]
  const select = columns === undefined ? undefined : bindColumns(columns, derived.schema, params)
  const predicate = where === undefined ? undefined : bindPredicate(where, derived.schema, { params })
  const [keepRecorded, keepDerived] = [fileFilter(recorded, predicate), fileFilter(derived, predicate)]

  async function* files(): AsyncGenerator<FeedFile> {
    for await (const all of log.files()) yield* (all[0]?.recorded ? keepRecorded : keepDerived)(all) as FeedFile[]
  }
  const total = await requireFiles(root, files(), options)

  async function* readAll(spec: QuerySpec): AsyncGenerator<FileBatch<FeedFile>> {
    const [ofRecorded, ofDerived] = [planQuery(recorded, spec), planQuery(derived, spec)]
    for await (const run of runsOf(files())) {
      yield* readFiles(
        { table: latest.table, version: run.first.version },
        run.first.recorded ? ofRecorded : ofDerived,
        run.files,
        {
          signal,
          lazy: limit < Infinity,
          rowsOf: (file, rows, deleted) => changedRows(root, file, rows, deleted, signal),
        },
      )
    }
  }

  async function* read(spec: QuerySpec): AsyncGenerator<Batch> {
    let [left, done] = [limit, 0]
    let current: FeedFile | undefined
    if (left === 0) return
    for await (const { batch, source } of readAll(spec)) {
      if (source.file !== current) onProgress?.({ phase: 'changes', unit: 'files', done: done++, total })
      current = source.file
      yield batch.length > left ? sliceBatch(batch, 0, left) : batch
      if ((left -= batch.length) <= 0) break
    }
    onProgress?.({ phase: 'changes', unit: 'files', done: total, total })
  }

  return {
    schema: planQuery(derived, { select }).outputSchema,
    batches: { [Symbol.asyncIterator]: () => read({ select, predicate }) },
    async count() {
      let count = 0
      for await (const { length } of read({ select: [], predicate })) count += length
      return count
    },
  }
}

/** Splits files where they turn from change files to data files or back. Each run must be read before the next. */
async function* runsOf(
  files: AsyncGenerator<FeedFile>,
): AsyncGenerator<{ first: FeedFile; files: AsyncIterable<FeedFile> }> {
  let next = await files.next()
  async function* run({ recorded }: FeedFile): AsyncGenerator<FeedFile> {
    for (; !next.done && next.value.recorded === recorded; next = await files.next()) yield next.value
  }
  try {
    while (!next.done) yield { first: next.value, files: run(next.value) }
  } finally {
    await files.return(undefined)
  }
}
