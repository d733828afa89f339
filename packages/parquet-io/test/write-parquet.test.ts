import { writeParquet } from '@siltlake/parquet-io'
import { Field, Int32, RecordBatch, Schema, Table, tableFromArrays } from 'apache-arrow'
import { expect, test } from 'vitest'
import { footerOf, joined, times, valuesOf } from './write-helpers.ts'

function numbers(start: number, length: number): Table {
  return tableFromArrays({ x: Int32Array.from({ length }, (_, row) => start + row) })
}

function groupSizes(file: Uint8Array): number[] {
  return footerOf(file).row_groups.map((group) => Number(group.num_rows))
}

test('writes a table, a batch, or a stream of either', async () => {
  async function* stream(): AsyncGenerator<Table | RecordBatch> {
    yield numbers(0, 1)
    yield numbers(1, 2).batches[0]
  }
  for (const data of [numbers(0, 3), numbers(0, 3).batches[0], [numbers(0, 2), numbers(2, 1)], stream()]) {
    expect(await valuesOf(await joined(writeParquet(data)))).toEqual([0, 1, 2])
  }
})

test('an empty table gives a file with its schema', async () => {
  const footer = footerOf(await joined(writeParquet(new Table(new Schema([new Field('x', new Int32())])))))
  expect(footer).toMatchObject({ num_rows: 0n, schema: [{}, { name: 'x', type: 'INT32' }] })
})

test('regroups by rows and by bytes', async () => {
  const data = [numbers(0, 3), numbers(3, 0), numbers(3, 20), numbers(23, 2)]
  const file = await joined(writeParquet(data, { rowGroupRows: 10 }))
  expect(groupSizes(file)).toEqual([10, 10, 5])
  expect(await valuesOf(file)).toEqual(times(25, (row) => row))
  expect(groupSizes(await joined(writeParquet(data, { rowGroupBytes: 48 })))).toEqual([12, 12, 1])
})

test("a large write gives the same bytes for any batches, and leaves the caller's buffers alone", async () => {
  const x = Float64Array.from({ length: 2_000_000 }, (_, row) => row % 1000)
  const whole = tableFromArrays({ x })
  const pieces = times(20, (piece) => whole.slice(piece * 100_000, (piece + 1) * 100_000))
  const [one, other] = [await joined(writeParquet(whole)), await joined(writeParquet(pieces))]
  expect(Buffer.compare(one, other)).toBe(0)
  expect(footerOf(one).num_rows).toBe(2_000_000n)
  expect(x.at(-1)).toBe(999)
})

test('reads an endless source only a little ahead, and closes it on abort', async () => {
  const controller = new AbortController()
  let made = 0
  let closed = false
  function* endless(): Generator<Table> {
    try {
      for (;;) yield numbers(made++, 10)
    } finally {
      closed = true
    }
  }
  const consume = async (): Promise<void> => {
    let chunks = 0
    for await (const _ of writeParquet(endless(), { rowGroupRows: 10, signal: controller.signal })) {
      if (++chunks === 5) controller.abort()
    }
  }
  await expect(consume()).rejects.toMatchObject({ code: 'ABORTED' })
  expect(made).toBeLessThan(20)
  expect(closed).toBe(true)
})

test.each<[unknown, string]>([
  [[], 'no batch to take a schema from'],
  [[{ x: 1 }], 'takes an Arrow Table or RecordBatch'],
  [null, 'takes an Arrow Table or RecordBatch'],
  [[numbers(0, 1), tableFromArrays({ x: Float64Array.of(1) })], 'but the first was struct<x:integer>'],
  [tableFromArrays({ x: Int32Array.of(1), X: Int32Array.of(1) }), 'appears twice'],
])('refuses bad input %#', async (data, message) => {
  await expect(joined(writeParquet(data as Table))).rejects.toThrow(message)
})

test.each<[object, string]>([
  [{ rowGroupRows: 0 }, 'rowGroupRows must be a whole number'],
  [{ rowGroupRow: 1 }, "Did you mean 'rowGroupRows'?"],
  [{ keyValues: { a: 1 } }, 'whose values are strings'],
])('refuses the options %j', (options, message) => {
  expect(() => writeParquet(numbers(0, 1), options)).toThrow(message)
})

test('refuses an unknown compression, even with no rows', async () => {
  const chunks = writeParquet(numbers(0, 0), { compression: 'lzo' as 'zstd' })
  await expect(joined(chunks)).rejects.toThrow("There is no compression 'lzo'")
})
