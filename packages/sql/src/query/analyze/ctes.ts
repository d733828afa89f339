import { allOf, anyOf, type Bound } from '@siltlake/expr/internal'
import type { Emitter } from '../emit/emitter.ts'
import type { CommonTable, Query } from '../syntax/ast.ts'
import { blockPlan, copyItems } from './block.ts'
import { inOrder } from './expression.ts'
import { NO_HINTS, type Plan, refOf, renamed } from './plan.ts'
import { planQuery } from './query.ts'
import type { Scope } from './scope.ts'
import { conformed, matched, planSetOperation } from './set-operations.ts'

/** A CTE is written once, after its uses, and gives the rows and columns that any of them needs. */
class Cte {
  readonly id: string
  /** The filters of each use that has been written. */
  readonly uses: (readonly Bound[])[] = []
  plan: Plan
  references = 0

  constructor(id: string, plan: Plan) {
    this.id = id
    this.plan = plan
  }

  reference({ name, columns: names }: CommonTable, { analysis }: Scope): Plan {
    this.references++
    const { columns } = this.plan
    const from: Plan = { columns, sql: (_, { filters }) => (this.uses.push(filters), this.id) }
    return renamed(blockPlan({ from, items: copyItems(columns, analysis) }), [name], names)
  }

  sql(out: Emitter): string {
    const { uses } = this
    const isWhole = uses.some(({ length }) => length === 0)
    const filters = isWhole ? [] : uses.length === 1 ? uses[0] : [anyOf(uses.map(allOf))]
    return `${this.id} AS ${this.plan.sql(out, { filters })}`
  }
}

export async function planWith(query: Query, outer: Scope): Promise<Plan> {
  let scope = outer
  const ctes = await inOrder(query.ctes ?? [], async (table) => {
    const cte = (query.recursive && (await planRecursive(table, scope))) || (await planPlain(table, scope))
    scope = naming(table, cte, scope)
    return cte
  })
  const body = await planQuery({ ...query, ctes: undefined }, scope)
  return {
    columns: body.columns,
    sql(out, hints) {
      const main = body.sql(out, hints)
      const definitions = ctes.toReversed().flatMap((cte) => (cte.uses.length > 0 ? [cte.sql(out)] : []))
      if (definitions.length === 0) return main
      return `(WITH ${query.recursive ? 'RECURSIVE ' : ''}${definitions.toReversed().join(', ')} SELECT * FROM ${main})`
    },
  }
}

function naming(table: CommonTable, cte: Cte, scope: Scope): Scope {
  return { ...scope, ctes: new Map(scope.ctes).set(table.name.toLowerCase(), () => cte.reference(table, scope)) }
}

async function planPlain({ query }: CommonTable, scope: Scope): Promise<Cte> {
  return new Cte(scope.analysis.newId('w'), await planQuery(query, scope))
}

/** Undefined unless the CTE is a UNION whose last side names it. The other sides decide its types. */
async function planRecursive(table: CommonTable, scope: Scope): Promise<Cte | undefined> {
  const { body, ctes, orderBy, limit, offset } = table.query
  if (body.kind !== 'set' || body.operator !== 'UNION' || ctes || orderBy || limit || offset) return undefined
  const anchor = await planSetOperation({ ...body, operands: body.operands.slice(0, -1) }, scope)
  const { columns } = anchor
  const cte = new Cte(scope.analysis.newId('w'), anchor)
  const last = await planQuery(body.operands[body.operands.length - 1], naming(table, cte, scope))
  if (cte.references === 0) return undefined
  const step = conformed(last, matched('UNION', last, columns.length), columns)
  cte.plan = {
    columns,
    sql(out) {
      out.list(columns.map(refOf))
      return `(SELECT * FROM ${anchor.sql(out, NO_HINTS)} UNION${body.all ? ' ALL' : ''} ${step.sql(out, NO_HINTS)})`
    },
  }
  return cte
}
