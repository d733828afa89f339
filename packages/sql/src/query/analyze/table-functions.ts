import { DeltaError, hasCode } from '@siltlake/core/internal'
import { type Bound, parseColumnPaths } from '@siltlake/expr/internal'
import { castSql, quoteName } from '../duck/types.ts'
import type { Emitter } from '../emit/emitter.ts'
import type { TableFunction } from '../syntax/ast.ts'
import { blockPlan } from './block.ts'
import { checkDuckName, unknownFunction } from './duck-functions.ts'
import { bindValue, inOrder } from './expression.ts'
import { generatorColumns, isGenerator } from './generators.ts'
import { invalidQuery, type Plan, renamed, unsupported } from './plan.ts'
import type { Scope } from './scope.ts'
import { planReference, planTableName, timeBound, versionBound } from './tables.ts'

/** The table functions of DuckDB that a restricted query may call. */
const HARMLESS = new Set(['range', 'generate_series'])

export async function planTableFunction(call: TableFunction, scope: Scope): Promise<Plan> {
  const { name } = call
  const args = await inOrder(call.args, (arg) => bindValue(arg, scope))
  if (name === 'table_changes') return planChanges(nameIn(args[0]), args.slice(1), scope)
  if (name === 'table_changes_by_path') return planChanges(pathIn(args[0]), args.slice(1), scope)
  if (name === 'read_files') throw unsupported('read_files (write csv.`path`, json.`path` or parquet.`path`)')
  // The fourth argument is a number of Spark's partitions.
  if (name === 'range' && args.length === 4) args.pop()
  if (name === 'identifier') return planIdentifier(args, scope)
  if (!isGenerator(name)) return planDuckFunction(call, args, scope)
  const items = generatorColumns(name, args, scope).map(({ name: label, expr }) => ({
    column: scope.analysis.column({ name: label, type: expr.type }),
    expr,
  }))
  return blockPlan({ items })
}

/** The dotted name in a constant string. */
function nameIn(text: Bound | undefined): string[] | undefined {
  const paths = text?.op === 'literal' && typeof text.value === 'string' ? parseColumnPaths(text.value) : []
  return paths.length === 1 ? paths[0] : undefined
}

function pathIn(text: Bound | undefined): string[] | undefined {
  return text?.op === 'literal' && typeof text.value === 'string' ? ['delta', text.value] : undefined
}

function planIdentifier(args: readonly Bound[], scope: Scope): Promise<Plan> {
  const parts = args.length === 1 ? nameIn(args[0]) : undefined
  if (!parts) throw new DeltaError('INVALID_ARGUMENT', "IDENTIFIER takes a table's name as a constant string")
  return planTableName({ kind: 'table', parts }, scope)
}

function planChanges(parts: string[] | undefined, bounds: readonly Bound[], scope: Scope): Promise<Plan> {
  if (!parts || bounds.length < 1 || bounds.length > 2) {
    const message = "table_changes takes a table's name in quotes, a first version or time, and optionally a last"
    throw new DeltaError('INVALID_ARGUMENT', message)
  }
  const [from, to] = bounds.map((bound) =>
    /^(?:string|date|timestamp)/.test(bound.type.kind) ? timeBound(bound) : versionBound(bound),
  )
  return planReference({ parts, changes: { from, to } }, scope)
}

async function planDuckFunction({ name, named }: TableFunction, args: readonly Bound[], scope: Scope): Promise<Plan> {
  const { analysis } = scope
  checkDuckName(name, analysis, HARMLESS)
  const options = await inOrder(named, async ([key, value]) => [key, await bindValue(value, scope)] as const)
  const all = [...args, ...options.map(([, value]) => value)]
  if (!HARMLESS.has(name) && all.some(({ op }) => op !== 'literal'))
    throw invalidQuery(`The arguments of ${name} must be constants`, 'NON_FOLDABLE_ARGUMENT')
  const callSql = (emit: (arg: Bound) => string): string =>
    `${name}(${[...args.map(emit), ...options.map(([key, value]) => `${quoteName(key)} := ${emit(value)}`)].join(', ')})`
  const sample = (out: Emitter): string =>
    callSql((arg) => (arg.op === 'literal' ? out.emit(arg) : castSql('NULL', arg.type)))
  const fields = await analysis
    .probe((out) => `SELECT * FROM ${sample(out)}`)
    .catch((error: unknown) =>
      Promise.reject(hasCode(error, 'UNKNOWN_FUNCTION') ? unknownFunction(name, false) : error),
    )
  const columns = fields.map((field) => analysis.column(name === 'range' ? { ...field, name: 'id' } : field))
  const stored = columns.map(({ id }) => `${id}_stored`)
  const items = columns.map(({ id, type }, at) => `${castSql(stored[at], type)} AS ${id}`)
  const alias = `${analysis.newId('t')}(${stored.join(', ')})`
  const sql = (out: Emitter): string => `(SELECT ${items.join(', ')} FROM ${callSql((arg) => out.emit(arg))} ${alias})`
  return renamed({ columns, sql }, [name])
}
