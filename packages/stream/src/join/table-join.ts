import { hashJoin, Spool } from '@siltlake/compute/internal'
import { type Batch, hasCode, type Row, type StructType } from '@siltlake/core/internal'
import { reachOf } from '@siltlake/dml/internal'
import type { TableRef } from '@siltlake/log'
import { type AddFile, fileFilter, resolveTable, type TableHandle, type TableSnapshot } from '@siltlake/log/internal'
import { bindColumns, planQuery, readFiles } from '@siltlake/scan/internal'
import type { StateFile } from '../checkpoint/state-files.ts'
import { type BatchOutput, defineStream, definitionOf, type Operator, type Step, type Stream } from '../stream.ts'
import { BoundJoin } from './bound-join.ts'
import { checkJoinOptions, type JoinedRow, type JoinOptions, joinQuery } from './options.ts'
import { closing, spooledOutput } from './spools.ts'

/** Joins each batch of a stream, on the left, with the newest version of a table, on the right. */
export function joinTable<
  Left = Row,
  Right = Row,
  Type extends 'inner' | 'left' = 'inner',
  Columns extends string | undefined = undefined,
>(
  stream: Stream<Left>,
  table: TableRef<Right>,
  options: JoinOptions<Type, Columns>,
): Stream<JoinedRow<Left, Right, Type, Columns>>
export function joinTable(stream: Stream<unknown>, table: TableRef, given: JoinOptions): Stream<unknown> {
  const options = checkJoinOptions('joinTable', given, ['inner', 'left'])
  const [input, handle] = [definitionOf(stream), resolveTable(table)]
  return defineStream({
    shape: `lookup(${input.shape})`,
    query: [...joinQuery(options), options.columns, input.query],
    buffers: input.buffers,
    tables: [...input.tables, handle],
    open: (context) => new TableJoin(input.open(context), handle, options, context.signal),
  })
}

interface TableJoinPlan {
  readonly input: unknown
  readonly tableId: string
  readonly version: number
}

class TableJoin implements Operator<unknown, TableJoinPlan> {
  readonly #input: Operator
  readonly #table: TableHandle
  readonly #options: JoinOptions
  readonly #signal: AbortSignal | undefined
  #latest: TableSnapshot | undefined

  constructor(input: Operator, table: TableHandle, options: JoinOptions, signal: AbortSignal | undefined) {
    this.#input = input
    this.#table = table
    this.#options = options
    this.#signal = signal
  }

  async plan(state: unknown): Promise<Step<TableJoinPlan>> {
    const step = await this.#input.plan(state)
    const { id: tableId, version } = !step.moves && this.#latest ? this.#latest : await this.#refresh()
    return { ...step, plan: { input: step.plan, tableId, version } }
  }

  async schemaOf(plan: TableJoinPlan): Promise<StructType> {
    const left = await this.#input.schemaOf(plan.input)
    return new BoundJoin({ left, right: (this.#latest ?? (await this.#refresh())).schema }, this.#options).schema
  }

  run(state: unknown, plan: TableJoinPlan, batchId: number): Promise<BatchOutput<unknown>> {
    return closing(async (own) => {
      const input = own(await this.#input.run(state, plan.input, batchId))
      const rows = own(new Spool(input.schema))
      for await (const batch of input.batches()) await rows.add(batch)
      const latest = this.#latest ?? (await this.#refresh())
      if (latest.id === plan.tableId && latest.version === plan.version) return this.#join(input, rows, latest)
      try {
        const planned = await this.#table.at(plan.version, this.#signal)
        if (planned.id === plan.tableId) return await this.#join(input, rows, planned)
      } catch (error) {
        if (!hasCode(error, 'VERSION_NOT_FOUND') && !hasCode(error, 'FILE_NOT_FOUND')) throw error
      }
      // The version of an interrupted batch is gone for good, and the newest is what any other batch would get.
      return this.#join(input, rows, await this.#refresh())
    })
  }

  filesOf(state: unknown): StateFile[] {
    return this.#input.filesOf(state)
  }

  async #refresh(): Promise<TableSnapshot> {
    return (this.#latest = await this.#table.requireLatest({ signal: this.#signal }))
  }

  #join(input: BatchOutput<unknown>, rows: Spool, snapshot: TableSnapshot): Promise<BatchOutput<unknown>> {
    const signal = this.#signal
    const join = new BoundJoin({ left: rows.schema, right: snapshot.schema }, this.#options)
    return spooledOutput(join.schema, async (output) => {
      const { state, lateRows, inSnapshot } = input
      const predicate = await reachOf(join.condition, rows)
      const query = planQuery(snapshot.layout, { select: bindColumns(join.columnsOf('right'), snapshot.schema) })
      const keep = fileFilter(snapshot.layout, predicate)
      async function* files(): AsyncGenerator<AddFile> {
        for await (const page of snapshot.filePages(signal)) yield* keep(page)
      }
      async function* probe(): AsyncGenerator<Batch> {
        for await (const { batch } of readFiles(snapshot, { ...query, pruneBy: predicate }, files(), { signal }))
          yield batch
      }
      const wantsUnmatched = this.#options.type === 'left'
      const matching = join.matching('left', rows, query.outputSchema)
      for await (const found of hashJoin({ ...matching, probe: probe(), wantsUnmatched, signal }))
        await output.add('pairs' in found ? join.matched('left', found.pairs) : join.unmatched('left', found.unmatched))
      return { state, lateRows, inSnapshot }
    })
  }
}
