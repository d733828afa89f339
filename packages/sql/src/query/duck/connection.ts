import type { Connection as Handle, DataChunk, PreparedStatement, Result } from '@duckdb/node-bindings'
import {
  type Batch,
  field,
  type Field,
  hasCode,
  messageOf,
  type StructType,
  throwIfAborted,
} from '@siltlake/core/internal'
import { type Bound, isDeterministic } from '@siltlake/expr/internal'
import { duck } from './bindings.ts'
import { FAILURE_MARK } from './callbacks.ts'
import type { Lease } from './databases.ts'
import { duckError } from './errors.ts'
import { fromVector } from './from-vector.ts'
import { inTurn } from './turns.ts'
import { deltaType } from './types.ts'
import { type Parameter, toValue } from './values.ts'

/** DuckDB forgets an interrupt that comes before the query has started, so it is repeated. */
const INTERRUPT_MS = 20

/**
 * One query's connection. DuckDB's threads wait for this thread in callbacks, and freeing a statement waits for them,
 * so nothing is freed, or left to the garbage collector, while a query may be running.
 */
export class Connection {
  readonly #lease: Lease
  readonly #handle: Handle
  readonly #signal: AbortSignal
  readonly #discreet: boolean
  readonly #callbacks: number[] = []
  #failure: unknown
  #statement: PreparedStatement | undefined
  #result: Result | undefined
  /** The result has neither ended nor failed, so its tasks may be running. */
  #isOpen = false
  #busy: Promise<unknown> = Promise.resolve()

  /** `signal` must be aborted before `close` is called. */
  constructor(lease: Lease, handle: Handle, signal: AbortSignal, discreet: boolean) {
    this.#lease = lease
    this.#handle = handle
    this.#signal = signal
    this.#discreet = discreet
  }

  /** The SQL that has `expr` evaluate an expression over `inputs`, whose values are `args`. */
  callback(expr: Bound, inputs: StructType, args: readonly string[]): string {
    throwIfAborted(this.#signal)
    const { callbacks } = this.#lease.database
    const id = callbacks.add({ expr, inputs, onFailure: (error) => (this.#failure = error) })
    this.#callbacks.push(id)
    return `${callbacks.functionFor(expr.type, !isDeterministic(expr))}(${[`${id}::BIGINT`, ...args].join(', ')})`
  }

  /** The columns that a query would give, as the Delta types that hold them. */
  async describe(sql: string, parameters: readonly Parameter[]): Promise<Field[]> {
    await this.start(`SELECT * FROM (${sql}) LIMIT 0`, parameters)
    const result = this.#result as Result
    const fields = Array.from({ length: duck.column_count(result) }, (_, index) =>
      field(duck.column_name(result, index), deltaType(duck.column_logical_type(result, index))),
    )
    await this.#call(() => this.#nextChunk())
    return fields
  }

  /** Starts a query, in which `$p0` is the first of the parameters. The one before it must have been read. */
  start(sql: string, parameters: readonly Parameter[]): Promise<void> {
    return this.#call(async () => {
      await this.#free()
      const statement = (this.#statement = await duck.prepare(this.#handle, sql))
      for (let index = duck.nparams(statement); index > 0; index--) {
        const { type, value } = parameters[Number(duck.parameter_name(statement, index).slice(1))]
        duck.bind_value(statement, index, toValue(type, value))
      }
      this.#result = await duck.execute_prepared_streaming(statement)
      this.#isOpen = true
    })
  }

  /** The next rows, or undefined at the end. */
  fetch(schema: StructType): Promise<Batch | undefined> {
    return this.#call(async () => {
      const chunk = await this.#nextChunk()
      if (!chunk) return undefined
      const length = duck.data_chunk_get_size(chunk)
      const columns = schema.fields.map(({ type }, at) =>
        fromVector(duck.data_chunk_get_vector(chunk, at), type, length),
      )
      // The garbage collector does not know how much a chunk holds.
      duck.data_chunk_reset(chunk)
      return { schema, length, columns }
    })
  }

  async close(): Promise<void> {
    await this.#busy
    for (const id of this.#callbacks) this.#lease.database.callbacks.remove(id)
    await this.#free()
    duck.disconnect_sync(this.#handle)
    await this.#lease.release()
  }

  async #nextChunk(): Promise<DataChunk | undefined> {
    this.#isOpen = false
    const chunk = await duck.fetch_chunk(this.#result as Result)
    this.#isOpen = chunk !== null && duck.data_chunk_get_size(chunk) > 0
    return this.#isOpen ? (chunk as DataChunk) : undefined
  }

  async #free(): Promise<void> {
    // Freeing a result waits here for its tasks, and does not stop them. An interrupted fetch ends them off this thread.
    while (this.#isOpen) {
      duck.interrupt(this.#handle)
      await this.#nextChunk().catch(() => {})
    }
    if (this.#result) duck.destroy_result_sync(this.#result)
    if (this.#statement) duck.destroy_prepare_sync(this.#statement)
    this.#result = this.#statement = undefined
  }

  async #call<T>(work: () => Promise<T>): Promise<T> {
    const signal = this.#signal
    throwIfAborted(signal)
    let timer: NodeJS.Timeout | undefined
    const interrupt = (): void => {
      duck.interrupt(this.#handle)
      timer = setTimeout(interrupt, INTERRUPT_MS)
    }
    signal.addEventListener('abort', interrupt)
    const running = inTurn(work, signal)
    this.#busy = running.catch(() => {})
    try {
      const value = await running
      throwIfAborted(signal)
      return value
    } catch (error) {
      throwIfAborted(signal)
      if (this.#failure && messageOf(error).includes(FAILURE_MARK)) throw this.#failure
      const failure = duckError(error, this.#discreet)
      if (hasCode(failure, 'WORKER_FAILED')) this.#lease.database.broken = true
      throw failure
    } finally {
      signal.removeEventListener('abort', interrupt)
      clearTimeout(timer)
    }
  }
}
