import { readFileSync } from 'node:fs'
import {
  type Batch,
  type DeltaError,
  field,
  fromScalars,
  type Scalar,
  structType,
  toScalars,
} from '@siltlake/core/internal'
import { bind, evaluate, type Params, parseDataType } from '@siltlake/expr/internal'

export function fixture(name: string): string {
  return readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8')
}

/** A batch from `'name TYPE': values` pairs. */
export function batchOf(columns: Record<string, readonly Scalar[]>): Batch {
  const fields = Object.keys(columns).map((key) => field(key.split(' ')[0], parseDataType(key.slice(key.indexOf(' ')))))
  const built = Object.values(columns).map((values, at) => fromScalars(fields[at].type, values))
  return { schema: structType(fields), length: built[0]?.length ?? 1, columns: built }
}

/** Evaluates a copy of the bound expression, as a worker thread would. */
export function run(sql: string, batch = batchOf({}), params?: Params): Scalar[] {
  return toScalars(evaluate(structuredClone(bind(sql, batch.schema, { params })), batch))
}

export function errorOf(attempt: () => unknown): DeltaError {
  try {
    attempt()
  } catch (error) {
    return error as DeltaError
  }
  throw new Error('Nothing was thrown')
}

/** The rows over which Spark's answers were recorded. */
export function sparkTable(): Batch {
  const columns: { name: string; type: string; values: string[] }[] = JSON.parse(fixture('table.json'))
  return batchOf(
    Object.fromEntries(
      columns.map(({ name, type, values }) => [
        `${name} ${type}`,
        values.map((value) => run(`CAST(${value} AS ${type})`)[0]),
      ]),
    ),
  )
}
