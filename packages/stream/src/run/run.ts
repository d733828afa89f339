import { DeltaError, messageOf, pause, throwIfAborted, type Warning } from '@siltlake/core/internal'
import type { TableHandle } from '@siltlake/log/internal'
import { memoryStore } from '@siltlake/storage'
import { checkpointPlace, markOf } from '@siltlake/write/internal'
import { Checkpoint } from '../checkpoint/checkpoint.ts'
import type { CheckpointRecord, Planned, Processed } from '../checkpoint/records.ts'
import { type BatchOutput, invalid, type Operator, type StreamDefinition } from '../stream.ts'
import { lend, type MicroBatch, stateMetrics, type StreamMetrics } from './micro-batch.ts'
import type { MicroBatchOptions } from './options.ts'

/** A table that knows which batches it has. */
export interface Target {
  readonly table: TableHandle
  /** The batches before `record` that it lacks, oldest first. */
  missing(record: CheckpointRecord, checkpoint: Checkpoint): Promise<Planned[]>
}

/** What a run did. */
export interface StreamResult {
  readonly metrics: StreamMetrics & { readonly numBatches: number }
  readonly warnings: readonly Warning[]
}

/** How many batches back a checkpoint reaches. Buffered rows make each of them costly to keep. */
const KEPT_BATCHES = { plain: 100, buffering: 10 }
const TRIM_EVERY = 10
const MOST_WARNINGS = 100

/** One run of a stream: plan a batch, record the plan, give the batch, record that. */
export class Run {
  readonly #stream: StreamDefinition
  readonly #options: MicroBatchOptions
  readonly #target: Target | undefined
  readonly #checkpoint: Checkpoint
  readonly #operator: Operator
  readonly #definition: string
  readonly #warnings = new Map<string, Warning>()
  #batches = 0
  #metrics: StreamMetrics = { numInputFiles: 0, numLateRows: 0, numStateRows: 0, numStateBytes: 0 }

  constructor(stream: StreamDefinition, options: MicroBatchOptions, target?: Target) {
    const { checkpoint, trigger, signal } = options
    if (stream.buffers && checkpoint === undefined)
      invalid('A join of two streams needs a checkpoint to keep its rows in')
    const tables = target ? [target.table, ...stream.tables] : stream.tables
    const place = checkpointPlace(options, tables) ?? { store: memoryStore(), path: 'run' }
    this.#stream = stream
    this.#options = { ...options }
    this.#target = target
    this.#checkpoint = new Checkpoint(place, signal)
    this.#operator = stream.open({ files: this.#checkpoint.files, availableNow: trigger === 'availableNow', signal })
    this.#definition = stream.buffers ? `${stream.shape} ${JSON.stringify(stream.query)}` : stream.shape
  }

  get result(): StreamResult {
    return { metrics: { numBatches: this.#batches, ...this.#metrics }, warnings: [...this.#warnings.values()] }
  }

  warn(warnings: readonly Warning[]): void {
    for (const warning of warnings)
      if (this.#warnings.size < MOST_WARNINGS) this.#warnings.set(warning.message, warning)
  }

  /** A batch counts as processed when the one after it is asked for. */
  async *batches(): AsyncGenerator<MicroBatch, void, undefined> {
    const { signal, stopSignal, trigger, pollInterval = 1000 } = this.#options
    const checkpoint = this.#checkpoint
    const ended = AbortSignal.any([signal, stopSignal].filter((given) => given !== undefined))
    let record = await checkpoint.newest()
    if (!record) await checkpoint.checkNotSparks()
    try {
      for (let first = true; !stopSignal?.aborted; first = false) {
        throwIfAborted(signal)
        if (record) this.#adopt(record)
        if (record && (first || record.stage === 'planned')) yield* this.#catchUp(record)
        const next = record?.stage === 'planned' ? yield* this.#process(record) : await this.#plan(record)
        if (next) record = next
        else if (trigger === 'availableNow') return
        else await pause(pollInterval, ended)
      }
    } finally {
      checkpoint.files.retain([])
    }
  }

  #adopt({ definition, state }: CheckpointRecord): void {
    const { location: path, files } = this.#checkpoint
    if (definition !== this.#definition) {
      const message = `The checkpoint ${path} belongs to another stream: ${definition}, not ${this.#definition}. Use a new checkpoint`
      throw new DeltaError('CHECKPOINT_MISMATCH', message, { path })
    }
    const held = state === undefined ? [] : this.#operator.filesOf(state)
    files.retain(held)
    this.#metrics = { ...this.#metrics, ...stateMetrics(held) }
  }

  /** Undefined when there is nothing new. */
  async #plan(last: Processed | undefined): Promise<CheckpointRecord | undefined> {
    const step = await this.#operator.plan(last?.state).catch((error: unknown) => this.#overtaken(last, error))
    if ('stage' in step) return step
    if (!step.moves) return undefined
    const { plan, inputFiles } = step
    // A checkpoint must not be bound to a stream that cannot run.
    if (!last) await this.#operator.schemaOf(plan)
    return this.#checkpoint.advance({
      stage: 'planned',
      streamId: last?.streamId ?? crypto.randomUUID(),
      definition: this.#definition,
      batchId: last ? last.batchId + 1 : 0,
      delivered: last?.delivered ?? -1,
      state: last?.state,
      plan,
      inputFiles,
      // The first batch creates a target table, so that other streams can start to read it.
      delivers: inputFiles > 0 || (!last && this.#target !== undefined),
      target: markOf(await this.#target?.table.latest({ signal: this.#options.signal })),
    })
  }

  async *#process(record: Planned): AsyncGenerator<MicroBatch, CheckpointRecord> {
    const { streamId, definition, batchId, delivers } = record
    const output = await this.#output(record).catch((error: unknown) => this.#overtaken(record, error))
    if ('stage' in output) return output
    yield* this.#deliver(record, output)
    const delivered = delivers ? batchId : record.delivered
    const done: Processed = { stage: 'processed', streamId, definition, batchId, delivered, state: output.state }
    const next = await this.#checkpoint.advance(done)
    this.#adopt(next)
    if (batchId % TRIM_EVERY === 0) await this.#trim(batchId)
    return next
  }

  async *#catchUp(record: CheckpointRecord): AsyncGenerator<MicroBatch> {
    for (const earlier of (await this.#target?.missing(record, this.#checkpoint)) ?? [])
      yield* this.#deliver(earlier, await this.#output(earlier))
  }

  #output({ state, plan, batchId }: Planned): Promise<BatchOutput<unknown>> {
    return this.#operator.run(state, plan, batchId)
  }

  async *#deliver(record: Planned, output: BatchOutput<unknown>): AsyncGenerator<MicroBatch> {
    const { batch, expire } = lend(record, output, this.#operator.filesOf(output.state), this.#options)
    try {
      if (!record.delivers) return
      yield batch
    } finally {
      expire()
      await output.close()
    }
    const numInputFiles = this.#metrics.numInputFiles + record.inputFiles
    this.#metrics = { ...batch.metrics, numInputFiles, numLateRows: this.#metrics.numLateRows + output.lateRows }
    this.#batches++
    this.#options.onProgress?.({ phase: 'stream', unit: 'files', done: numInputFiles })
  }

  /** A run that has fallen behind another may find its files cleaned up, and then only has to catch up. */
  async #overtaken(record: CheckpointRecord | undefined, error: unknown): Promise<CheckpointRecord> {
    const newer = await this.#checkpoint.newest(record).catch(() => undefined)
    if (newer) return newer
    throw error
  }

  async #trim(batchId: number): Promise<void> {
    const oldestId = batchId - KEPT_BATCHES[this.#stream.buffers ? 'buffering' : 'plain']
    try {
      const oldest = oldestId > 0 ? await this.#checkpoint.planned(oldestId) : undefined
      if (oldest) await this.#checkpoint.trim(oldest, this.#operator.filesOf(oldest.state))
    } catch (error) {
      const message = `Old files of the checkpoint ${this.#checkpoint.location} were not deleted: ${messageOf(error)}`
      this.warn([{ code: 'CHECKPOINT_NOT_TRIMMED', message }])
    }
  }
}
