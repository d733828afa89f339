import { type Batch, batchBytes, checkCount, type Column } from '@siltlake/core/internal'
import { platform } from '#platform'

const MOST_BY_DEFAULT = 2 ** 30
/** What the objects around one column of a small batch cost. */
const COLUMN_OVERHEAD = 600

/** What it costs to keep a batch: its buffers, and the objects around them, which count in a small one. */
export function heldBytes(batch: Batch): number {
  const count = (columns: readonly Column[]): number =>
    columns.reduce((sum, { children }) => sum + 1 + count(children), 0)
  return batchBytes(batch) + count(batch.columns) * COLUMN_OVERHEAD
}

let limit: number | undefined
let reserved = 0

/** A reader that is dropped halfway, without being closed, never releases its share. */
const abandoned = new FinalizationRegistry<{ bytes: number }>((share) => (reserved -= share.bytes))

/** The process's budget in bytes: as set, or half of what the container allows and at most 1 GiB. */
export function memoryLimit(): number {
  return (limit ??= Math.min(MOST_BY_DEFAULT, Math.floor(platform.totalMemory() / 2)))
}

/** Sets the budget for the whole process; undefined restores the default. */
export function setMemoryLimit(bytes: number | undefined): void {
  checkCount('The memory limit', bytes, 1)
  limit = bytes
}

/**
 * One operation's share of the budget. Nothing waits for memory, so operations that feed each other cannot deadlock:
 * when the budget is spent, an operation stops reading ahead or spills, and goes on with the least that it needs.
 */
export class Reservation {
  readonly #share = { bytes: 0 }

  constructor() {
    abandoned.register(this, this.#share)
  }

  get bytes(): number {
    return this.#share.bytes
  }

  /** Takes memory if the budget has it. Half of the budget is kept for working copies and uncollected garbage. */
  tryGrow(bytes: number): boolean {
    if (reserved + bytes > memoryLimit() / 2) return false
    this.grow(bytes)
    return true
  }

  /** Takes memory that the operation cannot do without. */
  grow(bytes: number): void {
    this.#share.bytes += bytes
    reserved += bytes
  }

  shrink(bytes: number): void {
    this.grow(-Math.min(bytes, this.#share.bytes))
  }

  release(): void {
    this.shrink(this.#share.bytes)
  }
}
