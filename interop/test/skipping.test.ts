// Wrong statistics, in the log or in a footer, lose rows only when a reader filters by them.
import { write } from 'siltlake'
import { expect, test } from 'vitest'
import {
  date,
  decimal,
  deltaRs,
  fromColumns,
  instant,
  newTable,
  type Reader,
  siltlake,
  spark,
  toArrow,
  truncateLog,
  wallClock,
} from '../harness/index.ts'

const PREFIX = 'p'.repeat(32)
const TEXTS = [
  `${PREFIX}z`,
  `${PREFIX}😀`,
  `${'p'.repeat(31)}😀tail`,
  '\u{10ffff}'.repeat(70),
  '\uffee',
  `${'q'.repeat(5000)}z`,
]
const BIG = '123456789012345678901234567890123456.78'
const TIMES = ['2024-02-29 13:00:00.000999', '1969-12-31 23:59:59.999999', '2024-02-29 13:00:00.001']

const { schema, rows } = fromColumns({
  d: ['double', NaN, 1.5, -0, Infinity, -Infinity, 0.1],
  f: ['float', Math.fround(0.1), NaN, Math.fround(16777217)],
  big: ['decimal(38,2)', decimal(BIG), decimal(`-${BIG}`), decimal('-0.01'), decimal('1.28')],
  price: ['decimal(18,4)', decimal('99999999999999.9999'), decimal('-1.0001')],
  n: ['bigint', 2n ** 53n + 1n, -(2n ** 63n), 2n ** 63n - 1n],
  s: ['string', ...TEXTS],
  ts: ['timestamp', ...TIMES.map(instant)],
  ntz: ['timestamp_ntz', ...TIMES.map(wallClock)],
  day: ['date', date('1582-10-10'), date('2024-02-29')],
  flag: ['boolean', true, false],
  box: ['struct<n:bigint>', { n: 5n }, { n: null }],
})

const PREDICATES = [
  "d = CAST('NaN' AS double)",
  'd > 2',
  'd < 1',
  'd <> 1.5',
  "f = CAST('0.1' AS float)",
  "f > CAST('1e9' AS float)",
  `big = CAST('${BIG}' AS decimal(38,2))`,
  `big <= CAST('-${BIG}' AS decimal(38,2))`,
  "big = CAST('-0.01' AS decimal(38,2))",
  "price = CAST('99999999999999.9999' AS decimal(18,4))",
  'n = 9007199254740993',
  ...TEXTS.map((text) => `s = '${text}'`),
  `s LIKE '${PREFIX}z%'`,
  ...TIMES.slice(0, 2).flatMap((time) => [`ts = '${time}'`, `ntz = '${time}'`]),
  "ts > '2024-02-29 13:00:00.0005'",
  "day < '1582-10-11'",
  'flag',
  'box.n = 5',
  'box.n IS NULL',
]

/** Files of one row have the tightest bounds; the others mix NaN, nulls and values. */
const FILES = [...rows.map((row) => [row]), rows.slice(0, 2), rows].map((file, at) =>
  file.map((row) => ({ ...row, id: BigInt(at * 100) + (row.id as bigint) })),
)

/** A filtered read gives the rows for which the same engine, reading every row, finds the predicate true. */
async function expectSoundSkipping(table: string, reader: Reader) {
  const all = await reader.read(table, { columns: ['id', ...PREDICATES.map((p, i) => `(${p}) AS p${i}`)].join(', ') })
  for (const [i, where] of PREDICATES.entries()) {
    const expected = new Set(all.filter((row) => row[`p${i}`]).map(({ id }) => id))
    const found = await reader.read(table, { columns: 'id', where })
    expect(expected.size, where).toBeGreaterThan(0)
    expect.soft(new Set(found.map(({ id }) => id)), `${reader.name}: ${where.slice(0, 80)}`).toEqual(expected)
  }
}

async function writeFiles(properties = {}) {
  const table = newTable()
  for (const file of FILES) await write(table, file, { schema, properties })
  return table
}

test.for([spark, deltaRs, siltlake])("$name filters by Siltlake's statistics", async (reader) => {
  await expectSoundSkipping(await writeFiles(), reader)
})

test("Spark filters by the struct statistics of Siltlake's checkpoint, and does skip files", async () => {
  const table = await writeFiles({
    'delta.checkpoint.writeStatsAsJson': 'false',
    'delta.checkpoint.writeStatsAsStruct': 'true',
  })
  await siltlake.checkpoint(table)
  await truncateLog(table, FILES.length - 1)
  await expectSoundSkipping(table, spark)
  await expectSoundSkipping(table, siltlake)
  expect(await spark.countFiles(table, { where: 'id = 101' })).toBe(1)
})

test("Siltlake filters by Spark's statistics, in commits and in a checkpoint", async () => {
  const table = newTable()
  await spark.create(table, { schema, properties: { 'delta.checkpoint.writeStatsAsJson': 'false' } })
  await spark.append(table, FILES.slice(0, -2).flat(), { 'spark.sql.files.maxRecordsPerFile': '1' })
  await spark.append(table, FILES.slice(-2).flat())
  await expectSoundSkipping(table, siltlake)
  await spark.checkpoint(table)
  await truncateLog(table, 2)
  await expectSoundSkipping(table, siltlake)
})

test("Siltlake filters by delta-rs's statistics", async () => {
  const table = newTable()
  for (const file of FILES) await deltaRs.write(table, await toArrow(schema, file), { mode: 'append' })
  await expectSoundSkipping(table, siltlake)
})
