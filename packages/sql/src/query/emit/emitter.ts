import {
  type Batch,
  type DataType,
  DeltaError,
  field,
  isIntegral,
  type Scalar,
  structType,
} from '@siltlake/core/internal'
import { type Bound, type ColumnRef, replaceParts } from '@siltlake/expr/internal'
import type { Analysis } from '../analyze/analysis.ts'
import { type Hints, type PlanColumn, refOf } from '../analyze/plan.ts'
import type { TableScan } from '../analyze/tables.ts'
import type { Connection } from '../duck/connection.ts'
import { castSql, quoteText } from '../duck/types.ts'
import type { Parameter } from '../duck/values.ts'
import { nativeSql } from './native.ts'
import { pushedToScan } from './variant-paths.ts'

/** Rows that the generated SQL names, and that must be made ready before it runs. */
export type Source =
  | { readonly scan: TableScan; readonly hints: Hints }
  | { readonly columns: readonly PlanColumn[]; readonly batches: () => Iterable<Batch> | AsyncIterable<Batch> }

const MAX_SQL_LENGTH = 2 ** 26

/** Writes bound expressions as DuckDB's SQL. The same expression always gets the same text, as GROUP BY needs. */
export class Emitter {
  readonly analysis: Analysis
  /** The ids of the columns that the SQL so far uses. */
  readonly used = new Set<string>()
  readonly parameters: Parameter[] = []
  readonly sources = new Map<string, Source>()
  readonly #connection: Connection
  readonly #texts = new Map<number | string, string>()

  constructor(analysis: Analysis, connection: Connection) {
    this.analysis = analysis
    this.#connection = connection
  }

  emit(expr: Bound): string {
    return this.#once(this.analysis.keyOf(expr), () => this.#write(expr))
  }

  list(exprs: readonly Bound[]): string {
    return exprs.map((expr) => this.emit(expr)).join(', ')
  }

  bind(type: DataType, value: Scalar): string {
    return castSql(value === null ? 'NULL' : `$p${this.parameters.push({ type, value }) - 1}`, type)
  }

  /** The name by which the SQL reads the source. */
  source(source: Source): string {
    const name = this.analysis.newId('s')
    this.sources.set(name, source)
    return name
  }

  /** Has `expr` evaluate the whole expression, so that it keeps its conditions and its errors. */
  callback(expr: Bound): string {
    const { analysis } = this
    const inputs = new Map<number, Bound>()
    const asInput = (part: Bound): Bound | undefined => {
      const key = analysis.keyOf(part)
      const isKey = part !== expr && part.op === 'call' && analysis.groupKeys.has(key)
      if (part.op !== 'column' && !isKey) {
        const pushed = pushedToScan(part, analysis)
        return pushed && replaceParts(pushed, asInput)
      }
      inputs.set(key, part)
      return refOf({ id: `a${key}`, type: part.type })
    }
    const body = replaceParts(expr, asInput)
    const schema = structType([...inputs].map(([key, { type }]) => field(`a${key}`, type)))
    return this.#connection.callback(
      body,
      schema,
      [...inputs.values()].map((input) => this.emit(input)),
    )
  }

  #once(key: number | string, write: () => string): string {
    const text = this.#texts.get(key) ?? write()
    if (text.length > MAX_SQL_LENGTH) throw new DeltaError('LIMIT_EXCEEDED', 'An expression of the query is too large')
    this.#texts.set(key, text)
    return text
  }

  #write(expr: Bound): string {
    if (expr.op === 'column') return this.#column(expr)
    if (expr.op === 'literal') {
      const { type, value, origin } = expr
      if (value === null || origin === 'param') return this.bind(type, value)
      if (isIntegral(type) || type.kind === 'boolean') return castSql((value as number).toString(), type)
      const isInline = origin === 'text' && typeof value === 'string' && /^[ -~]*$/.test(value)
      return isInline ? castSql(quoteText(value), type) : this.bind(type, value)
    }
    const pushed = pushedToScan(expr, this.analysis)
    if (pushed) return this.emit(pushed)
    return (expr.op === 'call' && nativeSql(expr, this)) || this.callback(expr)
  }

  #column({ path: [id, ...fields] }: ColumnRef): string {
    const opaque = this.analysis.opaque.get(id)
    this.used.add(id)
    const whole = opaque ? this.#once(id, () => opaque.sql(this)) : id
    return fields.reduce((sql, name) => `struct_extract(${sql}, ${quoteText(name)})`, whole)
  }
}
