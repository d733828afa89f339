import { memoryLimit } from '@siltlake/compute/internal'
import type { Action } from '../actions/actions.ts'

/**
 * Lets one handle's commits take turns, so that they do not race each other. Each must be checked against all that went
 * before it, so while any are waiting, the commits that have been read are kept.
 */
export class CommitQueue {
  #last: Promise<unknown> = Promise.resolve()
  #waiting = 0
  #keptBytes = 0
  readonly #kept = new Map<string, readonly Action[]>()

  inTurn<T>(work: () => Promise<T>): Promise<T> {
    this.#waiting++
    const result = this.#last.then(work).finally(() => {
      if (--this.#waiting > 0) return
      this.#kept.clear()
      this.#keptBytes = 0
    })
    this.#last = result.catch(() => {})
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
