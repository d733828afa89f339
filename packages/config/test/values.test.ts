import { formatInterval, formatSize, parseInterval, parseSize } from '@siltlake/config/internal'
import { thrownBy } from '@siltlake/testkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'

const HOUR = 3_600_000

test.each([
  ['interval 1 week', 168 * HOUR],
  ['  INTERVAL\t7   Days ', 168 * HOUR],
  ['1 day 12 hours', 36 * HOUR],
  ['+1 day - 1 hour', 23 * HOUR],
  ['1 year -12 months 2 hours', 2 * HOUR],
  ['1.5 seconds', 1500],
  ['.25 second', 250],
  ['1999 microseconds', 1],
  ['0 days', 0],
])('the interval %j is %d ms', (text, millis) => {
  expect(parseInterval(text)).toBe(millis)
})

test.each([
  '',
  'interval',
  '7',
  '7d',
  '7days',
  "interval '2' weeks",
  '1 month',
  '-1 day',
  '1.5 days',
  '1 fortnight',
  '1 day 2',
  '1 nanosecond',
  '99999999999999999999 weeks',
])('%j is not an interval', (text) => {
  expect(thrownBy(() => parseInterval(text))).toMatchObject({ code: 'INVALID_CONFIG', value: text })
})

test('intervals are written in the largest exact unit, and read back', () => {
  expect([168 * HOUR, 36 * HOUR, 1500, 0].map(formatInterval)).toEqual([
    'interval 1 week',
    'interval 36 hours',
    'interval 1500 milliseconds',
    'interval 0 seconds',
  ])
  fc.assert(
    fc.property(fc.maxSafeNat(), (millis) => parseInterval(formatInterval(millis)) === millis),
    { seed: 1 },
  )
})

test('sizes are binary in every spelling', () => {
  expect(['512', '512b', '1k', '1KB', '1 KiB', '1.5g'].map(parseSize)).toEqual([
    512,
    512,
    1024,
    1024,
    1024,
    3 * 2 ** 29,
  ])
  for (const text of ['', '-1', '1.5', 'mb', '1 mi', '1e3', '9999p']) {
    expect(thrownBy(() => parseSize(text)).code).toBe('INVALID_CONFIG')
  }
  expect([0, 1023, 1536, 2 ** 20 - 1, 2 ** 28].map(formatSize)).toEqual([
    '0 B',
    '1023 B',
    '1.5 KiB',
    '1 MiB',
    '256 MiB',
  ])
})
