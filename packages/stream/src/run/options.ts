import { checkCount, checkOptions, type OperationOptions, type ValueStyle } from '@siltlake/core/internal'
import type { Store } from '@siltlake/storage'
import { checkChoice } from '@siltlake/write/internal'
import { invalid } from '../stream.ts'

/** How to run a stream. */
export interface RunOptions extends OperationOptions {
  /** A folder, on any store, that remembers the stream's progress. Without one, each run starts afresh. */
  readonly checkpoint?: string
  /** The store that holds the checkpoint, which is then a path in it, or a URL under it. */
  readonly checkpointStorage?: Store
  /** `continuous`, the default, waits for new commits. `availableNow` ends after those that are there at the start. */
  readonly trigger?: 'continuous' | 'availableNow'
  /** The milliseconds between looks at the sources while they have nothing new; 1,000 by default. */
  readonly pollInterval?: number
  /** Ends the run quietly once the batch at hand is done and recorded. `signal` cancels it at once, with an error. */
  readonly stopSignal?: AbortSignal
}

export interface BatchOptions<Style extends ValueStyle = ValueStyle> extends RunOptions {
  /** How a batch's `rows` and `toArray` give values; `exact` by default. */
  readonly values?: Style
}

/** The longest wait that a timer keeps to. */
const LONGEST_WAIT = 2 ** 31 - 1

export function checkMillis(name: string, value: number | undefined, least: number): void {
  checkCount(name, value, least)
  if (value !== undefined && value > LONGEST_WAIT) invalid(`${name} must be at most ${LONGEST_WAIT} milliseconds`)
}

/** `others` names the rest of this operation's options. */
export function checkRunOptions(operation: string, options: BatchOptions, others: readonly string[]): void {
  checkOptions(operation, options, [
    ...others,
    'checkpoint',
    'checkpointStorage',
    'trigger',
    'pollInterval',
    'stopSignal',
  ])
  const { checkpoint, checkpointStorage, stopSignal } = options
  checkChoice('trigger', options.trigger, ['continuous', 'availableNow'])
  checkChoice('values', options.values, ['exact', 'json'])
  checkMillis('pollInterval', options.pollInterval, 1)
  if (checkpoint !== undefined && (typeof checkpoint !== 'string' || checkpoint === ''))
    invalid('checkpoint must be the path or URL of a folder')
  if (checkpointStorage !== undefined && (checkpoint === undefined || typeof checkpointStorage?.url !== 'string'))
    invalid('checkpointStorage must be a Store, and needs a checkpoint')
  if (stopSignal !== undefined && typeof stopSignal?.aborted !== 'boolean') invalid('stopSignal must be an AbortSignal')
}
