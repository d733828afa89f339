import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempFolder } from '@siltlake/testkit'
import {
  addColumns,
  alterColumn,
  clone,
  Decimal,
  deleteRows,
  dropColumns,
  optimize,
  renameColumn,
  restore,
  revert,
  setProperties,
  Timestamp,
  update,
  vacuum,
  write,
} from 'siltlake'
import { expect, test } from 'vitest'
import { ageFiles, expectInStep, icebergTable, ids, readSnapshot } from './reader.ts'

const hex = (pairs: { key: number; value: Buffer }[]) =>
  Object.fromEntries(pairs.map(({ key, value }) => [key, value.toString('hex')]))

test('a new table gets format 2, with ids for the insides of arrays and maps', async () => {
  const schema = "id INT NOT NULL COMMENT 'key', m MAP<STRING, ARRAY<STRUCT<at: TIMESTAMP>>>, d DECIMAL(9, 2)"
  const found = await expectInStep(await icebergTable([], { schema }))
  expect(found.metadata).toMatchObject({ 'format-version': 2, 'last-column-id': 7, 'table-uuid': found.delta.id })
  expect(found.delta.features).toEqual(expect.arrayContaining(['columnMapping', 'icebergCompatV2']))
  const element = { type: 'struct', fields: [{ id: 3, name: 'at', required: false, type: 'timestamptz' }] }
  const value = { type: 'list', 'element-id': 7, element, 'element-required': false }
  const map = { type: 'map', 'key-id': 5, key: 'string', 'value-id': 6, value, 'value-required': false }
  expect(found.schema.fields).toEqual([
    { id: 1, name: 'id', required: true, type: 'int', doc: 'key' },
    { id: 2, name: 'm', required: false, type: map },
    { id: 4, name: 'd', required: false, type: 'decimal(9, 2)' },
  ])
})

test('bounds and null counts are in Iceberg’s encoding', async () => {
  const rows = [
    { i: -2, d: Decimal.from('-1.29'), s: { t: 'a' }, x: 0, nothing: null },
    { i: 3, d: Decimal.from('1.28'), s: { t: 'é' }, x: NaN, nothing: null },
  ]
  const schema = 'i INT, d DECIMAL(9, 2), s STRUCT<t: STRING>, x DOUBLE, nothing INT'
  const [file] = (await expectInStep(await icebergTable(rows, { schema }))).files
  expect(hex(file.lower_bounds)).toEqual({ 1: 'feffffff', 2: 'ff7f', 4: '61', 5: '0000000000000080' })
  expect(hex(file.upper_bounds)).toEqual({ 1: '03000000', 2: '0080', 4: 'c3a9' })
  expect(file.null_value_counts.map(({ key, value }: any) => `${key}:${value}`).join()).toBe('1:0,2:0,4:0,5:0,6:2')
})

test('partition values stay exact when their manifest is rewritten', async () => {
  const at = Timestamp.from('9999-12-31T23:59:59.999999Z')
  const rows = [
    { id: 1n, at, text: '\ufeffa' },
    { id: 2n, at: null, text: 'b' },
    { id: 3n, at, text: 'c' },
  ]
  const table = await icebergTable(rows, { partitionBy: ['at', 'text'] })
  await deleteRows(table, { where: 'id = 3' })
  const { files, manifests } = await expectInStep(table)
  expect(files.map(({ partition }) => Object.values(partition))).toEqual(
    expect.arrayContaining([
      [253402300799999999n, '\ufeffa'],
      [null, 'b'],
    ]),
  )
  expect(manifests[0].partitions).toMatchObject([
    { contains_null: true },
    { contains_null: false, lower_bound: Buffer.from('b'), upper_bound: Buffer.from('\ufeffa') },
  ])
})

test('each change is a snapshot, and the earlier ones stay readable', async () => {
  const table = await icebergTable(ids(1, 2))
  for (const change of [
    () => write(table, ids(3)),
    () => update(table, { set: { id: '9' }, where: 'id = 1' }),
    () => deleteRows(table, { where: 'id = 3' }),
    () => revert(table, { version: 3 }),
    () => optimize(table),
    () => restore(table, { version: 1 }),
  ]) {
    expect((await change()).warnings).toEqual([])
    await expectInStep(table)
  }
  const { snapshots } = (await expectInStep(table)).metadata
  expect(snapshots.map(({ summary }: any) => `${summary.operation} ${summary['total-records']}`)).toEqual([
    'append 2',
    'append 3',
    'overwrite 3',
    'delete 2',
    'append 3',
    'replace 3',
    'overwrite 3',
  ])
  expect((await readSnapshot(snapshots[1])).files).toHaveLength(2)
})

test('columns keep their ids through schema changes, and a new type renews the bounds', async () => {
  const properties = { 'delta.enableTypeWidening': true }
  const table = await icebergTable([{ a: 1, b: 'x' }], { schema: 'a INT, b STRING', properties })
  await renameColumn(table, 'a', 'n')
  await addColumns(table, 'tags ARRAY<STRING>')
  await dropColumns(table, 'b')
  await addColumns(table, 'b STRING')
  await alterColumn(table, 'n', { type: 'BIGINT' })
  const { schema, files, metadata } = await expectInStep(table)
  expect(schema.fields.map(({ id, name }: any) => `${id} ${name}`)).toEqual(['1 n', '3 tags', '5 b'])
  expect(hex(files[0].lower_bounds)).toEqual({ 1: '0100000000000000' })
  expect(metadata.schemas).toHaveLength(6)
  await restore(table, { version: 0 })
  expect(hex((await expectInStep(table)).files[0].lower_bounds)).toEqual({ 1: '01000000', 2: '78' })
})

test('a replaced table starts a new history only if it is partitioned otherwise', async () => {
  const table = await icebergTable(ids(1))
  await write(table, [{ name: 'a', p: 1n }], { mode: 'overwrite', overwriteSchema: true })
  expect((await expectInStep(table)).metadata.snapshots).toHaveLength(2)
  await write(table, [{ name: 'a', p: 1n }], { mode: 'overwrite', overwriteSchema: true, partitionBy: ['p'] })
  const { metadata } = await expectInStep(table)
  expect(metadata.snapshots).toHaveLength(1)
  expect(metadata['partition-specs'][0].fields).toMatchObject([{ name: 'p', 'source-id': 3, transform: 'identity' }])
})

test('a VARIANT column moves a table to format 3, with Delta’s row ids', async () => {
  const table = await icebergTable(ids(1, 2))
  await expect(write(table, [], { schema: 'id BIGINT, v VARIANT', mergeSchema: true })).rejects.toThrow(
    'set delta.enableIcebergCompatV3 to true first',
  )
  expect((await addColumns(table, 'v VARIANT')).warnings).toEqual([])
  await write(table, [{ id: 3n, v: { a: 1 } }])
  const { metadata, files, delta, schema } = await expectInStep(table)
  expect(metadata).toMatchObject({ 'format-version': 3, 'next-row-id': 3 })
  expect(schema.fields[1].type).toBe('variant')
  expect(files.map((file) => file.first_row_id)).toEqual([2n, 0n])
  expect(delta.properties).toMatchObject({ 'delta.enableIcebergCompatV2': 'false', 'delta.enableRowTracking': 'true' })
})

test('deletion vectors go to Puffin files, and move with their manifests', async () => {
  const table = await icebergTable(ids(1, 2, 3), { properties: { 'delta.enableDeletionVectors': true } })
  await write(table, ids(4, 5, 6))
  await deleteRows(table, { where: 'id IN (1, 4)' })
  await deleteRows(table, { where: 'id = 2' })
  const { vectors, entries } = await expectInStep(table)
  const puffin = readFileSync(vectors[0].file_path)
  const footer = JSON.parse(puffin.subarray(-12 - puffin.readInt32LE(puffin.length - 12), -12).toString())
  expect(footer.blobs.map(({ properties }: any) => properties.cardinality)).toEqual(['1', '2'])
  expect(entries.filter(({ data_file }) => data_file.content === 0).map(({ status }) => status)).toEqual([0, 0])
  await optimize(table)
  expect((await expectInStep(table)).vectors).toEqual([])
})

test('VACUUM leaves the metadata, until Iceberg is turned off', async () => {
  const table = await icebergTable(ids(1))
  await write(table, ids(2), { mode: 'overwrite' })
  ageFiles(table, 24 * 30)
  await vacuum(table)
  await expectInStep(table)
  await setProperties(table, { 'delta.universalFormat.enabledFormats': '' })
  await vacuum(table)
  expect(() => readFileSync(join(table, 'metadata/v1.metadata.json'))).toThrow('ENOENT')
  await setProperties(table, { 'delta.universalFormat.enabledFormats': 'iceberg' })
  await expectInStep(table)
})

test.for([true, false])('a clone gets metadata of its own (shallow: %s)', async (shallow) => {
  const source = await icebergTable(ids(1, 2, 3), { properties: { 'delta.enableDeletionVectors': true } })
  await deleteRows(source, { where: 'id = 1' })
  const target = join(tempFolder(), 'clone')
  expect((await clone(source, target, { shallow })).warnings).toEqual([])
  const { files } = await expectInStep(target)
  expect(files[0].file_path.startsWith(shallow ? source : target)).toBe(true)
  await write(target, ids(4))
  await expectInStep(target)
  await expectInStep(source)
})
