import { Decimal, formatType, PlainDate, Timestamp, Variant } from '@siltlake/core'
import { loadArrow, toRows } from '@siltlake/core/internal'
import { deltaTable, history } from '@siltlake/log'
import { scan } from '@siltlake/scan'
import { memoryStore } from '@siltlake/storage'
import { arbitraryBatch, tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { tableFromArrays } from 'apache-arrow'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { byId, dataFiles, ids, logged } from './helpers.ts'

describe('values', () => {
  test('any rows of any type come back as they went in, as objects and as Arrow', async () => {
    const { batchToArrow } = await loadArrow()
    const property = fc.asyncProperty(
      arbitraryBatch({ without: ['void'] }),
      fc.boolean(),
      async ({ batch }, asArrow) => {
        const table = deltaTable('t', { storage: memoryStore(), schema: batch.schema })
        await write(table, asArrow ? batchToArrow(batch) : toRows(batch))
        expect(await scan(table).toArray()).toEqual(toRows(batch))
      },
    )
    await fc.assert(property, { seed: 7, numRuns: 120 })
  })

  test('objects give their types to a new table', async () => {
    const folder = tempFolder()
    const variant = new Variant(Uint8Array.of(1, 0, 0), Uint8Array.of(12, 7))
    const row = {
      n: -0,
      l: 2n ** 63n - 1n,
      s: 'é',
      b: Uint8Array.of(255),
      d: PlainDate.from('0001-01-01'),
      m: Decimal.from('1.50'),
      v: variant,
    }
    await write(folder, [{ ...row, t: new Date(1), u: undefined }, { u: [{ k: true }] }])
    expect(formatType(await scan(folder).schema())).toBe(
      'struct<n:double,l:long,s:string,b:binary,d:date,m:decimal(38,2),v:variant,t:timestamp,u:array<struct<k:boolean>>>',
    )
    expect(await scan(folder, { limit: 1 }).toArray()).toEqual([{ ...row, t: new Timestamp(1000n), u: null }])
  })

  test.each([
    ['INT', 2.9],
    ['TINYINT', 128],
    ['BIGINT', 2 ** 53 + 2],
    ['BIGINT', 'abc'],
    ['DOUBLE', 2n ** 53n + 1n],
    ['DECIMAL(4,2)', '1.005'],
    ['DATE', new Date('2024-01-01T00:00:01Z')],
    ['TIMESTAMP', '2024-01-01 00:00:00.0000001'],
    ['STRING', '\ud800'],
  ])('%s refuses %s, and the table stays as it was', async (type, value) => {
    const folder = tempFolder()
    await write(folder, [], { schema: `x ${type}` })
    await expect(write(folder, [{ x: null }, { x: value }])).rejects.toMatchObject({
      code: 'INVALID_VALUE',
      column: 'x',
    })
    expect([await history(folder).then((all) => all.length), dataFiles(folder)]).toEqual([1, []])
  })

  test('Arrow columns are cast only without loss', async () => {
    const folder = tempFolder()
    await write(folder, tableFromArrays({ id: Float64Array.of(2) }), { schema: 'id INT' })
    await expect(write(folder, tableFromArrays({ id: Float64Array.of(2.9) }))).rejects.toMatchObject({
      code: 'INVALID_VALUE',
    })
    expect(await scan(folder).toArray()).toEqual([{ id: 2 }])
  })

  test('names ignore case, a missing column is null and an unknown one is refused', async () => {
    const folder = tempFolder()
    await write(folder, [{ ID: 1 }], { schema: 'id INT, name STRING' })
    await expect(write(folder, [{ id: 2, nmae: 'x' }])).rejects.toThrow(/nmae.*Did you mean 'name'/)
    expect(await scan(folder).toArray()).toEqual([{ id: 1, name: null }])
  })

  test('an all-null column asks for a schema, unless a later row of the stream gives it a type', async () => {
    await expect(write(tempFolder(), [{ id: 1, x: null }])).rejects.toThrow(/column x has no value.*schema/)
    const folder = tempFolder()
    await write(
      folder,
      (function* () {
        for (let id = 0; id < 9000; id++) yield { id, x: id === 8999 ? 'last' : null }
      })(),
    )
    expect(await ids(folder, "x = 'last'")).toEqual([8999])
    expect(await scan(folder).count()).toBe(9000)
  })

  test('a void column is in no file and reads as null', async () => {
    const folder = tempFolder()
    await write(folder, [{ id: 1, s: { a: 2 } }], { schema: 'id INT, v VOID, s STRUCT<v: VOID, a: INT>' })
    expect(await scan(folder).toArray()).toEqual([{ id: 1, v: null, s: { v: null, a: 2 } }])
    await expect(write(tempFolder(), [{ id: 1 }], { schema: 'id INT, v ARRAY<VOID>' })).rejects.toMatchObject({
      code: 'INVALID_SCHEMA',
    })
  })
})

describe('input', () => {
  test('a stream may mix rows, arrays and Arrow, and reuse its objects', async () => {
    const folder = tempFolder()
    async function* data() {
      const row = { id: 0 }
      for (; row.id < 2; row.id++) yield row
      yield [{ id: 2 }, { id: 3 }]
      yield tableFromArrays({ id: Float64Array.of(4) })
    }
    await write(folder, data())
    expect((await scan(folder).toArray()).map(({ id }) => id)).toEqual([0, 1, 2, 3, 4])
  })

  test('a scan of one table fills another, even when it is empty', async () => {
    const [from, to] = [tempFolder(), tempFolder()]
    await write(from, [{ id: 1n, s: 'a' }])
    await write(to, scan(from, { where: 'id > 1' }))
    await write(to, scan(from))
    expect(await scan(to).toArray()).toEqual([{ id: 1n, s: 'a' }])
  })

  test('a large write leaves the buffers of its input alone, and is cut at the target size', async () => {
    const folder = tempFolder()
    const id = BigInt64Array.from({ length: 600_000 }, (_, i) => BigInt(i * 7919))
    const { metrics } = await write(folder, tableFromArrays({ id }), { properties: { 'delta.targetFileSize': '1mb' } })
    expect(metrics.numFiles).toBeGreaterThan(1)
    expect(Math.max(...logged(folder, 0, 'add').map(({ size }) => size))).toBeLessThan(1.5 * 2 ** 20)
    expect(
      Buffer.from((await scan(folder).toArrow()).getChild('id')!.toArray().buffer).equals(Buffer.from(id.buffer)),
    ).toBe(true)
  })

  test.each(['throws', 'is cancelled'])('a stream that %s halfway leaves no file behind', async (how) => {
    const folder = tempFolder()
    const table = deltaTable(folder, { schema: 'id INT', config: { 'spark.sql.files.maxRecordsPerFile': 10 } })
    const controller = new AbortController()
    async function* data() {
      for (let i = 0; i < 30; i++) yield tableFromArrays({ id: new Int32Array(10) })
      if (how === 'throws') throw new Error('the source broke')
      controller.abort()
      yield { id: 1 }
    }
    await expect(write(table, data(), { signal: controller.signal })).rejects.toThrow(/source broke|cancelled/)
    expect([await table.exists(), dataFiles(folder)]).toEqual([false, []])
  })

  test('a store that fails under a data file fails the write', async () => {
    const store = memoryStore()
    const table = deltaTable('t', { storage: { ...store, put: () => Promise.reject(new Error('disk full')) } })
    await expect(write(table, [{ id: 1 }])).rejects.toThrow('disk full')
    expect(await table.exists()).toBe(false)
  })

  test.each([
    [{ mode: 'upsert' }, /mode must be append or overwrite/],
    [{ partitonBy: ['id'] }, /Did you mean 'partitionBy'/],
    [{ overwriteSchema: true }, /needs an overwrite/],
    [{ mode: 'append', replaceWhere: 'true' }, /kind of overwrite/],
    [{ partitionBy: ['id'] }, /partitioned by nothing, not by id/],
    [{ properties: { 'delta.appendOnly': true } }, /use setProperties/],
  ])('%j is refused', async (options: any, message) => {
    const folder = tempFolder()
    await write(folder, [{ id: 1, x: 1 }])
    await expect(write(folder, [{ id: 2 }], options)).rejects.toThrow(message)
  })
})

describe('commits', () => {
  test('history has the names and metrics that Spark records', async () => {
    const folder = tempFolder()
    await write(folder, [], { schema: 'id INT, p STRING', partitionBy: ['p'] })
    await write(
      folder,
      [
        { id: 1, p: 'a' },
        { id: 2, p: 'b' },
      ],
      { userMetadata: 'nightly' },
    )
    await write(folder, [{ id: 3, p: 'a' }], { mode: 'overwrite' })
    expect(await history(folder)).toMatchObject([
      {
        operation: 'WRITE',
        operationParameters: { mode: 'Overwrite' },
        operationMetrics: { numRemovedFiles: '2' },
        isBlindAppend: false,
      },
      {
        operationParameters: { mode: 'Append', partitionBy: '["p"]' },
        operationMetrics: { numFiles: '2', numOutputRows: '2' },
        userMetadata: 'nightly',
        isBlindAppend: true,
      },
      { operation: 'CREATE TABLE' },
    ])
    expect([await ids(folder), await byId(folder, { version: 1 }).then((rows) => rows.length)]).toEqual([[3], 2])
  })

  test('appending nothing makes no commit, and overwriting with nothing empties the table', async () => {
    const folder = tempFolder()
    await write(folder, [{ id: 1 }])
    expect(await write(folder, [])).toMatchObject({ version: 0, committed: false })
    expect(await write(folder, [], { mode: 'overwrite' })).toMatchObject({ version: 1, committed: true })
    expect(await ids(folder)).toEqual([])
  })

  test('a write that has been applied is skipped', async () => {
    const table = deltaTable(tempFolder())
    const results = []
    for (const version of [5, 5, 4, 6])
      results.push((await write(table, [{ id: version }], { txn: { appId: 'job', version } })).committed)
    expect(results).toEqual([true, false, false, true])
    expect([await ids(table), (await table.snapshot()).txnVersion('job')]).toEqual([[5, 6], 6n])
  })

  test.each([
    [{}, {}, /\.snappy\.parquet$/],
    [{ 'spark.sql.parquet.compression.codec': 'gzip' }, {}, /\.gz\.parquet$/],
    [
      { 'spark.sql.parquet.compression.codec': 'gzip' },
      { 'delta.parquet.compression.codec': 'ZSTD' },
      /\.zstd\.parquet$/,
    ],
    [{}, { 'delta.randomizeFilePrefixes': true, 'delta.randomPrefixLength': 3 }, /^\w{3}\/part-/],
  ])('settings %j and properties %j shape the files', async (config, properties, name) => {
    const folder = tempFolder()
    const { metrics } = await write(deltaTable(folder, { config }), [{ id: 1, s: 'x'.repeat(100_000) }], { properties })
    expect(dataFiles(folder)[0]).toMatch(name)
    // Snappy cannot shrink even a run more than about 21 times.
    expect(metrics.numOutputBytes < 3000).toBe(!name.source.includes('snappy') && !name.source.includes('part'))
    expect(await ids(folder)).toEqual([1])
  })
})
