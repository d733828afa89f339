import { write } from 'siltlake'
import { expect, test } from 'vitest'
import {
  bytes,
  type Columns,
  date,
  decimal,
  deltaRs,
  expectRows,
  expectSameRows,
  fromColumns,
  instant,
  newTable,
  siltlake,
  spark,
  toArrow,
  wallClock,
  WITHOUT_DELTA_RS,
} from '../harness/index.ts'

const TIMES = ['2024-02-29T13:00:00.123456', '1969-12-31T23:59:59.999999', '0001-01-01T00:00:00', '9999-12-31T23:59:59']
const TEXTS = ['a/b=c', '100% + 1', '%2F', ' Zoë 😀 ', 'null', '..', 'a:b#c?d*e', `"'\\{[^]}`, 'line\nbreak']

interface Case {
  readonly name: string
  readonly columns: Columns
  readonly withoutDeltaRs?: true
}

const CASES: Case[] = [
  { name: 'strings', columns: { text: ['string', ...TEXTS] } },
  {
    name: 'numbers and booleans',
    columns: {
      flag: ['boolean', true, false],
      tiny: ['tinyint', -128, 127],
      small: ['smallint', -32768, 32767],
      int: ['int', -(2 ** 31), 2 ** 31 - 1],
      long: ['bigint', -(2n ** 63n), 2n ** 63n - 1n],
      float: ['float', Math.fround(0.1), Math.fround(1e10), NaN, -Infinity],
      double: ['double', 1e21, 1e-7, NaN, Infinity, 100],
      dec: ['decimal(38,2)', decimal(`${'9'.repeat(36)}.99`), decimal('0.00'), decimal('1.50')],
    },
  },
  {
    name: 'dates and times',
    columns: {
      day: ['date', ...TIMES.map((time) => date(time.slice(0, 10)))],
      at: ['timestamp', ...TIMES.map(instant)],
      clock: ['timestamp_ntz', ...TIMES.map(wallClock)],
    },
  },
  {
    // delta-rs writes negative decimals that it cannot read, and spells bytes in a way of its own.
    name: 'bytes and small decimals',
    columns: {
      blob: ['binary', bytes(97, 47, 1), bytes(0xc3, 0xa9)],
      dec: ['decimal(20,10)', decimal('-1.5000000000'), decimal('0.0000000001')],
    },
    withoutDeltaRs: true,
  },
]

for (const { name, columns, withoutDeltaRs } of CASES) {
  const { schema, rows } = fromColumns(columns)
  const partitionBy = Object.keys(columns)
  const readers = withoutDeltaRs && WITHOUT_DELTA_RS

  test(`${name}: Siltlake writes`, async () => {
    const table = newTable()
    await write(table, rows, { schema, partitionBy })
    await expectRows(table, rows, { readers })
    await siltlake.checkpoint(table)
    await spark.forget()
    await expectRows(table, rows, { readers })
  })

  test(`${name}: Spark writes, and each engine overwrites the other's partitions`, async () => {
    const table = newTable()
    const renumbered = (by: bigint) => rows.map((row) => ({ ...row, id: (row.id as bigint) + by }))
    await spark.create(table, { schema, partitionBy })
    await spark.append(table, rows)
    await expectRows(table, rows, { readers: [siltlake] })
    await write(table, renumbered(100n).slice(1), { mode: 'overwrite', partitionOverwriteMode: 'dynamic' })
    await expectRows(table, [rows[0], ...renumbered(100n).slice(1)], { readers: [siltlake] })
    await spark.overwritePartitions(table, renumbered(200n).slice(0, -1))
    await expectRows(table, [...renumbered(200n).slice(0, -1), ...renumbered(100n).slice(-1)], {
      readers: WITHOUT_DELTA_RS,
    })
  })

  if (withoutDeltaRs) continue
  test(`${name}: delta-rs writes, and Siltlake overwrites its partitions`, async () => {
    const table = newTable()
    await deltaRs.write(table, await toArrow(schema, rows), { partition_by: partitionBy })
    await expectRows(table, rows, { readers: [siltlake] })
    await write(table, rows, { mode: 'overwrite', partitionOverwriteMode: 'dynamic' })
    await expectRows(table, rows, { readers: [siltlake, deltaRs] })
  })
}

test('an empty string is a null partition in every engine', async () => {
  const table = newTable()
  await write(table, [{ id: 1n, part: '' }], { partitionBy: ['part'] })
  await spark.append(table, [{ id: 2n, part: '' }])
  expect(await expectSameRows(table, { where: 'part IS NULL' })).toHaveLength(2)
})
