import { mapAll, poolSize } from '@siltlake/compute/internal'
import {
  type Batch,
  BATCHES,
  type BatchSource,
  DeltaError,
  hasCode,
  messageOf,
  optionsOf,
  type Warning,
} from '@siltlake/core/internal'
import { coalesce, warningsOf } from '@siltlake/formats/internal'
import type { ChangeResult } from '@siltlake/log'
import type { TableHandle } from '@siltlake/log/internal'
import { remoteOf } from '@siltlake/storage/internal'
import { writeAs } from '@siltlake/write/internal'
import type { Checkpoint, Position } from '../checkpoint/checkpoint.ts'
import type { Plan, PlannedFile } from '../checkpoint/plans.ts'
import { CALLS_AT_ONCE, type FoundFile, type SourceFolder } from '../folder/folder.ts'
import { type LoaderOptions, type LoadMetrics, rescuedColumnOf, writeOptionsOf } from '../options.ts'
import { batchSchema, refuseNewColumns, type Target, targetOf } from './columns.ts'
import { type BatchFile, checkUnchanged, FileTrouble, openBatchFile, troubleOf } from './open.ts'
import { RowMaker } from './rows.ts'
import { selectionOf } from './select.ts'

export interface Context {
  readonly table: TableHandle
  readonly folder: SourceFolder
  readonly checkpoint: Checkpoint
  readonly options: LoaderOptions
}

/** Another loader has committed since the batch was chosen. */
export class Overtaken extends Error {}

/** One commit of some files. */
export class LoadBatch {
  /** Files that have changed since they were listed, and are left out. */
  readonly changed: FoundFile[] = []
  /** Files that are left for the next batch. */
  postponed: FoundFile[] = []
  readonly #context: Context
  readonly #position: Position
  readonly #target: Target
  readonly #faults = new Map<FoundFile, DeltaError>()
  #files: BatchFile[] = []

  constructor(context: Context, position: Position) {
    this.#context = context
    this.#position = position
    this.#target = targetOf(context.table, position.snapshot, context.options)
  }

  /** Undefined if no file is left to commit. */
  async run(chosen: readonly FoundFile[]): Promise<ChangeResult<LoadMetrics> | undefined> {
    const opened: BatchFile[] = []
    try {
      const { folder, options } = this.#context
      const open = async (found: FoundFile): Promise<void> =>
        void opened.push(await openBatchFile(folder, found, this.#target, options))
      await this.#each(chosen, open)
      const order = new Map(chosen.map((found, at) => [found, at]))
      this.#files = opened.sort((a, b) => (order.get(a.found) as number) - (order.get(b.found) as number))
      for (;;) {
        try {
          return await this.#commit()
        } catch (error) {
          this.#leaveOut(error)
          if ((error as FileTrouble).fault) await this.#findFaults()
        }
      }
    } finally {
      for (const { source } of opened) source.release?.()
    }
  }

  /** Trouble is dealt with in order of the files, so that the same file is always named first. */
  async #each<Item>(items: readonly Item[], step: (item: Item) => Promise<void>): Promise<void> {
    const { folder, options } = this.#context
    const atOnce = remoteOf(folder.store) ? CALLS_AT_ONCE : poolSize() + 1
    await mapAll(items, atOnce, (item) =>
      step(item).catch((error: unknown) => {
        if (options.corruptFiles === 'skip' || !(error instanceof FileTrouble) || !error.fault)
          return this.#leaveOut(error)
        throw stopping(error.fault)
      }),
    )
  }

  #leaveOut(error: unknown): void {
    if (!(error instanceof FileTrouble)) throw error
    const { found, fault } = error
    if (fault && this.#context.options.corruptFiles !== 'skip') throw stopping(fault)
    if (fault) this.#faults.set(found, fault)
    else this.changed.push(found)
    this.#files = this.#files.filter((file) => file.found !== found)
  }

  /** Reads the other files through, so that the rows are written twice at most, however many files are corrupt. */
  async #findFaults(): Promise<void> {
    const maker = new RowMaker(batchSchema(this.#files, this.#target, this.#context.options), this.#context.options)
    await this.#each(this.#files, async (file) => {
      for await (const _ of this.#rowsOf(file, maker)) continue
    })
  }

  async *#rowsOf(file: BatchFile, maker: RowMaker): AsyncGenerator<Batch> {
    try {
      yield* maker.rows(file)
    } catch (error) {
      throw await troubleOf(this.#context.folder, file.found, error)
    }
  }

  /** Where files disagree on a new column's type, the first ones define it, and the next batch rescues what differs. */
  #schema(): Batch['schema'] {
    const { options } = this.#context
    for (;;) {
      try {
        return batchSchema(this.#files, this.#target, options)
      } catch (error) {
        const rescues = hasCode(error, 'SCHEMA_MISMATCH') && rescuedColumnOf(options) !== undefined
        const at =
          rescues && this.#target.newColumns === 'add'
            ? this.#files.findIndex(({ found }) => found.name === error.path)
            : -1
        if (at <= 0) throw error
        this.postponed = [...this.#files.splice(at).map(({ found }) => found), ...this.postponed]
      }
    }
  }

  async #commit(): Promise<ChangeResult<LoadMetrics> | undefined> {
    const { table, folder, checkpoint, options } = this.#context
    const schema = this.#schema()
    const hasColumns =
      this.#target.stored !== undefined || this.#files.some(({ source }) => source.schema.fields.length > 0)
    if (!hasColumns) return this.#withoutTable()
    if (this.#files.length + this.#faults.size === 0) return undefined
    const maker = new RowMaker(schema, options)
    const data = this.#data(schema, maker)
    const plan = await checkpoint.plan(this.#position, this.#planned())
    const txn = { appId: this.#position.appId as string, version: plan.batch }
    const label = { operation: 'COPY INTO', parameters: { source: folder.location, batch: plan.batch } }
    const result = await writeAs(label, table, data, { ...writeOptionsOf(options), txn, mergeSchema: true })
    if (!result.committed) throw new Overtaken()
    const metrics = {
      numBatches: 1,
      numLoadedFiles: this.#files.length,
      numSkippedFiles: this.#faults.size,
      numOutputRows: result.metrics.numOutputRows,
      numRescuedRows: maker.rescuedRows,
    }
    const warnings = [
      ...this.#warnings(maker.filled),
      ...maker.warnings,
      ...result.warnings,
      ...(await this.#tidy(plan)),
    ]
    return { ...result, metrics, warnings }
  }

  #data(schema: Batch['schema'], maker: RowMaker): BatchSource {
    const { checkpoint, folder, options } = this.#context
    const { stored } = this.#target
    const selection = options.select && this.#files.length > 0 ? selectionOf(options.select, schema) : undefined
    if (selection && stored && options.newColumns === 'refuse') refuseNewColumns('The SELECT', selection.schema, stored)
    const rows = async function* (this: LoadBatch): AsyncGenerator<Batch> {
      for (const file of this.#files) {
        for await (const batch of this.#rowsOf(file, maker)) yield selection?.apply(batch, file.found) ?? batch
      }
      await mapAll(this.#files, CALLS_AT_ONCE, ({ found }) => checkUnchanged(folder, found))
    }
    return {
      // The write has read the table by now. A rival that committed before is seen here, and a later one conflicts.
      [BATCHES]: async () => {
        if (await checkpoint.isOvertaken(this.#position)) throw new Overtaken()
        return {
          schema: selection?.schema ?? (options.select ? (stored ?? schema) : schema),
          batches: coalesce(rows.call(this)),
        }
      },
    }
  }

  #planned(): PlannedFile[] {
    const entry = ({ name, size, modifiedAt }: FoundFile, error?: string): PlannedFile => ({
      name,
      size,
      modifiedAt,
      error,
    })
    const skipped = [...this.#faults].map(([found, { message }]) => entry(found, message))
    return [...this.#files.map(({ found }) => entry(found)), ...skipped.sort((a, b) => (a.name < b.name ? -1 : 1))]
  }

  /** With no table and no columns to make one of, there is nowhere to record these files, so they are tried again. */
  #withoutTable(): ChangeResult<LoadMetrics> {
    const metrics = { ...NOTHING_LOADED, numSkippedFiles: this.#faults.size }
    return { version: this.#position.snapshot?.version ?? -1, committed: false, metrics, warnings: this.#warnings() }
  }

  #warnings(filled?: ReadonlySet<BatchFile>): Warning[] {
    const skipped = [...this.#faults.values()].map(({ message }) => ({
      code: 'FILE_SKIPPED',
      message: `Set aside: ${message}`,
    }))
    // A file whose columns are all rescued has none of its own, but is not empty.
    const files = this.#files.filter((file) => file.source.schema.fields.length > 0 || !filled?.has(file))
    return [...skipped, ...warningsOf(files)]
  }

  /** The batch has committed whatever happens here. */
  #tidy(plan: Plan): Promise<Warning[]> {
    const { checkpoint } = this.#context
    return checkpoint.committed(this.#position, plan).then(
      () => [],
      (error: unknown) =>
        hasCode(error, 'ABORTED')
          ? []
          : [{ code: 'CHECKPOINT_NOT_TIDIED', message: `Could not tidy ${checkpoint.location}: ${messageOf(error)}` }],
    )
  }
}

export const NOTHING_LOADED: LoadMetrics = {
  numBatches: 0,
  numLoadedFiles: 0,
  numSkippedFiles: 0,
  numOutputRows: 0,
  numRescuedRows: 0,
}

function stopping(fault: DeltaError): DeltaError {
  const message = `${fault.message}. To set such files aside, set corruptFiles (--corrupt-files) to skip; in COPY INTO, set the format option 'ignoreCorruptFiles'`
  return new DeltaError(fault.code, message, { ...optionsOf(fault), cause: fault })
}
