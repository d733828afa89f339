import type { StoredRows } from '@siltlake/compute/internal'
import {
  DeltaError,
  type Field,
  findField,
  formatPath,
  sameName,
  someType,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { identityOf, type TableTransaction } from '@siltlake/log/internal'
import type { TableDefinition } from '@siltlake/write/internal'
import { assignedPath, bindAssignments, type Members, stored } from '../clauses/assignments.ts'
import { type Clause, isGenerated } from '../clauses/clause.ts'
import { Scope, type Side } from '../clauses/scope.ts'
import { type JoinCondition, splitCondition } from './join-condition.ts'
import { actionOf, type ClauseOptions, clausesOf, type MergeOptions } from './options.ts'
import { omissionColumn } from './source.ts'

/** A merge, bound to one version of the table. */
export interface MergePlan {
  readonly scope: Scope
  readonly source: StoredRows
  readonly on: JoinCondition
  readonly matched: readonly Clause[]
  readonly notMatched: readonly Clause[]
  readonly bySource: readonly Clause[]
}

export interface PlanInput {
  readonly source: StoredRows
  /** The source's columns, without the hidden ones. */
  readonly columns: StructType
  /** The table's columns before the merge added any. */
  readonly before: StructType
  readonly evolves: boolean
  /** The actions in which `*` passes over columns that the source lacks. */
  readonly mayLack: readonly string[]
}

export function planMerge(txn: TableTransaction, options: MergeOptions, input: PlanInput): MergePlan {
  const { targetAlias = 't', sourceAlias = 's', params } = options
  const { source, columns, before, evolves } = input
  const scope = new Scope(
    { alias: targetAlias, schema: txn.layout.schema, visible: before },
    { alias: sourceAlias, schema: source.schema, visible: columns },
    { params, now: BigInt(Date.now()) * 1000n },
  )
  const bindAll = (clauses: readonly ClauseOptions[] | undefined, ...sides: Side[]): Clause[] =>
    (clauses ?? []).map((clause) => {
      const action = actionOf(clause)
      const condition = clause.where === undefined ? undefined : scope.condition(clause.where, sides)
      if (action === 'delete') return { action, condition, values: [] }
      const given = clause[action] ?? {}
      const values =
        given === '*' ? bindStar(scope, action, input) : bindAssignments(scope, given, { action, sides, evolves })
      return { action, condition, values }
    })
  return {
    scope,
    source,
    on: splitCondition(scope, scope.condition(options.on, ['target', 'source'])),
    matched: bindAll(options.whenMatched, 'target', 'source'),
    notMatched: bindAll(options.whenNotMatched, 'source'),
    bySource: bindAll(options.whenNotMatchedBySource, 'target'),
  }
}

function bindStar(
  scope: Scope,
  action: 'update' | 'insert',
  { source, columns, evolves, mayLack }: PlanInput,
): Members {
  return scope.target.schema.fields.map((field) => {
    const { name, type } = field
    if (action === 'update' && identityOf(field)) return undefined
    if (findField(columns, name)) {
      const omission = findField(source.schema, omissionColumn(name))
      return {
        expr: stored(scope.column('source', name), type, [name], evolves),
        keepsRest: true,
        omittedWhen: omission && scope.column('source', omission.name),
      }
    }
    if (evolves || mayLack.includes(action) || isGenerated(field) || identityOf(field)) return undefined
    const column = formatPath([name])
    const message = `${action}: '*' needs the column ${column}, which the source lacks; name the columns to ${action}, or pass mergeSchema`
    throw new DeltaError('SCHEMA_MISMATCH', message, { column })
  })
}

/** The parts of the source that the table's schema follows: all with a `*`, and otherwise those named like a column assigned. */
export function assignedColumns(options: MergeOptions, target: StructType, source: StructType): StructType {
  const given = clausesOf(options).map((clause) => clause.update ?? clause.insert ?? {})
  if (given.includes('*')) return source
  const keys = given.flatMap((values) => Object.keys(values))
  const { targetAlias = 't' } = options
  return along(
    source,
    keys.map((key) => assignedPath(key, [target, source], targetAlias)),
  )
}

function along(struct: StructType, paths: readonly (readonly string[])[]): StructType {
  return structType(
    struct.fields.flatMap((field): Field[] => {
      const rests = paths.filter(([first]) => sameName(first, field.name)).map((path) => path.slice(1))
      if (rests.some((rest) => rest.length === 0)) return [field]
      return rests.length > 0 && field.type.kind === 'struct' ? [{ ...field, type: along(field.type, rests) }] : []
    }),
  )
}

/** Creates or evolves the table to hold these columns. */
export function follow(definition: TableDefinition, columns: StructType): void {
  const schema = definition.merged(columns)
  const isUntyped = (field: Field | undefined): boolean =>
    field !== undefined && someType(field.type, ({ kind }) => kind === 'void')
  const known = definition.schema
  const untyped = schema.fields.find((field) => isUntyped(field) && !isUntyped(known && findField(known, field.name)))
  if (untyped) {
    const column = formatPath([untyped.name])
    const message = `The column ${column} has no value to take a type from; give the table a schema`
    throw new DeltaError('INVALID_SCHEMA', message, { column })
  }
  definition.adopt(schema)
}
