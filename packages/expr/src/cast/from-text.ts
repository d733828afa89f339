const FLOATING = /^([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)[df]?$/i

/** Drops the spaces and control characters at both ends, as Spark's casts do. */
export function trimBlanks(text: string): string {
  const isBlank = (at: number): boolean => text.charCodeAt(at) <= 0x20 || text.charCodeAt(at) === 0x7f
  let [start, end] = [0, text.length]
  while (start < end && isBlank(start)) start++
  while (end > start && isBlank(end - 1)) end--
  return text.slice(start, end)
}

export function booleanFromText(text: string): boolean | undefined {
  const word = trimBlanks(text)
  return /^(?:t|true|y|yes|1)$/i.test(word) ? true : /^(?:f|false|n|no|0)$/i.test(word) ? false : undefined
}

export function integerFromText(text: string): bigint | undefined {
  const digits = trimBlanks(text)
  return /^[-+]?0*\d{1,19}$/.test(digits) ? BigInt(digits) : undefined
}

export function doubleFromText(text: string): number | undefined {
  const word = trimBlanks(text)
  const match = FLOATING.exec(word)
  if (match) return Number(match[1])
  if (/^[-+]?inf(?:inity)?$/i.test(word)) return word[0] === '-' ? -Infinity : Infinity
  return /^nan$/i.test(word) || /^[-+]NaN$/.test(word) ? NaN : undefined
}
