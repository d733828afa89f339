import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { arbitraryScalar, arbitraryType, tempFolder } from '@siltlake/testkit'
import fc from 'fast-check'
import { checkpoint, deltaTable, memoryStore, scan, write } from 'siltlake'
import { expect, test } from 'vitest'
import { field, structType, valueMaker } from '@siltlake/core/internal'

/** A one-file table whose statistics are as another engine might have written them. */
async function withStats(type: string, values: unknown[], stats: string | undefined) {
  const folder = tempFolder()
  await write(
    folder,
    values.map((x) => ({ x })),
    { schema: `x ${type}` },
  )
  const commit = join(folder, '_delta_log', '00000000000000000000.json')
  const actions = readFileSync(commit, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const changed = actions.map((action) => (action.add ? { add: { ...action.add, stats, tags: undefined } } : action))
  writeFileSync(commit, changed.map((action) => JSON.stringify(action)).join('\n'))
  return folder
}

const bounds = (min: string, max = min, nulls = 0) =>
  `{"numRecords":2,"minValues":{"x":${min}},"maxValues":{"x":${max}},"nullCount":{"x":${nulls}}}`
const A32 = 'a'.repeat(32)

test.each([
  ['NaN left out of the maximum', 'DOUBLE', [1, NaN], bounds('1.0'), 'x > 5'],
  ['NaN as the maximum', 'DOUBLE', [1, NaN], bounds('1.0', '"NaN"'), 'x > 5'],
  ['an infinity that is not JSON', 'DOUBLE', [1, Infinity], bounds('1.0', 'Infinity'), 'x > 5'],
  [
    'a maximum cut to milliseconds',
    'TIMESTAMP',
    ['2024-01-01 00:00:00.0005'],
    bounds('"2024-01-01T00:00:00.000Z"'),
    "x > '2024-01-01 00:00:00.0001'",
  ],
  [
    'an offset that lost its seconds',
    'TIMESTAMP',
    ['1850-01-01 00:00:00'],
    bounds('"1850-01-01T00:53:28.000+00:53"'),
    "x = '1850-01-01 00:00:00'",
  ],
  [
    'an offset with seconds',
    'TIMESTAMP',
    ['1850-01-01 00:00:00'],
    bounds('"1850-01-01T00:53:28.000+00:53:28"'),
    "x = '1850-01-01 00:00:00'",
  ],
  ['a maximum that ends in U+FFFD', 'STRING', [`${A32}😀`], bounds(`"${A32}"`, `"${A32}\ufffd"`), `x = '${A32}😀'`],
  ['a maximum that is a bare prefix', 'STRING', [`${A32}z`], bounds(`"${A32}"`), `x = '${A32}z'`],
  [
    'a decimal that went through a double',
    'DECIMAL(20,0)',
    ['999999999999999999'],
    bounds('1e18'),
    'x = 999999999999999999',
  ],
  ['a decimal with a needless fraction', 'DECIMAL(1,0)', [1], bounds('1.0'), 'x = 1'],
  ['a decimal with an exponent', 'DECIMAL(32,16)', [0], bounds('0E-16'), 'x = 0'],
  ['a long past 2^53', 'BIGINT', [9007199254740993n], bounds('9007199254740993'), 'x > 9007199254740992'],
  ['a bound of the wrong kind', 'INT', [1], bounds('"seven"'), 'x = 1'],
  ['bounds beside a null', 'INT', [12, null], bounds('12', '12', 1), 'x IS NULL'],
  ['no null count', 'INT', [12, null], '{"numRecords":2,"minValues":{"x":12},"maxValues":{"x":12}}', 'x IS NULL'],
  ['no bounds for the column', 'INT NOT NULL', [1], '{"numRecords":1,"minValues":{},"maxValues":{}}', 'x = 1'],
  ['no statistics', 'INT NOT NULL', [1], undefined, 'x = 1'],
])('%s hides no row, in JSON or struct statistics', async (_, type, values, stats, where) => {
  const folder = await withStats(type, values, stats)
  expect(await scan(folder, { where }).toArray()).toHaveLength(1)
  await checkpoint(
    deltaTable(folder, { config: { 'spark.databricks.delta.properties.defaults.checkpoint.writeStatsAsJson': false } }),
  )
  expect(await scan(folder, { where }).toArray()).toHaveLength(1)
})

test("another engine's float bounds prune a range that NaN is not in, and ours prune any", async () => {
  const filesRead = async (folder: string, where: string) => (await scan(folder, { where }).explain()).files.read
  const [theirs, ours] = [await withStats('DOUBLE', [1], bounds('1.0')), tempFolder()]
  await write(ours, [{ x: 1 }])
  expect([
    await filesRead(theirs, 'x BETWEEN 5 AND 6'),
    await filesRead(theirs, 'x > 5'),
    await filesRead(ours, 'x > 5'),
  ]).toEqual([0, 1, 0])
})

test('a scan with skipping equals one without, for random data and predicates', async () => {
  const column = arbitraryType({ depth: 0, without: ['void', 'variant', 'binary'] }).chain((type) =>
    fc
      .array(arbitraryScalar(type), { minLength: 4, maxLength: 4 })
      .map((scalars) => ({ type, pool: scalars.map(valueMaker(type)) })),
  )
  const pick = fc.nat(3)
  const atom = fc
    .tuple(
      fc.constantFrom('a', 's.b', 'p'),
      fc.constantFrom('=', '!=', '<', '<=', '>', '>=', '<=>', 'IN', 'IS'),
      pick,
      pick,
    )
    .map(([name, op, i, j]) => {
      const [x, y] = [i, j].map((index) => `:${name.at(-1)}${index}`)
      return op === 'IS'
        ? `${name} IS ${i % 2 ? 'NOT ' : ''}NULL`
        : op === 'IN'
          ? `${name} IN (${x}, ${y})`
          : `${name} ${op} ${x}`
    })
  const predicate = fc.oneof(
    atom,
    fc
      .tuple(fc.constantFrom('', 'NOT'), atom, fc.constantFrom('AND', 'OR'), atom)
      .map(([not, a, op, b]) => `${not} (${a} ${op} ${b})`),
  )
  const rows = fc.array(fc.tuple(pick, pick, pick), { minLength: 1, maxLength: 12 })
  let skipped = 0

  const property = fc.asyncProperty(
    column,
    column,
    column,
    rows,
    fc.array(predicate, { minLength: 8, maxLength: 8 }),
    fc.boolean(),
    async (a, b, p, picks, predicates, asStruct) => {
      const schema = structType([
        field('id', { kind: 'integer' }),
        field('a', a.type),
        field('s', structType([field('b', b.type)])),
        field('p', p.type),
      ])
      const table = deltaTable('t', {
        storage: memoryStore(),
        schema,
        config: { 'spark.sql.files.maxRecordsPerFile': 2 },
      })
      const data = picks.map(([i, j, k], id) => ({
        id,
        a: a.pool[i],
        s: id % 5 === 4 ? null : { b: b.pool[j] },
        p: p.pool[k],
      }))
      await write(table, data, { partitionBy: ['p'], properties: { 'delta.checkpoint.writeStatsAsJson': false } })
      if (asStruct) await checkpoint(table)
      const params = Object.fromEntries(
        Object.entries({ a, b, p }).flatMap(([name, { pool }]) => pool.map((value, i) => [`${name}${i}`, value])),
      )
      for (const where of predicates) {
        const everyRow = await scan(table, { columns: `id, ${where} AS hit`, params }).toArray()
        const filtered = scan(table, { columns: 'id', where, params })
        expect(await filtered.toArray()).toEqual(everyRow.filter(({ hit }) => hit).map(({ id }) => ({ id })))
        const { files } = await filtered.explain()
        skipped += files.total - files.read
      }
    },
  )
  await fc.assert(property, { seed: 11, numRuns: 60 })
  expect(skipped).toBeGreaterThan(200)
})
