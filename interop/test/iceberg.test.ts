import {
  addColumns,
  alterColumn,
  deleteRows,
  dropColumns,
  optimize,
  renameColumn,
  reorg,
  setProperties,
  syncIceberg,
  update,
  Variant,
  write,
} from 'siltlake'
import { expect, test } from 'vitest'
import {
  bytes,
  date,
  decimal,
  expectRows,
  expectUnordered,
  fromColumns,
  icebergSpark,
  instant,
  items,
  ITEMS,
  map,
  newTable,
  pyIceberg,
  ref,
  siltlake,
  spark,
  wallClock,
} from '../harness/index.ts'

const ICEBERG = { 'delta.universalFormat.enabledFormats': 'iceberg' }
const readers = [pyIceberg, icebergSpark]

const SCALARS = fromColumns({
  flag: ['boolean', true, false],
  tiny: ['tinyint', -128, 127],
  int: ['int', -(2 ** 31), 2 ** 31 - 1],
  long: ['bigint', -(2n ** 63n), 2n ** 63n - 1n],
  float: ['float', -1.5, Infinity],
  double: ['double', -0.1, 2.5],
  dec: ['decimal(20,2)', decimal('-184467440737095516.16'), decimal('1.28')],
  text: ['string', 'a b/ü', 'z'.repeat(50)],
  blob: ['binary', bytes(1, 2), bytes(97)],
  day: ['date', date('0001-01-01'), date('2024-02-29')],
  at: ['timestamp', instant('1969-12-31T23:59:59.999999Z'), instant('2024-02-29T13:00:00.123456Z')],
  local: ['timestamp_ntz', wallClock('1900-01-01T00:00:00.000001'), wallClock('9999-12-31T23:59:59.999999')],
})
const NESTED = fromColumns({
  list: ['array<array<int>>', [[1, null], null], []],
  // PyIceberg reads a null map of structs as an empty one, so these values are arrays.
  pairs: ['map<string, array<string>>', map(['k', ['a']], ['none', null])],
  nested: ['struct<a: int, b: struct<c: string>>', { a: 1, b: { c: 'x' } }, { a: null, b: null }],
})

test.for(['data', 'partition'])(
  'Iceberg readers get every scalar type from %s columns, and skip by it',
  async (kind) => {
    const table = newTable()
    const { schema, rows } = SCALARS
    const partitionBy = kind === 'partition' ? Object.keys(rows[0]).slice(1) : []
    for (const row of rows) await write(table, [row], { schema, partitionBy, properties: ICEBERG })
    await expectRows(table, rows, { readers })
    for (const where of [
      'tiny = 127',
      'int > 0',
      'long > 0',
      'double > 0.0',
      'dec = 1.28',
      `text = '${'z'.repeat(50)}'`,
      "day = '2024-02-29'",
      "at = '2024-02-29T13:00:00.123456+00:00'",
      "local > '2000-01-01T00:00:00'",
    ]) {
      const found = await pyIceberg.scan(table, where)
      expect(found.rows, where).toEqual([rows[1]])
      expect(found.files, where).toBe(1)
    }
    await expectRows(table, [{ last: rows[1].at }], { columns: 'max(at) AS last', readers: [icebergSpark] })
  },
)

test('Iceberg readers follow a table from before it had field ids, through DML, ALTER and writes by Spark', async () => {
  const table = newTable()
  const { schema, rows } = NESTED
  await write(table, rows, { schema: schema.replace('id bigint', 'id int not null') })
  await setProperties(table, { ...ICEBERG, 'delta.enableTypeWidening': true })
  await alterColumn(table, 'id', { type: 'bigint' })
  await write(table, [{ ...rows[0], id: 10n }])
  await renameColumn(table, 'list', 'grid')
  await dropColumns(table, 'nested')
  await addColumns(table, 'nested array<string>')
  await spark.sql(`INSERT INTO ${ref(table)} VALUES (11, array(array(7)), null, array('by Spark'))`)
  expect(await syncIceberg(table)).toMatchObject({ written: true, formatVersion: 2 })
  const expected = await spark.read(table)
  expect(expected).toHaveLength(5)
  await expectRows(table, expected, { readers: [siltlake, ...readers] })

  await deleteRows(table, { where: 'id = 10' })
  await optimize(table)
  await expectRows(
    table,
    expected.filter(({ id }) => id !== 10n),
    { readers: [spark, ...readers] },
  )
})

test('Siltlake writes to the icebergCompat tables of Spark', async () => {
  const table = newTable()
  const { schema, rows } = NESTED
  await spark.create(table, { schema, properties: { ...ICEBERG, 'delta.enableIcebergCompatV2': 'true' } })
  await spark.append(table, rows.slice(0, 1))
  expect((await write(table, rows.slice(1))).warnings).toEqual([])
  await expectRows(table, rows, { readers: [spark, ...readers] })

  const first = newTable()
  const properties = { ...ICEBERG, 'delta.enableIcebergCompatV1': 'true' }
  await write(first, items(1, 2), { schema: ITEMS, partitionBy: ['name'], properties })
  await expectRows(first, items(1, 2), { readers: [spark, pyIceberg] })
})

test('format 3 has deletion vectors for both readers, and Spark writes after', async () => {
  const table = newTable()
  const properties = { ...ICEBERG, 'delta.enableDeletionVectors': true }
  await write(table, items(1, 2, 3, 4, 5, 6), { partitionBy: ['part'], properties })
  await deleteRows(table, { where: 'id < 3' })
  await spark.sql(`DELETE FROM ${ref(table)} WHERE id = 3`)
  await write(table, items(7))
  await expectRows(table, items(4, 5, 6, 7), { readers })
})

test("Iceberg's Spark runtime reads plain and shredded VARIANT, with Delta's row ids", async () => {
  const table = newTable()
  const texts = ['{"a":1,"b":{"c":"x"}}', '{"a":2,"b":{"c":"y"},"d":[1.5,null]}', '{"a":"text"}', '7', 'null', null]
  const rows = texts.map((text, id) => {
    const v = text && Variant.parse(text)
    return { id: BigInt(id), v, s: { v } }
  })
  await write(table, rows.slice(0, 1), { schema: 'id bigint, v variant, s struct<v: variant>', properties: ICEBERG })
  await setProperties(table, { 'iceberg.enableVariantShredding': true })
  await write(table, rows.slice(1))
  const columns = 'id, to_json(v) AS v, to_json(s.v) AS inner'
  const expected = texts.map((v, id) => ({ id: BigInt(id), v, inner: v }))
  await expectRows(table, expected, { columns, readers: [icebergSpark] })

  await reorg(table, { apply: 'shredVariant' })
  await update(table, { set: { id: 'id' }, where: 'id = 2' })
  await expectRows(table, expected, { columns, readers: [icebergSpark, spark] })
  expectUnordered(
    await icebergSpark.read(table, { columns: 'id, _row_id AS row, _last_updated_sequence_number AS version' }),
    await spark.read(table, { columns: 'id, _metadata.row_id AS row, _metadata.row_commit_version AS version' }),
  )
})
