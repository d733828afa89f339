import { describeTable, scan, write } from 'siltlake'
import { describe, expect, test } from 'vitest'
import {
  bytes,
  date,
  decimal,
  deltaRs,
  expectRows,
  expectSameRows,
  fromColumns,
  instant,
  map,
  newTable,
  ref,
  siltlake,
  spark,
  toArrow,
  wallClock,
} from '../harness/index.ts'

const NINES = '9'.repeat(38)
const TIMES = [
  '0001-01-01T00:00:00',
  '9999-12-31T23:59:59.999999',
  '1969-12-31T23:59:59.999999',
  '1582-10-10T12:00:00.000001',
  '2024-02-29T13:00:00.123456',
]

const { schema, rows } = fromColumns({
  flag: ['boolean', true, false],
  tiny: ['tinyint', -128, 127, 0],
  small: ['smallint', -32768, 32767, 0],
  int: ['int', -(2 ** 31), 2 ** 31 - 1, 0],
  long: ['bigint', -(2n ** 63n), 2n ** 63n - 1n, 2n ** 53n + 1n],
  float: ['float', NaN, -0, Infinity, -Infinity, Math.fround(0.1), 2 ** -149, Math.fround(3.4028235e38)],
  double: ['double', NaN, -0, Infinity, -Infinity, 0.1, Number.MIN_VALUE, Number.MAX_VALUE],
  dec9: ['decimal(9,2)', decimal('-9999999.99'), decimal('9999999.99'), decimal('0.00')],
  dec18: ['decimal(18,6)', decimal('-999999999999.999999'), decimal('0.000001')],
  dec20: ['decimal(20,0)', decimal('18446744073709551616'), decimal('-1')],
  dec38: ['decimal(38,0)', decimal(NINES), decimal(`-${NINES}`), decimal('-128')],
  fraction: ['decimal(38,38)', decimal(`0.${NINES}`), decimal(`-0.${'1'.padStart(38, '0')}`)],
  text: ['string', '', 'Zoë 😀 漢字', '\0', '\ufeffmarked', '"\\\n', 'long '.repeat(2000), '\u{10ffff}'.repeat(40)],
  blob: ['binary', bytes(), bytes(0, 255, 128), new Uint8Array(300).fill(255)],
  day: ['date', ...TIMES.map((time) => date(time.slice(0, 10)))],
  at: ['timestamp', ...TIMES.map(instant)],
  clock: ['timestamp_ntz', ...TIMES.map(wallClock)],
  list: ['array<bigint>', [], [null], [1n, null, -(2n ** 63n)]],
  grid: ['array<array<string>>', [[]], [null], [['a', null], [], ['']]],
  lookup: ['map<string,double>', map(), map(['', null]), map(['__proto__', NaN], ['b', -0])],
  keyed: [
    'map<date,array<decimal(20,1)>>',
    map([date('1969-12-31'), [decimal('-0.1'), null]], [date('2024-02-29'), null]),
  ],
  nested: [
    'struct<at:timestamp,inner:struct<blob:binary,flag:boolean>>',
    { at: null, inner: null },
    { at: instant(TIMES[0]), inner: { blob: null, flag: null } },
    { at: instant(TIMES[1]), inner: { blob: bytes(0), flag: false } },
  ],
  deep: [
    'array<struct<tags:map<bigint,struct<clocks:array<timestamp_ntz>>>>>',
    [null, { tags: null }, { tags: map() }],
    [{ tags: map([1n, null], [2n, { clocks: null }], [3n, { clocks: [null, wallClock(TIMES[2])] }]) }],
  ],
})

describe.each(['snappy', 'zstd'])('every type with %s', (codec) => {
  const properties = { 'delta.parquet.compression.codec': codec }

  test('Siltlake writes', async () => {
    const table = newTable()
    await write(table, rows, { schema, properties })
    await expectRows(table, rows)
    await siltlake.checkpoint(table)
    await spark.forget()
    await expectRows(table, rows)
  })

  test('Spark writes', async () => {
    const table = newTable()
    await spark.create(table, { schema })
    await spark.append(table, rows, { 'spark.sql.parquet.compression.codec': codec })
    await expectRows(table, rows, { readers: [siltlake] })
    await spark.checkpoint(table)
    await siltlake.append(table, rows)
    await expectRows(table, [...rows, ...rows], { readers: [spark, siltlake] })
  })

  test('delta-rs writes', async () => {
    const table = newTable()
    await deltaRs.write(table, await toArrow(schema, rows), { compression: codec })
    await expectRows(table, rows, { readers: [siltlake] })
    await siltlake.append(table, rows)
    await expectRows(table, [...rows, ...rows], { readers: [deltaRs, siltlake] })
  })
})

test('Spark and Siltlake make the same schema and protocol from the same DDL', async () => {
  const [ours, theirs] = [newTable(), newTable()]
  const definition = { schema: `${schema}, code varchar(3) NOT NULL COMMENT 'a code', padded char(2)` }
  await siltlake.create(ours, definition)
  await spark.create(theirs, definition)
  const [a, b] = [await describeTable(ours), await describeTable(theirs)]
  expect([a.schema, a.minReaderVersion, a.minWriterVersion]).toEqual([b.schema, b.minReaderVersion, b.minWriterVersion])
})

test('delta-rs appends Arrow from a scan to a table that Siltlake made', async () => {
  const table = newTable()
  await write(table, rows, { schema })
  await deltaRs.write(table, await scan(table).toArrow(), { mode: 'append' })
  await expectRows(table, [...rows, ...rows], { readers: [deltaRs, siltlake] })
})

test('a table of many pages, with dictionaries and without, survives a copy by Siltlake', async () => {
  const [source, copy] = [newTable(), newTable()]
  await spark.sql(`CREATE TABLE ${ref(source)} USING delta AS SELECT id, id % 7 = 0 AS flag, 'kind ' || id % 13 AS kind,
    md5(string(id)) AS digest, if(id % 5 = 0, NULL, id / 3) AS ratio, CAST(id / 100 AS decimal(25,2)) AS price,
    timestamp_micros(id * 1000003) AS at, if(id % 3 = 0, NULL, sequence(0, id % 4)) AS list FROM range(200000)`)
  await write(copy, scan(source))
  const columns = 'count(*) AS n, bit_xor(xxhash64(*)) AS hash'
  expect(await spark.read(copy, { columns })).toEqual(await spark.read(source, { columns }))
  expect(await expectSameRows(copy, { where: 'id > 199900' })).toHaveLength(99)
})
