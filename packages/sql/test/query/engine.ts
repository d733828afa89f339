import { DeltaError, rowReader, type Scalar, toScalars } from '@siltlake/core/internal'
import { deltaTable } from '@siltlake/log'
import { afterAll } from 'vitest'
import { createQueryEngine } from '../../src/query/engine.ts'
import type { QueryContext, Relation, Resolver } from '../../src/query/types.ts'

export const engine = createQueryEngine()
afterAll(() => engine.close())

/** A table is a location, a handle, rows, or a view's text. */
export type Tables = Record<string, any>

export function resolverOf(tables: Tables): Resolver {
  const resolve: Resolver = async ({ parts, version, timestamp }): Promise<Relation> => {
    const found = tables[parts.join('.')]
    if (!found) throw new DeltaError('TABLE_NOT_FOUND', `No table ${parts.join('.')}`)
    if (typeof found === 'object' && 'view' in found) return { kind: 'view', text: found.view, resolve }
    if (typeof found === 'object' && 'columns' in found) return { kind: 'rows', schema: found.schema, batches: [found] }
    const table = typeof found === 'string' ? deltaTable(found) : found
    return { kind: 'snapshot', snapshot: await table.snapshot({ version, timestamp }) }
  }
  return resolve
}

/** Rows as arrays of JSON values. */
export async function rowsOf(text: string, tables: Tables = {}, context: Partial<QueryContext> = {}): Promise<any[][]> {
  const rows: any[][] = []
  for await (const batch of (await engine.run(text, { resolve: resolverOf(tables), ...context })).batches) {
    const fields = batch.schema.fields.map((field, at) => ({ ...field, name: `c${at}` }))
    const read = rowReader({ ...batch, schema: { ...batch.schema, fields } }, 'json')
    for (let row = 0; row < batch.length; row++) rows.push(Object.values(read(row)))
  }
  return rows
}

/** Columns of exact scalars. */
export async function columnsOf(
  text: string,
  tables: Tables,
  context: Partial<QueryContext> = {},
): Promise<Scalar[][]> {
  const { schema, batches } = await engine.run(text, { resolve: resolverOf(tables), ...context })
  const columns = schema.fields.map((): Scalar[] => [])
  for await (const batch of batches) batch.columns.forEach((column, at) => columns[at].push(...toScalars(column)))
  return columns
}
