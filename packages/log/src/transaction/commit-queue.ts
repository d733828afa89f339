import { memoryLimit } from '@siltlake/compute/internal'
import { throwIfAborted } from '@siltlake/core/internal'
import type { Action } from '../actions/actions.ts'

/**
 * Lets the commits to one log take turns, so that they do not race each other. Each must be checked against all that went
 * before it, so while any are waiting, the commits that have been read are kept.
 */
export class CommitQueue {
  #last: Promise<unknown> = Promise.resolve()
  #waiting = 0
  #keptBytes = 0
  readonly #kept = new Map<string, readonly Action[]>()

  /** The signal ends the wait. Work that has begun sees to it itself. */
  inTurn<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    this.#waiting++
    const before = this.#last
    const result = waitFor(before, signal)
      .then(work)
      .finally(() => {
        if (--this.#waiting > 0) return
        this.#kept.clear()
        this.#keptBytes = 0
      })
    this.#last = before.then(() => result).catch(() => {})
    return result
  }

  remember(tableId: string, version: number, actions: readonly Action[], bytes: number): void {
    if (this.#keptBytes + bytes > memoryLimit() / 16) return
    this.#keptBytes += bytes
    this.#kept.set(`${version} ${tableId}`, actions)
  }

  recall(tableId: string, version: number): readonly Action[] | undefined {
    return this.#kept.get(`${version} ${tableId}`)
  }
}

async function waitFor(turn: Promise<unknown>, signal: AbortSignal | undefined): Promise<void> {
  throwIfAborted(signal)
  await new Promise<unknown>((resolve) => {
    signal?.addEventListener('abort', resolve, { once: true })
    void turn.then(resolve).then(() => signal?.removeEventListener('abort', resolve))
  })
  throwIfAborted(signal)
}
