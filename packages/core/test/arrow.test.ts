import * as core from '@siltlake/core/internal'
import { arbitraryBatch, thrownBy } from '@siltlake/testkit'
import * as arrow from 'apache-arrow'
import fc from 'fast-check'
import { expect, test } from 'vitest'

const RUNS = { seed: 12, numRuns: 200 }
const { batchToArrow, tableToArrow } = await core.loadArrow()

const rowsOf = ({ schema, length, columns }: core.Batch) =>
  core.toScalars(core.makeColumn(schema, length, { children: columns }))

const dataOf = (type: arrow.DataType, data: ArrayLike<unknown>, more = {}) =>
  arrow.makeData({ type, data, length: data.length, ...more } as never) as arrow.Data

function convert(data: arrow.Data): [type: string, scalars: core.Scalar[]] {
  const [column] = core.batchFromArrow(new arrow.RecordBatch({ x: data })).columns
  return [core.formatType(column.type), core.toScalars(column)]
}

test('any batch survives Arrow, sliced on either side', () => {
  fc.assert(
    fc.property(arbitraryBatch(), fc.nat(12), fc.nat(12), ({ batch, rows }, a, b) => {
      const first = Math.min(a, batch.length)
      const converted = batchToArrow(core.sliceBatch(batch, first, batch.length))
      expect(core.schemaFromArrow(converted.schema)).toEqual(batch.schema)
      const second = Math.min(b, converted.numRows)
      expect(rowsOf(core.batchFromArrow(converted.slice(second)))).toEqual(rows.slice(first + second))
    }),
    RUNS,
  )
})

test('any batch survives IPC', () => {
  fc.assert(
    fc.property(arbitraryBatch(), fc.nat(12), ({ batch, rows }, at) => {
      const cut = Math.min(at, batch.length)
      const parts = [core.sliceBatch(batch, 0, cut), core.sliceBatch(batch, cut, batch.length)]
      const table = arrow.tableFromIPC(arrow.tableToIPC(tableToArrow(batch.schema, parts)))
      expect(core.schemaFromArrow(table.schema)).toEqual(batch.schema)
      expect(table.batches.flatMap((part) => rowsOf(core.batchFromArrow(part)))).toEqual(rows)
    }),
    RUNS,
  )
})

test('Arrow itself reads the values that were meant', () => {
  const { types } = core
  const schema = core.schema({
    id: types.long,
    tags: types.array(types.string),
    at: types.struct({ ok: types.boolean }),
  })
  const rows = [
    { id: 2n ** 62n, tags: ['é', null], at: { ok: true } },
    { id: null, tags: null, at: null },
  ]
  const converted = batchToArrow(core.batchFromRows(schema, rows))
  expect([...converted.getChild('id')!]).toEqual([2n ** 62n, null])
  expect([...converted.getChild('tags')!.get(0)]).toEqual(['é', null])
  expect([converted.getChild('at')!.get(0).ok, converted.getChild('at')!.get(1)]).toEqual([true, null])
  expect([core.isArrowBatch(converted), core.isArrowTable(converted), core.isArrowBatch(rows[0])]).toEqual([
    true,
    false,
    false,
  ])
})

test('a batch with no columns keeps its length', () => {
  expect(batchToArrow({ schema: core.structType([]), length: 5, columns: [] }).numRows).toBe(5)
})

test.each<[arrow.DataType, ArrayLike<unknown>, string, core.Scalar[]]>([
  [new arrow.Uint8(), Uint8Array.of(255), 'short', [255]],
  [new arrow.Uint16(), Uint16Array.of(65_535), 'integer', [65_535]],
  [new arrow.Uint32(), Uint32Array.of(2 ** 32 - 1), 'long', [2n ** 32n - 1n]],
  [new arrow.Uint64(), BigUint64Array.of(2n ** 64n - 1n), 'decimal(20,0)', [2n ** 64n - 1n]],
  [new arrow.Float16(), Uint16Array.of(0x3e00, 0x8000, 1, 0x7c00, 0x7e00), 'float', [1.5, -0, 2 ** -24, Infinity, NaN]],
  [new arrow.DateMillisecond(), BigInt64Array.of(-86_400_000n), 'date', [-1]],
  [new arrow.TimestampSecond('+02:00'), BigInt64Array.of(-1n), 'timestamp', [-1_000_000n]],
  [new arrow.TimestampMillisecond(), BigInt64Array.of(7n), 'timestamp_ntz', [7000n]],
  [new arrow.TimestampNanosecond('UTC'), BigInt64Array.of(-3000n), 'timestamp', [-3n]],
])('%s becomes the narrowest type that holds it', (type, values, expected, scalars) => {
  expect(convert(dataOf(type, values))).toEqual([expected, scalars])
})

test.each([32, 64, 128, 256])('decimals of %d bits keep their sign', (bits) => {
  const words = new Int32Array(bits / 32).fill(-1).fill(-1234, 0, 1)
  const data = dataOf(new arrow.Decimal(2, 9, bits), new Uint32Array(words.buffer), { length: 1 })
  expect(convert(data)).toEqual(['decimal(9,2)', [-1234n]])
})

const TEXTS = ['skipped', 'short', null, 'longer than twelve bytes', '', 'short']
const BYTES = [Uint8Array.of(0, 0), Uint8Array.of(1, 2), null, Uint8Array.of(3, 4)]
const ITEM = new arrow.Field('item', new arrow.Int32(), true)

test.each<[arrow.DataType, unknown[], string]>([
  [new arrow.LargeUtf8(), TEXTS, 'string'],
  [new arrow.Utf8View(), TEXTS, 'string'],
  [new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8()), TEXTS, 'string'],
  [new arrow.LargeBinary(), BYTES, 'binary'],
  [new arrow.BinaryView(), BYTES, 'binary'],
  [new arrow.FixedSizeBinary(2), BYTES, 'binary'],
  [new arrow.FixedSizeList(2, ITEM), [[0, 0], [1, null], null, [3, 4]], 'array<integer>'],
  [new arrow.LargeList(ITEM), [[0], [1, null], null, []], 'array<integer>'],
])('a slice of %s converts', (type, values, expected) => {
  const [data] = arrow.vectorFromArray(values, type).slice(1).data
  expect(convert(data)).toEqual([expected, values.slice(1)])
})

test.each<[arrow.DataType, ArrayLike<unknown>, string]>([
  [new arrow.TimestampNanosecond(), BigInt64Array.of(1001n), 'INVALID_VALUE'],
  [new arrow.TimestampSecond(), BigInt64Array.of(2n ** 62n), 'INVALID_VALUE'],
  [new arrow.DateMillisecond(), BigInt64Array.of(1n), 'INVALID_VALUE'],
  [new arrow.Decimal(0, 2, 128), Uint32Array.of(100, 0, 0, 0), 'INVALID_VALUE'],
  [new arrow.Decimal(0, 50, 256), new Uint32Array(8), 'UNSUPPORTED_TYPE'],
  [new arrow.TimeSecond(), Int32Array.of(1), 'UNSUPPORTED_TYPE'],
])('%s is refused by column where it would lose something', (type, values, code) => {
  expect(thrownBy(() => convert(dataOf(type, values, { length: 1 })))).toMatchObject({ code, column: 'x' })
})

test('values under a null or outside a slice are not refused', () => {
  const nanos = BigInt64Array.of(1n, 2000n)
  const type = new arrow.TimestampNanosecond()
  expect(convert(dataOf(type, nanos, { nullCount: 1, nullBitmap: Uint8Array.of(2) }))[1]).toEqual([null, 2n])
  const list = new arrow.List(new arrow.Field('item', type))
  const lists = arrow.makeData({
    type: list,
    length: 2,
    valueOffsets: Int32Array.of(0, 1, 2),
    child: dataOf(type, nanos),
  })
  expect(convert(lists.slice(1, 1))[1]).toEqual([[2n]])
})

test.each([
  ['values', dataOf(new arrow.Int32(), Int32Array.of(1), { length: 2 })],
  ['wide values', dataOf(new arrow.TimestampSecond(), BigInt64Array.of(1n), { length: 2 })],
  ['unsigned values', dataOf(new arrow.Uint8(), Uint8Array.of(1), { length: 2 })],
  ['bits', dataOf(new arrow.Bool(), Uint8Array.of(1), { length: 20 })],
  ['validity', dataOf(new arrow.Int8(), new Int8Array(20), { nullCount: 1, nullBitmap: Uint8Array.of(1) })],
  ['bytes', dataOf(new arrow.Utf8(), new Uint8Array(2), { length: 1, valueOffsets: Int32Array.of(0, 9) })],
  ['offsets', dataOf(new arrow.Utf8(), new Uint8Array(2), { valueOffsets: Int32Array.of(0, 2, 1) })],
])('a short buffer of %s is refused', (_, data) => {
  expect(thrownBy(() => convert(data))).toMatchObject({ code: 'INVALID_INPUT', column: 'x' })
})
