/* oxlint-disable typescript/no-explicit-any -- these values cross processes as JSON, and differ by workload */

/** A process that answers calls of the functions in one module. */
export interface Remote {
  call(name: string, ...args: unknown[]): Promise<any>
  stop(): Promise<void>
}

export interface Engine {
  name: string
  /** The module in `peers/` that runs it. Without one, the workload's own `load` does. */
  peer?: string
  /** Added to the workload's parameters, for this engine alone. */
  params?: object
  /** The most that its time may be, as a multiple of the baseline's. */
  target?: number
  /** The same for its size, where that is not the usual 1.1. */
  sizeTarget?: number
  /** The engine that it is measured against, in place of the baseline. */
  against?: string
  /** Whether the others are measured against it. */
  baseline?: boolean
}

/** What a run made: the location of a Delta table, an Arrow IPC file, or any JSON with a size to compare. */
export type Outcome =
  | { table: string }
  | { arrow: string }
  | { value: unknown; bytes?: number; limits?: Limit[]; figures?: Record<string, number> }

type Operation<Result> = (folder: string) => Promise<Result>

export interface Service {
  /** Added to the workload's parameters. Their `env` goes into each engine's environment. */
  params: object
  /** How many requests have come since the last call. */
  takeRequests(): number
  stop(): Promise<void>
}

export interface Workload<Params = any, Result = any> {
  description: string
  engines: Engine[]
  /** One run and no warm-up, for work that is too long to repeat. */
  once?: boolean
  /** The table that each run gets a fresh copy of, as its folder. */
  copy?(params: Params): string
  /** The most that an engine's process may hold, in bytes. */
  memoryLimit?(scale: number): number
  /** For a layout of files: the range of some columns' values, and the least share of files that 1% of one must skip. */
  skipping?: { ranges: Record<string, [number, number]>; least: number }
  /** Makes the input in `folder`. `expected` is the outcome's value, where there is no peer to compare with. */
  prepare(context: { folder: string; scale: number; tables: Remote }): Promise<Params & { expected?: unknown }>
  /** Starts a server for the engines. One with a target may send it no more requests than the baseline does. */
  serve?(params: Params): Promise<Service>
  /** Untimed, in the engine's process. Gives the operation to time, which may write in the folder that it is given. */
  load(params: Params): Operation<Result> | Promise<Operation<Result>>
  /** Untimed, after each run. Waits for background work, which would otherwise slow the next engine. */
  settle?(): Promise<void>
  /** Untimed, after the last run and after peak memory is read. */
  outcome(result: Result, folder: string): Outcome | Promise<Outcome>
}

/** A workload that runs whole programs has nothing to load. */
export type PeerWorkload = Omit<Workload, 'load' | 'outcome'>

/** Something that was measured, and the most that is not a miss. */
export interface Limit {
  name: string
  value: number
  limit: number
}

export interface Check extends Limit {
  met: boolean
}

export interface EngineReport {
  name: string
  runs: number[]
  seconds: number
  peakBytes: number
  /** In one run, where the workload has a server. */
  requests?: number
  /** Its time over the baseline's. */
  ratio?: number
  digest: string
  /** What the workload measured itself. */
  limits?: Limit[]
  /** The same, where it has no target. */
  figures?: Record<string, number>
  tableBytes?: number
  /** How many files its table has, and by column the mean share of them that a 1% range skips. */
  layout?: { files: number; skipped: Record<string, number> }
  checks: Check[]
}

export interface Report {
  name: string
  description: string
  engines: EngineReport[]
  mismatches: string[]
}
