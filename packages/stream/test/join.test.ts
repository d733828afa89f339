import { BATCHES } from '@siltlake/core/internal'
import { arbitraryBatch, ROUNDS } from '@siltlake/testkit'
import fc from 'fast-check'
import {
  addColumns,
  joinStreams,
  joinTable,
  microBatches,
  scan,
  setProperties,
  streamChanges,
  streamTable,
  update,
  write,
  writeStream,
} from 'siltlake'
import { setMemoryLimit } from '@siltlake/compute/internal'
import { expect, onTestFinished, test } from 'vitest'
import { drain, FEED, items, lake, range, sorted } from './helpers.ts'

interface Event {
  id: number
  k: number | null
  t: number | null
}

const SCHEMA = 'id INT, k INT, t INT'
const COLUMNS = 'l.id AS a, r.id AS b'
const END = { id: -1, k: null, t: 10_000 }
const delays = (delay: number) => ({ left: { column: 't', delay }, right: { column: 't', delay } })

function batchJoin(left: Event[], right: Event[], type: string, matches: (l: Event, r: Event) => boolean) {
  const pairs = left.flatMap((l) => right.filter((r) => matches(l, r)).map((r) => ({ a: l.id, b: r.id })))
  const alone = (rows: Event[], key: 'a' | 'b', side: string) =>
    rows
      .filter(({ id }) => (type === side || type === 'full') && !pairs.some((pair) => pair[key] === id))
      .map(({ id }) => ({ a: null, b: null, [key]: id }))
  return sorted([...pairs, ...alone(left, 'a', 'left'), ...alone(right, 'b', 'right')])
}

const CONDITIONS: [string, (l: Event, r: Event) => boolean][] = [
  ['l.k = r.k AND r.t BETWEEN l.t - 2 AND l.t + 5', (l, r) => l.k !== null && l.k === r.k && within(l, r, -2, 5)],
  ['l.k <=> r.k AND l.t < r.t AND r.t - l.t < 4', (l, r) => l.k === r.k && within(l, r, 1, 3)],
  [
    'abs(l.t - r.t) <= 1 AND r.id % 2 = 0 AND l.id % 3 > 0',
    (l, r) => within(l, r, -1, 1) && r.id % 2 === 0 && l.id % 3 > 0,
  ],
  ['l.t + 3 = r.t', (l, r) => within(l, r, 3, 3)],
]

function within(l: Event, r: Event, least: number, most: number) {
  return l.t !== null && r.t !== null && r.t - l.t >= least && r.t - l.t <= most
}

const draws = fc.array(
  fc.record({ k: fc.option(fc.nat(2)), step: fc.option(fc.integer({ min: -4, max: 5 }), { freq: 10 }) }),
  { maxLength: 6 },
)

test('a join of streams equals the batch join of the rows that were not late', async () => {
  const kinds = fc.constantFrom('inner', 'left', 'right', 'full' as const)
  const rounds = fc.array(fc.record({ left: draws, right: draws }), { minLength: 2, maxLength: 7, size: 'max' })
  const property = fc.asyncProperty(
    kinds,
    fc.constantFrom(...CONDITIONS),
    fc.nat(4),
    rounds,
    async (type, [on, matches], delay, given) => {
      const { table, run } = lake()
      const sides = ['left', 'right'].map((name) => ({
        name,
        table: table(name),
        clock: 0,
        newest: -Infinity,
        kept: [] as Event[],
      }))
      const [left, right] = sides.map((side) => streamTable(side.table, { from: 0 }))
      const stream = joinStreams(left, right, { on, type, columns: COLUMNS, watermarks: delays(delay) })
      const seen: unknown[] = []
      let [id, late, counted, held] = [0, 0, 0, 0]
      for (const round of [...given, undefined]) {
        for (const side of sides) {
          const rows = round?.[side.name as 'left'].map(({ k, step }) => ({
            id: id++,
            k,
            t: step === null ? null : (side.clock += step),
          })) ?? [END]
          await write(side.table, rows, { schema: SCHEMA })
          const timely = rows.filter(({ t }) => t === null || t >= side.newest - delay)
          late += rows.length - timely.length
          side.newest = Math.max(side.newest, ...timely.map(({ t }) => t ?? -Infinity))
          if (round) side.kept.push(...timely)
        }
        for await (const batch of microBatches(stream, run)) {
          seen.push(...(await batch.toArray()).filter(({ a, b }) => a !== END.id && b !== END.id))
          counted += batch.metrics.numLateRows
          held = batch.metrics.numStateRows
        }
      }
      expect(sorted(seen)).toEqual(batchJoin(sides[0].kept, sides[1].kept, type, matches))
      expect(counted).toBe(late)
      expect(held).toBeLessThanOrEqual(2)
    },
  )
  await fc.assert(property, {
    seed: 9 + ROUNDS,
    numRuns: 30 * ROUNDS,
  })
})

test('a join with a table equals the batch join', async () => {
  const events = (from: number) => draws.map((rows) => rows.map(({ k, step }, at) => ({ id: from + at, k, t: step })))
  const kinds = fc.constantFrom('inner', 'left' as const)
  const property = fc.asyncProperty(
    kinds,
    fc.constantFrom(...CONDITIONS),
    events(0),
    events(50),
    events(100),
    async (type, [on, matches], left, some, more) => {
      const { table } = lake()
      await write(table('l'), left, { schema: SCHEMA })
      for (const rows of [some, more]) await write(table('r'), rows, { schema: SCHEMA })
      const rows = await drain(joinTable(streamTable(table('l')), table('r'), { on, type, columns: COLUMNS }))
      expect(sorted(rows.flat())).toEqual(batchJoin(left, [...some, ...more], type, matches))
    },
  )
  await fc.assert(property, { seed: 10, numRuns: 30 })
})

test('rows of any type come out of the checkpoint as they went in', async () => {
  const property = fc.asyncProperty(arbitraryBatch({ without: ['void'] }), async ({ batch }) => {
    const { table, run } = lake()
    await write(table('l'), { [BATCHES]: async () => ({ schema: batch.schema, batches: [batch] }) } as any)
    await write(table('r'), [], { schema: 'trigger INT' })
    const stream = joinStreams(streamTable(table('l')), streamTable(table('r')), { on: 'true', columns: 'l.*' })
    await drain(stream, run)
    await write(table('r'), [{ trigger: 1 }])
    expect(sorted((await drain(stream, run)).flat())).toEqual(
      sorted(await scan(table('l'), { values: 'json' }).toArray()),
    )
  })
  await fc.assert(property, { seed: 10, numRuns: 20 * ROUNDS })
})

test('each batch joins the newest version of the table, and a repeated batch the same one', async () => {
  const { table, run } = lake()
  await write(table('names'), [{ id: 1, name: 'old' }])
  await write(table('in'), items(1, 2))
  const stream = joinTable(streamTable(table('in')), table('names'), { on: 'l.id = r.id', type: 'left' })
  for await (const _ of microBatches(stream, run)) break
  await update(table('names'), { set: { name: "'new'" } })
  await write(table('in'), items(1))
  expect(await drain(stream, run)).toEqual([
    [
      { id: 1, name: 'old' },
      { id: 2, name: null },
    ],
    [{ id: 1, name: 'new' }],
  ])
})

test('reads only the files of the table that a batch can match', async () => {
  const { table, store } = lake()
  const names = range(6).map((id) => ({ id, part: `p${id % 3}`, info: { name: `n${id}` } }))
  await write(table('names'), names, { partitionBy: ['part'], properties: { 'delta.columnMapping.mode': 'name' } })
  await write(table('in'), [
    { id: 4, part: 'p1' },
    { id: 2, part: 'p1' },
  ])
  store.reset()
  const on = "l.id = r.id AND l.part = r.part AND r.info.name != 'n0'"
  const stream = joinTable(streamTable(table('in')), table('names'), { on, columns: 'info.name' })
  expect(await drain(stream)).toEqual([[{ name: 'n4' }]])
  expect(new Set(store.calls.map(({ path }) => path).filter((path) => /^names.*parquet$/.test(path))).size).toBe(1)
})

test('joins a join, and change feeds, with columns that are only computed', async () => {
  const { table, run } = lake()
  const [a, b] = [
    streamTable(table('a'), { columns: 'id, NULL AS nothing' }),
    streamChanges(table('b'), { columns: 'id, _change_type' }),
  ]
  const stream = joinStreams(joinStreams(a, b, { on: 'l.id = r.id' }), streamTable(table('c')), { on: 'l.id = r.id' })
  for (const name of ['a', 'b', 'c']) await write(table(name), [], { schema: 'id INT', ...FEED })
  const seen = []
  for (const name of ['a', 'b', 'c']) {
    await write(table(name), items(1))
    seen.push((await drain(stream, run)).flat())
  }
  expect(seen).toEqual([[], [], [{ id: 1, nothing: null, _change_type: 'insert' }]])
})

test('joins by timestamps, gives a shared key once, and pads NOT NULL columns', async () => {
  const { table, run } = lake()
  const at = (minute: number) => new Date(minute * 60_000)
  await write(
    table('shown'),
    [1, 2, 99].map((ad) => ({ ad, shown: at(ad * 10) })),
    { schema: 'ad INT NOT NULL, shown TIMESTAMP NOT NULL' },
  )
  await write(
    table('clicks'),
    [
      { ad: 1, clicked: at(14) },
      { ad: 2, clicked: at(26) },
      { ad: 98, clicked: at(980) },
    ],
    { schema: 'ad BIGINT NOT NULL, clicked TIMESTAMP NOT NULL' },
  )
  const stream = joinStreams(streamTable(table('shown')), streamTable(table('clicks')), {
    type: 'full',
    leftAlias: 's',
    rightAlias: 'c',
    on: 's.ad = c.ad AND clicked BETWEEN shown AND shown + INTERVAL 5 MINUTES',
    watermarks: { left: { column: 'shown', delay: '1 hour' }, right: { column: 'clicked', delay: '1 hour' } },
  })
  expect((await writeStream(table('out'), stream, run)).metrics).toMatchObject({ numStateRows: 2, numLateRows: 0 })
  const rows = await scan(table('out'), { columns: 'ad, minute(shown) AS s, minute(clicked) AS c' }).toArray()
  expect(rows.map((row) => Object.values(row).join()).sort()).toEqual(['1,10,14', '2,,26', '2,20,'])
})

test('no row of an initial snapshot is late, whatever the order of its files', async () => {
  const { table, run } = lake()
  for (const t of [900, 500, 1])
    for (const name of ['l', 'r']) await write(table(name), [{ id: t, k: 0, t }], { schema: SCHEMA })
  const [left, right] = ['l', 'r'].map((name) => streamTable(table(name), { maxFilesPerBatch: 1 }))
  const stream = joinStreams(left, right, { on: 'l.t = r.t', columns: 'l.id', watermarks: delays(0) })
  expect(sorted((await drain(stream, run)).flat())).toEqual(sorted(items(1, 500, 900)))
})

test.each(['a repeated batch', 'a batch with no input'])('a shorter delay loses no outer row in %s', async (moment) => {
  const { table, run } = lake()
  const add = (name: string, id: number, t: number) => write(table(name), [{ id, k: id, t }], { schema: SCHEMA })
  const join = (delay: number, onBatch?: () => unknown) => {
    const options = {
      type: 'left',
      on: 'l.k = r.k AND l.t = r.t',
      columns: COLUMNS,
      watermarks: delays(delay),
    } as const
    return writeStream(table('out'), joinStreams(streamTable(table('l')), streamTable(table('r')), options), {
      ...run,
      onBatch,
    })
  }
  await add('l', 1, 0)
  await add('r', 2, 50)
  if (moment === 'a repeated batch')
    await expect(join(100, () => Promise.reject(new Error('Dead')))).rejects.toThrow('Dead')
  else await join(100).then(() => setProperties(table('r'), { note: 'no rows' }))
  await join(0)
  await add('r', 3, 500)
  await join(0)
  expect(await scan(table('out')).toArray()).toEqual([{ a: 1, b: null }])
})

test('with a watermark the state and the checkpoint stop growing', async () => {
  const { table, names, run } = lake()
  const t = table('t')
  for (const commit of range(42))
    await write(
      t,
      range(10, commit * 10).map((id) => ({ id, k: id, t: id })),
      { schema: SCHEMA },
    )
  const side = streamTable(t, { from: 0, maxFilesPerBatch: 1 })
  const stream = joinStreams(side, side, { type: 'full', on: 'l.t = r.t', columns: COLUMNS, watermarks: delays(14) })
  const held = []
  for await (const { metrics } of microBatches(stream, run)) held.push(metrics.numStateRows)
  expect(new Set(held.slice(1))).toEqual(new Set([30]))
  expect((await names('progress/state')).length).toBeLessThanOrEqual(4 * 13)
})

test('an unbounded inner join outgrows its memory, merges small files and reports its size', async () => {
  const { table, store, names, run } = lake()
  const rows = (from: number, length: number) =>
    range(length, from).map((id) => ({ id, text: `${id}`.padEnd(100, '.') }))
  await write(table('l'), rows(0, 20_000))
  await write(table('r'), rows(19_990, 20_000))
  for (const id of range(10)) await write(table('r'), rows(id, 1))
  setMemoryLimit(2 ** 22)
  onTestFinished(() => setMemoryLimit(undefined))
  const [left, right] = ['l', 'r'].map((name) => streamTable(table(name), { from: 0, maxFilesPerBatch: 1 }))
  const stream = joinStreams(left, right, { on: 'l.text = r.text', columns: 'l.id, r.id AS other' })
  const { metrics } = await writeStream(table('out'), stream, run)
  expect(sorted(await scan(table('out')).toArray())).toEqual(
    sorted([...range(10), ...range(10, 19_990)].map((id) => ({ id, other: id }))),
  )
  expect(metrics.numStateRows).toBe(40_010)
  const { record } = JSON.parse(new TextDecoder().decode(await store.read((await names('progress/batches')).at(-1)!)))
  const segments = [...record.state.left.segments, ...record.state.right.segments]
  expect(segments.filter((segment) => segment.rows === 1).length).toBeLessThan(8)
  const sizes = await Promise.all(segments.map(async ({ name }) => (await store.stat(`progress/state/${name}`))!.size))
  expect(metrics.numStateBytes).toBe(sizes.reduce((a, b) => a + b))

  await store.put(`progress/state/${segments[0].name}`, new Uint8Array(sizes[0]))
  await write(table('r'), rows(5, 1))
  await expect(writeStream(table('out'), stream, run)).rejects.toMatchObject({ code: 'CORRUPT_FILE' })
})

test('buffered rows take a column that is added later as null', async () => {
  const { table, run } = lake()
  await write(table('l'), items(1))
  await write(table('r'), items(0))
  const stream = joinStreams(streamTable(table('l')), streamTable(table('r')), { on: 'l.id = r.id' })
  await drain(stream, run)
  await addColumns(table('l'), 'note STRING')
  await write(table('l'), [{ id: 0, note: 'x' }])
  await write(table('r'), items(1))
  expect(sorted((await drain(stream, run)).flat())).toEqual(
    sorted([
      { id: 0, note: 'x' },
      { id: 1, note: null },
    ]),
  )
})

test('refuses joins that cannot be right, and a mistake does not spoil the checkpoint', async () => {
  const { table, run } = lake()
  await write(table('t'), [{ id: 1, k: 1, t: 1 }], { schema: SCHEMA })
  const side = streamTable(table('t'))
  const attempt = async (options: any, how: any = run) =>
    drain(joinStreams(side, side, { columns: COLUMNS, ...options }), how)
  await expect(attempt({ on: 'l.k = r.k', type: 'left' })).rejects.toThrow(/needs watermarks/)
  await expect(attempt({ on: 'l.k = r.k', watermarks: delays(1) })).rejects.toThrow(/needs a bound/)
  await expect(attempt({ on: 'l.t <= r.t', type: 'left', watermarks: delays(1) })).rejects.toThrow(/r\.t <= l\.t \+/)
  await expect(attempt({ on: 'l.t = r.t OR l.k = r.k', watermarks: delays(1) })).rejects.toThrow(/needs a bound/)
  await expect(attempt({ on: 'l.t = r.t', watermarks: delays('1 hour' as any) })).rejects.toThrow(/must be a number/)
  await expect(attempt({ on: 'l.t = r.t', watermarks: delays(-1) })).rejects.toThrow(/at least 0/)
  await expect(attempt({ on: 'l.k = r.k', columns: undefined })).rejects.toThrow(/Both sides have the column id/)
  await expect(attempt({ on: 'l.k = r.key' })).rejects.toMatchObject({ code: 'COLUMN_NOT_FOUND' })
  await expect(attempt({ on: 'l.k = r.k' }, {})).rejects.toThrow(/needs a checkpoint/)
  expect(await attempt({ on: 'l.k = r.k' })).toEqual([[{ a: 1, b: 1 }]])
  await expect(attempt({ on: 'l.t = r.t' })).rejects.toMatchObject({ code: 'CHECKPOINT_MISMATCH' })
})
