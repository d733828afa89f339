import type { FeedBound } from '@siltlake/cdf'
import { parseBound } from '@siltlake/cdf/internal'
import { checkCount } from '@siltlake/core/internal'
import type { Params } from '@siltlake/expr'
import { checkReadOptions, copyOptions } from '@siltlake/scan/internal'
import { checkChoice } from '@siltlake/write/internal'
import { invalid } from '../stream.ts'

export interface StreamChangesOptions<
  Columns extends readonly string[] | string | undefined = readonly string[] | string,
> {
  /**
   * Where a new checkpoint starts: a version, the first one committed at or after a time, or `latest` for only what
   * is yet to come. By default the table's present rows come first.
   */
  readonly from?: FeedBound
  /** The names of the columns to read, or one string that is a SQL select list. */
  readonly columns?: Columns
  /** A SQL predicate. Only rows for which it is true are read. */
  readonly where?: string
  /** Values for the `:name` markers in `where` and `columns`. */
  readonly params?: Params
  /** 1,000 by default. */
  readonly maxFilesPerBatch?: number
  /** A batch ends with the file that reaches this size. */
  readonly maxBytesPerBatch?: number
}

export interface StreamTableOptions<
  Columns extends readonly string[] | string | undefined = readonly string[] | string,
> extends StreamChangesOptions<Columns> {
  /** Passes over commits that update or delete rows, with any rows that they add, in place of failing. */
  readonly skipChangeCommits?: boolean
}

export type SourceKind = 'table' | 'changes'

/** Gives a copy, as the options are used long after the call. */
export function checkSourceOptions(kind: SourceKind, options: StreamTableOptions): StreamTableOptions {
  const name = kind === 'table' ? 'streamTable' : 'streamChanges'
  const own = ['from', 'maxFilesPerBatch', 'maxBytesPerBatch', ...(kind === 'table' ? ['skipChangeCommits'] : [])]
  checkReadOptions(name, options, own)
  if ('limit' in options && options.limit !== undefined)
    invalid(`${name} has no limit; leave the loop over its batches`)
  refuseRunOptions(name, options)
  checkCount('maxFilesPerBatch', options.maxFilesPerBatch, 1)
  checkCount('maxBytesPerBatch', options.maxBytesPerBatch, 1)
  checkChoice('skipChangeCommits', options.skipChangeCommits, [true, false])
  if (options.from !== undefined && options.from !== 'latest') parseBound('from', options.from)
  return copyOptions(options)
}

export function refuseRunOptions(name: string, options: object): void {
  const [key] =
    Object.entries(options).find(([key, value]) => value !== undefined && /^(signal|onProgress|values)$/.test(key)) ??
    []
  if (key) invalid(`${name} only describes a stream; give ${key} to the call that runs it`)
}

const USUAL_FILES = 1000

/** What is left of one batch's limits. */
export class Allowance {
  files = 0
  #bytes = 0
  readonly #options: StreamChangesOptions

  constructor(options: StreamChangesOptions) {
    this.#options = options
  }

  get spent(): boolean {
    const { maxFilesPerBatch = USUAL_FILES, maxBytesPerBatch = Infinity } = this.#options
    return this.files >= maxFilesPerBatch || this.#bytes >= maxBytesPerBatch
  }

  take({ size = 0 }: { readonly size?: number }): void {
    this.files++
    this.#bytes += size
  }
}
