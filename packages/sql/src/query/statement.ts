import { setMaxListeners } from 'node:events'
import {
  type Batch,
  batchBytes,
  concatBatches,
  DeltaError,
  field,
  getOwn,
  someType,
  structType,
  type StructType,
  throwIfAborted,
} from '@siltlake/core/internal'
import { type Bound, paramLiteral, unitsOf } from '@siltlake/expr/internal'
import { Analysis } from './analyze/analysis.ts'
import { converted, NO_HINTS, type Plan, refOf, unsupported } from './analyze/plan.ts'
import { planQuery } from './analyze/query.ts'
import { Connection } from './duck/connection.ts'
import { limitsOf } from './duck/database.ts'
import type { Databases } from './duck/databases.ts'
import { Emitter } from './emit/emitter.ts'
import { prepareSources } from './sources.ts'
import { markerName } from './syntax/grammar.ts'
import { parseQuery } from './syntax/parse.ts'
import { Scratch } from './tables/scratch.ts'
import type { QueryContext, QueryDescription, QueryResult } from './types.ts'

interface Planned {
  readonly plan: Plan
  readonly outputs: readonly Bound[]
  readonly schema: StructType
  readonly markers: readonly (string | number)[]
}

const BATCH_ROWS = 2 ** 16
const BATCH_BYTES = 4 * 2 ** 20
/** A slow query gives what it has after this long. */
const BATCH_MS = 100

const PLAN_TEXT = structType(['key', 'value'].map((name) => field(name, { kind: 'string' })))

/** One query, from its text to its last row, and all that it holds meanwhile. */
export class Statement {
  readonly #context: QueryContext
  readonly #databases: Databases
  readonly #onClose: () => void
  readonly #abort = new AbortController()
  readonly #scratch = new Scratch()
  readonly #analysis: Analysis
  readonly #cancel = (): void => void this.close().catch(() => {})
  #connection: Promise<Connection> | undefined
  #preparing: Promise<unknown> | undefined
  #closed: Promise<void> | undefined

  constructor(context: QueryContext, databases: Databases, onClose: () => void) {
    throwIfAborted(context.signal)
    this.#context = context
    this.#databases = databases
    this.#onClose = onClose
    setMaxListeners(0, this.#abort.signal)
    this.#analysis = new Analysis(context.restricted ?? false, this.#abort.signal, async (sql) => {
      const connection = await this.#connect()
      const out = new Emitter(this.#analysis, connection)
      return connection.describe(sql(out), out.parameters)
    })
    context.signal?.addEventListener('abort', this.#cancel)
  }

  async run(text: string): Promise<QueryResult> {
    const { schema, connection } = await this.#start(text, false)
    const snapshots = [...this.#analysis.snapshots.values()]
    return { schema, snapshots, batches: this.#batches(connection, schema), close: () => this.close() }
  }

  async describe(text: string): Promise<QueryDescription> {
    const types = (this.#analysis.markerTypes = new Map())
    const { schema, markers } = await this.#plan(text)
    const params = this.#params()
    const parameters = markers.map((name) => {
      const value = getOwn(params, markerName(name))
      return { name, type: value == null ? types.get(markerName(name)) : paramLiteral(markerName(name), value).type }
    })
    return { schema, parameters }
  }

  async explain(text: string): Promise<string> {
    const { connection, reads } = await this.#start(text, true)
    // DuckDB's plan names files.
    if (this.#analysis.restricted) return reads.join('\n')
    const plan = await connection.fetch(PLAN_TEXT)
    return [...reads, new TextDecoder().decode(plan?.columns[1].values).trimEnd()].join('\n')
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#release())
  }

  async #release(): Promise<void> {
    this.#context.signal?.removeEventListener('abort', this.#cancel)
    this.#abort.abort(this.#context.signal?.reason)
    try {
      await this.#preparing?.catch(() => {})
      await (await this.#connection?.catch(() => undefined))?.close()
    } finally {
      await this.#scratch.remove().finally(this.#onClose)
    }
  }

  #connect(): Promise<Connection> {
    const { signal } = this.#abort
    throwIfAborted(signal)
    return (this.#connection ??= this.#databases.lease(limitsOf(this.#context.config)).then(async (lease) => {
      const handle = await lease.database.connect().catch(async (error: unknown) => {
        lease.database.broken = true
        await lease.release()
        throw error
      })
      return new Connection(lease, handle, signal, this.#analysis.restricted)
    }))
  }

  #params(): Record<string, unknown> {
    const { params, positional = [] } = this.#context
    return { ...params, ...Object.fromEntries(positional.map((value, at) => [markerName(at + 1), value])) }
  }

  async #plan(text: string): Promise<Planned> {
    const { query, parameters: markers } = parseQuery(text)
    const { resolve, constants = {} } = this.#context
    const [analysis, params] = [this.#analysis, this.#params()]
    const missing = markers.find((name) => typeof name === 'number' && getOwn(params, markerName(name)) === undefined)
    if (missing !== undefined && !analysis.markerTypes)
      throw new DeltaError('INVALID_ARGUMENT', `No value was given for parameter ${missing}`, {
        condition: 'UNBOUND_SQL_PARAMETER',
      })
    const plan = await planQuery(query, {
      analysis,
      resolve,
      params,
      constants,
      ctes: new Map(),
      columns: [],
      viewDepth: 0,
    })
    const outputs = plan.columns.map((column) => {
      if (unitsOf(column.type)) return converted(refOf(column), { kind: 'string' })
      if (someType(column.type, (type) => unitsOf(type) !== undefined))
        throw unsupported('An interval inside a result column')
      return refOf(column)
    })
    const schema = structType(outputs.map(({ type }, at) => field(plan.columns[at].name, type)))
    return { plan, outputs, schema, markers }
  }

  async #start(
    text: string,
    dryRun: boolean,
  ): Promise<{ schema: StructType; connection: Connection; reads: string[] }> {
    // DuckDB loads while the tables' logs are read.
    this.#connect().catch(() => {})
    const { plan, outputs, schema } = await this.#plan(text)
    const connection = await this.#connect()
    const out = new Emitter(this.#analysis, connection)
    const select = `SELECT ${out.list(outputs) || '1'} FROM ${plan.sql(out, NO_HINTS)}`
    const pins = { scratch: this.#scratch, signal: this.#abort.signal, copies: new Map() }
    const preparing = (this.#preparing = prepareSources(out, pins, dryRun))
    const { prefix, reads } = await preparing
    await connection.start(`${dryRun ? 'EXPLAIN ' : ''}${prefix}${select}`, out.parameters)
    return { schema, connection, reads }
  }

  async *#batches(connection: Connection, schema: StructType): AsyncGenerator<Batch> {
    try {
      let parts: Batch[] = []
      let [rows, bytes, since] = [0, 0, performance.now()]
      for (let part; (part = await connection.fetch(schema));) {
        parts.push(part)
        rows += part.length
        bytes += batchBytes(part)
        if (rows < BATCH_ROWS && bytes < BATCH_BYTES && performance.now() - since < BATCH_MS) continue
        yield concatBatches(parts)
        ;[parts, rows, bytes, since] = [[], 0, 0, performance.now()]
      }
      await this.close()
      if (parts.length > 0) yield concatBatches(parts)
    } finally {
      await this.close()
    }
  }
}
