import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setProperties } from 'siltlake'
import { expect, test } from 'vitest'
import { workspace } from './helpers.ts'

const FILES = { 'a.jsonl': '{"id":1,"v":{"a":1}}\n' }
const WRITE = ['write', 't', 'a.jsonl', '--schema', 'id INT, v VARIANT']

test('keeps Iceberg metadata, and shreds old files with optimize', async () => {
  const { json, table } = workspace(FILES)
  await json(...WRITE, '--property', 'delta.universalFormat.enabledFormats=iceberg')
  expect(existsSync(join(table, 'metadata/v1.metadata.json'))).toBe(true)
  await setProperties(table, { 'iceberg.enableVariantShredding': true })
  expect(await json('optimize', 't', '--shred-variant')).toMatchObject([{ version: 2, numRemovedFiles: 1 }])
  expect(await json('iceberg', 't')).toEqual([
    { version: 2, formatVersion: 3, written: false, metadataLocation: join(table, 'metadata/v3.metadata.json') },
  ])
})

test('the workspace switch shreds a new table, and warns of the readers that it shuts out', async () => {
  const { silt, json } = workspace(FILES)
  const { stderr } = await silt([...WRITE, '--conf', 'silt.variantShredding.enabled=true'])
  expect(stderr).toContain('delta-rs')
  expect(await json('optimize', 't', '--shred-variant')).toMatchObject([{ committed: false }])
  expect((await silt(['optimize', 't', '--shred-variant', '--purge'])).code).toBe(2)
})
