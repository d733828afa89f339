import { readdirSync, readFileSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { clusterBy } from '@siltlake/alter'
import { doctor } from '@siltlake/doctor'
import { checkpoint, compactLog, deltaTable } from '@siltlake/log'
import { optimize } from '@siltlake/optimize'
import { localStore } from '@siltlake/storage'
import { tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { expect, test } from 'vitest'

const rows = (count: number, from = 0) => Array.from({ length: count }, (_, at) => ({ id: from + at }))
const log = (table: string, version: number, end = 'json') =>
  join(table, '_delta_log', `${String(version).padStart(20, '0')}.${end}`)
const first = (folder: string, end: string) =>
  join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(end))!,
  )
const edit = (path: string, from: RegExp | string, to: string) =>
  writeFileSync(path, readFileSync(path, 'utf8').replace(from, to))
const found = async (table: string) => (await doctor(table)).findings.map(({ severity, code }) => `${severity} ${code}`)

/** Versions 0 to 4, with a checkpoint at 2 and one deleted row. */
async function sample(properties = {}): Promise<string> {
  const table = tempFolder()
  await write(table, rows(20), { schema: 'id INT', properties: { 'delta.enableDeletionVectors': true, ...properties } })
  await write(table, [], { mode: 'overwrite', replaceWhere: 'id = 3' })
  await write(table, rows(5, 20))
  await checkpoint(table)
  await write(table, rows(5, 25))
  await write(table, rows(5, 30))
  return table
}

test('a sound table has no findings, on a store that can only be read', async () => {
  const table = await sample()
  const store = localStore(table)
  const refuse = () => Promise.reject(new Error('written to'))
  const storage = Object.assign(store, { create: undefined, put: refuse, delete: refuse })
  const { summary, ...report } = await doctor(deltaTable('', { storage }))
  expect(report).toMatchObject({ version: 4, damaged: false, findings: [] })
  expect(summary).toMatchObject({ numFiles: 4, numRows: 34, numDeletedRows: 1, targetFileSize: 2 ** 28 })
  expect(summary?.fileSizes[0]).toEqual({ from: 0, to: 16_384, numFiles: 4, bytes: summary?.sizeInBytes })
})

const UNOPENED = 'damage UNREADABLE_TABLE'
const hint = (table: string) => join(table, '_delta_log', '_last_checkpoint')

test.each<[string, (table: string) => unknown, string[]]>([
  ['a missing data file', (t) => rmSync(first(t, '.parquet')), ['damage MISSING_DATA_FILES']],
  ['a short data file', (t) => truncateSync(first(t, '.parquet'), 10), ['damage WRONG_SIZE_DATA_FILES']],
  ['a missing vector file', (t) => rmSync(first(t, '.bin')), ['damage MISSING_VECTOR_FILES']],
  ['a short vector file', (t) => truncateSync(first(t, '.bin'), 10), ['damage WRONG_SIZE_VECTOR_FILES']],
  [
    'a changed vector',
    (t) => writeFileSync(first(t, '.bin'), readFileSync(first(t, '.bin')).fill(9, 30, 32)),
    ['damage DAMAGED_VECTORS'],
  ],
  ['a gap', (t) => rmSync(log(t, 3)), ['damage LOG_GAP', UNOPENED]],
  ['a lost last commit', (t) => rmSync(log(t, 4)), ['damage LOG_GAP']],
  ['a gap in the history', (t) => rmSync(log(t, 1)), ['warning LOG_GAP']],
  ['history that was cleaned up', (t) => [0, 1].forEach((version) => rmSync(log(t, version))), []],
  ['a torn commit', (t) => truncateSync(log(t, 3), 50), ['damage UNREADABLE_COMMITS', UNOPENED]],
  ['a torn add', (t) => truncateSync(log(t, 3), statSync(log(t, 3)).size - 9), ['damage UNREADABLE_COMMITS', UNOPENED]],
  ['an empty commit', (t) => truncateSync(log(t, 4)), ['damage UNREADABLE_COMMITS', 'damage CHECKSUM_MISMATCH']],
  [
    'a torn commit in the history',
    (t) => truncateSync(log(t, 1), 50),
    ['warning UNREADABLE_COMMITS', 'info NOT_CHECKED'],
  ],
  ['a torn checkpoint', (t) => truncateSync(log(t, 2, 'checkpoint.parquet'), 99), ['damage UNREADABLE_CHECKPOINT']],
  ['a deleted checkpoint', (t) => rmSync(log(t, 2, 'checkpoint.parquet')), ['warning STALE_CHECKPOINT_HINT']],
  ['no hint', (t) => rmSync(hint(t)), ['warning STALE_CHECKPOINT_HINT']],
  ['a torn hint', (t) => truncateSync(hint(t), 5), ['warning STALE_CHECKPOINT_HINT']],
  ['a wrong count', (t) => edit(log(t, 4, 'crc'), '"numFiles":4', '"numFiles":5'), ['damage CHECKSUM_MISMATCH']],
  ['another schema in a checksum', (t) => edit(log(t, 4, 'crc'), 'integer', 'long'), ['damage CHECKSUM_MISMATCH']],
  ['a torn checksum', (t) => truncateSync(log(t, 4, 'crc'), 5), ['warning UNREADABLE_CHECKSUM']],
  [
    'a later protocol',
    (t) => writeFileSync(log(t, 5), '{"protocol":{"minReaderVersion":9,"minWriterVersion":9}}'),
    ['warning NOT_CHECKED'],
  ],
  [
    'a path in another store',
    (t) => edit(log(t, 4), '"path":"', '"path":"other://store/'),
    ['damage MISSING_DATA_FILES'],
  ],
  [
    'a torn compaction file',
    async (t) => {
      await compactLog(t, { from: 3, to: 4 })
      truncateSync(first(join(t, '_delta_log'), '.compacted.json'), 9)
    },
    ['warning UNREADABLE_COMPACTIONS'],
  ],
])('reports %s', async (_, harm, expected) => {
  const table = await sample()
  await harm(table)
  expect(await found(table)).toEqual(expected)
  for (const { command, advice } of (await doctor(table)).findings) expect(command ?? advice).toBeTruthy()
})

test('names the files, and sees damage that a handle has read past', async () => {
  const table = deltaTable(await sample({ 'delta.checkpointPolicy': 'v2' }))
  await doctor(table)
  const path = first(table.location, '.bin')
  rmSync(path)
  expect((await doctor(table)).findings[0]).toMatchObject({ facts: { count: 1, paths: [path] } })
  rmSync(join(table.location, '_delta_log', '_sidecars'), { recursive: true })
  const { findings, summary, damaged } = await doctor(table)
  expect([damaged, summary]).toEqual([true, undefined])
  expect(findings[0]).toMatchObject({ code: 'UNREADABLE_CHECKPOINT', advice: expect.stringContaining('Delete') })
  rmSync(findings[0].facts.paths![0])
  await checkpoint(table.location)
  expect(await found(table.location)).toEqual(['damage MISSING_VECTOR_FILES'])
})

test('a log with no protocol is damage, and a folder with no log is no table', async () => {
  const table = tempFolder()
  await expect(doctor(table)).rejects.toMatchObject({ code: 'TABLE_NOT_FOUND' })
  await write(table, rows(1))
  writeFileSync(log(table, 0), '{"commitInfo":{}}\n')
  expect((await doctor(table)).findings).toMatchObject([{ code: 'UNREADABLE_TABLE', message: /no protocol/ }])
  await expect(doctor(table, { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: 'ABORTED' })
})

test('a checkpoint mends the hint even when the newest version has one', async () => {
  for (const policy of ['classic', 'v2']) {
    const table = await sample({ 'delta.checkpointPolicy': policy })
    const stale = readFileSync(hint(table))
    await checkpoint(table)
    const right = readFileSync(hint(table), 'utf8')
    writeFileSync(hint(table), stale)
    expect(await found(table)).toEqual(['warning STALE_CHECKPOINT_HINT'])
    await checkpoint(table)
    expect(readFileSync(hint(table), 'utf8')).toBe(right)
  }
})

test('a file in each partition is not too many, and only old litter would be freed', async () => {
  const table = tempFolder()
  const spread = rows(30).map(({ id }) => ({ id, part: id }))
  await write(table, spread, { partitionBy: ['part'] })
  for (const name of ['old.parquet', 'new.parquet']) writeFileSync(join(table, name), 'litter')
  utimesSync(join(table, 'old.parquet'), 0, 0)
  expect((await doctor(table)).findings).toMatchObject([{ code: 'UNUSED_FILES', facts: { count: 1, bytes: 6 } }])
})

test.each<[string, (n: number) => unknown]>([
  ['long', BigInt],
  ['double', (n) => n / 1000],
  ['string', (n) => `key ${String(n).padStart(3, '0')}`],
])('a search reads every file when each spans a %s column, though no two share a bound', async (_, value) => {
  const table = deltaTable(tempFolder())
  for (let file = 0; file < 3; file++) await write(table, [{ id: value(file) }, { id: value(990 + file) }])
  await clusterBy(table, ['id'])
  expect((await doctor(table)).summary?.clustering?.columns).toEqual([{ name: 'id', readShare: 1 }])
})

test('measures clustering, and asks for a full run after the columns change', async () => {
  const table = deltaTable(tempFolder())
  for (let file = 0; file < 4; file++)
    await write(
      table,
      rows(2000).map(({ id }) => ({ id: id * 4 + file, other: (id * 7919) % 2000 })),
    )
  await clusterBy(table, ['id'])
  const before = await doctor(table)
  expect(before.findings).toMatchObject([{ code: 'POOR_CLUSTERING', facts: { share: 1, count: 4 } }])
  expect(before.summary?.clustering?.columns[0].readShare).toBe(1)
  await optimize(table, { targetSize: 8192 })
  const { findings, summary } = await doctor(table)
  expect(findings).toEqual([])
  expect(summary?.numFiles).toBeGreaterThan(2)
  expect(summary?.clustering).toEqual({
    clusteredShare: 1,
    columns: [{ name: 'id', readShare: expect.closeTo(1 / summary!.numFiles) }],
  })
  await clusterBy(table, ['other'])
  expect((await doctor(table)).findings[0].command).toBe(`silt optimize ${table.location} --full`)
})
