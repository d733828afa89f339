import { DeltaError, pause, throwIfAborted } from '@siltlake/core/internal'

const ATTEMPTS = 8
const FIRST_PAUSE = 20

/** For work that does no harm when it is done twice, such as a change with a `txn`. */
export async function withRetries<Result>(
  work: () => Promise<Result>,
  mayRetry: (error: unknown) => boolean,
  signal: AbortSignal | undefined,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work()
    } catch (error) {
      if (attempt === ATTEMPTS || !mayRetry(error)) throw error
    }
    await pause(Math.random() * FIRST_PAUSE * 2 ** attempt, signal)
    throwIfAborted(signal)
  }
}

export function isRetryable(error: unknown): boolean {
  return error instanceof DeltaError && error.retryable
}
