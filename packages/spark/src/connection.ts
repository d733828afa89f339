import {
  type Batch,
  type BatchSource,
  checkCount,
  checkOptions,
  DeltaError,
  emptyBatch,
  isRecord,
  type JsonForm,
  type OperationOptions,
  type Row,
  structType,
  throwIfAborted,
  type ValueStyle,
} from '@siltlake/core/internal'
import type { Params } from '@siltlake/expr'
import { type Address, parseAddress } from './address.ts'
import { decodeStream, readResponses } from './arrow/from-spark.ts'
import { encodeStream } from './arrow/to-spark.ts'
import { Channel, type TlsOptions } from './channel.ts'
import { execute, type ExecuteResponse, RELEASE_MILLIS } from './execute.ts'
import { badAnswer } from './failure.ts'
import { encodeParams, withBinding } from './params.ts'
import { openResult, type SparkResult } from './result.ts'
import type { ValueOf } from './wire/codec.ts'
import { type Plan, Relation } from './wire/messages.ts'

/** Spark's settings by key. In a change, null brings back the server's own value. */
export type SparkSettings = Readonly<Record<string, string | number | boolean | null>>

export interface ConnectSparkOptions {
  /** Settings of the new session. */
  readonly config?: SparkSettings
  /** Serves when the address has no token. By default, `SPARK_CONNECT_AUTHENTICATE_TOKEN` of the environment. */
  readonly token?: string
  readonly tls?: TlsOptions
  /** Milliseconds to wait for the server to answer at first, or to come back after a break. 30,000 by default. */
  readonly timeout?: number
  /** Cancels connecting. */
  readonly signal?: AbortSignal
}

export interface SparkSqlOptions<Style extends ValueStyle = ValueStyle> extends OperationOptions {
  /** An object for `:name` markers, or an array for `?` markers. */
  readonly params?: Params | readonly unknown[]
  readonly values?: Style
}

/** A session on a Spark Connect server. Statements may run at the same time. */
export interface SparkConnection {
  /** Runs one statement. When this resolves a change is complete, and a query has its first rows. */
  sql<Output = Row, Style extends ValueStyle = 'exact'>(
    statement: string,
    options?: SparkSqlOptions<Style>,
  ): Promise<SparkResult<Style extends 'json' ? JsonForm<Output> : Output>>
  /** Changes settings for the statements that follow. */
  set(settings: SparkSettings, options?: Pick<OperationOptions, 'signal'>): Promise<void>
  get(key: string, options?: Pick<OperationOptions, 'signal'>): Promise<string | undefined>
  /** Cancels what is running, and releases the session. */
  close(): Promise<void>
}

/** Opens a session at `sc://host:port`, which may go on with `/;use_ssl=true;token=…`. */
export function connectSpark(url: string, options?: ConnectSparkOptions): Promise<SparkConnection> {
  return Connection.open(url, options)
}

const DEFAULT_TIMEOUT = 30_000
/** Spark 4.1 puts parameters into the text while it parses, a step that Delta's parser leaves out. This binds them later. */
const LATE_BINDING = { 'spark.sql.legacy.parameterSubstitution.constantsOnly': true }

export class Connection implements SparkConnection {
  readonly #channel: Channel
  /** What stops each operation that is under way. */
  readonly #running = new Set<AbortController>()
  #closed: Promise<void> | undefined
  /** Whether what is sent is safe from other hosts' eyes. */
  readonly isPrivate: boolean

  private constructor(address: Address, { tls, timeout = DEFAULT_TIMEOUT }: ConnectSparkOptions) {
    this.#channel = new Channel(address, tls, timeout)
    this.isPrivate = address.isLoopback || address.useTls
  }

  static async open(url: string, options: ConnectSparkOptions = {}): Promise<Connection> {
    checkOptions('connectSpark', options, ['config', 'token', 'tls', 'timeout'])
    checkCount('timeout', options.timeout, 1)
    const { config = {}, signal, token = process.env.SPARK_CONNECT_AUTHENTICATE_TOKEN || undefined } = options
    if (token !== undefined && typeof token !== 'string')
      throw new DeltaError('INVALID_ARGUMENT', 'token must be a string')
    const connection = new Connection(parseAddress(url, token), options)
    try {
      await connection.get('spark.sql.session.timeZone', { signal })
      await connection.set(LATE_BINDING, { signal })
      await connection.set(config, { signal })
      return connection
    } catch (error) {
      await connection.close()
      throw error
    }
  }

  sql<Output = Row>(statement: string, options?: SparkSqlOptions): Promise<SparkResult<Output> & BatchSource>
  async sql(statement: string, options: SparkSqlOptions = {}): Promise<SparkResult & BatchSource> {
    checkOptions('sql', options, ['params', 'values'])
    const { params, values = 'exact', signal } = options
    if (typeof statement !== 'string') throw new DeltaError('INVALID_ARGUMENT', 'The statement must be a string')
    if (values !== 'exact' && values !== 'json')
      throw new DeltaError('INVALID_ARGUMENT', "values must be 'exact' or 'json'")
    const input = { sql: { query: statement, ...encodeParams(params) } }
    let relation: Uint8Array | undefined
    for await (const { sqlResult } of this.#execute({ command: { sql: { input } } }, options))
      relation ??= sqlResult?.relation
    if (!relation) {
      throwIfAborted(signal)
      throw badAnswer('it has no result')
    }
    return openResult(this.#rowsOf(relation, options), { values, signal })
  }

  /** Makes a temporary view of rows that the driver then holds. */
  async createView(name: string, batch: Batch, options: OperationOptions): Promise<void> {
    const createView = { name, replace: true, input: { local: { data: await encodeStream(batch) } } }
    for await (const _ of this.#execute({ command: { createView } }, options));
  }

  async set(settings: SparkSettings, { signal }: OperationOptions = {}): Promise<void> {
    this.#checkOpen()
    const isValue = (value: unknown): boolean => value === null || /^(?:string|number|boolean)$/.test(typeof value)
    if (!isRecord(settings) || !Object.values(settings).every(isValue))
      throw new DeltaError('INVALID_ARGUMENT', 'Settings must be an object of strings, numbers, booleans and nulls')
    const keys = Object.keys(settings).filter((key) => settings[key] === null)
    const pairs = Object.entries(settings).flatMap(([key, value]) => (value === null ? [] : { key, value: `${value}` }))
    if (keys.length > 0) await this.#channel.call('Config', { operation: { unset: { keys } } }, signal)
    if (pairs.length > 0) await this.#channel.call('Config', { operation: { set: { pairs } } }, signal)
  }

  async get(key: string, { signal }: OperationOptions = {}): Promise<string | undefined> {
    this.#checkOpen()
    const { pairs, serverSessionId } = await this.#channel.call(
      'Config',
      { operation: { get: { keys: [key] } } },
      signal,
    )
    this.#channel.serverSessionId ??= serverSessionId || undefined
    return pairs?.[0].value
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#release())
  }

  async #release(): Promise<void> {
    for (const controller of this.#running) controller.abort(new Error('The connection to Spark was closed'))
    // Releasing a session ends its operations. One that cannot be released expires on the server.
    if (this.#channel.serverSessionId)
      await this.#channel.call('ReleaseSession', {}, undefined, RELEASE_MILLIS).catch(() => {})
    this.#channel.close()
  }

  #checkOpen(): void {
    if (this.#closed) throw new DeltaError('INVALID_ARGUMENT', 'The connection to Spark is closed')
  }

  /** A command has run by now, and its rows came with the answer. A query has only been checked. */
  async *#rowsOf(relation: Uint8Array, options: OperationOptions): AsyncGenerator<Batch> {
    const { local } = Relation.decode(relation)
    if (!local) yield* readResponses(this.#execute({ root: withBinding(relation) }, options))
    else yield* local.data?.length ? await decodeStream([local.data]) : [emptyBatch(structType([]))]
  }

  async *#execute(
    plan: ValueOf<typeof Plan>,
    { signal, onProgress }: OperationOptions,
  ): AsyncGenerator<ExecuteResponse> {
    this.#checkOpen()
    throwIfAborted(signal)
    const controller = new AbortController()
    const responses = execute(this.#channel, plan, { signal: controller.signal, onProgress })
    const abort = (): void => controller.abort(signal?.reason)
    // The server must stop even while nobody is asking for rows.
    controller.signal.addEventListener('abort', () => void responses.return(undefined))
    signal?.addEventListener('abort', abort)
    this.#running.add(controller)
    try {
      for await (const response of responses) yield response
      // The rows of a query must not seem to have ended. A change that has answered is complete.
      if (plan.root) throwIfAborted(controller.signal)
    } finally {
      this.#running.delete(controller)
      signal?.removeEventListener('abort', abort)
    }
  }
}
