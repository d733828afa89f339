import { join } from 'node:path'
import { ROUNDS, tempFolder } from '@siltlake/testkit'
import { changes, clone, scan } from 'siltlake'
import { expect, test } from 'vitest'
import { canonical, MAINTENANCE, randomHistory, replay, type Shape } from './model.ts'

const shapes = Array.from({ length: 6 * ROUNDS }, (_, seed): Shape => ({
  seed: seed * 7919 + 1,
  vectors: seed % 2 === 1,
  partitioned: seed % 4 >= 2,
  mapping: (['none', 'name', 'id'] as const)[seed % 3],
  rowTracking: seed % 5 < 2,
}))

test.each(shapes)('a random history equals its model at every version: %j', async (shape) => {
  const folder = tempFolder()
  const table = join(folder, 'table')
  const versions = await randomHistory(table, shape)
  const expected = versions.map(({ rows }) => canonical(rows))
  for (const [version, { step, rows }] of versions.entries()) {
    expect(canonical(await scan(table, { version }).toArray()), `version ${version}, ${step}`).toEqual(
      expected[version],
    )
    expect(await scan(table, { version }).count()).toBe(rows.length)
  }

  const feed = await changes(table, { from: 0 }).toArray()
  expect(replay(feed, versions.length)).toEqual(expected)
  expect(feed.filter((change) => MAINTENANCE.includes(versions[Number(change._commit_version)].step))).toEqual([])

  for (const shallow of [true, false]) {
    const [copy, version] = [join(folder, `clone-${shallow}`), versions.length - (shallow ? 5 : 1)]
    await clone(table, copy, { shallow, version })
    expect(canonical(await scan(copy).toArray())).toEqual(expected[version])
  }
})
