const MILLIS_PER_TURN = 4
/** Calls that take longer than this on average are waiting for a disk, and so are better queued, many at once. */
const SLOW_CALL_MILLIS = 0.25

/** The blocking calls of this turn of the event loop. */
let turn: { readonly deadline: number; readonly ended: Promise<void>; millis: number; calls: number } | undefined

/**
 * Makes a short blocking call on a file, which costs a fraction of a queued one. Once a turn of the event loop has run
 * long, the call waits for the next. Undefined on a slow disk, and on failure: make the queued call instead.
 */
export async function tryBlocking<Result>(call: () => Result): Promise<Result | undefined> {
  while (turn && performance.now() >= turn.deadline) {
    if (turn.millis > turn.calls * SLOW_CALL_MILLIS) return undefined
    await turn.ended
  }
  const start = performance.now()
  const current = (turn ??= { deadline: start + MILLIS_PER_TURN, ended: endOfTurn(), millis: 0, calls: 0 })
  try {
    return call()
  } catch {
    return undefined
  } finally {
    current.millis += performance.now() - start
    current.calls++
  }
}

function endOfTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(() => resolve((turn = undefined))))
}
