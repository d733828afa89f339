const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB']

export function formatCount(count: number | bigint): string {
  return count.toLocaleString('en')
}

export function amount(count: number | bigint, noun: string): string {
  return `${formatCount(count)} ${noun}${Number(count) === 1 ? '' : 's'}`
}

export function formatBytes(bytes: number): string {
  const step = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10))
  const value = bytes / 1024 ** step
  return `${Number(value.toFixed(value < 100 ? 1 : 0))} ${UNITS[step]}`
}

export function formatShare(share: number): string {
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`
}

/** An ISO time, to the second. Times are in UTC, as SQL's are. */
export function formatTime(iso: string): string {
  return `${iso.slice(0, 10)} ${iso.slice(11, 19)} UTC`
}

/** A value as the API sent it, with every digit. */
export function cellText(value: unknown, indent?: number): string {
  return typeof value === 'string' ? value : JSON.stringify(value, undefined, indent)
}

export function isNumericType(type: string): boolean {
  return /^(?:tinyint|smallint|int|bigint|float|double|decimal)\b/i.test(type)
}

export function isScalarType(type: string): boolean {
  return !/^(?:array|map|struct|variant|binary|void)\b/i.test(type)
}

export function quoteName(...parts: readonly string[]): string {
  return parts.map((part) => `\`${part.replaceAll('`', '``')}\``).join('.')
}
