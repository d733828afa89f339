import { setMemoryLimit } from '@siltlake/compute'
import { SpillFile } from '@siltlake/compute/internal'
import { merge, upsert } from '@siltlake/dml'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { FEED, feedOf, items, MODES, range, rowsOf, tableOf, UPSERT } from './helpers.ts'

afterEach(() => {
  setMemoryLimit(undefined)
  vi.restoreAllMocks()
})

/** Two files of 2,000 rows, under a budget that holds about a thousand source rows. */
async function cramped(properties: object) {
  const made = await tableOf({ properties: { ...properties } }, items(range(0, 2000)), items(range(2000, 4000)))
  return { ...made, table: made.open({ 'silt.memory.limit': '512k' }), spills: vi.spyOn(SpillFile.prototype, 'write') }
}

const scrambled = (ids: number[]) => ids.map((_, at) => ids[(at * 7919) % ids.length])
const named = (id: number) => ({ id, v: `a new value for row ${id}` })

describe.each(MODES)('a source past the budget, with $mode', ({ properties }) => {
  test('gives the same rows and feed', async () => {
    const { table, spills } = await cramped({ ...properties, ...FEED })
    await merge(table, scrambled(range(1000, 7000)).map(named), {
      ...UPSERT,
      whenMatched: [{ where: 't.id % 2 = 0', update: { v: 'concat(t.v, s.v)' } }, { delete: true }],
      whenNotMatchedBySource: [{ where: 'id < 10', delete: true }],
    })
    expect(spills).toHaveBeenCalled()
    const updated = range(500, 2000).map((half) => ({ id: 2 * half, v: `old${named(2 * half).v}` }))
    expect(await rowsOf(table)).toEqual([...items(range(10, 1000)), ...updated, ...range(4000, 7000).map(named)])
    expect(await feedOf(table, 2)).toHaveLength(10 + 1500 * 3 + 3000)
  })

  test('joins a key that alone outgrows the budget', async () => {
    const { table } = await cramped(properties)
    const skewed = range(0, 9000).map((n) => ({ id: n % 3 === 0 ? 7 : n % 3 === 1 ? null : 9999, v: `row ${n}` }))
    await expect(merge(table, skewed, UPSERT)).rejects.toMatchObject({ code: 'AMBIGUOUS_MATCH', row: { id: 7 } })
    const twoApart = { ...UPSERT, on: "t.id = s.id AND s.v IN ('row 0', 'row 8997')" }
    await expect(merge(table, skewed, twoApart)).rejects.toMatchObject({ code: 'AMBIGUOUS_MATCH' })
    await merge(table, skewed, { on: "t.id = s.id AND s.v = 'row 8997'", whenMatched: [{ update: '*' }] })
    expect((await rowsOf(table))[7]).toEqual({ id: 7, v: 'row 8997' })
    const { metrics } = await merge(table, skewed, { ...UPSERT, whenMatched: [{ delete: true }] })
    expect(metrics).toMatchObject({ numTargetRowsDeleted: 1, numTargetRowsInserted: 6000 })
  })
})

test('a condition with no equality is joined a block at a time', async () => {
  const { table, spills } = await cramped({})
  const source = range(0, 3000).map((n) => ({ ...named(2 * n), low: 2 * n - 0.5 }))
  const { metrics } = await merge(table, source, { ...UPSERT, on: 't.id < 100 AND t.id > s.low AND t.id <= s.id' })
  expect(spills).toHaveBeenCalled()
  expect(metrics).toMatchObject({ numTargetRowsUpdated: 50, numTargetRowsInserted: 2950 })
})

test('an upsert keeps the last row for each key', async () => {
  const { table } = await cramped({})
  const ids = range(3000, 6000)
  const hot = range(0, 5000).map((n) => ({ id: 1, v: `hot ${n}` }))
  await upsert(table, [...items(ids, 'earlier'), ...hot, ...scrambled(ids).map(named)], { key: 'id' })
  expect(await rowsOf(table)).toEqual([...items([0]), hot[4999], ...items(range(2, 3000)), ...ids.map(named)])
})

test('matches far apart in one large file find their source rows', async () => {
  const { open } = await tableOf(
    { schema: 'id INT, v INT' },
    range(0, 140_000).map((id) => ({ id })),
  )
  const table = open({ 'silt.memory.limit': '2m' })
  const source = scrambled(range(0, 20_000)).map((n) => ({ id: n * 7, v: n }))
  await merge(table, source, { on: 't.id = s.id', whenMatched: [{ update: { v: 's.v' } }] })
  expect((await rowsOf(table)).filter(({ id, v }) => v !== (id % 7 === 0 ? id / 7 : null))).toEqual([])
})
