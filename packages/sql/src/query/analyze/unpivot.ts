import type { DataType } from '@siltlake/core/internal'
import { anyOf, type Bound, commonType, literal, outputName, sqlTypeName } from '@siltlake/expr/internal'
import type { Labelled, Unpivot } from '../syntax/ast.ts'
import { argumentsOf } from '../syntax/calls.ts'
import { blockPlan, copyItems, type Item } from './block.ts'
import { expandColumns } from './columns.ts'
import { bindValue, checkPlace, inOrder } from './expression.ts'
import { applied, converted, idsIn, invalidQuery, type Plan, refOf, visible } from './plan.ts'
import { innerScope, type Scope } from './scope.ts'

/** What becomes one row. */
interface ValueSet {
  readonly name: string
  readonly values: readonly Bound[]
}

const STRING: DataType = { kind: 'string' }

export async function planUnpivot(unpivot: Unpivot, from: Plan, outer: Scope): Promise<Plan> {
  const { analysis } = outer
  const scope = innerScope(outer, from.columns)
  const sets = (await inOrder(unpivot.sets, (set) => bindSets(set, scope))).flat()
  const width = unpivot.values.length
  if (sets.some(({ values }) => values.length !== width))
    throw invalidQuery(`Each set of UNPIVOT must have ${width} columns`, 'UNPIVOT_VALUE_SIZE_MISMATCH')
  const used = new Set<string>()
  for (const value of sets.flatMap(({ values }) => values)) {
    checkPlace('UNPIVOT', value, scope)
    idsIn(value, used)
  }
  const unnested = (name: string, values: readonly Bound[]): Item => {
    const type = typeOfAll(values)
    const args = values.map((value) => converted(value, type))
    const expr = analysis.define(type, { kind: 'generator', args, sql: (out) => `unnest([${out.list(args)}])` })
    return { column: analysis.column({ name, type }), expr }
  }
  const kept = copyItems(
    visible(from.columns).filter(({ id }) => !used.has(id)),
    analysis,
  )
  const names = sets.map(({ name }) => literal(STRING, name))
  const cells = unpivot.values.map((name, at) =>
    unnested(
      name,
      sets.map(({ values }) => values[at]),
    ),
  )
  const rows = blockPlan({ from, items: [...kept, unnested(unpivot.name, names), ...cells] })
  if (unpivot.keepsNulls) return rows
  const where = anyOf(cells.map(({ column }) => applied('isnotnull', refOf(column))))
  return blockPlan({ from: rows, items: copyItems(rows.columns, analysis), where })
}

async function bindSets({ expr, label }: Labelled, scope: Scope): Promise<ValueSet[]> {
  const expanded = await expandColumns(expr, scope)
  if (expanded) return inOrder(expanded, async (each) => ({ ...each, values: [await bindValue(each.expr, scope)] }))
  const written = argumentsOf(expr, 'struct') ?? [expr]
  const values = await inOrder(written, (value) => bindValue(value, scope))
  return [{ name: label ?? written.map(outputName).join('_'), values }]
}

function typeOfAll(values: readonly Bound[]): DataType {
  const types = values.map(({ type }) => type)
  const other = types.find(({ kind }) => kind !== 'string' && kind !== 'void')
  if (!other || !types.some(({ kind }) => kind === 'string')) return commonType('UNPIVOT', types)
  const message = `UNPIVOT cannot put string and ${sqlTypeName(other)} in one column; cast them`
  throw invalidQuery(message, 'UNPIVOT_VALUE_DATA_TYPE_MISMATCH')
}
