import { join } from 'node:path'
import { readFileSync } from 'node:fs'
import { collect, tempFolder } from '@siltlake/testkit'
import {
  addColumns,
  changes,
  clone,
  type ConfigValues,
  deleteRows,
  deltaTable,
  dropFeature,
  history,
  merge,
  optimize,
  reorg,
  restore,
  revert,
  scan,
  setProperties,
  type TableRef,
  update,
  Variant,
  write,
} from 'siltlake'
import { describe, expect, test } from 'vitest'

const KEY = 'delta.enableVariantShredding'
const ICEBERG_KEY = 'iceberg.enableVariantShredding'
const SWITCH = 'silt.variantShredding.enabled'
const schema = 'id BIGINT, v VARIANT, s STRUCT<v: VARIANT>, list ARRAY<VARIANT>'

const json = (id: number) => (id % 3 ? `{"a":${id},"b":{"c":"x${id}"}}` : `{"a":"text","z":[${id}]}`)
const rows = (...ids: number[]) =>
  ids.map((id) => {
    const v = Variant.parse(json(id))
    return { id: BigInt(id), v, s: { v }, list: [v] }
  })

async function read(table: TableRef, version?: number) {
  const found = await scan(table, {
    version,
    columns: 'id, to_json(v) AS v, to_json(s.v) AS s, to_json(list[0]) AS l',
  }).toArray()
  return Object.fromEntries(found.map(({ id, ...texts }) => [id, [...new Set(Object.values(texts))].join(' ')]))
}
const expected = (...ids: number[]) => Object.fromEntries(ids.map((id) => [id, json(id)]))

const plainFirst = (a: boolean, b: boolean) => Number(a) - Number(b)

/** Whether each live file is shredded. */
async function forms(table: string) {
  const files = await collect((await deltaTable(table).snapshot()).files())
  return files.map(({ path }) => readFileSync(join(table, path)).includes('typed_value')).sort(plainFirst)
}

/** Two files, of the rows 1 to 3 and 4 to 6. */
async function twoFiles(first: boolean, second: boolean, properties: ConfigValues = {}) {
  const table = tempFolder()
  await write(table, rows(1, 2, 3), { schema, properties: { ...properties, [KEY]: first } })
  await setProperties(table, { [KEY]: second })
  await write(table, rows(4, 5, 6))
  return table
}

describe.for([
  ['plain', false, false],
  ['shredded', true, true],
  ['opted-in', false, true],
  ['opted-out', true, false],
] as const)('a table that is %s', ([, first, second]) => {
  test.for([true, false])('takes DML, OPTIMIZE and clones, and has a change feed (vectors: %s)', async (vectors) => {
    const properties = { 'delta.enableChangeDataFeed': true, 'delta.enableDeletionVectors': vectors }
    const table = await twoFiles(first, second, properties)
    expect(await forms(table)).toEqual([first, second].sort(plainFirst))
    const { version: from } = await deleteRows(table, { where: "v:b.c::string IN ('x1', 'x4')" })
    await update(table, { set: { id: 'id + 100' }, where: 'id = 2' })
    await merge(table, rows(5, 7), {
      on: 't.id = s.id',
      whenMatched: [{ update: '*' }],
      whenNotMatched: [{ insert: '*' }],
    })
    const live = { ...expected(3, 5, 6, 7), 102: json(2) }
    expect(await read(table)).toEqual(live)

    const feed = await changes(table, { from }).toArray()
    expect(feed.map((row) => `${row._change_type as string} ${String(row.v as Variant)}`).sort()).toEqual([
      ...[1, 4].map((id) => `delete ${json(id)}`),
      `insert ${json(7)}`,
      ...['post', 'pre'].flatMap((when) => [2, 5].map((id) => `update_${when}image ${json(id)}`)),
    ])
    for (const shallow of [true, false]) {
      const copy = tempFolder()
      await clone(table, copy, { shallow })
      expect(await read(copy)).toEqual(live)
    }
    await optimize(table)
    expect([await forms(table), await read(table)]).toEqual([[second], live])
  })
})

test('the workspace switch shreds what is written after a table gains a VARIANT column', async () => {
  const table = tempFolder()
  const handle = deltaTable(table, { config: { [SWITCH]: true } })
  await write(handle, [{ id: 0n }])
  await addColumns(handle, 'v VARIANT')
  await write(handle, [{ id: 1n, v: { a: 1n } }])
  await write(deltaTable(table, { config: { [SWITCH]: false } }), [{ id: 2n, v: { a: 2n } }])
  expect(await forms(table)).toEqual([false, false, true])
})

describe('REORG with shredVariant', () => {
  const apply = 'shredVariant'

  test('rewrites the plain files alone, and a second run does nothing', async () => {
    const table = await twoFiles(false, true)
    expect((await reorg(table, { apply, dryRun: true })).plan.groups).toHaveLength(1)
    expect((await reorg(table, { apply })).metrics).toMatchObject({ numRemovedFiles: 1, numAddedFiles: 1 })
    expect([await forms(table), await read(table)]).toEqual([[true, true], expected(1, 2, 3, 4, 5, 6)])
    expect((await reorg(table, { apply })).committed).toBe(false)
  })

  test('is done with files that have nothing to shred', async () => {
    const table = tempFolder()
    await write(table, [{ id: 1n, list: [1n] }], { schema: 'id BIGINT, list ARRAY<VARIANT>' })
    await addColumns(table, 'v VARIANT')
    await write(table, [{ id: 2n }])
    await setProperties(table, { [KEY]: true })
    expect((await reorg(table, { apply })).metrics.numRemovedFiles).toBe(1)
    expect((await reorg(table, { apply })).committed).toBe(false)
  })

  test('is refused while shredding is off', async () => {
    const table = await twoFiles(true, false)
    await expect(reorg(table, { apply })).rejects.toMatchObject({ code: 'INVALID_CONFIG', key: KEY })
    await expect(reorg(deltaTable(table, { config: { [SWITCH]: false } }), { apply })).rejects.toMatchObject({
      key: SWITCH,
    })
    await expect(reorg(table, { apply: 'shred' as never })).rejects.toThrow('apply must be one of')
  })
})

describe('dropping the feature', () => {
  test.for([
    ['variantShredding', 'variantShredding-preview'],
    ['variantShredding-preview', 'variantShredding'],
  ])('as %s, from a table that has %s', async ([name, has]) => {
    const table = await twoFiles(false, true, { [`delta.feature.${has}`]: 'supported' })
    const handle = deltaTable(table, { config: { [SWITCH]: true } })
    expect((await dropFeature(handle, name)).metrics).toEqual({ numFilesRewritten: 1 })
    expect((await history(table))[0]).toMatchObject({ operation: 'DROP FEATURE' })
    await addColumns(handle, 'w VARIANT')
    const { protocol, properties } = await handle.snapshot()
    expect([protocol.readerFeatures, properties[KEY]]).toEqual([['variantType'], 'false'])
    expect(await forms(table)).toEqual([false, false])
    for (const version of [undefined, 2]) expect(await read(table, version)).toEqual(expected(1, 2, 3, 4, 5, 6))
  })

  test('shredded files come back only with the feature', async () => {
    const table = await twoFiles(true, true)
    const { version } = await deleteRows(table, { where: 'id < 4' })
    await dropFeature(table, 'variantShredding')
    await expect(revert(table, { version })).rejects.toThrow('may be shredded')
    await restore(table, { version: version - 1 })
    expect((await deltaTable(table).snapshot()).features).toContain('variantShredding-preview')
  })
})

test('with Iceberg metadata, Iceberg’s property opts in and out, and is dropped with the feature', async () => {
  const table = tempFolder()
  await write(table, rows(1), { schema, properties: { 'delta.universalFormat.enabledFormats': 'iceberg' } })
  for (const shred of [true, false, true]) {
    await setProperties(table, { [ICEBERG_KEY]: shred })
    await write(table, rows(1))
  }
  expect(await forms(table)).toEqual([false, false, true, true])
  expect((await dropFeature(table, 'variantShredding')).warnings).toEqual([])
  expect((await deltaTable(table).snapshot()).properties).toMatchObject({ [KEY]: 'false', [ICEBERG_KEY]: 'false' })
})
