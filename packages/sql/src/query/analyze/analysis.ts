import { type DataType, DeltaError, field, type Field, FIELD_KEYS, type StructType } from '@siltlake/core/internal'
import { type Bound, childrenOf, type ColumnRef, isDeterministic, sqlTypeName } from '@siltlake/expr/internal'
import type { Snapshot } from '@siltlake/log'
import type { Emitter } from '../emit/emitter.ts'
import type { Probe } from './duck-functions.ts'
import { idsIn, type PlanColumn, refOf } from './plan.ts'
import type { TableScan } from './tables.ts'

/** A value that only DuckDB can compute. To `expr` it looks like a column. */
export interface Opaque {
  readonly kind: 'aggregate' | 'window' | 'generator' | 'scalar' | 'subquery'
  readonly args: readonly Bound[]
  sql(out: Emitter): string
}

/** Views and CTEs that each name the one before twice would otherwise grow without bound. */
const MOST_COLUMNS = 1_000_000

/** What is known of one statement while its names and types are worked out. */
export class Analysis {
  readonly now = BigInt(Date.now()) * 1000n
  readonly restricted: boolean
  readonly signal: AbortSignal
  readonly probe: Probe
  readonly opaque = new Map<string, Opaque>()
  /** The `keyOf` every GROUP BY expression. */
  readonly groupKeys = new Set<number>()
  /** By location and the version or time that was asked for. */
  readonly snapshots = new Map<string, Snapshot<unknown>>()
  /** The scan that gives each column that comes straight from a table. */
  readonly scans = new Map<string, TableScan>()
  /** The types that the query implies for markers without values. Set only to describe a query. */
  markerTypes: Map<string, DataType> | undefined
  readonly #charColumns: Field[] = []
  readonly #opaqueIds = new Map<string, string>()
  readonly #keys = new WeakMap<Bound, number>()
  readonly #spellings = new Map<string, number>()
  #count = 0

  constructor(restricted: boolean, signal: AbortSignal, probe: Probe) {
    this.restricted = restricted
    this.signal = signal
    this.probe = probe
  }

  /** The columns whose comparisons the binder pads. */
  get charColumns(): StructType {
    return { kind: 'struct', fields: this.#charColumns }
  }

  newId(prefix = 'c'): string {
    if (++this.#count <= MOST_COLUMNS) return `${prefix}${this.#count}`
    throw new DeltaError('LIMIT_EXCEEDED', `A query, with its views, has at most ${MOST_COLUMNS} columns and relations`)
  }

  column({ name, type, metadata }: Pick<PlanColumn, 'name' | 'type' | 'metadata'>): PlanColumn {
    const id = this.newId()
    if (metadata?.[FIELD_KEYS.charType]) this.#charColumns.push(field(id, type, true, metadata))
    return { id, name, type, metadata }
  }

  /** Values with the same type, `spelling` and arguments are one value. */
  define(type: DataType, opaque: Opaque, spelling?: string): ColumnRef {
    const key = spelling && `${sqlTypeName(type)} ${spelling} ${opaque.args.map((arg) => this.keyOf(arg)).join()}`
    const id = (key && this.#opaqueIds.get(key)) || this.newId()
    if (key) this.#opaqueIds.set(key, id)
    this.opaque.set(id, opaque)
    return refOf({ id, type })
  }

  opaqueOf(expr: Bound): Opaque | undefined {
    return expr.op === 'column' ? this.opaque.get(expr.path[0]) : undefined
  }

  contains(expr: Bound, kind: Opaque['kind']): boolean {
    const opaque = this.opaqueOf(expr)
    return opaque?.kind === kind || (opaque?.args ?? childrenOf(expr)).some((child) => this.contains(child, kind))
  }

  /** Whether a condition can be tried early, on files' statistics or on rows. */
  canPrune(filter: Bound): boolean {
    return isDeterministic(filter) && ![...idsIn(filter)].some((id) => this.opaque.has(id))
  }

  /** Equal for expressions that are the same. */
  keyOf(expr: Bound): number {
    let key = this.#keys.get(expr)
    if (key !== undefined) return key
    const spelling = `${expr.op} ${sqlTypeName(expr.type)} ${ownPart(expr)} ${childrenOf(expr)
      .map((child) => this.keyOf(child))
      .join()}`
    key = this.#spellings.get(spelling) ?? this.#spellings.size
    this.#spellings.set(spelling, key)
    this.#keys.set(expr, key)
    return key
  }
}

function ownPart(expr: Bound): string {
  switch (expr.op) {
    case 'literal':
      return JSON.stringify(expr.value, (_, value: unknown) =>
        Object.is(value, -0) ? '-0' : typeof value === 'number' || typeof value === 'bigint' ? String(value) : value,
      )
    case 'column':
      return JSON.stringify(expr.path)
    case 'call':
      return `${expr.name} ${expr.lenient === true}`
    case 'variable':
      return String(expr.id)
    case 'lambda':
      return expr.variables.map(({ id }) => id).join()
  }
}
