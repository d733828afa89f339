import { createSession } from '@siltlake/config'
import { addColumns, addFeature, renameColumn, setProperties } from '@siltlake/alter'
import { deltaTable, type DeltaTable } from '@siltlake/log'
import { shredsVariants } from '@siltlake/log/internal'
import { tempFolder } from '@siltlake/testkit'
import { write, type WriteOptions } from '@siltlake/write'
import { describe, expect, it } from 'vitest'

const KEY = 'delta.enableVariantShredding'
const SWITCH = 'silt.variantShredding.enabled'

async function create(workspace: boolean | undefined, options: WriteOptions): Promise<DeltaTable> {
  const table = deltaTable(tempFolder(), { config: workspace === undefined ? {} : { [SWITCH]: workspace } })
  await write(table, [], options)
  return table
}

async function shreds(table: DeltaTable): Promise<boolean> {
  return shredsVariants(createSession(), await table.snapshot())
}

describe('the workspace switch', () => {
  it.each([
    [true, 'id INT, v VARIANT', true],
    [true, 's STRUCT<v: VARIANT>', true],
    [true, 'a ARRAY<VARIANT>', false],
    [true, 'id INT', false],
    [undefined, 'v VARIANT', false],
    [false, 'v VARIANT', false],
  ])('at %s, a new table of %s shreds: %s', async (workspace, schema, expected) => {
    const table = await create(workspace, { schema })
    expect(await shreds(table)).toBe(expected)
    expect((await table.snapshot()).features.includes('variantShredding-preview')).toBe(expected)
  })

  it.each<[string, (table: DeltaTable) => Promise<{ warnings: readonly { code: string }[] }>]>([
    ['an added column', (table) => addColumns(table, 'v VARIANT')],
    ['schema evolution', (table) => write(table, [], { schema: 'id INT, v VARIANT', mergeSchema: true })],
    ['replacement', (table) => write(table, [], { schema: 'v VARIANT', mode: 'overwrite', overwriteSchema: true })],
  ])('acts on %s, unless the table has opted out', async (_, change) => {
    const table = await create(true, { schema: 'id INT' })
    expect((await change(table)).warnings.map(({ code }) => code)).toEqual(['VARIANT_SHREDDING_ENABLED'])
    expect(await shreds(table)).toBe(true)
    const out = await create(true, { schema: 'id INT', properties: { [KEY]: false } })
    await change(out)
    expect((await out.snapshot()).properties[KEY]).toBe('false')
  })

  it('leaves alone a table that gains no VARIANT column', async () => {
    const old = await create(undefined, { schema: 'v VARIANT', properties: { 'delta.columnMapping.mode': 'name' } })
    const table = deltaTable(old.location, { config: { [SWITCH]: true } })
    await addColumns(table, 'id INT')
    await renameColumn(table, 'v', 'w')
    expect(await shreds(table)).toBe(false)
  })

  it('when false, shreds nothing and refuses opting in', async () => {
    const table = await create(false, { schema: 'v VARIANT' })
    await expect(setProperties(table, { [KEY]: true })).rejects.toThrow(`while ${SWITCH} is false`)
    const shredded = await create(true, { schema: 'v VARIANT' })
    expect(shredsVariants(createSession({ [SWITCH]: false }), await shredded.snapshot())).toBe(false)
  })
})

describe('the property', () => {
  it('opts in and out, and the table keeps its spelling of the feature', async () => {
    const table = await create(undefined, { schema: 'v VARIANT' })
    await addFeature(table, 'variantShredding')
    expect(await shreds(table)).toBe(false)
    await setProperties(table, { [KEY]: true })
    expect(await shreds(table)).toBe(true)
    await setProperties(table, { [KEY]: false })
    expect(await shreds(table)).toBe(false)
    expect((await table.snapshot()).protocol.readerFeatures).toEqual(['variantType', 'variantShredding'])
  })

  it("refuses Iceberg's key on a table without Iceberg metadata", async () => {
    const table = await create(undefined, { schema: 'v VARIANT' })
    await expect(setProperties(table, { 'iceberg.enableVariantShredding': true })).rejects.toThrow(`set ${KEY}`)
  })
})
