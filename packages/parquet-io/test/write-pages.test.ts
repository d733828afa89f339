import {
  arrayType,
  type DataType,
  decimalType,
  field,
  FIELD_KEYS,
  fromScalars,
  makeColumn,
  mapType,
  type Scalar,
  structType,
} from '@siltlake/core/internal'
import { encodeRowGroup, ParquetLayout, writeBatches } from '@siltlake/parquet-io/internal'
import { describe, expect, test } from 'vitest'
import {
  batchOf,
  BINARY,
  DOUBLE,
  fileOf,
  firstChunkOf,
  footerOf,
  INTEGER,
  joined,
  LONG,
  STRING,
  times,
  valuesBatch,
  valuesOf,
} from './write-helpers.ts'

const options = { compression: 'snappy' } as const

describe('an independent reader gets back', () => {
  const cases: [DataType, Scalar[]][] = [
    [{ kind: 'boolean' }, [true, false, false]],
    [{ kind: 'byte' }, [-128, 127]],
    [{ kind: 'short' }, [-32_768, 32_767]],
    [INTEGER, [-(2 ** 31), 2 ** 31 - 1]],
    [LONG, [-(2n ** 63n), 2n ** 63n - 1n]],
    [{ kind: 'float' }, [0, -0, NaN, 1.5]],
    [DOUBLE, [0, -0, NaN, -Infinity]],
    [STRING, ['', 'a', 'a\0', 'é😀', 'same ends, 1, same ends', 'same ends, 2, same ends', 'long '.repeat(99)]],
    [BINARY, [Uint8Array.of(0xff, 0xfe), new Uint8Array(0)]],
    [{ kind: 'date' }, [-719_162, 2_932_896]],
    [{ kind: 'timestamp' }, [253_402_300_799_999_999n]],
    [{ kind: 'timestamp_ntz' }, [-62_135_596_799_999_999n]],
    [arrayType(arrayType(INTEGER)), [[], [[]], [[1, 2], [3]]]],
  ]
  test.each(cases)('%j, plain and from a dictionary', async (type, some) => {
    const few = [...some, null]
    const many = times(1000, (row) => few[row % few.length])
    expect(await valuesOf(await fileOf(valuesBatch(type, few)))).toEqual(few)
    expect(await valuesOf(await fileOf(valuesBatch(type, many)))).toEqual(many)
  })

  test.each([4, 9, 10, 18, 19, 22, 29, 38])('decimals of precision %i', async (precision) => {
    const file = await fileOf(valuesBatch(decimalType(precision, 0), [-9999n, 1234n, null]))
    expect(await valuesOf(file)).toEqual([-9999, 1234, null])
  })

  test.each(['uncompressed', 'snappy', 'gzip', 'zstd', 'lz4_raw'] as const)('%s pages', async (compression) => {
    const values = times(20_000, (row) => `a value that fills several pages, ${row}`)
    const file = await fileOf(valuesBatch(STRING, values), { compression })
    expect(firstChunkOf(file).codec).toBe(compression.toUpperCase())
    expect(await valuesOf(file)).toEqual(values)
  })
})

describe('dictionaries', () => {
  const usesDictionary = async (values: number[]): Promise<boolean> => {
    const file = await fileOf(valuesBatch(DOUBLE, values))
    expect((await valuesOf(file)).join()).toBe(values.join())
    return firstChunkOf(file).encodings.includes('RLE_DICTIONARY')
  }

  test.each<[string, (row: number) => number, boolean]>([
    ['one value', () => 7, true],
    ['a long cycle', (row) => row % 9001, true],
    ['sorted runs', (row) => Math.floor(row / 20), true],
    ['one common value among rare ones', (row) => (row % 3 ? 0 : row), true],
    ['unique values', (row) => row, false],
    ['unique values with a few repeats of one', (row) => (row % 8 ? row : 0), false],
  ])('%s', async (_, make, expected) => {
    expect(await usesDictionary(times(60_000, make))).toBe(expected)
  })
})

describe('the schema', () => {
  test('has standard groups, both kinds of annotation, and field ids', async () => {
    const schema = structType([
      field('a', arrayType({ kind: 'byte' }, false), false, { [FIELD_KEYS.parquetId]: 7 }),
      field('m', mapType(STRING, decimalType(20, 2))),
      field('t', { kind: 'timestamp_ntz' }),
      field('v', { kind: 'variant' }),
      field('n', { kind: 'void' }),
    ])
    const footer = footerOf(await joined(writeBatches(schema, [])))
    expect(footer).toMatchObject({ num_rows: 0n, row_groups: [] })
    expect(footer.schema.slice(1)).toMatchObject([
      { name: 'a', repetition_type: 'REQUIRED', converted_type: 'LIST', logical_type: { type: 'LIST' }, field_id: 7 },
      { name: 'list', repetition_type: 'REPEATED' },
      { name: 'element', repetition_type: 'REQUIRED', converted_type: 'INT_8', logical_type: { bitWidth: 8 } },
      { name: 'm', repetition_type: 'OPTIONAL', converted_type: 'MAP', logical_type: { type: 'MAP' } },
      { name: 'key_value', repetition_type: 'REPEATED', num_children: 2 },
      { name: 'key', repetition_type: 'REQUIRED', converted_type: 'UTF8', logical_type: { type: 'STRING' } },
      { name: 'value', type: 'FIXED_LEN_BYTE_ARRAY', type_length: 9, precision: 20, logical_type: { scale: 2 } },
      { name: 't', type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: false, unit: 'MICROS' } },
      { name: 'v', logical_type: { type: 'VARIANT' } },
      { name: 'metadata', type: 'BYTE_ARRAY', repetition_type: 'REQUIRED' },
      { name: 'value', type: 'BYTE_ARRAY', repetition_type: 'REQUIRED' },
      { name: 'n', type: 'INT32', logical_type: { type: 'NULL' } },
    ])
  })

  test('tells Spark that dates are Gregorian, and names the writer as parquet-mr needs', async () => {
    const footer = footerOf(await fileOf(valuesBatch(INTEGER, [1]), { keyValues: { ['__proto__']: 'é' } }))
    expect(footer.created_by).toMatch(/^siltlake version \d+\.\d+\.\d+ \(build .+\)$/)
    expect(footer.key_value_metadata).toEqual([
      { key: 'org.apache.spark.version', value: '4.0.0' },
      { key: '__proto__', value: 'é' },
    ])
  })

  test('may not have an empty struct', () => {
    const schema = structType([field('a', arrayType(structType([])))])
    expect(() => new ParquetLayout(schema)).toThrow('The column a.element is a struct with no fields')
    expect(() => new ParquetLayout(structType([]))).toThrow('at least one column')
  })
})

describe('refusals', () => {
  const point = structType([field('y', INTEGER, false)])

  test.each<[DataType, Scalar, boolean, string]>([
    [INTEGER, null, false, 'x'],
    [point, [null], true, 'x.y'],
    [arrayType(INTEGER, false), [1, null], true, 'x.element'],
    [mapType(INTEGER, INTEGER), [[null, 1]], true, 'x.key'],
  ])('a null in a required field of %j', async (type, value, nullable, column) => {
    const encoding = encodeRowGroup(batchOf(fromScalars(type, [value]), nullable), options)
    await expect(encoding).rejects.toMatchObject({ code: 'CONSTRAINT_VIOLATION', column })
  })

  test('but not one that a null parent hides', async () => {
    expect(await valuesOf(await fileOf(valuesBatch(point, [null, [1]])))).toEqual([null, { y: 1 }])
  })

  test('a decimal past its precision, which would wrap', async () => {
    const encoding = encodeRowGroup(valuesBatch(decimalType(4, 0), [1n, 2n ** 32n + 5n]), options)
    await expect(encoding).rejects.toMatchObject({ code: 'INVALID_VALUE', column: 'x' })
  })

  test('data of another type than its field', async () => {
    const batch = { ...valuesBatch(LONG, [1n]), columns: [makeColumn(DOUBLE, 1, { values: Float64Array.of(1) })] }
    await expect(encodeRowGroup(batch, options)).rejects.toThrow('The column x is long, but its data is double')
  })

  test('a row group whose levels are for another schema', async () => {
    const column = fromScalars(INTEGER, [1])
    const group = await encodeRowGroup(batchOf(column, true), options)
    expect(() => new ParquetLayout(batchOf(column, false).schema).add(group)).toThrow('(x integer not null)')
  })
})

test('a layout knows the size of its file', async () => {
  const batch = valuesBatch(STRING, ['a', 'b'])
  const layout = new ParquetLayout(batch.schema)
  const group = await encodeRowGroup(batch, options)
  const parts = [layout.header(), ...layout.add(group), ...layout.add(group), layout.footer()]
  const file = new Uint8Array(await new Blob(parts as Uint8Array<ArrayBuffer>[]).arrayBuffer())
  expect(layout.size).toBe(file.length)
  expect(await valuesOf(file)).toEqual(['a', 'b', 'a', 'b'])
})
