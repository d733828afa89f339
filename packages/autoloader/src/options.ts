import type { ConfigValues } from '@siltlake/config'
import { checkCount, checkMillis, checkOptions, DeltaError, sameName, type StructType } from '@siltlake/core/internal'
import type { Params, SelectItem } from '@siltlake/expr/internal'
import type { ReadFilesOptions } from '@siltlake/formats'
import { checkChoice, checkReadOptions, READ_OPTIONS } from '@siltlake/formats/internal'
import type { OrderingColumns } from '@siltlake/log'
import type { Store } from '@siltlake/storage'
import type { WriteOptions } from '@siltlake/write'
import {
  checkCheckpointOptions,
  CHECKPOINT_OPTIONS,
  type CheckpointOptions,
  checkWriteOptions,
} from '@siltlake/write/internal'

/** Which files to load and how. The options of `readFiles` say how to read them. */
export interface LoadFilesOptions extends Omit<ReadFilesOptions, 'schema'>, CheckpointOptions {
  /** The store that holds the folder. The folder is then a path in it, or a URL under it. */
  readonly storage?: Store
  /** Loads only files that match. A glob with a slash is matched against the path in the folder, and others against the name. */
  readonly glob?: string | readonly string[]
  /** Loads the files that match once more, or all files with `true`. Their earlier rows stay in the table. */
  readonly reload?: boolean | string | readonly string[]
  /** The path or URL of the folder that records what has been loaded; by default `_silt/load` in the table. */
  readonly checkpoint?: string
  /** The types of some columns, in place of inferring them. A string is SQL DDL. */
  readonly schemaHints?: StructType | string
  /** What happens to a column that the table lacks; `add` by default. */
  readonly newColumns?: 'add' | 'rescue' | 'refuse'
  /** The column for values that do not fit, as JSON; `_rescued_data` by default. With `false`, they are errors. */
  readonly rescuedColumn?: string | false
  /** Whether a file that cannot be read stops the load, which is the default, or is set aside with a warning. */
  readonly corruptFiles?: 'stop' | 'skip'
  /** A column for the path of each row's file. */
  readonly fileNameColumn?: string
  /** Loads each whole record as one VARIANT, into this column. */
  readonly variantColumn?: string
  /** The most files in one commit; 1000 by default. */
  readonly maxFilesPerBatch?: number
  /** The most bytes of files in one commit, unless one file is larger; 512 MiB by default. */
  readonly maxBytesPerBatch?: number
  /** For how many milliseconds a file must have stayed unchanged: by default 2000 on a local disk, and 0 elsewhere. */
  readonly settleTime?: number
  /** Of a new table, as in `write`. */
  readonly partitionBy?: readonly string[]
  readonly clusterBy?: OrderingColumns
  readonly properties?: ConfigValues
  /** As in `write`. */
  readonly optimizeWrite?: boolean
  /** Text to keep with each commit. */
  readonly userMetadata?: string
}

/** How to keep loading. */
export interface WatchFilesOptions extends LoadFilesOptions {
  /** The milliseconds between two listings of the folder; 1000 by default. */
  readonly pollInterval?: number
  /** Ends the loop quietly once the batch at hand has committed. `signal` cancels it at once, with an error. */
  readonly stopSignal?: AbortSignal
}

export interface Select {
  readonly items: readonly SelectItem[]
  readonly params: Params
}

/** What COPY INTO adds. */
export interface LoaderOptions extends WatchFilesOptions {
  /** Loads just these files, by their paths in the folder. */
  readonly files?: readonly string[]
  /** A glob for the whole of a file's path in the folder. */
  readonly pattern?: string
  /** Computes the table's columns from those of the files. */
  readonly select?: Select
}

/** What a load, or one batch of it, did. */
export interface LoadMetrics {
  readonly numBatches: number
  readonly numLoadedFiles: number
  /** Those that were set aside as corrupt. */
  readonly numSkippedFiles: number
  readonly numOutputRows: number
  /** The rows with a value in the rescued column. */
  readonly numRescuedRows: number
}

const READING = READ_OPTIONS.filter((name) => name !== 'schema')
const COLUMN_OPTIONS = ['rescuedColumn', 'fileNameColumn', 'variantColumn'] as const

const WRITING = ['partitionBy', 'clusterBy', 'properties', 'optimizeWrite', 'userMetadata'] as const

export const LOAD_OPTIONS = [
  ...READING,
  ...COLUMN_OPTIONS,
  ...CHECKPOINT_OPTIONS,
  ...WRITING,
  'storage',
  'glob',
  'reload',
  'schemaHints',
  'newColumns',
  'corruptFiles',
  'maxFilesPerBatch',
  'maxBytesPerBatch',
  'settleTime',
]

export function readOptionsOf(options: LoadFilesOptions): ReadFilesOptions {
  return Object.fromEntries(Object.entries(options).filter(([name]) => name === 'signal' || READING.includes(name)))
}

export function writeOptionsOf(options: LoadFilesOptions): WriteOptions {
  return Object.fromEntries([...WRITING, 'signal' as const, 'onProgress' as const].map((name) => [name, options[name]]))
}

export function rescuedColumnOf({ rescuedColumn = '_rescued_data', select }: LoaderOptions): string | undefined {
  return rescuedColumn === false || select ? undefined : rescuedColumn
}

export function invalid(message: string): never {
  throw new DeltaError('INVALID_ARGUMENT', message)
}

export function checkLoadOptions(operation: string, options: WatchFilesOptions, known: readonly string[]): void {
  checkOptions(operation, options, known)
  checkReadOptions(readOptionsOf(options))
  checkWriteOptions(writeOptionsOf(options))
  checkCheckpointOptions(options)
  const { newColumns = 'add', corruptFiles = 'stop', rescuedColumn, stopSignal } = options
  checkChoice('newColumns', newColumns, ['add', 'rescue', 'refuse'])
  checkChoice('corruptFiles', corruptFiles, ['stop', 'skip'])
  checkCount('maxFilesPerBatch', options.maxFilesPerBatch, 1)
  checkCount('maxBytesPerBatch', options.maxBytesPerBatch, 1)
  checkMillis('settleTime', options.settleTime)
  checkMillis('pollInterval', options.pollInterval, 1)
  if (stopSignal !== undefined && typeof stopSignal?.aborted !== 'boolean') invalid('stopSignal must be an AbortSignal')
  if (newColumns === 'rescue' && rescuedColumn === false)
    invalid('New columns cannot be rescued without a rescuedColumn')
  const names: string[] = []
  for (const option of COLUMN_OPTIONS) {
    const name = option === 'rescuedColumn' ? rescuedColumnOf(options) : options[option]
    if (name === undefined) continue
    if (typeof name !== 'string' || name === '') invalid(`${option} must be the name of a column`)
    if (names.some((other) => sameName(name, other)))
      invalid(`${COLUMN_OPTIONS.join(', ')} must name different columns`)
    names.push(name)
  }
}
