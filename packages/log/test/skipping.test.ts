import { deltaTable, describeTable } from '@siltlake/log'
import { HandLog, line } from '@siltlake/testkit'
import { expect, test } from 'vitest'
import { livePaths, watchedTable } from './tables.ts'

const LONG = 'a'.repeat(32)

test.each([
  // The type, its bounds as JSON, a predicate that a row may meet, and one that none can.
  ['long', '9007199254740993', '9007199254740993', 'c = 9007199254740993', 'c = 9007199254740992'],
  ['double', '1.0', '1.0', 'c > 5', 'c > 5 AND c < 9'],
  ['double', '1.0', '"NaN"', 'c = 7', 'c < 0'],
  [
    'timestamp',
    '"2024-01-01T00:00:00.000Z"',
    '"2024-01-01T00:00:00.000Z"',
    "c > '2024-01-01 00:00:00.0001'",
    "c > '2024-01-01 00:00:00.002'",
  ],
  [
    'timestamp',
    '"1850-01-01T00:53:28.000+00:53"',
    '"1850-01-01T00:53:28.000+00:53"',
    "c = '1850-01-01'",
    "c = '1850-01-02'",
  ],
  ['string', `"${LONG}"`, `"${LONG}\ufffd"`, `c = '${LONG}😀'`, "c = 'b'"],
  ['decimal(19,0)', '1e18', '1e18', 'c = 999999999999999999', 'c = 5'],
  ['decimal(32,16)', '0E-16', '1.0', 'c = 0', 'c = 2'],
  ['integer', '"junk"', '5', 'c = -7', 'c IS NULL'],
])('a %s from %s to %s is kept for %s, and skipped for %s', async (type, min, max, kept, skipped) => {
  const stats = `{"numRecords":2,"minValues":{"c":${min}},"maxValues":{"c":${max}},"nullCount":{"c":0}}`
  const files = [line.add('a', { stats }), line.add('bare'), line.add('unreadable', { stats: '{' })]
  const { folder } = new HandLog().commit(0, line.protocol(), line.metaData({ c: type }), ...files)
  expect(await livePaths(folder, kept)).toEqual(['a', 'bare', 'unreadable'])
  expect(await livePaths(folder, skipped)).toEqual(['bare', 'unreadable'])
})

test('statistics and partition values go by physical name', async () => {
  const mapped = (id: number, physicalName: string) => ({
    type: 'long',
    metadata: { 'delta.columnMapping.id': id, 'delta.columnMapping.physicalName': physicalName },
  })
  const definition = { partitionColumns: ['b'], configuration: { 'delta.columnMapping.mode': 'name' } }
  const add = line.add('f', { partitionValues: { a: '1' }, stats: '{"minValues":{"b":5},"maxValues":{"b":5}}' })
  const { folder } = new HandLog().commit(
    0,
    line.protocol(2, 5),
    line.metaData({ a: mapped(1, 'b'), b: mapped(2, 'a') }, definition),
    add,
  )
  expect(await Promise.all(['a = 5 AND b = 1', 'a = 1', 'b = 5'].map((where) => livePaths(folder, where)))).toEqual([
    ['f'],
    [],
    [],
  ])
})

test('the target file size follows the properties, and else the size of the table', async () => {
  const sizeWith = async (properties = {}) =>
    (await describeTable((await watchedTable({ properties })).table)).targetFileSize.bytes / 2 ** 20
  const tuned = { 'delta.tuneFileSizesForRewrites': true }
  expect([await sizeWith(), await sizeWith(tuned), await sizeWith({ ...tuned, 'delta.targetFileSize': '3m' })]).toEqual(
    [256, 64, 3],
  )
  const huge = new HandLog().commit(0, line.protocol(), line.metaData(), line.add('a', { size: 11 * 2 ** 40 }))
  expect((await describeTable(deltaTable(huge.folder))).targetFileSize.bytes).toBe(2 ** 30)
})
