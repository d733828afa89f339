import {
  type Batch,
  DeltaError,
  getScalar,
  hasCode,
  type OperationOptions,
  optionsOf,
  type Scalar,
  structType,
  Timestamp,
} from '@siltlake/core/internal'
import { bind, type Bound, castTo, evaluate, type Expr, type Params } from '@siltlake/expr/internal'
import type { ChangeOptions, TableHandle } from '@siltlake/log/internal'
import { Gate } from '../gate.ts'
import type { QueryContext, QueryDescription, QueryResult, Resolver } from '../query/types.ts'
import { resolverOf } from '../resolver.ts'
import type { SessionState } from '../state.ts'
import type { ParsedStatement, TimeTravel } from '../syntax/statements.ts'
import { positionOf, queryText, type SqlText } from '../syntax/text.ts'
import type { ExecuteOptions } from '../types.ts'
import { CATALOG_NAMES, type ViewEntry } from '../workspace/entries.ts'
import { withDescribed } from './described.ts'

/** One row with no columns, for expressions that need none. */
export const NO_COLUMNS: Batch = { schema: structType([]), length: 1, columns: [] }

/** All that one statement runs with. */
export class StatementContext {
  readonly state: SessionState
  readonly parsed: ParsedStatement
  readonly gate: Gate
  readonly signal: AbortSignal
  readonly operation: OperationOptions
  /** By name; a numbered marker's name is its number. */
  readonly params: Params
  readonly #positional: readonly unknown[] | undefined
  readonly #now = BigInt(Date.now()) * 1000n

  constructor(state: SessionState, parsed: ParsedStatement, options: ExecuteOptions & { signal: AbortSignal }) {
    const { params = {}, signal, onProgress } = options
    this.state = state
    this.parsed = parsed
    this.gate = new Gate(state, signal)
    this.signal = signal
    this.operation = { signal, onProgress }
    this.#positional = Array.isArray(params) ? [...params] : undefined
    this.params = Object.fromEntries(this.#positional?.map((value, at) => [at + 1, value]) ?? Object.entries(params))
  }

  /** The options of a change. Call it once the statement's queries have started, since they may read the table. */
  async changing(table: TableHandle): Promise<ChangeOptions> {
    return { ...this.operation, readSnapshot: await this.gate.pinned(table) }
  }

  constant(expr: Expr): Bound {
    return bind(expr, NO_COLUMNS.schema, { params: this.params, now: this.#now })
  }

  versionOptions({ version, timestamp }: TimeTravel): { version?: number; timestamp?: Timestamp | string } {
    const valueOf = (expr: Expr, kind: 'long' | 'timestamp'): bigint => {
      const bound = this.constant(expr)
      const fits = kind === 'long' ? /^(?:byte|short|integer|long|string)$/ : /^(?:date|timestamp|string)/
      const value = fits.test(bound.type.kind) ? scalarOf(castTo(bound, { kind }, 'cast')) : null
      if (value !== null) return value as bigint
      const rule = kind === 'long' ? 'VERSION AS OF takes a whole number' : 'TIMESTAMP AS OF takes a time'
      throw new DeltaError('INVALID_ARGUMENT', rule)
    }
    return {
      version: typeof version === 'object' ? Number(valueOf(version.expr, 'long')) : version,
      timestamp: typeof timestamp === 'object' ? new Timestamp(valueOf(timestamp.expr, 'timestamp')) : timestamp,
    }
  }

  query(sql: SqlText | string): Promise<QueryResult> {
    return this.#ask('run', sql)
  }

  /** `view` is the one that the query is to be the text of. */
  describeQuery(sql: SqlText | string, view?: ViewEntry): Promise<QueryDescription> {
    return this.state.remote?.describe(sql, this, view) ?? this.#ask('describe', sql, view)
  }

  async explainQuery(sql: SqlText | string): Promise<string> {
    const plan = await this.#ask<string>('explain', sql)
    // Which files a filter skips tells of the rows in them.
    return this.gate.borrowings > 0 ? 'Reads through a view, from tables that this user cannot read' : plan
  }

  async #ask<Answer>(method: 'run' | 'describe' | 'explain', sql: SqlText | string, view?: ViewEntry): Promise<Answer> {
    const { state, signal, parsed } = this
    const own = typeof sql === 'string' ? sql : queryText(sql)
    const whole = parsed.ctes ? `${queryText(parsed.ctes)}\nSELECT * FROM (${own}\n) AS q` : own
    const tables = resolverOf(this.gate, signal, view && [view])
    const hosted: Resolver = async (reference) => state.host?.systemTable(reference, this) ?? tables(reference)
    const { text, resolve } = view ? { text: whole, resolve: tables } : withDescribed(whole, hosted, this)
    const context: QueryContext = {
      resolve,
      ...(this.#positional ? { positional: this.#positional } : { params: this.params }),
      signal,
      config: state.config,
      restricted: await this.gate.isRestricted(),
      constants: {
        current_catalog: CATALOG_NAMES[0],
        current_schema: state.currentSchema,
        current_database: state.currentSchema,
        current_user: state.guard.user ?? process.env.USER ?? process.env.USERNAME ?? 'unknown',
      },
    }
    try {
      return (await (await state.engine())[method](text, context)) as Answer
    } catch (error) {
      throw typeof sql === 'string' || parsed.ctes ? error : inScript(error, sql)
    }
  }
}

export function scalarOf(constant: Bound): Scalar {
  return constant.op === 'literal' ? constant.value : getScalar(evaluate(constant, NO_COLUMNS), 0)
}

/** The engine counts lines from the start of the query. */
function inScript(error: unknown, query: SqlText): unknown {
  if (!hasCode(error, 'SYNTAX_ERROR') || error.line === undefined || error.position === undefined) return error
  const start = positionOf(query)
  const line = start.line + error.line - 1
  const position = error.line === 1 ? start.position + error.position - 1 : error.position
  const message = error.message.replace(/at line \d+, position \d+/, `at line ${line}, position ${position}`)
  return new DeltaError('SYNTAX_ERROR', message, { ...optionsOf(error), line, position })
}
