import { checkCount, checkMillis, checkOptions, type OperationOptions, type Row } from '@siltlake/core/internal'
import { checkChoice } from '@siltlake/write/internal'
import { SINK_OPTIONS, type SinkOptions } from '../sink-options.ts'

/** A commit starts when the buffer reaches any of the three limits, or as soon after as the one before it is done. */
export interface AppenderOptions<Output = Row> extends OperationOptions, SinkOptions<Output> {
  /** 10,000 by default. */
  readonly maxRows?: number
  /** About the size of the rows in memory; 16 MiB by default. */
  readonly maxBytes?: number
  /** The milliseconds since the oldest row came; 1,000 by default. */
  readonly maxDelay?: number
  /**
   * What a call does while four commits' worth of rows are pending: `wait` for its turn, the default, or `fail` at
   * once with a retryable `LIMIT_EXCEEDED`.
   */
  readonly whenFull?: 'wait' | 'fail'
}

export type Limits = Required<Pick<AppenderOptions, 'maxRows' | 'maxBytes' | 'maxDelay' | 'whenFull'>>

export function limitsOf(options: AppenderOptions): Limits {
  checkOptions('appender', options, [...SINK_OPTIONS, 'maxRows', 'maxBytes', 'maxDelay', 'whenFull'])
  const { maxRows = 10_000, maxBytes = 16 * 2 ** 20, maxDelay = 1000, whenFull = 'wait' } = options
  checkCount('maxRows', maxRows, 1)
  checkCount('maxBytes', maxBytes, 1)
  checkMillis('maxDelay', maxDelay)
  checkChoice('whenFull', whenFull, ['wait', 'fail'])
  return { maxRows, maxBytes, maxDelay, whenFull }
}
