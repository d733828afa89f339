import { checkOptions, isRecord, type JsonObject, type Row, sameName } from '@siltlake/core/internal'
import type { Params } from '@siltlake/expr'
import {
  type Assignments,
  checkAssignments,
  checkChangeOptions,
  checkFlag,
  checkWhere,
  invalid,
  type RowChangeOptions,
} from '../options.ts'

/** What to do with a table row that a source row matches. `*` takes every column from the source's of that name. */
export type MatchedClause<Output = Row> =
  | { readonly where?: string; readonly update: '*' | Assignments<Output>; readonly delete?: never }
  | { readonly where?: string; readonly delete: true; readonly update?: never }

/** What to do with a source row that matches no table row. Its SQL sees only the source. */
export interface NotMatchedClause<Output = Row> {
  readonly where?: string
  readonly insert: '*' | Assignments<Output>
}

/** What to do with a table row that no source row matches. Its SQL sees only the table. */
export type NotMatchedBySourceClause<Output = Row> =
  | { readonly where?: string; readonly update: Assignments<Output>; readonly delete?: never }
  | { readonly where?: string; readonly delete: true; readonly update?: never }

/** The options of `merge`. In each list, the first clause whose `where` is true takes the row. */
export interface MergeOptions<Output = Row> extends RowChangeOptions {
  /** The SQL predicate by which source rows match table rows, such as `t.id = s.id`. */
  readonly on: string
  readonly whenMatched?: readonly MatchedClause<Output>[]
  readonly whenNotMatched?: readonly NotMatchedClause<Output>[]
  readonly whenNotMatchedBySource?: readonly NotMatchedBySourceClause<Output>[]
  /** Adds the source's columns that a clause assigns and the table lacks, and lets `*` leave out others. */
  readonly mergeSchema?: boolean
  /** Values for the `:name` markers in the SQL. */
  readonly params?: Params
  /** What the SQL calls the table; `t` by default. */
  readonly targetAlias?: string
  /** What the SQL calls the source; `s` by default. */
  readonly sourceAlias?: string
}

/** Any clause. */
export interface ClauseOptions {
  readonly where?: string
  readonly update?: '*' | Assignments
  readonly insert?: '*' | Assignments
  readonly delete?: true
}

const ACTIONS = {
  whenMatched: ['update', 'delete'],
  whenNotMatched: ['insert'],
  whenNotMatchedBySource: ['update', 'delete'],
} as const

type ListName = keyof typeof ACTIONS

const LISTS = Object.keys(ACTIONS) as ListName[]

export function checkMergeOptions(options: MergeOptions): void {
  checkChangeOptions('merge', options, ['on', ...LISTS, 'mergeSchema', 'params', 'targetAlias', 'sourceAlias'])
  const { on, targetAlias = 't', sourceAlias = 's' } = options
  if (typeof on !== 'string') invalid(`merge needs on, a SQL predicate such as 't.id = s.id'`)
  checkFlag('mergeSchema', options.mergeSchema)
  if (
    [targetAlias, sourceAlias].some((alias) => typeof alias !== 'string' || !alias) ||
    sameName(targetAlias, sourceAlias)
  )
    invalid('targetAlias and sourceAlias must be two different names')
  for (const list of LISTS) checkClauses(list, options[list] ?? [])
  if (clausesOf(options).length === 0) invalid(`merge needs a clause in at least one of ${LISTS.join(', ')}`)
}

function checkClauses(list: ListName, clauses: readonly ClauseOptions[]): void {
  if (!Array.isArray(clauses) || !clauses.every(isRecord)) invalid(`${list} must be an array of clauses`)
  clauses.forEach((clause: ClauseOptions, index) => {
    checkOptions(`A clause of ${list}`, clause, ['where', ...ACTIONS[list]])
    checkWhere(clause)
    const [action, another] = ACTIONS[list].filter((name) => clause[name] !== undefined)
    if (!action || another) invalid(`Each clause of ${list} needs exactly one action: ${ACTIONS[list].join(' or ')}`)
    if (action === 'delete' && clause.delete !== true) invalid('delete can only be true')
    if (action !== 'delete' && (clause[action] !== '*' || list === 'whenNotMatchedBySource'))
      checkAssignments(`${action} of ${list}`, clause[action])
    if (clause.where === undefined && index < clauses.length - 1)
      invalid(`Only the last clause of ${list} may lack a where, as no row would reach those after it`)
  })
}

export function clausesOf(options: MergeOptions): ClauseOptions[] {
  return LISTS.flatMap((list): readonly ClauseOptions[] => options[list] ?? [])
}

export function actionOf(clause: ClauseOptions): 'update' | 'insert' | 'delete' {
  return clause.delete ? 'delete' : clause.update ? 'update' : 'insert'
}

/** A merge as Spark describes it in a table's history. */
export function parametersOf(options: MergeOptions): JsonObject {
  const describe = (clauses: readonly ClauseOptions[] = []): JsonObject[] =>
    clauses.map((clause) => ({ predicate: clause.where, actionType: actionOf(clause) }))
  return {
    predicate: [options.on],
    matchedPredicates: describe(options.whenMatched),
    notMatchedPredicates: describe(options.whenNotMatched),
    notMatchedBySourcePredicates: describe(options.whenNotMatchedBySource),
  }
}
