import { cpSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { collect, tempFolder, watchStore } from '@siltlake/testkit'
import {
  type AddFile,
  beginTransaction,
  checkpoint,
  deleteRows,
  deltaTable,
  localStore,
  removalOf,
  syncIceberg,
  write,
} from 'siltlake'
import { expect, test } from 'vitest'
import { ageFiles, expectInStep, icebergTable, ids, metadataFiles, readAvro, readMetadata } from './reader.ts'

/** A writer that, like another engine, leaves the Iceberg metadata alone. */
const withoutHook = (table: string) => deltaTable(table, { hooks: [{ name: 'icebergMetadata', afterCommit() {} }] })

function watched(table: string) {
  const storage = watchStore(localStore(table))
  return { storage, handle: deltaTable('', { storage }) }
}

async function commit(table: string, actions: any[]) {
  return (await beginTransaction(table)).commit({ operation: 'WRITE', actions })
}

const filesOf = async (table: string) => collect((await deltaTable(table).snapshot()).files())

test('missed commits are caught up with, by the next commit or by syncIceberg', async () => {
  const table = await icebergTable(ids(1))
  await write(withoutHook(table), ids(2))
  await deleteRows(withoutHook(table), { where: 'id < 3' })
  await write(table, ids(3))
  await expectInStep(table)
  await write(withoutHook(table), ids(4))
  const metadataLocation = join(table, 'metadata/v3.metadata.json')
  expect(await syncIceberg(table)).toEqual({
    version: 4,
    formatVersion: 2,
    metadataLocation,
    written: true,
    warnings: [],
  })
  expect(await syncIceberg(table)).toMatchObject({ metadataLocation, written: false })
  await expectInStep(table)
})

test('so are commits that have left the log', async () => {
  const table = await icebergTable(ids(1))
  await write(withoutHook(table), ids(2), { mode: 'overwrite' })
  await write(withoutHook(table), ids(3))
  await checkpoint(table)
  for (const version of [0, 1]) rmSync(join(table, `_delta_log/0000000000000000000${version}.json`))
  await syncIceberg(table)
  await expectInStep(table)
})

test.for(['.avro', '.metadata.json', 'version-hint.text'])(
  'a failed write of %s is a warning, and heals',
  async (end) => {
    const table = await icebergTable(ids(1))
    const { storage, handle } = watched(table)
    storage.intercept = ({ method, path }, proceed) =>
      ['put', 'create'].includes(method) && path.endsWith(end) ? Promise.reject(new Error('disk full')) : proceed()
    expect((await write(handle, ids(2))).warnings).toEqual([
      { code: 'ICEBERG_BEHIND', message: expect.stringContaining('disk full') },
    ])
    expect(readMetadata(table)['last-sequence-number']).toBe(0)
    await syncIceberg(table)
    await expectInStep(table)
  },
)

test.for([/list\.avro$/, /-[\da-f]+\.avro$/, /json$/, /hint/])('a damaged file like %s is replaced', async (name) => {
  const table = await icebergTable(ids(1, 2))
  for (const file of metadataFiles(table).filter((each) => name.test(each)))
    writeFileSync(join(table, 'metadata', file), 'Obj')
  expect((await deleteRows(table, { where: 'id = 1' })).warnings).toEqual([])
  await expectInStep(table)
})

test('a copied table gets paths of its own, and one that was put back is not taken to be behind', async () => {
  const table = await icebergTable(ids(1))
  const copy = join(tempFolder(), 'copy')
  cpSync(table, copy, { recursive: true })
  await syncIceberg(copy)
  await expectInStep(copy)
  for (const id of [2, 3]) await write(table, ids(id))
  rmSync(join(table, '_delta_log'), { recursive: true })
  cpSync(join(copy, '_delta_log'), join(table, '_delta_log'), { recursive: true })
  await write(table, ids(4))
  await expectInStep(table)
})

test.for([0, 1])('a commit that was taken out of the log leaves no trace, %i commits after its like', async (later) => {
  const table = await icebergTable(ids(1))
  await write(table, ids(2))
  for (const end of ['json', 'crc']) rmSync(join(table, `_delta_log/00000000000000000001.${end}`))
  for (let id = 0; id <= later; id++) await write(withoutHook(table), ids(3 + id))
  await syncIceberg(table)
  await expectInStep(table)
})

test('a slow writer that reaches the table by another name does not take the metadata back', async () => {
  const table = await icebergTable(ids(1))
  const link = join(tempFolder(), 'link')
  symlinkSync(table, link, 'junction')
  const overtaken = { name: 'overtaken', afterCommit: async () => (await write(table, ids(3))).warnings }
  await write(deltaTable(link, { hooks: [overtaken] }), ids(2))
  await expectInStep(table)
})

test('concurrent writers leave one line of snapshots, and no files of lost races', async () => {
  const table = await icebergTable(ids(0))
  const results = await Promise.all(Array.from({ length: 8 }, (_, id) => write(table, ids(id))))
  expect(results.flatMap(({ warnings }) => warnings)).toEqual([])
  const { snapshots } = (await expectInStep(table)).metadata
  expect(snapshots.slice(1).map((each: any) => each['parent-snapshot-id'])).toEqual(
    snapshots.slice(0, -1).map((each: any) => each['snapshot-id']),
  )
  expect(metadataFiles(table)).toHaveLength(3 * snapshots.length + 1)
})

test('a file that is added twice is listed once', async () => {
  const table = await icebergTable(ids(1))
  for (const dataChange of [true, false]) {
    await commit(table, [{ ...(await filesOf(table))[0], dataChange }])
    await expectInStep(table)
  }
})

test('a large table has many manifests; an append reads none, and a removal rewrites one', async () => {
  const table = await icebergTable(ids(1))
  const [model] = await filesOf(table)
  const many = Array.from({ length: 10_000 }, (_, index): AddFile => ({ ...model, path: `${index}.parquet` }))
  await commit(table, many)
  const { storage, handle } = watched(table)
  await write(handle, ids(2))
  expect(storage.calls.filter(({ method, path }) => method === 'read' && /(?<!list)\.avro$/.test(path))).toEqual([])
  await commit(table, [removalOf(many[5000])])
  const { manifests, snapshot } = await expectInStep(table)
  expect(manifests).toHaveLength(5)
  expect(manifests.filter((each) => each.added_snapshot_id === BigInt(snapshot['snapshot-id']))).toHaveLength(1)
})

test('small manifests are merged, and old files expire an hour after the last metadata that names them', async () => {
  const table = await icebergTable(ids(0))
  const handle = deltaTable(table)
  const [model] = await filesOf(table)
  const append = async (count: number) => {
    for (let done = 0; done < count; done++) {
      const actions = [{ ...model, path: `${crypto.randomUUID()}.parquet` }]
      expect((await (await beginTransaction(handle)).commit({ operation: 'WRITE', actions })).warnings).toEqual([])
    }
  }
  await append(138)
  expect(metadataFiles(table)).toContain('v1.metadata.json')
  writeFileSync(join(table, 'metadata/notes.avro'), '')
  ageFiles(table, 2)
  await append(1)
  const { manifests, metadata } = await expectInStep(table)
  expect(manifests.length).toBeLessThanOrEqual(32)
  expect(metadata.snapshots).toHaveLength(100)

  const needed = new Set(['notes.avro', 'version-hint.text'])
  for (let number = 131; number <= 140; number++) needed.add(`v${number}.metadata.json`)
  const snapshots = [...readMetadata(table, '131').snapshots.slice(0, 9), ...metadata.snapshots]
  for (const { 'manifest-list': list } of snapshots) {
    needed.add(basename(list))
    for (const { manifest_path } of await readAvro(list)) needed.add(basename(manifest_path))
  }
  expect(metadataFiles(table)).toEqual([...needed].sort())
})
