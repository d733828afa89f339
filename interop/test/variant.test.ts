import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { deleteRows, deltaTable, optimize, type Row, scan, update, Variant, write } from 'siltlake'
import { describe, expect, test } from 'vitest'
import {
  expectRows,
  expectUnordered,
  literal,
  newTable,
  ref,
  siltlake,
  spark,
  WITHOUT_DELTA_RS,
} from '../harness/index.ts'

const SHREDDED = { 'delta.enableVariantShredding': 'true' }

function event(id: number): string {
  if (id % 17 === 16) return ['null', '[1,{"n":2}]', '"text"', '{}'][id % 4]
  const n = id % 13 === 12 ? '"7"' : id % 11 === 10 ? 'null' : id * 1000
  const rare = id % 20 === 0 ? `,"rare${id}":{"x":[${id}]}` : ''
  return `{"big":1234567890123456789012.${id % 9}1,"f":${id}.5,"n":${n}${rare},"tags":[{"k":"a"},{"k":"é${id}"},3],"user":{"k k":true,"name":"u${id}","x.y":1}}`
}

const EVENTS = Array.from({ length: 60 }, (_, id) => ({ id, json: id === 5 ? null : event(id) }))
const PARTS = `id, to_json(v) AS v, to_json(s.v) AS s, v:n::bigint AS n, s.v:user.name::string AS name,
  v:tags[1].k::string AS k, v:rare20.x[0]::int AS x, v:f::double AS f, v:user['k k']::boolean AS flag`

describe('shredding', () => {
  const turns = [
    { first: siltlake, mode: 'id' },
    { first: spark, mode: 'none' },
  ]
  test.for(turns)('$first.name first, with column mapping $mode', async ({ first, mode }) => {
    const table = newTable()
    const properties = { ...SHREDDED, 'delta.columnMapping.mode': mode, 'delta.enableChangeDataFeed': 'true' }
    await siltlake.create(table, { schema: 'id int, v variant, s struct<v: variant>', properties })
    for (const [half, writer] of [first, first === spark ? siltlake : spark].entries()) {
      const events = EVENTS.slice(half * 30, half * 30 + 30)
      const values = events.map(({ id, json }) => ({ id, v: json && Variant.parse(json) }))
      if (writer === siltlake)
        await write(
          table,
          values.map(({ id, v }) => ({ id, v, s: { v } })),
        )
      else {
        const select = `SELECT /*+ COALESCE(1) */ id, parse_json(json) AS v FROM inline(${literal(events)})`
        await spark.sql(`INSERT INTO ${ref(table)} SELECT id, v, struct(v) FROM (${select})`)
      }
    }
    for await (const { path } of (await deltaTable(table).snapshot()).files()) {
      const bytes = readFileSync(join(table, path))
      // Spark does not shred where columns are mapped by id.
      expect(bytes.includes('typed_value')).toBe(mode === 'none' || bytes.includes('siltlake version'))
    }

    await deleteRows(table, { where: 'v:f::double = 3.5' })
    await update(table, { set: { v: 'v:user' }, where: "v:user.name::string = 'u40'" })
    if (first === siltlake) await optimize(table)
    const user = '{"k k":true,"name":"u40","x.y":1}'
    const left = EVENTS.filter(({ id }) => id !== 3).map(({ id, json }) => ({
      id,
      v: id === 40 ? user : json,
      s: json,
    }))
    await expectRows(table, left, { columns: 'id, to_json(v) AS v, to_json(s.v) AS s', readers: WITHOUT_DELTA_RS })
    const query = { columns: PARTS, where: 'v:n::bigint > 9000 OR v:n::bigint IS NULL' }
    expectUnordered(await siltlake.read(table, query), await spark.read(table, query))
    if (first === spark) return
    const feed = `SELECT id, to_json(v) AS v FROM table_changes("${ref(table)}", 3)`
    expectUnordered(
      await spark.query(feed),
      [3, 40].map((id): Row => ({ id, v: event(id) })).concat({ id: 40, v: user }),
    )
  })
})

const VALUES = [
  ...[
    '0',
    '-7',
    '300',
    '3000000000',
    '9223372036854775807',
    '1.50',
    '100.0',
    '-0.0000001',
    '1e2',
    '1.5e300',
    '12345678901234567890.5',
    'true',
    'null',
    '"12"',
    '"true"',
    '"2024-01-02"',
    '"\\u001f\\\\u001f é"',
    '[]',
    '[1,null,2.5]',
    '[1,1e0]',
    '[1,"a"]',
    '[{"a":1},{"a":2.5,"b c":[]}]',
    '{"b":1,"a":"x","A":null}',
  ].map((json) => `parse_json(${literal(json)})`),
  ...[
    "DATE'2024-01-02'",
    "TIMESTAMP'2024-01-02 03:04:05.12'",
    "TIMESTAMP_NTZ'2024-01-02 03:04:00'",
    "X'C3A9'",
    '1.1F',
    "double('nan')",
    'array(1.5F, NULL)',
    'NULL',
  ].map((sql) => `CAST(${sql} AS VARIANT)`),
  "to_variant_object(named_struct('b', map('k', 1), 'a', array(DATE'2024-01-02')))",
  'to_variant_object(array(1::variant, 1.5F::variant))',
  'to_variant_object(array(1.5::variant, 1.5F::variant))',
  "to_variant_object(array(DATE'2024-01-02'::variant, TIMESTAMP_NTZ'2024-01-02 03:04:00'::variant))",
]
const TYPES =
  `boolean tinyint int bigint float double decimal(6,2) string binary date timestamp timestamp_ntz array<int>
  map<string,string> struct<a:string,b:int>`.split(/\s+/)

test('the functions and casts give what they give in Spark', async () => {
  const table = newTable()
  await siltlake.create(table, { schema: 'id int, v variant' })
  await write(
    table,
    VALUES.map((_, id) => ({ id })),
  )
  const v = `CASE id ${VALUES.map((sql, id) => `WHEN ${id} THEN ${sql}`).join(' ')} END`
  const json = { columns: `id, to_json(${v}) AS json` }
  expectUnordered(await siltlake.read(table, json), await spark.read(table, json))
  await update(table, { set: { v } })
  const columns = [
    ...TYPES.map((type) => `try_variant_get(v, '$', '${type}')`),
    'schema_of_variant(v)',
    'is_variant_null(v)',
    'to_json(struct(v))',
    'CAST(array(v) AS string)',
    'to_json(try_cast(v AS array<variant>))',
    "try_variant_get(v, concat('$[', id % 2, ']'), 'string')",
    'to_json(v:[0])',
  ]
  const query = { columns: `id, ${columns.map((sql, index) => `${sql} AS c${index}`).join(', ')}` }
  expectUnordered(await siltlake.read(table, query), await spark.read(table, query))

  const names = { columns: "v:a.b, v:a[0], v:['k k'], v:a::int", where: 'false' }
  const { schema } = await spark.arrow(`SELECT ${names.columns} FROM ${ref(table)} WHERE false`)
  expect((await scan(table, names).toArrow()).schema.names).toEqual(schema.names)
})
