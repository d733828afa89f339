// One file of a table is mutated, and the table is then used. Each use must succeed or throw a DeltaError.
import { crc32 } from '@siltlake/core/internal'
import { ROUNDS, faultsIn, mutateBytes, oneOf, type Random } from '@siltlake/testkit'
import {
  changes,
  checkpoint,
  clone,
  deleteRows,
  type DeltaTable,
  deltaTable,
  describeTable,
  doctor,
  history,
  memoryStore,
  merge,
  optimize,
  restore,
  scan,
  vacuum,
  Variant,
  write,
} from 'siltlake'
import { expect, test, vi } from 'vitest'
import { type Image, imageOf } from './lake.ts'
import { mutateJsonLines } from './mutate-json.ts'

vi.setConfig({ testTimeout: 120_000 * ROUNDS })

const schema =
  'id INT, day DATE, s STRING, d DECIMAL(20, 2), at TIMESTAMP, v VARIANT, m MAP<STRING, ARRAY<STRUCT<x: DOUBLE, b: BOOLEAN>>>'

function rows(count: number, first = 0) {
  return Array.from({ length: count }, (_, at) => ({
    id: first + at,
    day: '2024-01-02',
    s: at % 5 ? `text ${at % 3}` : null,
    d: `${at}.25`,
    at: new Date(at * 1e9),
    v: at % 4 ? { k: at, list: [at, 'two'] } : `other ${at}`,
    m: new Map([['key', [{ x: at / 2, b: at % 2 === 0 }, null]]]),
  }))
}

const FEATURES = {
  'delta.enableDeletionVectors': true,
  'delta.enableChangeDataFeed': true,
  'delta.parquet.compression.codec': 'uncompressed',
}
const MORE_FEATURES = {
  'delta.enableRowTracking': true,
  'delta.enableInCommitTimestamps': true,
  'delta.enableVariantShredding': true,
  'delta.columnMapping.mode': 'name',
  'delta.checkpointPolicy': 'v2',
  'delta.checkpoint.writeStatsAsStruct': true,
}

/** Two tables, each without a checkpoint and with one. */
async function images(): Promise<Image[]> {
  const all = []
  for (const properties of [FEATURES, { ...FEATURES, ...MORE_FEATURES }]) {
    const storage = memoryStore()
    const table = deltaTable('t', { storage })
    await write(table, rows(20), { schema, partitionBy: ['day'], properties })
    await write(table, rows(3, 20), { txn: { appId: 'job', version: 1 } })
    await deleteRows(table, { where: 'id IN (1, 5, 6, 7, 21)' })
    all.push(await imageOf(storage))
    await checkpoint(table)
    all.push(await imageOf(storage))
  }
  return all
}

const READS: Record<string, (table: DeltaTable) => Promise<unknown>> = {
  scan: async (table) => JSON.stringify(await scan(table, { values: 'json' }).toArray()),
  filter: (table) => scan(table, { where: "id > 2 AND d < 15 AND day > '2020-01-01' AND v:k::int > 0" }).toArray(),
  update: (table) => merge(table, rows(2, 3), { on: 't.id = s.id', whenMatched: [{ update: { s: "'new'" } }] }),
  async delete(table) {
    const others = async () => (await scan(table).toArray()).filter(({ id }) => id !== 10).length
    const before = await others()
    await deleteRows(table, { where: 'id = 10' })
    expect(await others()).toBe(before)
  },
  optimize: async (table) => optimize(table).then(() => scan(table).toArrow()),
}
const USES: typeof READS = {
  ...READS,
  count: async (table) => expect(await scan(table).count()).toSatisfy((count) => Number.isInteger(count) && count >= 0),
  changes: (table) => changes(table, { from: 0 }).toArray(),
  history: (table) => Promise.all([history(table), describeTable(table), table.snapshot({ timestamp: new Date(0) })]),
  append: (table) => write(table, rows(1, 50)).then(() => checkpoint(table)),
  restore: (table) => restore(table, { version: 0 }),
  clone: (table) => clone(table, deltaTable('copy', { storage: memoryStore() })),
  vacuum: (table) => vacuum(table),
  doctor: (table) => doctor(table),
}

function mutateFooter(bytes: Uint8Array, random: Random): Uint8Array {
  const start = bytes.length - 8 - Buffer.from(bytes).readUInt32LE(bytes.length - 8)
  return Buffer.concat([bytes.subarray(0, start), mutateBytes(bytes.subarray(start), random)])
}

/** Changes the first vector in a file, and mends its checksum. */
function mutateVector(bytes: Uint8Array, random: Random): Uint8Array {
  const file = Buffer.from(bytes)
  const end = 5 + file.readUInt32BE(1)
  file.set(mutateBytes(file.subarray(5, end), random), 5)
  file.writeUInt32BE(crc32(file.subarray(5, end)), end)
  return random(5) ? file : mutateBytes(file, random, true)
}

const tables = await images()

test.each([
  ['commits', 80, /\d{20}\.json$/, mutateJsonLines, USES],
  ['checksums, hints and JSON checkpoints', 30, /\.crc$|_last_checkpoint|checkpoint\..*json$/, mutateJsonLines, USES],
  ['Parquet checkpoints and sidecars', 40, /_delta_log.*parquet$/, mutateBytes, USES],
  ['data files', 40, /^t\/(?!_).*parquet$/, mutateBytes, READS],
  ['footers', 40, /^t\/(?!_).*parquet$/, mutateFooter, READS],
  ['deletion vectors', 30, /deletion_vector/, mutateVector, READS],
])('mutated %s are read or refused', async (_, count, names, mutate, uses) => {
  const files = tables.flatMap((image) =>
    image.filter(({ info }) => names.test(info.path)).map((file) => ({ image, ...file })),
  )
  const make = (random: Random) => {
    const { image, info, bytes } = oneOf(random, files)
    const [mutated, use] = [mutate(bytes, random), oneOf(random, Object.keys(uses))]
    const at = Math.max(0, bytes.findIndex((byte, index) => byte !== mutated[index]) - 40)
    const near = Buffer.from(mutated.subarray(at, at + 90)).toString('latin1')
    return { image, path: info.path, mutated, use, toJSON: () => [use, info.path, near] }
  }
  const faults = await faultsIn(count, make, async ({ image, path, mutated, use }) => {
    const storage = memoryStore()
    for (const { info, bytes } of image) await storage.put(info.path, info.path === path ? mutated : bytes)
    await uses[use](deltaTable('t', { storage }))
  })
  expect(faults).toEqual([])
})

const JSON_TEXT = '{"a":[1,-300,1e40,2.50,12345678901234567890,null,true],"b":{"c":"é\\ud83d\\ude00","":{}}}'

test('mutated variants are decoded or refused', async () => {
  const originals = [
    Variant.parse(JSON_TEXT),
    Variant.from([new Date(5), Uint8Array.of(1), 'x'.repeat(70), rows(1)[0].m]),
  ]
  const make = (random: Random) => {
    const { metadata, value } = oneOf(random, originals)
    return random(4) ? [metadata, mutateBytes(value, random, true)] : [mutateBytes(metadata, random, true), value]
  }
  const use = ([metadata, value]: Uint8Array[]) => {
    const variant = new Variant(metadata, value)
    return [variant.toLossyValue(), variant.toValue(), variant.toJSON(), variant.get('$.b.c'), variant.get('$[1]')]
  }
  expect(await faultsIn(1000, make, use)).toEqual([])
})

test('mutated JSON becomes a variant with the meaning that JSON.parse gives it, or is refused', async () => {
  const use = (bytes: Uint8Array) =>
    expect(Variant.parse(bytes).toLossyValue()).toEqual(
      JSON.parse(new TextDecoder().decode(bytes), (_, value) => (value === 0 ? expect.closeTo(0) : value)),
    )
  expect(await faultsIn(1000, (random) => mutateBytes(Buffer.from(JSON_TEXT), random, true), use)).toEqual([])
})
