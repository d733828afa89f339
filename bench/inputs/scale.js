/**
 * @param {number} count
 * @param {number} scale
 */
export function scaled(count, scale) {
  return Math.max(1, Math.round(count * scale))
}

/**
 * What a streaming workload may hold, in bytes.
 *
 * @param {number} scale
 */
export function streamingLimit(scale) {
  return (scale > 1 ? 1.5 : 1) * 2 ** 30
}
