import { Reservation } from './memory.ts'

export interface PipelineOptions<Item> {
  /** The most items in flight. */
  readonly concurrency: number
  /** The bytes that an item holds until its result is consumed. Items past the budget wait, but one always runs. */
  readonly weigh?: (item: Item) => number
}

/**
 * Maps items concurrently and yields the results in order. When the consumer stops or an item fails, work in flight
 * is awaited first, so nothing is left running.
 */
export async function* mapOrdered<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  work: (item: Item) => Promise<Result>,
  { concurrency, weigh }: PipelineOptions<Item>,
): AsyncGenerator<Result, void, undefined> {
  const running: { result: Promise<Result>; bytes: number }[] = []
  const memory = new Reservation()
  const oldest = (): Promise<Result> => {
    const { result, bytes } = running.shift() as (typeof running)[number]
    return result.finally(() => memory.shrink(bytes))
  }
  try {
    for await (const item of items) {
      const bytes = weigh?.(item) ?? 0
      while (running.length > 0 && bytes > 0 && !memory.tryGrow(bytes)) yield await oldest()
      if (running.length === 0) memory.grow(bytes)
      const result = work(item)
      // The failure is reported when its turn comes.
      result.catch(() => {})
      running.push({ result, bytes })
      if (running.length >= concurrency) yield await oldest()
    }
    while (running.length > 0) yield await oldest()
  } finally {
    await Promise.allSettled(running.map(({ result }) => result))
    memory.release()
  }
}

/** Maps items with at most `concurrency` in flight, and collects the results in order. */
export async function mapAll<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  concurrency: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = []
  for await (const result of mapOrdered(items, work, { concurrency })) results.push(result)
  return results
}
