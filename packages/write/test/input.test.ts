import type { Progress } from '@siltlake/core'
import { deltaTable } from '@siltlake/log'
import { scan } from '@siltlake/scan'
import { tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { tableFromArrays } from 'apache-arrow'
import { expect, test, vi } from 'vitest'
import { byId, dataFiles, ids } from './helpers.ts'

test('a stream may fill the same nested objects, dates and bytes again', async () => {
  const folder = tempFolder()
  function* rows() {
    const row = {
      id: 0,
      s: { list: [0] },
      m: new Map([['k', 0]]),
      b: Buffer.alloc(1),
      t: new Date(0),
      f: Int32Array.of(0),
    }
    for (const id of [1, 2]) {
      row.id = row.s.list[0] = row.b[0] = row.f[0] = id
      row.m.set('k', id)
      row.t.setTime(id)
      yield row
    }
  }
  await write(folder, rows())
  const columns = "id, s.list[0] AS s, m['k'] AS m, hex(b) AS b, CAST(t AS STRING) AS t, f[0] AS f"
  expect(await byId(folder, { columns })).toEqual(
    [1, 2].map((id) => ({ id, s: id, m: id, b: `0${id}`, t: `1970-01-01 00:00:00.00${id}`, f: id })),
  )
})

test('a stream may fill the same Arrow buffers again', async () => {
  const folder = tempFolder()
  function* batches() {
    const id = new Int32Array(1)
    for (id[0] = 1; id[0] <= 3; id[0]++) yield tableFromArrays({ id })
  }
  await write(folder, batches())
  expect(await ids(folder)).toEqual([1, 2, 3])
})

test('a row that holds itself is refused', async () => {
  const row: any = {}
  row.a = row.b = row
  await expect(write(tempFolder(), [row].values())).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' })
})

test.each(['an array', 'a stream'])('in %s, the getters of a class fill the columns that they name', async (form) => {
  class Item {
    readonly #id: number
    constructor(id: number) {
      this.#id = id
    }
    get id() {
      return this.#id
    }
    get next() {
      return new Item(this.#id + 1)
    }
    get notAColumn() {
      throw new Error('never asked')
    }
    label() {}
  }
  const folder = tempFolder()
  const rows = [new Item(1)]
  const schema = 'id INT DEFAULT 0, next STRUCT<id: INT>, label STRING, `constructor` STRING'
  const properties = { 'delta.feature.allowColumnDefaults': 'supported' }
  await write(folder, (form === 'a stream' ? rows.values() : rows) as any, { schema, properties })
  expect(await byId(folder)).toEqual([{ id: 1, next: { id: 2 }, label: null, constructor: null }])
})

test('a stream of large rows is written as it comes, not thousands of rows at a time', async () => {
  const done: number[] = []
  function* rows() {
    for (let id = 0; id < 5; id++) yield { id, b: new Uint8Array(2 ** 23) }
  }
  await write(tempFolder(), rows(), { onProgress: (progress) => done.push(progress.done) })
  expect(done).toEqual([4, 5])
})

test('cancelling does not wait for a stalled producer, which is closed once it wakes', async () => {
  const folder = tempFolder()
  const controller = new AbortController()
  let wake = () => {}
  let closed = false
  async function* rows() {
    try {
      yield { id: 1 }
      setTimeout(() => controller.abort())
      await new Promise<void>((resolve) => (wake = resolve))
      for (;;) yield { id: 2 }
    } finally {
      closed = true
    }
  }
  await expect(write(folder, rows(), { signal: controller.signal })).rejects.toMatchObject({ code: 'ABORTED' })
  expect([await deltaTable(folder).exists(), dataFiles(folder)]).toEqual([false, []])
  wake()
  await vi.waitFor(() => expect(closed).toBe(true))
})

test.each([
  ['objects', () => [{ id: 1 }, { id: 2 }], 2],
  ['Arrow data', () => tableFromArrays({ id: [1, 2] }), 2],
  ['an array of both', () => [{ id: 1 }, tableFromArrays({ id: [2] })], 2],
  ['a stream', () => [{ id: 1 }, { id: 2 }].values(), undefined],
])('progress has a total where %s can tell it', async (_, data, total) => {
  const seen: Progress[] = []
  await write(tempFolder(), data() as any, { onProgress: (progress) => seen.push(progress) })
  expect(seen.at(-1)).toEqual({ phase: 'write', unit: 'rows', done: 2, total })
})

test.each([
  [{ signal: new AbortController() }, /must be an AbortSignal/],
  [{ onProgress: true }, /must be a function/],
  [{ mode: 1n }, /mode must be append or overwrite, not 1/],
  [{ schema: tableFromArrays({ id: [1] }).schema }, /schema must be SQL DDL/],
  [{ schema: { kind: 'struct', fields: [{ name: 'id' }] } }, /schema must be SQL DDL/],
])('option %# of the wrong kind is refused', async (options: any, message) => {
  await expect(write(tempFolder(), [{ id: 1 }], options)).rejects.toThrow(message)
})

test('scan options of the wrong kind are refused', async () => {
  await expect(scan(tempFolder(), null as any).count()).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
  await expect(scan(tempFolder(), { limit: '1' as any }).count()).rejects.toThrow('not a value of type string')
})
