import { readdirSync } from 'node:fs'
import { tableFromIPC } from 'apache-arrow'
import { write } from 'siltlake'
import { expect, test } from 'vitest'
import { ON_SCREEN, workspace } from './helpers.ts'

async function twoVersions(files?: Record<string, string>) {
  const space = workspace(files)
  await write(space.table, [{ id: 1n, day: 'a b' }], { partitionBy: ['day'], properties: { owner: 'me' } })
  await write(space.table, [{ id: 2n, day: '=1+1' }], { userMetadata: 'second' })
  return space
}

test('reads, counts and explains', async () => {
  const { silt, json } = await twoVersions()
  expect(await json('read', 't', '--version', '0', '--columns', 'id * 2 AS twice')).toEqual([{ twice: 2 }])
  const csv = await silt(['--format', 'csv', 'read', 't', '--where', 'id = 2', '--limit', '5', '--escape-formulas'])
  expect(csv.stdout).toMatch(/^id,day\r?\n2,"?'=1\+1"?\r?\n$/)
  const counted = tableFromIPC((await silt(['read', 't', '--count', '--format', 'arrow'])).bytes)
  expect(counted.getChild('count')?.toJSON()).toEqual([2n])
  expect(await json('read', 't', '--where', 'id = 2', '--explain')).toMatchObject([{ files: { total: 2, read: 1 } }])
})

test('describes a table, its history and its files, and checkpoints it', async () => {
  const { silt, json } = await twoVersions()
  expect(await json('describe', 't', '--version', '0')).toMatchObject([
    { version: 0, numFiles: 1, columns: [{ name: 'id', type: 'long' }, { name: 'day' }], properties: { owner: 'me' } },
  ])
  expect((await silt(['describe', 't'])).stdout).toMatch(/^Columns +id long\n +day string\nPartitioned by +day$/m)
  expect(await json('history', 't', '--limit', '1')).toMatchObject([
    { version: 1, operation: 'WRITE', userMetadata: 'second', operationMetrics: { numOutputRows: '1' } },
  ])
  expect(await json('files', 't', '--where', 'id = 1')).toMatchObject([
    { path: expect.stringMatching(/^day=a%20b\//), size: expect.any(Number), numRecords: 1 },
  ])
  expect(await json('checkpoint', 't')).toEqual([{ version: 1, written: true, deletedLogFiles: 0 }])
})

test('explains settings, and warns in the chosen format', async () => {
  const key = 'spark.databricks.delta.snapshotPartitions'
  const { silt } = await twoVersions({ 'my.conf': `${key} 3\n` })
  const risky = ['--conf', 'spark.databricks.delta.schema.autoMerge.enabled=true']
  const flags = ['--conf', `${key}=4`, '--properties-file', 'my.conf', '--format=json']
  const { stdout, stderr } = await silt([...risky, 'config', 't', ...flags])
  const entry = (wanted: string) => JSON.parse(stdout).find((found: any) => found.key === wanted)
  expect(entry(key)).toMatchObject({
    value: '4',
    source: 'session',
    overrides: [{ source: 'my.conf:1' }, { value: '10' }],
  })
  expect(entry('owner')).toMatchObject({ value: 'me', source: 'table' })
  expect(JSON.parse(stderr).warning.message).toMatch(/autoMerge/)
})

test('the table view aligns wide text, tells null from text, and escapes controls', async () => {
  const { silt, table } = workspace()
  const texts = ['東京', 'e\u0301', '👩‍👩‍👧', null, 'null', '', '\x1b[2J\n\u202e']
  await write(
    table,
    texts.map((text, at) => ({ text, n: at === 3 ? null : BigInt(at * 5) })),
  )
  expect((await silt(['read', 't'])).stdout.split('\n')).toEqual([
    'text                    n',
    '───────────────────  ────',
    '東京                    0',
    'e\u0301                       5',
    '👩‍👩‍👧                     10',
    'null                 null',
    '"null"                 20',
    '""                     25',
    '"\\u001b[2J\\n\\u202e"    30',
    '',
  ])
  const csv = await silt(['read', 't', '--format', 'csv'], { preload: ON_SCREEN })
  expect(csv.stdout).toContain('"\\u001b[2J\n\\u202e",30')
})

test('the table view widens for a late long value, and cuts nothing', async () => {
  const { silt, table } = workspace()
  const long = 'x'.repeat(500)
  await write(
    table,
    Array.from({ length: 1500 }, (_, at) => ({ text: at === 1200 ? long : 'a' })),
  )
  const lines = (await silt(['read', 't'])).stdout.split('\n')
  expect(['text', 'a', long].map((text) => lines.filter((line) => line === text).length)).toEqual([2, 1499, 1])
})

test('the demo shows real results and cleans up', async () => {
  const { silt, temporary } = workspace()
  const { code, stdout, stderr } = await silt(['demo'])
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' })
  for (const shown of [/9007199254740993/, /Files +1 of 5/, /error: .*19\.999/, /error: .*positive/, /10001\n/])
    expect(stdout).toMatch(shown)
  expect(stdout).toMatch(/99\.00 +update_postimage[^]*RESTORE[^]*OPTIMIZE[^]*MERGE/)
  expect(readdirSync(temporary)).toEqual([])
})
