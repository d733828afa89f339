// Short names for the values that tests spell out.
import { Decimal, PlainDate, Timestamp } from 'siltlake'

export const decimal = (text: string): Decimal => Decimal.from(text)
export const date = (text: string): PlainDate => PlainDate.from(text)
export const instant = (text: string): Timestamp => Timestamp.from(text)
export const wallClock = (text: string): Timestamp => Timestamp.from(text, { utc: false })
export const bytes = (...values: number[]): Uint8Array => Uint8Array.from(values)
export const map = (...entries: [unknown, unknown][]): Map<unknown, unknown> => new Map(entries)
