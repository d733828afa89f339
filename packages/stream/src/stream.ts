import { type Batch, DeltaError, type Row, type StructType } from '@siltlake/core/internal'
import type { TableHandle } from '@siltlake/log/internal'
import type { StateFile, StateFiles } from './checkpoint/state-files.ts'

/** Rows that keep coming. It only describes them: nothing is read until it is run, and it can be run many times. */
export interface Stream<Output = Row> {
  /** What it is made of, such as `join(table, changes)`. A checkpoint serves streams of one shape. */
  readonly shape: string
  /** For the compiler only. */
  readonly '~output'?: Output
}

/** What the parts of a stream share during one run. */
export interface RunContext {
  readonly files: StateFiles
  /** Read no version that comes after the first look at its table. */
  readonly availableNow: boolean
  readonly signal?: AbortSignal
}

/** The next batch, decided but not yet read. */
export interface Step<Plan> {
  readonly plan: Plan
  /** False when the batch would leave the state as it is. */
  readonly moves: boolean
  /** How many files of its sources the batch reads. */
  readonly inputFiles: number
}

export interface BatchOutput<State> {
  readonly schema: StructType
  /** Each call reads from the start. */
  batches(): AsyncIterable<Batch>
  /** Where the next batch starts. */
  readonly state: State
  readonly lateRows: number
  /** More of an initial snapshot is to come, in no order of event time. */
  readonly inSnapshot: boolean
  close(): Promise<void>
}

/** One part of a running stream. States and plans are JSON, and the same two always give the same rows. */
export interface Operator<State = unknown, Plan = unknown> {
  /** The state is undefined before the first batch. */
  plan(state: State | undefined): Promise<Step<Plan>>
  /** The columns of a planned batch. Fails if the stream's SQL does not fit its tables. */
  schemaOf(plan: Plan): Promise<StructType>
  run(state: State | undefined, plan: Plan, batchId: number): Promise<BatchOutput<State>>
  filesOf(state: State): StateFile[]
}

export interface StreamDefinition extends Stream<never> {
  /** The options that decide which rows it gives, as JSON. */
  readonly query: unknown
  /** Whether its state holds rows, which a change of `query` would leave wrong. */
  readonly buffers: boolean
  /** Those that it reads. */
  readonly tables: readonly TableHandle[]
  open(context: RunContext): Operator
}

const STREAM_BRAND = Symbol.for('siltlake.Stream')

export function defineStream(definition: StreamDefinition): Stream<never> {
  return Object.freeze({ ...definition, [STREAM_BRAND]: true })
}

export function definitionOf(stream: Stream<unknown>): StreamDefinition {
  if (typeof stream === 'object' && stream !== null && STREAM_BRAND in stream)
    return stream as Stream<unknown> as StreamDefinition
  return invalid('A stream must come from streamTable, streamChanges, joinTable or joinStreams')
}

export function invalid(message: string): never {
  throw new DeltaError('INVALID_ARGUMENT', message)
}

/** Parameters as JSON, for telling whether they have changed. */
export function paramsJson(params: object = {}): string {
  const sorted = Object.entries(params).sort(([a], [b]) => (a < b ? -1 : 1))
  return JSON.stringify(sorted, (_, value: unknown) => (typeof value === 'bigint' ? `${value}` : value))
}
