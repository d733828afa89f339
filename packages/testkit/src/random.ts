/** How many rounds the fault tests make. Each has its own seed. */
export const FAULT_ROUNDS = Number(process.env.SILT_FAULT_ROUNDS ?? 1)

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
