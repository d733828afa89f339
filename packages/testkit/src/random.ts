/** How many times as long as usual the random tests are. */
export const ROUNDS = Number(process.env.SILT_TEST_ROUNDS ?? 1)

/** Gives a whole number from 0 up to, but not including, `limit`. */
export type Random = (limit: number) => number

export function seeded(seed: number): Random {
  return (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0
    return Math.floor((seed / 2 ** 32) * limit)
  }
}

export function oneOf<Item>(random: Random, items: ArrayLike<Item>): Item {
  return items[random(items.length)]
}
