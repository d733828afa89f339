// Reads a table's Iceberg metadata with another Avro library than the one that wrote it.
import { existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { collect, tempFolder } from '@siltlake/testkit'
import avsc from 'avsc'
import { deltaTable, type Row, write, type WriteOptions } from 'siltlake'
import { expect } from 'vitest'

export const FORMATS = 'delta.universalFormat.enabledFormats'
export const ICEBERG = { [FORMATS]: 'iceberg' }

export async function icebergTable(rows: Row[], options: WriteOptions = {}): Promise<string> {
  const table = join(tempFolder(), 'a table')
  const { warnings } = await write(table, rows, { ...options, properties: { ...ICEBERG, ...options.properties } })
  expect(warnings.filter(({ code }) => code !== 'VARIANT_SHREDDING_ENABLED')).toEqual([])
  return table
}

export function ids(...values: number[]): Row[] {
  return values.map((id) => ({ id: BigInt(id) }))
}

export function metadataFiles(table: string): string[] {
  return readdirSync(join(table, 'metadata')).sort()
}

export function ageFiles(table: string, hours: number): void {
  const time = new Date(Date.now() - hours * 3_600_000)
  for (const name of metadataFiles(table)) utimesSync(join(table, 'metadata', name), time, time)
}

export function readMetadata(table: string, number = readFileSync(join(table, 'metadata/version-hint.text'), 'utf8')) {
  return JSON.parse(readFileSync(join(table, `metadata/v${number}.metadata.json`), 'utf8'))
}

const LONG = avsc.types.LongType.__with({
  fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE(),
  toBuffer: () => Buffer.alloc(8),
  fromJSON: BigInt,
  toJSON: Number,
  isValid: (value: unknown) => typeof value === 'bigint',
  compare: (a: bigint, b: bigint) => Number(a - b),
})

export function readAvro(path: string): Promise<any[]> {
  expect(existsSync(path), path).toBe(true)
  const parseHook = (schema: avsc.Schema) =>
    avsc.Type.forSchema(schema, { typeHook: (type: any) => ((type.type ?? type) === 'long' ? LONG : undefined) })
  return collect(avsc.createFileDecoder(path, { parseHook }) as AsyncIterable<any>)
}

/** A snapshot's manifests, their entries, and its live data files and deletion vectors. */
export async function readSnapshot(snapshot: any) {
  const manifests = await readAvro(snapshot['manifest-list'])
  const entries: any[] = []
  for (const manifest of manifests) {
    const own = await readAvro(manifest.manifest_path)
    expect(BigInt(readFileSync(manifest.manifest_path).length)).toBe(manifest.manifest_length)
    expect([0, 1, 2].map((status) => own.filter((entry) => entry.status === status).length)).toEqual([
      manifest.existing_files_count,
      manifest.added_files_count,
      manifest.deleted_files_count,
    ])
    entries.push(...own)
  }
  const live = (content: number) =>
    entries.filter((entry) => entry.status !== 2 && entry.data_file.content === content).map((entry) => entry.data_file)
  return { manifests, entries, files: live(0), vectors: live(1) }
}

/** The newest metadata shows the newest Delta version: the same files, rows and deletion vectors. */
export async function expectInStep(table: string) {
  const delta = await deltaTable(table).snapshot()
  const metadata = readMetadata(table)
  const snapshot = metadata.snapshots.find((each: any) => each['snapshot-id'] === metadata['current-snapshot-id'])
  expect(snapshot['sequence-number']).toBe(delta.version)
  const found = await readSnapshot(snapshot)
  const deleted = new Map(found.vectors.map((vector) => [vector.referenced_data_file, vector.record_count]))
  expect(deleted.size).toBe(found.vectors.length)
  const adds = await collect(delta.files())
  expect(found.vectors).toHaveLength(adds.filter((add) => add.deletionVector).length)
  for (const { file_path, content_offset, content_size_in_bytes } of found.vectors) {
    const length = readFileSync(file_path).readInt32BE(Number(content_offset))
    expect(BigInt(length + 8)).toBe(content_size_in_bytes)
  }
  const place = (path: string) =>
    decodeURIComponent(path.startsWith('file:') ? new URL(path).pathname : `${table}/${path}`)
  expect(
    found.files.map((file) => [file.file_path, file.record_count, deleted.get(file.file_path) ?? 0].join()).sort(),
  ).toEqual(
    adds
      .map((add) => [place(add.path), JSON.parse(add.stats!).numRecords, add.deletionVector?.cardinality ?? 0].join())
      .sort(),
  )
  const schema = metadata.schemas.find((each: any) => each['schema-id'] === metadata['current-schema-id'])
  return { ...found, metadata, snapshot, schema, delta }
}
