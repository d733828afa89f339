import {
  type Batch,
  type Bitmap,
  getBit,
  type JsonObject,
  notBits,
  setBit,
  structType,
  takeBatch,
} from '@siltlake/core/internal'
import { anyOf, type Bound, literal } from '@siltlake/expr/internal'
import { type AddFile, checkNotAppendOnly, fileFilter, type TableTransaction } from '@siltlake/log/internal'
import { union } from '@siltlake/write/internal'
import type { Staged } from '../change.ts'
import { expressionsOf } from '../clauses/assignments.ts'
import { buildsOnTarget, choose, decidingColumns } from '../clauses/clause.ts'
import { type RowWriter, withRowWriter } from '../clauses/row-writer.ts'
import { unqualified } from '../clauses/scope.ts'
import { type MergeCounts, mergeMetrics, type MergeMetrics, noCounts } from '../metrics.ts'
import { changesRows, type Claim } from '../rebase.ts'
import { reachOf } from './join-condition.ts'
import { joinTarget, queryOf, readTarget } from './join-target.ts'
import { Matches, type TargetFile, type TargetRows } from './matches.ts'
import type { MergePlan } from './plan.ts'

/** The lists of clauses that take rows of the target. */
type Kind = 'matched' | 'bySource'

/** Finds what a merge changes and, unless it is a dry run, writes that. */
export async function stageMerge(
  txn: TableTransaction,
  plan: MergePlan,
  { parameters, sourceRows, dryRun }: { parameters: JsonObject; sourceRows: number; dryRun?: boolean },
): Promise<Staged<MergeMetrics>> {
  const reach = await reachOf(plan.on, plan.source)
  // A read even if no file is kept, so that a rival who inserts one of these keys conflicts.
  const files = await txn.readFilesWith(fileFilter(txn.layout, anyOf([reach, unmatchedReach(plan)])))
  const counts = { ...noCounts(), source: sourceRows }
  let claims: readonly Claim[] = []
  const run = async (writer?: RowWriter): Promise<void> => {
    claims = await new MergeRun(txn, plan, reach, counts, writer).over(files, plan.notMatched.length > 0)
    if (dryRun && claims.some(changesRows)) checkNotAppendOnly(txn)
  }
  // Readers of the feed derive the changes of a commit that only inserts.
  const changeFiles = plan.matched.length + plan.bySource.length > 0
  const rewrite = dryRun ? await run().then(() => undefined) : await withRowWriter(txn, changeFiles, run)
  return {
    operation: 'MERGE',
    parameters,
    rewrite,
    claims,
    findClaims: (others) => new MergeRun(txn, plan, reach, noCounts(), undefined).over(others, false),
    metrics: (written) => mergeMetrics(counts, written),
  }
}

/** A predicate that is true for every unmatched target row that a clause takes. */
function unmatchedReach({ bySource }: MergePlan): Bound {
  return anyOf(
    bySource.map(({ condition }) => (condition ? unqualified(condition) : literal({ kind: 'boolean' }, true))),
  )
}

/**
 * One pass of a merge over some files. It joins on the condition's columns, picks each row's clause by the columns of
 * the clauses' conditions, and reads whole rows only if the new rows or the feed are made from them.
 */
class MergeRun {
  readonly #txn: TableTransaction
  readonly #plan: MergePlan
  readonly #reach: Bound
  readonly #counts: MergeCounts
  readonly #writer: RowWriter | undefined
  readonly #matches: Matches
  readonly #needsWholeRows: boolean

  constructor(
    txn: TableTransaction,
    plan: MergePlan,
    reach: Bound,
    counts: MergeCounts,
    writer: RowWriter | undefined,
  ) {
    const { scope, matched, bySource } = plan
    const used = scope.columnsIn(
      'source',
      matched.flatMap(({ condition, values }) => [...(condition ? [condition] : []), ...expressionsOf(values)]),
    )
    const { recordsChanges = false, rowIdFields = [] } = writer?.files ?? {}
    this.#txn = txn
    this.#plan = plan
    this.#reach = reach
    this.#counts = counts
    this.#writer = writer
    this.#matches = new Matches(structType(plan.source.schema.fields.filter(({ name }) => used.includes(name))))
    this.#needsWholeRows = [...matched, ...bySource].some(
      (clause) =>
        recordsChanges || buildsOnTarget(scope, clause) || (clause.action === 'update' && rowIdFields.length > 0),
    )
  }

  async over(files: readonly AddFile[], inserts: boolean): Promise<Claim[]> {
    const matches = this.#matches
    try {
      for await (const rows of joinTarget(this.#txn, this.#plan, this.#reach, files, matches, inserts))
        await this.#insert(rows)
      const hasMatches = ({ matched }: TargetFile): boolean => matched.some(Boolean)
      await this.#decide(
        'matched',
        matches.files.filter(hasMatches).map(({ file }) => file),
      )
      await this.#decide('bySource', files)
      await this.#takeOut(matches.files.filter(changesRows))
      return matches.files.filter((file) => hasMatches(file) || changesRows(file))
    } finally {
      await matches.close()
    }
  }

  async #insert(unmatched: Batch): Promise<void> {
    const { scope, notMatched } = this.#plan
    for (const { clause, rows } of choose(notMatched, scope.join(undefined, unmatched), scope.target.schema)) {
      this.#counts.inserted += rows.length
      await this.#writer?.apply(clause, rows)
    }
  }

  /** Marks the rows that a clause takes, and writes their replacements if the columns at hand are enough. */
  async #decide(kind: Kind, files: readonly AddFile[]): Promise<void> {
    if (this.#plan[kind].length === 0) return
    for await (const { file, batch, positions } of this.#candidates(kind, files)) {
      for (const { clause, rows, indices } of await this.#choose(kind, file, batch, positions)) {
        for (const index of indices) setBit(file.rows.hit, positions[index])
        this.#counts[kind][clause.action as 'update' | 'delete'] += rows.length
        if (!this.#needsWholeRows) await this.#writer?.apply(clause, rows)
      }
    }
  }

  /** The matched, or the unmatched, rows of some files, with the columns that decide their clause. */
  async *#candidates(kind: Kind, files: readonly AddFile[]): AsyncGenerator<TargetRows> {
    const columns = decidingColumns(this.#plan.scope, this.#plan[kind])
    if (kind === 'matched' && columns.length === 0) return yield* this.#matches.matchedRows()
    const pruneBy = kind === 'bySource' ? unmatchedReach(this.#plan) : undefined
    const query = { ...queryOf(this.#txn, columns), pruneBy }
    const rowsOf = (file: AddFile, total: number, deleted: Bitmap | null): Bitmap | null => {
      const matched = this.#matches.of(file)?.matched
      if (kind === 'matched') return matched as Bitmap
      const skipped = matched ? union(matched, deleted) : deleted
      return skipped && notBits(skipped, total)
    }
    for await (const { source, batch, positions } of readTarget(this.#txn, query, files, 'merge', rowsOf))
      yield { file: this.#matches.open(source), batch, positions }
  }

  async #choose(
    kind: Kind,
    file: TargetFile,
    target: Batch,
    positions: Int32Array,
  ): Promise<ReturnType<typeof choose>> {
    const { scope } = this.#plan
    const source = kind === 'matched' ? await this.#matches.sourceRows(file, positions) : undefined
    return choose(this.#plan[kind], scope.join(target, source), scope.target.schema)
  }

  async #takeOut(edits: readonly TargetFile[]): Promise<void> {
    const writer = this.#writer
    if (edits.length === 0 || !writer) return
    checkNotAppendOnly(this.#txn)
    if (!this.#needsWholeRows) return writer.files.remove(edits)
    await writer.files.remove(edits, async (batch, file, positions) => {
      const target = this.#matches.of(file) as TargetFile
      const all = positions.map((_, row) => row)
      for (const kind of ['matched', 'bySource'] as const) {
        const own = all.filter((row) => getBit(target.matched, positions[row]) === (kind === 'matched'))
        if (own.length === 0) continue
        const some = own.length === batch.length ? batch : takeBatch(batch, own)
        const places = own.map((row) => positions[row])
        for (const { clause, rows } of await this.#choose(kind, target, some, places)) await writer.apply(clause, rows)
      }
    })
  }
}
