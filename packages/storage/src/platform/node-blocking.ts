const MILLIS_PER_TURN = 4

let deadline: number | undefined

/**
 * Makes a short blocking call on a file, which costs a fraction of a queued one, unless this turn of the event loop
 * has had its share of them, as it soon has on a slow disk. Undefined then, and on failure: make the queued call instead.
 */
export function tryBlocking<Result>(call: () => Result): Result | undefined {
  const now = performance.now()
  if (deadline === undefined) {
    deadline = now + MILLIS_PER_TURN
    setImmediate(() => (deadline = undefined))
  }
  try {
    return now < deadline ? call() : undefined
  } catch {
    return undefined
  }
}
