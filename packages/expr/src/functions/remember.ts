/** Keeps the latest result, as a pattern or a format is nearly always the same from one row to the next. */
export function rememberLast<T>(compute: (key: string) => T): (key: string) => T {
  let last: { key: string; result: T } | undefined
  return (key) => (last?.key === key ? last : (last = { key, result: compute(key) })).result
}
