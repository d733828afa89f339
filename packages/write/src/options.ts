import { type ConfigValues, getSetting, type Session } from '@siltlake/config/internal'
import { checkOptions, DeltaError, describeValue, type Row, type StructType } from '@siltlake/core/internal'
import type { Params } from '@siltlake/expr'
import { CHANGE_OPTIONS, type ChangeOptions, type OrderingColumns } from '@siltlake/log/internal'

export interface WriteOptions<Output = Row> extends ChangeOptions {
  /** `append` by default. Either creates a missing table. */
  readonly mode?: 'append' | 'overwrite'
  /** The partition columns of a new table. An existing table must have the same, unless `overwriteSchema`. */
  readonly partitionBy?: readonly (keyof Output & string)[]
  /** The columns that `optimize` clusters a new table by. An existing table must have the same, unless `overwriteSchema`. */
  readonly clusterBy?: OrderingColumns<keyof Output & string>
  /** The columns of a new table, in place of those of the data; checked against an existing one. A string is SQL DDL. */
  readonly schema?: StructType | string
  /** The properties of a new table. An existing table must have the same, unless `overwriteSchema`. */
  readonly properties?: ConfigValues
  /** Adds the data's new columns to the table, at any depth, and widens types if the table has type widening on. */
  readonly mergeSchema?: boolean
  /** With an overwrite of the whole table, replaces its columns and partitioning too. */
  readonly overwriteSchema?: boolean
  /** Overwrites only the rows for which this SQL predicate is true. It must be true for every new row. */
  readonly replaceWhere?: string
  /** Values for the `:name` markers in `replaceWhere`. */
  readonly params?: Params
  /** `dynamic` overwrites only the partitions that the data has rows for. */
  readonly partitionOverwriteMode?: 'static' | 'dynamic'
  /** Aims at 128 MiB files in each partition. Overrides the session and `delta.autoOptimize.optimizeWrite`. */
  readonly optimizeWrite?: boolean
}

/** What a write did, with Spark's names. */
export interface WriteMetrics {
  readonly numFiles: number
  readonly numOutputRows: number
  readonly numOutputBytes: number
  /** Of an overwrite. */
  readonly numRemovedFiles?: number
  readonly numRemovedBytes?: number
  /** Of `replaceWhere`. */
  readonly numDeletedRows?: number
  readonly numCopiedRows?: number
  readonly numAddedChangeFiles?: number
  readonly numDeletionVectorsAdded?: number
  readonly numDeletionVectorsUpdated?: number
  readonly numDeletionVectorsRemoved?: number
}

/** Which of the table's rows a write replaces. */
export type Scope = 'none' | 'table' | 'partitions' | 'predicate'

function invalid(message: string): never {
  throw new DeltaError('INVALID_ARGUMENT', message)
}

export function checkChoice(name: string, value: unknown, choices: readonly unknown[]): void {
  if (value !== undefined && !choices.includes(value))
    invalid(`${name} must be ${choices.join(' or ')}, not ${describeValue(value)}`)
}

export function checkWriteOptions(options: WriteOptions): void {
  const own = [
    'mode',
    'partitionBy',
    'clusterBy',
    'optimizeWrite',
    'schema',
    'properties',
    'mergeSchema',
    'overwriteSchema',
    'replaceWhere',
    'params',
    'partitionOverwriteMode',
  ]
  checkOptions('write', options, [...own, ...CHANGE_OPTIONS])
  const { mode, partitionBy = [], replaceWhere, partitionOverwriteMode, overwriteSchema } = options
  checkChoice('mode', mode, ['append', 'overwrite'])
  checkChoice('partitionOverwriteMode', partitionOverwriteMode, ['static', 'dynamic'])
  checkChoice('optimizeWrite', options.optimizeWrite, [true, false])
  checkChoice('mergeSchema', options.mergeSchema, [true, false])
  checkChoice('overwriteSchema', overwriteSchema, [true, false])
  if (!Array.isArray(partitionBy) || partitionBy.some((name) => typeof name !== 'string'))
    invalid('partitionBy must be an array of column names')
  if (replaceWhere !== undefined && typeof replaceWhere !== 'string')
    invalid('replaceWhere must be a SQL predicate, as a string')
  if (replaceWhere !== undefined && mode === 'append')
    invalid('replaceWhere is a kind of overwrite, so it cannot go with mode append')
  if (replaceWhere !== undefined && partitionOverwriteMode === 'dynamic')
    invalid('Give replaceWhere or a dynamic partitionOverwriteMode, not both')
  if (partitionOverwriteMode === 'dynamic' && mode !== 'overwrite')
    invalid('A dynamic partitionOverwriteMode needs mode overwrite')
}

export function scopeOf(session: Session, options: WriteOptions): Scope {
  const {
    mode,
    replaceWhere,
    partitionOverwriteMode = getSetting(session, 'spark.sql.sources.partitionOverwriteMode'),
  } = options
  let scope: Scope = 'none'
  if (replaceWhere !== undefined) scope = 'predicate'
  else if (mode === 'overwrite') scope = partitionOverwriteMode === 'dynamic' ? 'partitions' : 'table'
  if (options.overwriteSchema && scope !== 'table')
    invalid(
      'overwriteSchema needs an overwrite of the whole table: mode overwrite, with no replaceWhere and no dynamic partitionOverwriteMode',
    )
  return scope
}
