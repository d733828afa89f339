import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { collect, tempFolder } from '@siltlake/testkit'
import {
  alterColumn,
  beginTransaction,
  clone,
  convert,
  deleteRows,
  deltaTable,
  dropColumns,
  dropFeature,
  renameColumn,
  reorg,
  restore,
  scan,
  setProperties,
  syncIceberg,
  unsetProperties,
  vacuum,
  write,
} from 'siltlake'
import { describe, expect, test } from 'vitest'
import { expectInStep, FORMATS, ICEBERG, icebergTable, ids, readMetadata } from './reader.ts'

const compat = (version: number) => ({ [`delta.enableIcebergCompatV${version}`]: true })
const DEFAULTS = { 'delta.feature.allowColumnDefaults': 'supported' }

async function plainTable() {
  const table = tempFolder()
  await write(table, ids(1))
  return table
}

describe('what Iceberg cannot express is refused', () => {
  test.for([
    ['id INT, n VOID', {}, 'type void, as n does'],
    ['s STRUCT<a: ARRAY<INT>>', compat(1), 'type array, as s.a does'],
    ['a ARRAY<VARIANT>', compat(2), 'type variant, as a does'],
    ['id INT', { ...compat(2), 'delta.enableDeletionVectors': true }, 'deletion vectors'],
    ['id INT', { ...compat(2), ...compat(3) }, 'on as well'],
    ['id INT', { 'delta.columnMapping.mode': 'none' }, 'name or id'],
    ['id INT', { 'delta.enableIcebergCompatV2': false }, 'Iceberg metadata needs'],
    ['v VARIANT', { 'delta.enableRowTracking': false }, 'enableRowTracking'],
    ['v VARIANT, d DATE DEFAULT current_date()', DEFAULTS, 'literal'],
  ] as const)('a new table of %s with %j', async ([schema, properties, message]) => {
    const table = tempFolder()
    await expect(write(table, [], { schema, properties: { ...ICEBERG, ...properties } })).rejects.toThrow(message)
    expect(readdirSync(table)).toEqual([])
  })

  test('a change to a table', async () => {
    const properties = { 'delta.enableTypeWidening': true }
    const table = await icebergTable([{ n: 1, p: 'a' }], { schema: 'n INT, p STRING', partitionBy: ['p'], properties })
    const replace = { mode: 'overwrite', overwriteSchema: true } as const
    const [file] = await collect((await deltaTable(table).snapshot()).files())
    const uncounted = { operation: 'WRITE', actions: [{ ...file, path: 'b', stats: undefined }] }
    await expect(alterColumn(table, 'n', { type: 'DOUBLE' })).rejects.toThrow('n change from integer to double')
    await expect(renameColumn(table, 'p', 'q')).rejects.toThrow('partition columns')
    await expect(write(table, ids(1), replace)).rejects.toThrow('partition columns')
    await expect(setProperties(table, { 'delta.enableDeletionVectors': true })).rejects.toThrow('CompatV3')
    await expect(dropFeature(table, 'columnMapping')).rejects.toThrow('needed by icebergCompatV2')
    await expect((await beginTransaction(table)).commit(uncounted)).rejects.toThrow('numRecords')
    expect((await expectInStep(table)).delta.version).toBe(0)
  })

  test('turning V3 off, though the metadata can stop', async () => {
    const table = await icebergTable([], { schema: 'v VARIANT, n INT DEFAULT -1', properties: DEFAULTS })
    await expect(setProperties(table, { 'delta.enableIcebergCompatV3': false })).rejects.toThrow('cannot be turned off')
    await unsetProperties(table, FORMATS)
    await expect(syncIceberg(table)).rejects.toMatchObject({ code: 'INVALID_CONFIG', key: FORMATS })
    expect(readMetadata(table)['last-sequence-number']).toBe(0)
  })
})

test('turning V2 off stops the metadata too', async () => {
  const table = await icebergTable(ids(1))
  const { warnings } = await setProperties(table, { 'delta.enableIcebergCompatV2': false })
  expect(warnings).toMatchObject([{ code: 'ICEBERG_DISABLED' }])
  expect((await deltaTable(table).snapshot()).properties[FORMATS]).toBe('')
})

test.for<[string, (table: string) => Promise<{ warnings: readonly unknown[] }>]>([
  ['unsetting the property', (table) => unsetProperties(table, FORMATS)],
  ['RESTORE to a version without it', (table) => restore(table, { version: 0 })],
  ['a clone over it', async (table) => clone(await plainTable(), table, { replace: true })],
])('%s warns that Iceberg readers are left behind', async ([, change]) => {
  const table = await plainTable()
  await setProperties(table, ICEBERG)
  expect((await change(table)).warnings).toMatchObject([{ code: 'ICEBERG_DISABLED' }])
  expect((await write(table, ids(2))).warnings).toEqual([])
})

test('Iceberg’s format-version chooses the format, or is refused', async () => {
  const create = (format: number, more = {}, schema = 'id INT') =>
    icebergTable([], { schema, properties: { 'format-version': format, ...more } })
  for (const format of [2, 3]) expect(readMetadata(await create(format))['format-version']).toBe(format)
  await expect(create(1)).rejects.toThrow("format-version must be 2 or 3, not '1'")
  await expect(create(3, compat(2))).rejects.toThrow('must be 2 with delta.enableIcebergCompatV2')
  await expect(create(2, {}, 'v VARIANT')).rejects.toThrow('cannot have the type variant')
  const table = await create(2)
  await write(table, [{ id: 1 }])
  await setProperties(table, { 'format-version': 3 })
  expect((await expectInStep(table)).metadata).toMatchObject({ 'format-version': 3, 'next-row-id': 1 })
})

test('files have their row counts even if statistics are off', async () => {
  const table = await icebergTable(ids(1))
  await write(deltaTable(table, { config: { 'spark.databricks.delta.stats.collect': false } }), ids(2))
  await expectInStep(table)
})

describe('a table that has files already', () => {
  const rows = [
    { id: 1n, tags: ['a'], p: 'x' },
    { id: 2n, tags: null, p: 'x' },
  ]

  test.for([
    ['with no field ids', {}, 0],
    ['with no ids for array elements', { 'delta.columnMapping.mode': 'name' }, 1],
    ['without their partition columns', { 'delta.writePartitionColumnsToParquet': false }, 1],
    ['with deletion vectors', { 'delta.enableDeletionVectors': true }, 0],
  ] as const)('%s', async ([, properties, rewritten]) => {
    const table = tempFolder()
    await write(table, rows, { partitionBy: ['p'], properties })
    await deleteRows(table, { where: 'id = 2' })
    const { metrics, warnings } = await setProperties(table, ICEBERG)
    expect([metrics.numFilesRewritten ?? 0, warnings]).toEqual([rewritten, []])
    await expectInStep(table)
    expect(await scan(table).toArray()).toEqual([rows[0]])
  })

  test('the name mapping covers the dropped columns of files with no field ids', async () => {
    const table = tempFolder()
    await write(table, rows)
    await setProperties(table, { 'delta.columnMapping.mode': 'name' })
    await dropColumns(table, 'tags')
    await setProperties(table, ICEBERG)
    await dropColumns(table, 'p')
    await renameColumn(table, 'id', 'key')
    expect(JSON.parse(readMetadata(table).properties['schema.name-mapping.default'])).toEqual([
      { 'field-id': 1, names: ['id'] },
      { 'field-id': 3, names: ['p'] },
      { 'field-id': 2 ** 30, names: ['tags'], fields: [{ 'field-id': 2 ** 30 + 1, names: ['element'] }] },
    ])
  })

  test('files that come in unfit hold the metadata back until REORG', async () => {
    const [source, table] = [tempFolder(), tempFolder()]
    await write(source, rows, { properties: { 'delta.columnMapping.mode': 'name' } })
    expect((await clone(source, table, { properties: ICEBERG })).warnings).toEqual([
      { code: 'ICEBERG_BEHIND', message: expect.stringContaining('upgradeUniform') },
    ])
    await expect(syncIceberg(table)).rejects.toMatchObject({ code: 'UNSUPPORTED_FEATURE' })
    expect(await reorg(table, { apply: 'upgradeUniform' })).toMatchObject({ committed: true, warnings: [] })
    await expectInStep(table)
    expect((await reorg(table, { apply: 'upgradeUniform' })).committed).toBe(false)
  })
})

describe('another engine’s Iceberg metadata', () => {
  test('with no Delta log is refused by name', async () => {
    const table = tempFolder()
    mkdirSync(join(table, 'metadata'))
    writeFileSync(join(table, 'metadata/00000-1.metadata.json'), '{"format-version":2}')
    for (const operation of [
      () => scan(table).toArray(),
      () => scan(table, { version: 0 }).toArray(),
      () => write(table, ids(1)),
      () => convert(table),
      () => vacuum(table),
    ]) {
      await expect(operation()).rejects.toMatchObject({
        code: 'UNSUPPORTED_FEATURE',
        message: expect.stringContaining('is an Iceberg table'),
      })
    }
    expect(readdirSync(table)).toEqual(['metadata'])
  })

  test('in a Delta table is not written over', async () => {
    const table = await icebergTable(ids(1))
    writeFileSync(join(table, 'metadata/v2.metadata.json'), '{"format-version":2}')
    expect((await write(table, ids(2))).warnings[0].message).toContain('another engine wrote')
    expect(readdirSync(join(table, 'metadata'))).not.toContain('v3.metadata.json')
  })
})
