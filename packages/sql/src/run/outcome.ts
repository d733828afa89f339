import { type Batch, batchFromRows, type StructType, type Warning } from '@siltlake/core/internal'
import type { ChangeResult } from '@siltlake/log'
import type { Statement, StatementOf } from '../syntax/statements.ts'
import type { SqlDescription } from '../types.ts'
import type { StatementContext } from './context.ts'

/** What running a statement gave. */
export interface Outcome {
  readonly schema?: StructType
  readonly batches?: Iterable<Batch> | AsyncIterable<Batch>
  /** Present when the batches stream, and can be read only once. */
  close?(): Promise<void>
  readonly warnings?: readonly Warning[]
  readonly version?: number
  readonly metrics?: Readonly<Record<string, number>>
  readonly affectedRows?: number
}

export interface Handler<Kind extends Statement['kind']> {
  /** Those of the result, where they are always the same. */
  readonly columns?: StructType
  describe?(statement: StatementOf<Kind>, context: StatementContext): Promise<Partial<SqlDescription>>
  run(statement: StatementOf<Kind>, context: StatementContext): Promise<Outcome>
}

export function records(schema: StructType, rows: readonly object[]): Outcome {
  return { schema, batches: rows.length > 0 ? [batchFromRows(schema, rows as Record<string, unknown>[])] : [] }
}

export function changed({ version, metrics, warnings }: ChangeResult<object>, affectedRows?: number): Outcome {
  return { version, metrics: metrics as Record<string, number>, warnings, affectedRows }
}

/** A statement that gives a few rows of fixed columns. */
export function listing<Kind extends Statement['kind']>(
  columns: StructType,
  rows: (statement: StatementOf<Kind>, context: StatementContext) => Promise<readonly object[]>,
): Handler<Kind> {
  return { columns, run: async (statement, context) => records(columns, await rows(statement, context)) }
}
