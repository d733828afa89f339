import { type Batch, DeltaError, isIntegral, type StructType, Timestamp } from '@siltlake/core/internal'
import { type Bound, columnRef, evaluate, type Expr } from '@siltlake/expr/internal'
import type { Snapshot } from '@siltlake/log'
import type { TableSnapshot } from '@siltlake/log/internal'
import type { TableName } from '../syntax/ast.ts'
import { parseQuery } from '../syntax/parse.ts'
import { metadataType } from '../tables/row-metadata.ts'
import type { Relation, TableReference } from '../types.ts'
import type { Analysis } from './analysis.ts'
import { bindValue } from './expression.ts'
import { converted, idsIn, NO_COLUMNS, type Plan, type PlanColumn, renamed } from './plan.ts'
import { planQuery } from './query.ts'
import type { Scope } from './scope.ts'
import { sealed } from './sealed.ts'

/** One place where a query reads a table. */
export interface TableScan {
  readonly name: string
  readonly snapshot: TableSnapshot
  /** By id, what the scan can give, in the table's own names. */
  readonly definitions: Map<string, Bound>
  /** The column `_metadata`, if it has any field. */
  readonly metadata?: { readonly id: string; readonly type: StructType }
}

const MAX_VIEW_DEPTH = 100

export async function planTableName({ parts, version, timestamp }: TableName, scope: Scope): Promise<Plan> {
  const cte = parts.length === 1 ? scope.ctes.get(parts[0].toLowerCase()) : undefined
  if (cte && (version || timestamp))
    throw new DeltaError('INVALID_ARGUMENT', `${parts[0]} is a CTE, which has no versions`)
  if (cte) return cte()
  // Without its value, a marker leaves the newest version to be described.
  const given = async (expr: Expr | undefined, kind: 'long' | 'timestamp'): Promise<Bound | undefined> => {
    const bound = expr && (await bindValue(expr, scope, { kind }))
    return scope.analysis.markerTypes && bound?.op === 'literal' && bound.value === null ? undefined : bound
  }
  const [number, time] = [await given(version, 'long'), await given(timestamp, 'timestamp')]
  const reference = {
    parts,
    ...(number && { version: versionBound(number) }),
    ...(time && { timestamp: timeBound(time) }),
  }
  return planReference(reference, scope)
}

function constant(bound: Bound, kind: 'long' | 'timestamp', what: string): bigint {
  const isUsable =
    bound.type.kind === 'string' ||
    (kind === 'long' ? isIntegral(bound.type) : /^(?:date|timestamp)/.test(bound.type.kind))
  const column =
    isUsable && idsIn(bound).size === 0
      ? evaluate(converted(bound, { kind }), { schema: NO_COLUMNS, length: 1, columns: [] })
      : undefined
  if (column && (column.validity === null || (column.validity[0] & 1) === 1)) return column.values[0] as bigint
  throw new DeltaError(
    'INVALID_ARGUMENT',
    `A table's ${what} must be a constant ${kind === 'long' ? 'whole number' : kind}`,
  )
}

export function versionBound(bound: Bound): number {
  return Number(constant(bound, 'long', 'version'))
}

export function timeBound(bound: Bound): Timestamp {
  return new Timestamp(constant(bound, 'timestamp', 'time'))
}

export async function planReference(reference: TableReference, scope: Scope): Promise<Plan> {
  const { analysis } = scope
  const { parts } = reference
  const relation = await scope.resolve(reference)
  switch (relation.kind) {
    case 'snapshot':
      return renamed(scanPlan(parts.join('.'), pinned(relation.snapshot, reference, analysis), analysis), parts)
    case 'view':
      return renamed(await planView(relation, scope), parts, relation.columns)
    default: {
      const rows = relation.kind === 'rows' ? relation : relation.feed
      const columns = rows.schema.fields.map((field) => analysis.column(field))
      return renamed(
        rowsPlan(columns, () => rows.batches),
        parts,
      )
    }
  }
}

/** However often a statement names a table, it reads the version that it saw first. */
function pinned(
  snapshot: Snapshot<unknown>,
  { version, timestamp }: TableReference,
  { snapshots }: Analysis,
): TableSnapshot {
  const key = `${version === undefined && timestamp === undefined ? 'newest' : snapshot.version} ${snapshot.id} ${snapshot.location}`
  if (!snapshots.has(key)) snapshots.set(key, snapshot)
  return snapshots.get(key) as TableSnapshot
}

async function planView({ text, resolve, hidesRows }: Relation & { kind: 'view' }, scope: Scope): Promise<Plan> {
  const { analysis, constants, viewDepth } = scope
  if (viewDepth >= MAX_VIEW_DEPTH) throw new DeltaError('LIMIT_EXCEEDED', `Views nest at most ${MAX_VIEW_DEPTH} deep`)
  const inside = { analysis, resolve, constants, params: {}, ctes: new Map(), columns: [], viewDepth: viewDepth + 1 }
  const plan = await planQuery(parseQuery(text).query, inside)
  return hidesRows?.() ? sealed(plan, analysis) : plan
}

function scanPlan(name: string, snapshot: TableSnapshot, analysis: Analysis): Plan {
  const type = metadataType(snapshot, analysis.restricted)
  const metadata =
    type.fields.length > 0 ? { id: analysis.newId(), name: '_metadata', type, hidden: true, implicit: true } : undefined
  const scan: TableScan = { name, snapshot, definitions: new Map(), metadata }
  const columns = snapshot.schema.fields.map((field) => {
    const column = analysis.column(field)
    scan.definitions.set(column.id, columnRef(snapshot.schema, [field.name]))
    analysis.scans.set(column.id, scan)
    return column
  })
  return { columns: metadata ? [...columns, metadata] : columns, sql: (out, hints) => out.source({ scan, hints }) }
}

export function rowsPlan(columns: readonly PlanColumn[], batches: () => Iterable<Batch> | AsyncIterable<Batch>): Plan {
  return { columns, sql: (out) => out.source({ columns, batches }) }
}
