import { checkCount, checkOptions, DeltaError, isRecord, type Row } from '@siltlake/core/internal'
import { CHANGE_OPTIONS, type ChangeOptions } from '@siltlake/log/internal'

/** What every change of rows accepts. */
export interface RowChangeOptions extends ChangeOptions {
  /** Counts the rows that would change, and writes nothing. */
  readonly dryRun?: boolean
  /** How often to run again on the newest version after a conflict. 0 by default. */
  readonly retries?: number
}

/** A SQL expression, or `DEFAULT`, for each column that gets a value. `a.b` is a field of a struct. */
export type Assignments<Output = Row> = string extends keyof Output
  ? Readonly<Record<string, string>>
  : { readonly [Key in keyof Output & string as Key | `${Key}.${string}`]?: string }

export function invalid(message: string): never {
  throw new DeltaError('INVALID_ARGUMENT', message)
}

export function checkChangeOptions(operation: string, options: RowChangeOptions, own: readonly string[]): void {
  checkOptions(operation, options, [...own, 'dryRun', 'retries', ...CHANGE_OPTIONS])
  checkCount('retries', options.retries)
  checkFlag('dryRun', options.dryRun)
  if (options.retries && options.readSnapshot)
    invalid('retries cannot go with readSnapshot, as a new attempt would rest on a read that is out of date')
}

export function checkFlag(name: string, value: unknown): void {
  if (value !== undefined && typeof value !== 'boolean') invalid(`${name} must be true or false`)
}

/** A `where` that is present but undefined is more likely a slip than a wish to change every row. */
export function checkWhere(options: { readonly where?: unknown }): void {
  if (Object.hasOwn(options, 'where') && typeof options.where !== 'string')
    invalid('where must be a SQL predicate, as a string; to change every row, leave it out')
}

export function checkAssignments(name: string, values: unknown): void {
  const given = isRecord(values) ? Object.entries(values) : []
  if (given.length === 0) invalid(`${name} must be an object with a SQL expression for at least one column`)
  for (const [column, sql] of given) {
    if (typeof sql !== 'string')
      invalid(`The value for ${column} in ${name} must be SQL, as a string; pass other values as params`)
  }
}
