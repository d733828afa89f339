import { DeltaError, quote } from '@siltlake/core/internal'

const PREFIXES = 'kmgtp'
const SIZE = /^(\d{1,20})(?:\.(\d{1,20}))? ?(?:([kmgtp])(?:i?b)?|b)?$/

export const SIZE_EXAMPLE = "a size, such as '134217728', '128m' or '1 GiB'"

/** The bytes of a size, or undefined when the text is not one. As in Spark, `k`, `kb` and `KiB` all mean 1024. */
export function readSize(text: string): number | undefined {
  const match = SIZE.exec(text.trim().toLowerCase())
  if (!match) return undefined
  const [, whole, fraction = '', prefix] = match
  if (fraction !== '' && prefix === undefined) return undefined
  const unit = 1024n ** BigInt(prefix === undefined ? 0 : PREFIXES.indexOf(prefix) + 1)
  const bytes = Number((BigInt(whole + fraction) * unit) / 10n ** BigInt(fraction.length))
  return Number.isSafeInteger(bytes) ? bytes : undefined
}

/** The bytes of a size such as `128m` or `1.5 GiB`. Throws on anything else. */
export function parseSize(text: string): number {
  const bytes = readSize(text)
  if (bytes !== undefined) return bytes
  throw new DeltaError('INVALID_CONFIG', `${quote(text)} is not ${SIZE_EXAMPLE}`, { value: text })
}

/** A size for people to read, rounded to one decimal place: `512 B`, `1.5 MiB`. */
export function formatSize(bytes: number): string {
  let power = 0
  const rounded = (): number => Math.round((bytes / 1024 ** power) * 10) / 10
  while (power < PREFIXES.length && rounded() >= 1024) power++
  return `${rounded()} ${power === 0 ? '' : `${PREFIXES[power - 1].toUpperCase()}i`}B`
}
