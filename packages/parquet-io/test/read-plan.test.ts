import {
  arrayType,
  type DataType,
  decimalType,
  field,
  FIELD_KEYS,
  mapType,
  type Scalar,
  structType,
  types,
} from '@siltlake/core/internal'
import { describe, expect, it } from 'vitest'
import { readRows, struct, written } from './read-helpers.ts'

const { integer, string, binary } = types

async function readAs(stored: DataType, values: Scalar[], wanted: DataType): Promise<Scalar[]> {
  const rows = await readRows(
    await written(
      struct({ x: stored }),
      values.map((value) => [value]),
    ),
    struct({ x: wanted }),
  )
  return rows.map((row) => (row as Scalar[])[0])
}

describe('choosing fields', () => {
  const inner = struct({ a: integer, b: string })
  const absent = struct({ other: integer })

  it('takes any subset in any order, with nulls for what is missing', async () => {
    const wanted = struct({ new: arrayType(inner), B: string, a: { kind: 'void' } })
    expect(await readAs(inner, [[1, 'x'], null], wanted)).toEqual([[null, 'x', null], null])
    expect(await readRows(await written(inner, [[1, 'x']]), struct({}))).toEqual([[]])
  })

  it('keeps the nulls and lengths of a struct with none of the wanted fields', async () => {
    expect(await readAs(inner, [[null, null], null], absent)).toEqual([[null], null])
    const listed = struct({ list: arrayType(integer) })
    const lists = [[[[1, 2, 3]], null, [null]], [], null]
    expect(await readAs(arrayType(listed), lists, arrayType(absent))).toEqual([[[null], null, [null]], [], null])
    const entries = [
      ['k', [1, 'x']],
      ['l', null],
    ]
    expect(await readAs(mapType(string, inner), [entries], mapType(string, absent))).toEqual([
      [
        ['k', [null]],
        ['l', null],
      ],
    ])
  })

  it('matches by field id', async () => {
    const numbered = (ids: Record<string, number>) =>
      structType(Object.entries(ids).map(([name, id]) => field(name, integer, true, { [FIELD_KEYS.parquetId]: id })))
    const wanted = numbered({ a: 2, b: 3, c: 1 })
    expect(await readRows(await written(numbered({ a: 1, b: 2 }), [[10, 20]]), wanted, { matchBy: 'id' })).toEqual([
      [20, null, 10],
    ])
    await expect(readRows(await written(inner, []), wanted, { matchBy: 'id' })).rejects.toThrow('the file has none')
  })

  it('reads an unannotated variant, whole or shredded', async () => {
    const [metadata, value] = [Uint8Array.of(1, 0, 0), Uint8Array.of(12, 7)]
    const stored = struct({ value: binary, metadata: binary })
    expect(await readAs(stored, [[value, metadata], null], types.variant)).toEqual([[metadata, value], null])
    const shredded = struct({ metadata: binary, value: binary, typed_value: integer })
    const rows = [[metadata, null, 7], [metadata, value, null], [metadata, null, null], null]
    const read = [[metadata, value], [metadata, value], [metadata, Uint8Array.of(0)], null]
    expect(await readAs(shredded, rows, types.variant)).toEqual(read)
  })

  it.each([
    [integer, Uint8Array.of(12, 7), 7, /both a value and a typed_value/],
    [struct({ a: struct({ value: binary }) }), Uint8Array.of(0), [[null]], /has a value that is no object/],
    [struct({ a: integer }), null, [1], /is not a group/],
    [integer, Uint8Array.of(24, 1), null, /runs past the end/],
  ])('refuses a variant that is wrongly shredded: %#', async (typed, value, typedValue, message) => {
    const stored = struct({ metadata: binary, value: binary, typed_value: typed })
    const reading = readAs(stored, [[Uint8Array.of(1, 0, 0), value, typedValue]], types.variant)
    await expect(reading).rejects.toThrow(message)
    await expect(reading).rejects.toMatchObject({ column: 'x' })
  })
})

describe('converting', () => {
  it.each<[DataType, Scalar, DataType, Scalar]>([
    [types.byte, -128, types.short, -128],
    [integer, -128, types.byte, -128],
    [integer, -(2 ** 31), types.long, -(2n ** 31n)],
    [integer, -7, types.double, -7],
    [integer, -7, decimalType(38, 28), -7n * 10n ** 28n],
    [types.long, -(2n ** 63n), decimalType(22, 2), -(2n ** 63n) * 100n],
    [types.float, Math.fround(0.1), types.double, Math.fround(0.1)],
    [decimalType(6, 2), -12345n, decimalType(30, 15), -12345n * 10n ** 13n],
    [decimalType(25, 0), 1n - 10n ** 25n, decimalType(38, 13), (1n - 10n ** 25n) * 10n ** 13n],
    [types.date, -1, { kind: 'timestamp_ntz' }, -86_400_000_000n],
    [types.timestamp, 5n, { kind: 'timestamp_ntz' }, 5n],
    [binary, Uint8Array.of(104, 105), string, 'hi'],
  ])('reads %o %s as %o', async (stored, value, wanted, expected) => {
    expect(await readAs(stored, [value, null], wanted)).toEqual([expected, null])
  })

  it.each<[DataType, DataType]>([
    [types.long, integer],
    [types.long, types.double],
    [types.double, types.float],
    [integer, decimalType(10, 1)],
    [decimalType(6, 2), decimalType(6, 3)],
    [types.date, types.timestamp],
    [string, arrayType(string)],
    [arrayType(string), string],
  ])('refuses %o as %o', async (stored, wanted) => {
    await expect(readAs(stored, [], wanted)).rejects.toMatchObject({
      code: 'SCHEMA_MISMATCH',
      path: 'test.parquet',
      column: 'x',
    })
  })

  it('refuses an integer that does not fit', async () => {
    await expect(readAs(integer, [128], types.byte)).rejects.toMatchObject({ code: 'INVALID_VALUE', value: '128' })
  })
})
