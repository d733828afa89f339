import {
  field,
  findField,
  type JsonObject,
  type Row,
  type RowInput,
  sameName,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { parseExpression, referencedNames } from '@siltlake/expr/internal'
import type { ChangeResult, TableRef } from '@siltlake/log'
import type { TableTransaction } from '@siltlake/log/internal'
import { type Chunk, chunksOf, TableDefinition, type WriteData } from '@siltlake/write/internal'
import { runChange, type Staged } from '../change.ts'
import { mergeMetrics, type MergeMetrics, noCounts, type RewriteMetrics } from '../metrics.ts'
import type { RowChangeOptions } from '../options.ts'
import { stageMerge } from './merge-run.ts'
import { checkMergeOptions, type ClauseOptions, type MergeOptions, parametersOf } from './options.ts'
import { assignedColumns, follow, planMerge } from './plan.ts'
import { Source } from './source.ts'

/** A source row: any of the table's columns, with their types, and any others. */
export type MergeRow<Input = object> = Partial<Input> | (Partial<Input> & Row)

/**
 * Updates, deletes and inserts rows by how they match a source, in one commit, as SQL's MERGE does. The source is
 * anything that `write` takes, and is read once. Several source rows for one table row are an error.
 */
export function merge<Output = Row, Input = RowInput<Output>>(
  table: TableRef<Output, Input>,
  source: WriteData<MergeRow<NoInfer<Input>>>,
  options: MergeOptions<NoInfer<Output>>,
): Promise<ChangeResult<MergeMetrics>>
export async function merge(
  table: TableRef,
  data: unknown,
  options: MergeOptions,
): Promise<ChangeResult<MergeMetrics>> {
  return mergeAs(table, data, options, {
    operation: 'MERGE',
    parameters: () => parametersOf(options),
    metrics: (own) => own,
  })
}

/** How a merge is told in the table's history. */
export interface MergeRecord<Metrics> {
  readonly operation: string
  parameters(): JsonObject
  metrics(own: MergeMetrics, files: RewriteMetrics): Metrics
}

/** A merge that may stand for another operation, as a DELETE with a subquery is a join. */
export async function mergeAs<Metrics extends object>(
  table: TableRef,
  data: unknown,
  options: MergeOptions,
  record: MergeRecord<Metrics>,
): Promise<ChangeResult<Metrics>> {
  checkMergeOptions(options)
  const stage: SourceStage = async (txn, readSource) => {
    const before = txn.requireSnapshot().schema
    const definition = new TableDefinition(txn, { mergeSchema: options.mergeSchema })
    const source = await readSource(
      chunksOf(data, { signal: txn.options.signal, known: () => txn.layout.schema }),
      txn.layout.schema,
    )
    if (source.length === 0 && source.columns.fields.length === 0) assumeColumns(source, options, before)
    const evolves = definition.follows
    if (evolves && source.length > 0) follow(definition, assignedColumns(options, before, source.columns))
    const mayLack = source.length === 0 ? ['insert', 'update'] : source.hasObjects ? ['insert'] : []
    const plan = planMerge(txn, options, { source, columns: source.columns, before, evolves, mayLack })
    return stageMerge(txn, plan, {
      parameters: record.parameters(),
      sourceRows: source.length,
      dryRun: options.dryRun,
    })
  }
  return runRecorded(table, options, stage, record)
}

type SourceStage = (
  txn: TableTransaction,
  readSource: (chunks: AsyncIterable<Chunk>, target: StructType) => Promise<Source>,
) => Promise<Staged<MergeMetrics>>

/** Runs attempts that share one source. Only the first call of `readSource` reads. */
export function runWithSource(
  table: TableRef,
  options: RowChangeOptions,
  stage: SourceStage,
): Promise<ChangeResult<MergeMetrics>> {
  return runRecorded(table, options, stage, { operation: 'MERGE', metrics: (own) => own })
}

async function runRecorded<Metrics extends object>(
  table: TableRef,
  options: RowChangeOptions,
  stage: SourceStage,
  record: Omit<MergeRecord<Metrics>, 'parameters'>,
): Promise<ChangeResult<Metrics>> {
  let source: Source | undefined
  async function readSource(chunks: AsyncIterable<Chunk>, target: StructType): Promise<Source> {
    if (!source) await (source = new Source(target)).read(chunks, options)
    return source
  }
  try {
    return await runChange(
      table,
      options,
      async (txn) => {
        const staged = await stage(txn, readSource)
        return {
          ...staged,
          operation: record.operation,
          metrics: (files) => record.metrics(staged.metrics(files), files),
        }
      },
      (files) => record.metrics(mergeMetrics(noCounts(), files), files),
    )
  } finally {
    await source?.close()
  }
}

/** With no rows there are no keys to learn columns from, so an empty source has the table's and any that the SQL names. */
function assumeColumns(source: Source, options: MergeOptions, target: StructType): void {
  const { on, targetAlias = 't', sourceAlias = 's' } = options
  const textsOf = (clauses: readonly ClauseOptions[]): string[] =>
    clauses.flatMap(({ where = [], update, insert }) => {
      const values = update ?? insert ?? '*'
      return [where, values === '*' ? [] : Object.values(values)].flat()
    })
  const namesIn = (texts: readonly string[]): string[][] =>
    texts.flatMap((sql) => referencedNames(parseExpression(sql)))
  const sourceOnly = namesIn(textsOf(options.whenNotMatched ?? []))
  for (const path of [...sourceOnly, ...namesIn([on, ...textsOf(options.whenMatched ?? [])])]) {
    const [first, second] = path
    const isQualified = second !== undefined && sameName(first, sourceAlias)
    const isTargets = sameName(first, targetAlias) || (!sourceOnly.includes(path) && findField(target, first))
    if (!isQualified && isTargets) continue
    const name = isQualified ? second : first
    source.extend(structType([findField(target, name) ?? field(name, { kind: 'void' })]))
  }
}
