import { checkMillis, checkOptions, type OperationOptions, type ValueStyle } from '@siltlake/core/internal'
import {
  checkCheckpointOptions,
  checkChoice,
  CHECKPOINT_OPTIONS,
  type CheckpointOptions,
} from '@siltlake/write/internal'
import { invalid } from '../stream.ts'

/** How to run a stream. */
export interface StreamOptions extends OperationOptions, CheckpointOptions {
  /** A folder, on any store, that remembers the stream's progress. Without one, each run starts afresh. */
  readonly checkpoint?: string
  /** `continuous`, the default, waits for new commits. `availableNow` ends after those that are there at the start. */
  readonly trigger?: 'continuous' | 'availableNow'
  /** The milliseconds between looks at the sources while they have nothing new; 1,000 by default. */
  readonly pollInterval?: number
  /** Ends the run quietly once the batch at hand is done and recorded. `signal` cancels it at once, with an error. */
  readonly stopSignal?: AbortSignal
}

export interface MicroBatchOptions<Style extends ValueStyle = ValueStyle> extends StreamOptions {
  /** How a batch's `rows` and `toArray` give values; `exact` by default. */
  readonly values?: Style
}

/** `others` names the rest of this operation's options. */
export function checkRunOptions(operation: string, options: MicroBatchOptions, others: readonly string[]): void {
  checkOptions(operation, options, [...others, ...CHECKPOINT_OPTIONS, 'trigger', 'pollInterval', 'stopSignal'])
  checkCheckpointOptions(options)
  const { stopSignal } = options
  checkChoice('trigger', options.trigger, ['continuous', 'availableNow'])
  checkChoice('values', options.values, ['exact', 'json'])
  checkMillis('pollInterval', options.pollInterval, 1)
  if (stopSignal !== undefined && typeof stopSignal?.aborted !== 'boolean') invalid('stopSignal must be an AbortSignal')
}
