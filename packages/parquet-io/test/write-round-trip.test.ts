import {
  andBits,
  arrayType,
  type Batch,
  bytesOf,
  type Column,
  concatBatches,
  type DataType,
  decimalType,
  emptyBatch,
  field,
  fromScalars,
  makeColumn,
  mapFields,
  mapType,
  MAX_TYPE_DEPTH,
  type Scalar,
  sliceBatch,
  structType,
  toScalars,
} from '@siltlake/core/internal'
import { bytesSource, fileSchema, openParquet, planRead, readBatches } from '@siltlake/parquet-io/internal'
import { arbitraryBatch, arbitraryScalar, arbitrarySchema, collect } from '@siltlake/testkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { batchOf, BINARY, DOUBLE, fileOf, INTEGER, STRING, times, valuesBatch } from './write-helpers.ts'

async function writeAndRead(batch: Batch, rowGroupRows?: number): Promise<Batch> {
  const file = await openParquet(bytesSource(await fileOf(batch, { rowGroupRows })))
  const schema = fileSchema(file)
  return concatBatches([emptyBatch(schema), ...(await collect(readBatches(file, planRead(file, schema))))])
}

async function expectRoundTrip(batch: Batch, rowGroupRows?: number): Promise<void> {
  const read = await writeAndRead(batch, rowGroupRows)
  expect(read.columns.map(toScalars)).toEqual(batch.columns.map(toScalars))
}

/** Makes more rows null at every depth, and leaves what they held under them. */
function hide(column: Column, nullable: boolean, masks: Iterator<number>): Column {
  const { type, length } = column
  const mask = Uint8Array.from({ length: (length + 7) >>> 3 }, () => masks.next().value as number)
  const childNullable = (index: number): boolean => type.kind !== 'variant' && (type.kind !== 'map' || index === 1)
  return {
    ...column,
    validity: nullable ? andBits(column.validity, mask, length) : column.validity,
    children: column.children.map((child, index) => hide(child, childNullable(index), masks)),
  }
}

test('random nested rows, sliced and with values under their nulls', async () => {
  const masks = fc.infiniteStream(fc.oneof(fc.constantFrom(0, 0xff, 0xff), fc.nat(0xff)))
  const property = fc.asyncProperty(
    arbitraryBatch({ depth: 3 }),
    fc.constantFrom(1, 12),
    masks,
    fc.nat(9),
    fc.constantFrom(13, undefined),
    ({ batch }, copies, bytes, skip, rowGroupRows) => {
      const whole = concatBatches(times(copies, () => batch))
      const hidden = { ...whole, columns: whole.columns.map((column) => hide(column, true, bytes)) }
      return expectRoundTrip(sliceBatch(hidden, Math.min(skip, hidden.length), hidden.length), rowGroupRows)
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 150 })
})

test('random schemas with required fields', async () => {
  const schemas = arbitrarySchema({ depth: 3, without: ['void'] }).map((schema) =>
    mapFields(schema, (member, path) => ({ ...member, nullable: path.join().length % 2 === 0 })),
  )
  const batches = schemas.chain((schema) =>
    fc
      .array(arbitraryScalar(schema, false), { minLength: 1 })
      .map((rows): Batch => ({ schema, length: rows.length, columns: fromScalars(schema, rows).children })),
  )
  const property = fc.asyncProperty(batches, async (batch) => {
    const read = await writeAndRead(batch)
    expect(read.schema).toEqual(batch.schema)
    expect(read.columns.map(toScalars)).toEqual(batch.columns.map(toScalars))
  })
  await fc.assert(property, { seed: 2, numRuns: 100 })
})

test.each<[string, DataType, number, (row: number) => Scalar]>([
  ['sparse booleans', { kind: 'boolean' }, 140_000, (row) => (row % 5 ? row % 3 === 0 : null)],
  ['long runs of nulls', INTEGER, 200_000, (row) => (row % 50_021 < 30_000 ? null : row)],
  ['a dictionary', INTEGER, 140_000, (row) => (row % 7 ? row % 5003 : null)],
  ['wide decimals', decimalType(27, 3), 30_000, (row) => BigInt(row - 15_000) * 10n ** 22n],
  ['strings', STRING, 30_000, (row) => (row % 9 ? `${row}`.repeat(row % 11) : null)],
  ['lists', arrayType(INTEGER), 20_000, (row) => (row % 13 ? times(row % 17, (i) => (i % 4 ? row * i : null)) : null)],
  ['lists longer than a page', arrayType(INTEGER, false), 3, (row) => times(140_000, (i) => row + i)],
  ['maps', mapType(INTEGER, STRING), 30_000, (row) => times(row % 4, (i) => [i, `value ${row}`])],
])('several pages of %s', async (_, type, length, make) => {
  const scalars = times(length, make)
  const read = await writeAndRead(valuesBatch(type, scalars))
  expect(String(toScalars(read.columns[0])) === String(scalars)).toBe(true)
})

test('a value larger than a page', async () => {
  const large = new Uint8Array(10 << 20).fill(7)
  const { columns } = await writeAndRead(valuesBatch(BINARY, [null, large, Uint8Array.of(1)]))
  expect([...columns[0].offsets]).toEqual([0, 0, large.length, large.length + 1])
  expect(Buffer.compare(large, bytesOf(columns[0].values).subarray(0, -1))).toBe(0)
})

test('every bit of a NaN survives a dictionary', async () => {
  const bits = BigUint64Array.from({ length: 64 }, (_, row) => 0x7ff0_0000_0000_0001n + BigInt(row % 3))
  const values = new Float64Array(bits.buffer)
  const { columns } = await writeAndRead(batchOf(makeColumn(DOUBLE, bits.length, { values })))
  expect(bytesOf(columns[0].values)).toEqual(bytesOf(values))
})

test('nesting near the limit', async () => {
  let type: DataType = structType([field('a', INTEGER)])
  let value: Scalar = [1]
  for (let depth = 2; depth < MAX_TYPE_DEPTH; depth++) [type, value] = [arrayType(type), [value, null]]
  await expectRoundTrip(valuesBatch(type, [value, null, []]))
})
