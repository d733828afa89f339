/**
 * How much a series has grown once it is warm: its peak in the last third, over its peak in the middle third. Steady
 * growth from nothing gives 1.5.
 *
 * @param {number[]} samples
 */
export function growthOf(samples) {
  const third = Math.floor(samples.length / 3)
  return Math.max(...samples.slice(2 * third)) / Math.max(...samples.slice(third, 2 * third))
}

/** The most growth that counts as flat. */
export const FLAT = 1.15

/**
 * A short run is still warming up when it ends, so its memory says nothing.
 *
 * @param {number[]} samples Resident sizes.
 * @param {number} scale
 */
export function memoryGrowth(samples, scale) {
  return scale < 0.5 ? [] : [{ name: 'memory growth', value: growthOf(samples), limit: FLAT }]
}
