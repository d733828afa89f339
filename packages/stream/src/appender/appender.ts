import { DeltaError, type OperationOptions, type Row, type RowInput, throwIfAborted } from '@siltlake/core/internal'
import type { TableRef } from '@siltlake/log'
import { resolveTable, type TableHandle } from '@siltlake/log/internal'
import { writeOptionsOf } from '../sink-options.ts'
import { invalid } from '../stream.ts'
import { type AppendResult, type Call, takeRows } from './call.ts'
import { Committer } from './committer.ts'
import { type AppenderOptions, type Limits, limitsOf } from './options.ts'

/** Takes rows from any number of concurrent callers, and commits them in batches, in the order of the calls. */
export interface Appender<Input = object> {
  /** Resolves once the rows are committed. They go in together or not at all, and a bad row fails no other call. */
  append(rows: Input | readonly Input[]): Promise<AppendResult>
  /** Resolves once the buffer has room. A producer that does not wait for commits waits for this. */
  ready(): Promise<void>
  /** Commits what is buffered now. Resolves once every earlier call has its outcome, which that call reports. */
  flush(): Promise<void>
  /** Refuses further calls, and flushes. */
  close(): Promise<void>
  /** The rows whose calls have no outcome yet. */
  readonly pendingRows: number
}

/** How many commits' worth of rows make a full buffer. */
const BUFFERED_COMMITS = 4

/** A buffer in front of a table, which it creates if that is missing. Aborting `signal` fails what is not committed. */
export function appender<Output = Row, Input = RowInput<Output>>(
  table: TableRef<Output, Input>,
  options?: AppenderOptions<NoInfer<Output>>,
): Appender<Input>
export function appender(table: TableRef, options: AppenderOptions = {}): Appender<unknown> {
  return new BufferedAppender(resolveTable(table), options)
}

class BufferedAppender implements Appender<unknown> {
  readonly #table: TableHandle
  readonly #limits: Limits
  readonly #operation: OperationOptions
  readonly #committer: Committer
  readonly #queue: Call[] = []
  /** The queue, and the calls that are being committed. */
  readonly #pending = { rows: 0, bytes: 0 }
  readonly #calls = { taken: 0, settled: 0, flushed: 0 }
  readonly #waiters: { readonly until: () => boolean; readonly wake: () => void }[] = []
  #committedRows = 0
  #timer: ReturnType<typeof setTimeout> | undefined
  #busy = false
  #closed = false

  constructor(table: TableHandle, options: AppenderOptions) {
    this.#limits = limitsOf(options)
    const { signal, onProgress } = options
    this.#table = table
    this.#operation = { signal, onProgress }
    this.#committer = new Committer(table, { ...writeOptionsOf(options), signal })
    signal?.addEventListener('abort', this.#schedule)
  }

  get pendingRows(): number {
    return this.#pending.rows
  }

  append(given: unknown): Promise<AppendResult> {
    return new Promise((resolve, reject) => {
      this.#checkOpen()
      const { rows, bytes } = takeRows(given)
      if (rows.length === 0) return resolve({ version: -1, warnings: [] })
      const committed = (result: AppendResult): void => {
        this.#committedRows += rows.length
        resolve(result)
      }
      this.#queue.push({ rows, bytes, arrivedAt: performance.now(), resolve: committed, reject })
      this.#pending.rows += rows.length
      this.#pending.bytes += bytes
      this.#calls.taken++
      this.#schedule()
    })
  }

  ready(): Promise<void> {
    return this.#when(() => !this.#holds(BUFFERED_COMMITS))
  }

  flush(): Promise<void> {
    const last = (this.#calls.flushed = this.#calls.taken)
    this.#schedule()
    return this.#when(() => this.#calls.settled >= last)
  }

  async close(): Promise<void> {
    this.#closed = true
    await this.flush()
    this.#operation.signal?.removeEventListener('abort', this.#schedule)
    await this.#table.idle()
  }

  #checkOpen(): void {
    const { location: table } = this.#table
    throwIfAborted(this.#operation.signal)
    if (this.#closed) invalid(`The appender of ${table} is closed`)
    if (this.#limits.whenFull === 'wait' || !this.#holds(BUFFERED_COMMITS)) return
    const message = `The appender of ${table} is full, with ${this.#pending.rows} rows pending; try again later`
    throw new DeltaError('LIMIT_EXCEEDED', message, { table, retryable: true })
  }

  #holds(commits: number): boolean {
    const { maxRows, maxBytes } = this.#limits
    return this.#pending.rows >= commits * maxRows || this.#pending.bytes >= commits * maxBytes
  }

  #when(until: () => boolean): Promise<void> {
    return until() ? Promise.resolve() : new Promise((wake) => this.#waiters.push({ until, wake }))
  }

  /** Starts a commit if one is due, and otherwise makes sure that one will be. */
  readonly #schedule = (): void => {
    if (this.#busy || this.#queue.length === 0) return
    if (this.#holds(1) || this.#calls.flushed > this.#calls.settled || this.#operation.signal?.aborted)
      return this.#start()
    this.#timer ??= setTimeout(
      this.#start,
      Math.max(0, this.#queue[0].arrivedAt + this.#limits.maxDelay - performance.now()),
    )
  }

  readonly #start = (): void => {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#busy = true
    void this.#commitNext()
  }

  async #commitNext(): Promise<void> {
    const { maxRows, maxBytes } = this.#limits
    let [count, rows, bytes] = [0, 0, 0]
    for (; count < this.#queue.length && rows < maxRows && bytes < maxBytes; count++) {
      rows += this.#queue[count].rows.length
      bytes += this.#queue[count].bytes
    }
    await this.#committer.commit(this.#queue.splice(0, count))
    this.#pending.rows -= rows
    this.#pending.bytes -= bytes
    this.#calls.settled += count
    this.#busy = false
    for (const waiter of this.#waiters.splice(0)) {
      if (waiter.until()) waiter.wake()
      else this.#waiters.push(waiter)
    }
    this.#schedule()
    this.#operation.onProgress?.({ phase: 'append', unit: 'rows', done: this.#committedRows })
  }
}
