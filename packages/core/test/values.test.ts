import { inspect } from 'node:util'
import { Decimal, DeltaError, PlainDate, Timestamp, Variant } from '@siltlake/core'
import * as core from '@siltlake/core/internal'
import { duplicatePackage, thrownBy } from '@siltlake/testkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'

const RUNS = { seed: 14, numRuns: 2000 }

test("the calendar agrees with JavaScript's over all of its range", () => {
  const days = fc.oneof(fc.integer({ min: -1e8, max: 1e8 }), fc.integer({ min: -800_000, max: 200_000 }))
  fc.assert(
    fc.property(days, (count) => {
      const date = new Date(count * 86_400_000)
      const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()]
      expect(core.civilFromDays(count)).toEqual({ year, month, day })
      expect(core.daysFromCivil(year, month, day)).toBe(count)
    }),
    RUNS,
  )
})

test('every date, timestamp and decimal survives its text', () => {
  fc.assert(
    fc.property(fc.integer(), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.nat(38), (days, big, scale) => {
      expect(PlainDate.from(String(new PlainDate(days))).days).toBe(days)
      expect(Timestamp.from(String(new Timestamp(big))).micros).toBe(big)
      expect(Decimal.from(String(new Decimal(big, scale)))).toEqual(new Decimal(big, scale))
    }),
    RUNS,
  )
})

test('values print exactly, and times before 1970 round down', () => {
  const values = [new Decimal(-5n, 3), new PlainDate(-719_529), new Timestamp(-1n), new Timestamp(1n, { utc: false })]
  expect(JSON.parse(JSON.stringify(values))).toEqual([
    '-0.005',
    '-0001-12-31',
    '1969-12-31T23:59:59.999999Z',
    '1970-01-01T00:00:00.000001',
  ])
  expect(inspect(values[0])).toBe('Decimal(-0.005)')
  expect(new Timestamp(-1n).toLossyDate().getTime()).toBe(-1)
})

test.each([
  ['1970-01-01', 0n],
  ['1970-01-01 00:01', 60_000_000n],
  ['1970-01-01T05:30:00,5+0530', 500_000n],
  ['1969-12-31t23:00:00.000001000 -01', 1n],
])('%s is %d microseconds in any process time zone', (text, micros) => {
  expect(Timestamp.from(text).micros).toBe(micros)
})

test.each([
  '',
  '1900-02-29',
  '2024-13-01',
  '2024-01-01T24:00',
  '2024-01-01T00:00:60',
  '2024-01-01T00:00+19',
  '+300000-01-01',
])('%j is not a timestamp', (text) => expect(thrownBy(() => Timestamp.from(text)).code).toBe('INVALID_VALUE'))

test('constructors refuse what belongs to `from`, and `from` refuses non-numbers', () => {
  for (const Value of [Decimal, PlainDate, Timestamp, Variant] as (new (text: unknown) => unknown)[]) {
    expect(thrownBy(() => new Value('1')).code).toBe('INVALID_ARGUMENT')
  }
  for (const text of ['', '.', '1,5', 'NaN', '1e9999'])
    expect(thrownBy(() => Decimal.from(text)).code).toBe('INVALID_VALUE')
})

test('the shortest form of a float is that float', () => {
  fc.assert(
    fc.property(fc.float(), (value) => Object.is(Math.fround(core.shortestFloat(value)), value)),
    RUNS,
  )
})

test('errors carry their facts as fields', () => {
  const error = new DeltaError('CONCURRENT_APPEND', 'Lost', { version: 3, retryable: true, cause: 'race' })
  expect(error).toMatchObject({
    name: 'DeltaError',
    code: 'CONCURRENT_APPEND',
    version: 3,
    retryable: true,
    cause: 'race',
  })
  expect(core.optionsOf(error)).toEqual({ version: 3, retryable: true })
  expect(new Error('other') instanceof DeltaError).toBe(false)
  expect(error instanceof class extends DeltaError {}).toBe(false)
  expect(thrownBy(() => core.throwIfAborted(AbortSignal.abort('why')))).toMatchObject({ code: 'ABORTED', cause: 'why' })
  expect(thrownBy(() => core.checkOptions('scan', { colums: [] }, ['columns'])).message).toContain("'columns'?")
})

test('errors and values from another copy of the package are accepted', async () => {
  const other: typeof core = await import(new URL('internal.js', duplicatePackage('core')).href)
  expect(other.Decimal).not.toBe(Decimal)
  expect(core.hasCode(new other.DeltaError('ABORTED', 'Stopped'), 'ABORTED')).toBe(true)
  const row = {
    price: other.Decimal.from('1.50'),
    day: new other.PlainDate(1),
    at: new other.Timestamp(2n),
    any: new other.Variant(Uint8Array.of(1, 0, 0), Uint8Array.of(0)),
  }
  expect(JSON.stringify(core.toRows(core.batchFromRows(core.inferSchema([row]), [row])))).toBe(JSON.stringify([row]))
  expect(core.stringifyJson(other.parseJson('[0.12345678901234567890]'))).toBe('[0.12345678901234567890]')
})
