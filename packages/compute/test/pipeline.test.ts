import { setImmediate } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { memoryLimit, setMemoryLimit } from '@siltlake/compute'
import { mapAll, mapOrdered, Reservation } from '@siltlake/compute/internal'
import { collect, thrownBy } from '@siltlake/testkit'
import fc from 'fast-check'
import { beforeEach, expect, test, vi } from 'vitest'

/** Operations may reserve half of the limit. */
const BUDGET = 100

beforeEach(() => setMemoryLimit(BUDGET * 2))

function budgetIsFree(): boolean {
  const probe = new Reservation()
  const exact = probe.tryGrow(BUDGET) && !probe.tryGrow(1)
  probe.release()
  return exact
}

/** Work that takes as many turns of the event loop as its item says, and fails on a negative one. */
function tracker() {
  const seen = { started: 0, running: 0, most: 0 }
  async function work(turns: number): Promise<number> {
    seen.started++
    seen.most = Math.max(seen.most, ++seen.running)
    for (let i = 0; i < turns; i++) await setImmediate()
    seen.running--
    if (turns < 0) throw new Error(`item ${turns}`)
    return turns
  }
  return { seen, work }
}

test('results come in order, with bounded work in flight', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.integer({ min: 1, max: 5 })),
      fc.integer({ min: 1, max: 4 }),
      async (items, concurrency) => {
        const { seen, work } = tracker()
        expect(await mapAll(items, concurrency, work)).toEqual(items)
        expect(seen.most).toBe(Math.min(concurrency, items.length))
      },
    ),
    { seed: 21 },
  )
})

test.each([
  [30, 3],
  [BUDGET * 10, 1],
])('items of %d bytes run %d at a time', async (bytes, most) => {
  const { seen, work } = tracker()
  const items = Array(10).fill(2)
  expect(await collect(mapOrdered(items, work, { concurrency: 8, weigh: () => bytes }))).toEqual(items)
  expect([seen.most, budgetIsFree()]).toEqual([most, true])
})

test('the first failure in order is reported, after work in flight has ended', async () => {
  const { seen, work } = tracker()
  const results = mapOrdered([3, -1, -2, 9, 1, 1, 1], work, { concurrency: 4, weigh: () => 10 })
  expect((await results.next()).value).toBe(3)
  await expect(results.next()).rejects.toThrow('item -1')
  expect([seen.running, seen.started, budgetIsFree()]).toEqual([0, 5, true])
})

test('a consumer that stops closes the source and leaves nothing running', async () => {
  const { seen, work } = tracker()
  let closed = false
  async function* endless() {
    try {
      for (let turns = 1; ; turns++) yield turns
    } finally {
      closed = true
    }
  }
  for await (const _ of mapOrdered(endless(), work, { concurrency: 3, weigh: () => 10 })) break
  expect([closed, seen.running, seen.started, budgetIsFree()]).toEqual([true, 0, 3, true])
})

test('reservations share one budget, and give back no more than they took', () => {
  const [first, second] = [new Reservation(), new Reservation()]
  expect([first.tryGrow(60), second.tryGrow(60)]).toEqual([true, false])
  second.grow(60)
  first.shrink(1000)
  expect([first.bytes, second.bytes, first.tryGrow(41)]).toEqual([0, 60, false])
  second.release()
  expect(budgetIsFree()).toBe(true)
})

test('the default limit is at most 1 GiB, and a bad one is refused', () => {
  setMemoryLimit(undefined)
  expect(memoryLimit()).toBeLessThanOrEqual(2 ** 30)
  for (const bytes of [0, NaN, '1g'])
    expect(thrownBy(() => setMemoryLimit(bytes as number)).code).toBe('INVALID_ARGUMENT')
})

test('a reservation that is dropped without being released goes back to the budget', async () => {
  setFlagsFromString('--expose-gc')
  const collectGarbage = runInNewContext('gc')
  new Reservation().grow(BUDGET)
  const next = new Reservation()
  await vi.waitFor(() => {
    collectGarbage()
    expect(next.tryGrow(BUDGET)).toBe(true)
  }, 10_000)
  next.release()
})
