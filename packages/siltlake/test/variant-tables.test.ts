import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fromScalars, loadArrow } from '@siltlake/core/internal'
import { ROUNDS, tempFolder } from '@siltlake/testkit'
import fc from 'fast-check'
import {
  changes,
  convert,
  deleteRows,
  deltaTable,
  memoryStore,
  merge,
  optimize,
  readParquet,
  scan,
  setProperties,
  types,
  update,
  Variant,
  write,
} from 'siltlake'
import { describe, expect, test } from 'vitest'

const schema = 'id INT, v VARIANT'
const SHREDDED = { 'delta.enableVariantShredding': 'true' }

const rowsOf = (count: number, make: (id: number) => unknown, first = 0) =>
  Array.from({ length: count }, (_, i) => ({ id: first + i, v: make(first + i) }))

async function filesOf(folder: string) {
  const files = []
  for await (const file of (await deltaTable(folder).snapshot()).files())
    files.push({ ...file, bytes: readFileSync(join(folder, file.path)) })
  return files
}

describe('paths', () => {
  const event = (id: number) => ({ n: id, user: { name: `u${1000 + id}` }, text: String(Math.sin(id)).repeat(20) })

  test.each(['none', 'name'])('read only their own columns, and skip by them, with column mapping %s', async (mode) => {
    const table = deltaTable('t', { storage: memoryStore() })
    const properties = { ...SHREDDED, 'delta.columnMapping.mode': mode }
    for (const first of [0, 500, 1000]) await write(table, rowsOf(500, event, first), { schema, properties })
    const whole = await scan(table).explain()
    const part = await scan(table, { columns: 'v:n::int', where: 'v IS NOT NULL' }).explain()
    expect(part.bytesToRead).toBeLessThan(whole.bytesToRead / 5)
    expect((await scan(table, { columns: 'v:user.name, v:n' }).explain()).columns).toEqual(['v:user.name', 'v:n'])

    const cases: [string, number, number][] = [
      ['v:n::int = 700', 1, 1],
      ["variant_get(v, '$.n', 'double') >= 999.5", 1, 500],
      ["v:user.name::string LIKE 'u10%'", 1, 100],
      ["v:n::string = '700'", 3, 1],
      ['v:missing::int = 1', 0, 0],
      ['v:user.missing::int IS NULL', 3, 1500],
      ["try_variant_get(v, '$.n', 'tinyint') IS NULL", 3, 1372],
    ]
    for (const [where, groups, rows] of cases) {
      for (const columns of ['id', 'v']) {
        const found = scan(table, { where, columns })
        expect([where, (await found.explain()).rowGroups.read, (await found.toArray()).length]).toEqual([
          where,
          groups,
          rows,
        ])
      }
      expect(await scan(table, { where }).count()).toBe(rows)
    }
  })

  test('skipping never changes what a predicate finds', async () => {
    const leaf = fc.constantFrom('null', '1', '2', '300', '1.5', '2.50', '2e0', '"1"', '"x"', 'true', '[1]', '{"b":2}')
    const json = fc.oneof(
      leaf,
      leaf.map((a) => `{"a":${a}}`),
      leaf.map((b) => `{"a":{"b":${b}}}`),
    )
    const part = fc
      .tuple(
        fc.constantFrom('$.a', '$.a.b', '$.a[0]', '$.c'),
        fc.constantFrom('tinyint', 'double', 'string', 'decimal(3,1)'),
      )
      .map(([path, type]) => `try_variant_get(v, '${path}', '${type}')`)
    const where = fc
      .tuple(part, fc.constantFrom("= '1'", "> '1'", "<= '2'", 'IS NULL', 'IS NOT NULL'))
      .map((words) => words.join(' '))
    const files = fc.array(fc.array(fc.option(json), { minLength: 1, maxLength: 3 }), { minLength: 6 })
    const property = fc.asyncProperty(files, fc.array(where, { minLength: 10 }), async (groups, predicates) => {
      const tables = [{}, SHREDDED].map((properties) => ({
        properties,
        table: deltaTable('t', { storage: memoryStore() }),
      }))
      let id = 0
      for (const group of groups) {
        const rows = group.map((text) => ({ id: id++, v: text && Variant.parse(text) }))
        for (const { table, properties } of tables) await write(table, rows, { schema, properties })
      }
      for (const predicate of predicates) {
        const found = tables.map(({ table }) => scan(table, { columns: 'id', where: predicate }).toArray())
        const [plain, shredded] = (await Promise.all(found)).map((rows) => new Set(rows.map((row) => row.id)))
        expect(shredded).toEqual(plain)
      }
    })
    await fc.assert(property, { seed: 5, numRuns: 10 * ROUNDS })
  }, 600_000)

  test.for([
    { stored: 'TINYINT', values: [-128, 0, 127] },
    { stored: 'INT', values: [-1, 127, 200] },
    { stored: 'INT', values: [-(2 ** 31), 2 ** 31 - 1, -32_769] },
    { stored: 'BIGINT', values: [-(2n ** 31n), -1n, 5n] },
    { stored: 'BIGINT', values: [2n ** 31n, -1n, 2n ** 63n - 1n] },
    { stored: 'BIGINT', values: [1n, 'two', 3n] },
    { stored: 'DOUBLE', values: [-0, NaN, 1.5e300] },
    { stored: 'STRING', values: ['', '12', 'é'] },
    { stored: 'BOOLEAN', values: [true, false, null] },
    { stored: 'TIMESTAMP', values: [new Date(0), new Date(-1)] },
  ])('casts are the same from a $stored column of $values as from plain variants', async ({ stored, values }) => {
    const rows = [...values.map((a) => ({ o: { a } })), { o: {} }, null].map((v, id) => ({ id, v }))
    const declared = { ...SHREDDED, 'silt.variantShredding.schema': `v STRUCT<o: STRUCT<a: ${stored}>>` }
    const targets = 'tinyint smallint int bigint double string boolean date timestamp timestamp_ntz'.split(' ')
    const lists = targets.flatMap((type) => [`v:o.a::${type}`, `try_cast(v:o.a AS ${type})`])
    lists.push('try_cast(v:o.a AS int) AS i, v:o.a::string AS s', 'v:o.a::string AS s, v:o.a AS part')
    const outcomes = async (properties: Record<string, string>, count: number) => {
      const table = deltaTable('t', { storage: memoryStore() })
      await write(table, rows.slice(0, count), { schema, properties })
      const read = (columns: string) => scan(table, { columns, values: 'json' }).toArray()
      return Promise.all(lists.map((columns) => read(columns).catch(({ condition }) => condition ?? expect.fail())))
    }
    for (const count of [values.length, rows.length])
      expect(await outcomes(declared, count)).toEqual(await outcomes({}, count))
  })

  test('a cast fails only for the rows that reach it', async () => {
    const table = deltaTable('t', { storage: memoryStore() })
    await write(
      table,
      rowsOf(3, (id) => ({ a: id < 2 ? id : 'x' })),
      { schema, properties: SHREDDED },
    )
    expect(await scan(table, { columns: 'v:a::int AS a', where: 'id < 2' }).toArray()).toEqual([{ a: 0 }, { a: 1 }])
    await expect(scan(table, { columns: 'v:a::int' }).toArray()).rejects.toMatchObject({
      condition: 'INVALID_VARIANT_CAST',
    })
  })
})

describe('writing', () => {
  test('each file is shredded by its own rows, and has the null count of the column', async () => {
    const folder = tempFolder()
    const table = deltaTable(folder, { config: { 'spark.sql.files.maxRecordsPerFile': 50 } })
    const rows = rowsOf(150, (id) => (id % 50 === 0 ? null : { [`key${Math.floor(id / 50)}`]: id }))
    await write(table, rows, { schema, properties: SHREDDED })
    const files = await filesOf(folder)
    expect(
      files.map(({ bytes }) => /typed_value.{1,9}(key\d)/s.exec(bytes.toString('latin1'))?.[1] ?? '').sort(),
    ).toEqual(['key0', 'key1', 'key2'])
    const stats = files.map((file) => JSON.parse(file.stats!))
    expect(stats.map(({ nullCount, minValues }) => [nullCount.v, minValues.v])).toEqual(files.map(() => [1, undefined]))
  })

  test('DML and the change feed work on files of both kinds', async () => {
    const table = deltaTable(tempFolder())
    await write(
      table,
      rowsOf(3, (a) => ({ a })),
      { schema, properties: { 'delta.enableChangeDataFeed': 'true' } },
    )
    await setProperties(table, SHREDDED)
    await write(
      table,
      rowsOf(3, (a) => ({ a }), 3),
    )
    const { version } = await deleteRows(table, { where: 'v:a::int IN (0, 3)' })
    await update(table, { set: { v: `parse_json('{"a":' || id * 10 || '}')` }, where: 'v:a::int = 4' })
    await merge(table, [{ id: 9, v: Variant.from({ a: 5, b: true }) }], {
      on: 't.v:a::int = s.v:a::int',
      whenMatched: [{ update: { v: 's.v' } }],
    })
    const texts = async (rows: Promise<Record<string, unknown>[]>) =>
      (await rows).map((row) => Object.values(row).join(' ')).sort()
    expect(await texts(scan(table).toArray())).toEqual(['1 {"a":1}', '2 {"a":2}', '4 {"a":40}', '5 {"a":5,"b":true}'])
    const feed = changes(table, { from: version, columns: 'v:a::int, _change_type', where: 'v:a::int != 5' })
    expect(await texts(feed.toArray())).toEqual(['0 delete', '3 delete', '4 update_preimage', '40 update_postimage'])
  })

  test('OPTIMIZE joins large row groups of different layouts into one file', async () => {
    const folder = tempFolder()
    const { batchToArrow } = await loadArrow()
    const type = types.struct({ v: types.variant })
    const append = (json: string) => {
      const { metadata, value } = Variant.parse(json)
      const columns = [fromScalars(types.variant, Array(100_000).fill([metadata, value]))]
      return write(folder, batchToArrow({ schema: type, length: 100_000, columns }))
    }
    await append('{"a":1}')
    await setProperties(folder, SHREDDED)
    for (const json of ['{"a":2}', '{"a":"3"}', '{"a":4}']) await append(json)
    await optimize(folder)
    expect((await filesOf(folder)).map(({ bytes }) => bytes.includes('typed_value'))).toEqual([true])
    for (const a of [1, 2, 3, 4]) expect(await scan(folder, { where: `v:a::int = ${a}` }).count()).toBe(100_000)
  })

  test('a shredded file is read alone, and converted', async () => {
    const folder = tempFolder()
    await write(
      folder,
      rowsOf(2, (a) => ({ a })),
      { schema, properties: SHREDDED },
    )
    const [{ bytes }] = await filesOf(folder)
    const [loose, copy] = [tempFolder(), tempFolder()]
    await write(copy, readParquet(bytes))
    writeFileSync(join(loose, 'part.parquet'), bytes)
    await convert(loose)
    for (const table of [loose, copy]) expect(await scan(table).toArray()).toEqual(await scan(folder).toArray())
    expect((await deltaTable(loose).snapshot()).features).toContain('variantShredding-preview')
  })

  test.each([{}, SHREDDED])('malformed bytes are refused: %j', async (properties) => {
    const table = deltaTable('t', { storage: memoryStore() })
    const type = types.struct({ s: types.struct({ v: types.variant }) })
    await write(table, [], { schema: type, properties: { ...properties, 'delta.columnMapping.mode': 'name' } })
    const columns = [
      fromScalars(type.fields[0].type, [null, [[Uint8Array.of(1, 0, 0), Uint8Array.of(2, 1, 0, 0, 1, 0)]]]),
    ]
    const batch = (await loadArrow()).batchToArrow({ schema: type, length: 2, columns })
    await expect(write(table, batch)).rejects.toMatchObject({ condition: 'MALFORMED_VARIANT', column: 's.v' })
    expect((await table.snapshot()).version).toBe(0)
  })

  test.each([
    ['w STRUCT<a: INT>', /w is not a column/],
    ['id INT', /only a VARIANT/],
    ['v MAP<STRING, INT>', /name the keys in a struct/],
    ['v STRUCT<', /Syntax error/],
  ])('the declared shredding %s is refused', async (declared, message) => {
    const properties = { ...SHREDDED, 'silt.variantShredding.schema': declared }
    await expect(write(tempFolder(), [], { schema, properties })).rejects.toThrow(message)
  })
})
