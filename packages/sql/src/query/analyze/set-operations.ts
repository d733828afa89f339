import { sameName } from '@siltlake/core/internal'
import { type Bound, commonType, literal } from '@siltlake/expr/internal'
import type { SetOperation } from '../syntax/ast.ts'
import { unionAll } from '../tables/read-table.ts'
import { blockPlan } from './block.ts'
import { inOrder } from './expression.ts'
import { converted, invalidQuery, type Plan, type PlanColumn, refOf } from './plan.ts'
import { planQuery } from './query.ts'
import type { Scope } from './scope.ts'
import { checkComparable } from './select.ts'

export async function planSetOperation(operation: SetOperation, scope: Scope): Promise<Plan> {
  const { operator, all, byName } = operation
  const operands = await inOrder(operation.operands, (query) => planQuery(query, scope))
  const names = byName ? allNames(operands) : operands[0].columns.map(({ name }) => name)
  const rows = operands.map((operand) =>
    byName ? matchedByName(operand, names) : matched(operator, operand, names.length),
  )
  const columns = names.map((name, at) =>
    scope.analysis.column({
      name,
      type: commonType(
        operator,
        rows.map((row) => row[at].type),
      ),
    }),
  )
  const isAppend = operator === 'UNION' && all
  if (!isAppend) for (const { type } of columns) checkComparable(operator, type)
  const branches = operands.map((from, at) => conformed(from, rows[at], columns))
  return {
    columns,
    sql(out, hints) {
      if (!isAppend) for (const { id } of columns) out.used.add(id)
      const parts = branches.map((branch) => branch.sql(out, isAppend ? hints : { filters: hints.filters }))
      return `(${isAppend ? unionAll(parts) : parts.join(` ${operator}${all ? ' ALL' : ''} `)})`
    },
  }
}

/** A relation that gives `values`, converted, as `columns`. */
export function conformed(from: Plan, values: readonly Bound[], columns: readonly PlanColumn[]): Plan {
  return blockPlan({ from, items: columns.map((column, at) => ({ column, expr: converted(values[at], column.type) })) })
}

export function matched(operator: string, { columns }: Plan, width: number): Bound[] {
  if (columns.length === width) return columns.map(refOf)
  throw invalidQuery(`The sides of ${operator} have ${width} and ${columns.length} columns`, 'NUM_COLUMNS_MISMATCH')
}

function allNames(operands: readonly Plan[]): string[] {
  const names = operands.flatMap(({ columns }) => columns.map(({ name }) => name))
  return names.filter((name, at) => names.findIndex((other) => sameName(other, name)) === at)
}

function matchedByName({ columns }: Plan, names: readonly string[]): Bound[] {
  return names.map((name) => {
    const found = columns.filter((column) => sameName(column.name, name))
    if (found.length > 1) throw invalidQuery(`BY NAME cannot match two columns named ${name}`, 'AMBIGUOUS_REFERENCE')
    return found.length === 1 ? refOf(found[0]) : literal({ kind: 'void' }, null)
  })
}
