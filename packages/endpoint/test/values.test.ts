import { expect, test } from 'vitest'
import { AS_TEXT, failsWith, rowsOf, startServer } from './server.ts'
import { bind, execute, parse, SYNC, takeOver } from './wire.ts'

const hex = (text: string): string => Buffer.from(text).toString('hex')

/** A column's type, its OID, and a value in PostgreSQL's text and binary formats. */
const VALUES: [type: string, oid: number, text: string, binary: string][] = [
  ['BOOLEAN', 16, 't', '01'],
  ['TINYINT', 21, '-128', 'ff80'],
  ['SMALLINT', 21, '32767', '7fff'],
  ['INT', 23, '-2147483648', '80000000'],
  ['BIGINT', 20, '9223372036854775807', '7fffffffffffffff'],
  ['FLOAT', 700, '0.1', '3dcccccd'],
  ['FLOAT', 700, '-Infinity', 'ff800000'],
  ['DOUBLE', 701, '0.30000000000000004', '3fd3333333333334'],
  ['DOUBLE', 701, '-0', '8000000000000000'],
  ['DOUBLE', 701, 'NaN', '7ff8000000000000'],
  ['DECIMAL(38, 2)', 1700, `${'9'.repeat(36)}.99`, `000a000800000002${'270f'.repeat(9)}26ac`],
  ['DECIMAL(9, 6)', 1700, '-0.000010', '0001fffe4000000603e8'],
  ['DECIMAL(9, 2)', 1700, '0.00', '0000000000000002'],
  ['STRING', 25, "it's \\n 雪 😀", hex("it's \\n 雪 😀")],
  ['STRING', 25, '', ''],
  ['BINARY', 17, '\\x00ff5c', '00ff5c'],
  ['DATE', 1082, '1999-12-31', 'ffffffff'],
  ['DATE', 1082, '0001-12-31 BC', 'fff4dbf8'],
  ['TIMESTAMP', 1184, '2000-01-01 00:00:00.000001+00', '0000000000000001'],
  ['TIMESTAMP', 1184, '2000-01-01 00:00:10+00', '0000000000989680'],
  ['TIMESTAMP_NTZ', 1114, '1999-12-31 23:59:59.999999', 'ffffffffffffffff'],
  ['VARIANT', 3802, '{"a":[12345678901234567890,null]}', `01${hex('{"a":[12345678901234567890,null]}')}`],
  ['ARRAY<INT>', 114, '[1,null]', hex('[1,null]')],
  ['STRUCT<a: STRING, b: BOOLEAN>', 114, '{"a":"x","b":true}', hex('{"a":"x","b":true}')],
  ['MAP<STRING, INT>', 114, '{"k":1}', hex('{"k":1}')],
]
const CREATE = `CREATE TABLE t (${VALUES.map(([type], at) => `c${at} ${type}`).join(', ')})`
const INSERT = `INSERT INTO t VALUES (${VALUES.map((_, at) => `$${at + 1}`).join(', ')})`
const [OIDS, TEXTS, BINARIES] = [1, 2, 3].map((at) => VALUES.map((value) => value[at])) as [
  number[],
  string[],
  string[],
]

test('every type goes in as text and comes out exactly, as text and as binary', async () => {
  const client = await (await startServer()).connect({ types: AS_TEXT })
  await client.query(CREATE)
  await client.query(INSERT, TEXTS)
  const { fields, rows } = await client.query({ text: 'SELECT * FROM t', rowMode: 'array' })
  expect(rows).toEqual([TEXTS])
  expect(fields.map(({ dataTypeID }) => dataTypeID)).toEqual(OIDS)
  expect(fields[10].dataTypeModifier).toBe((38 << 16) + 2 + 4)
  expect((await takeOver(client)(parse('SELECT * FROM t'), bind(), execute(), SYNC)).rows).toEqual([BINARIES])
})

test('every type goes in as binary, and as null', async () => {
  const server = await startServer()
  const client = await server.connect({ types: AS_TEXT })
  await client.query(CREATE)
  const values = BINARIES.map((value) => Buffer.from(value, 'hex'))
  const reply = await takeOver(await server.connect())(parse(INSERT, OIDS), bind(values), execute(), SYNC)
  expect(reply).toMatchObject({ types: '12CZ', errors: '' })
  const nulls = VALUES.map(() => null)
  await client.query(INSERT, nulls)
  expect(await rowsOf(client, 'SELECT * FROM t ORDER BY c0')).toEqual([nulls, TEXTS])
})

test("a parameter takes its type from where it stands, and the driver's own values arrive whole", async () => {
  const client = await (await startServer()).connect()
  await client.query(
    'CREATE TABLE t (id BIGINT, code STRING, at TIMESTAMP, bytes BINARY, tags ARRAY<STRING>, doc VARIANT)',
  )
  const row = [
    '9007199254740993',
    '007',
    new Date('2024-02-29T23:59:59.123Z'),
    Buffer.from([0, 92, 255]),
    ['a,b', '"', 'NULL', null],
    { a: [1] },
  ]
  await client.query('INSERT INTO t VALUES ($1, $2, $3, $4, $5, $6)', row)
  expect(await rowsOf(client, 'SELECT * FROM t WHERE id = $1 AND code = $2 AND at = $3', row.slice(0, 3))).toEqual([
    row,
  ])
  expect(await rowsOf(client, 'SELECT code FROM t WHERE id = $1', ['9007199254740992'])).toEqual([])
  expect(await rowsOf(client, 'SELECT code FROM t WHERE code = $1', [7])).toEqual([])
  expect(await rowsOf(client, 'SELECT code FROM t WHERE id = ANY($1) LIMIT $2', [[1, row[0]], 5])).toEqual([['007']])
  expect(await rowsOf(client, 'SELECT code FROM t WHERE id = ANY($1)', [[]])).toEqual([])
  expect(await rowsOf(client, 'SELECT code FROM t WHERE id <> ALL($1)', [[]])).toEqual([['007']])
  expect(
    await rowsOf(client, 'SELECT $1::int + 1, $2::text, $2, $3::numeric, $4::jsonb, $5::int[]', [
      1,
      'x',
      '1.50',
      { a: 1 },
      [1, 2],
    ]),
  ).toEqual([[2, 'x', 'x', '1.50', { a: 1 }, [1, 2]]])
  expect(
    (await client.query('UPDATE t SET id = id + $1, doc = $2 WHERE code = $3', [2, { b: 1 }, '007'])).rowCount,
  ).toBe(1)
  const merge =
    'MERGE INTO t USING (SELECT $1::text AS code) s ON t.code = s.code WHEN MATCHED THEN UPDATE SET tags = $2'
  expect((await client.query(merge, ['007', ['z']])).rowCount).toBe(1)
  expect(await rowsOf(client, 'SELECT id, doc, tags FROM t')).toEqual([['9007199254740995', { b: 1 }, ['z']]])
  expect((await client.query('DELETE FROM t WHERE id = ANY($1)', [['9007199254740995']])).rowCount).toBe(1)
})

test('a cast reads a parameter that was sent as a string', async () => {
  const server = await startServer()
  const client = await server.connect({ types: AS_TEXT })
  await client.query('CREATE TABLE t (doc VARIANT, point STRUCT<x: INT>, price DECIMAL(30, 2), n INT)')
  const texts = ['{"k":[1]}', '{"x":1}', '12345678901234567890.12', '7']
  const insert = parse('INSERT INTO t VALUES ($1::jsonb, $2::json, $3::numeric, $4::int4)', [1043, 1043, 25, 25])
  const reply = await takeOver(await server.connect())(
    insert,
    bind(texts.map((text) => Buffer.from(text))),
    execute(),
    SYNC,
  )
  expect(reply.errors).toBe('')
  expect(await rowsOf(client, 'SELECT * FROM t')).toEqual([texts])
})

test("columns may be defined with PostgreSQL's names of types", async () => {
  const client = await (await startServer()).connect()
  await client.query(`
    CREATE TABLE default.t (id int8 NOT NULL, text text, ratio double precision, doc jsonb, at timestamp with time zone,
      tags text[], price numeric(5, 2), pairs MAP<STRING, INT>) TBLPROPERTIES (a = 'text');
    ALTER TABLE t ADD COLUMN bytes bytea; ALTER TABLE t ADD COLUMNS (ok bool, name varchar);
    CREATE TABLE u AS (SELECT id name, id text FROM t)`)
  const columns =
    "SELECT concat(column_name, ' ', full_data_type) FROM information_schema.columns ORDER BY table_name, ordinal_position"
  expect((await rowsOf(client, columns)).join(', ')).toBe(
    'id bigint, text string, ratio double, doc variant, at timestamp, tags array<string>, price decimal(5,2), ' +
      'pairs map<string,int>, bytes binary, ok boolean, name string, name bigint, text bigint',
  )
  for (const change of ['ADD COLUMN n numeric', 'ADD COLUMNS (a INT, n numeric)', 'ALTER COLUMN price TYPE numeric'])
    await failsWith(client.query(`ALTER TABLE t ${change}`), '0A000', 'precision and scale')
})

test('a value that its column cannot hold is refused, and nothing is written', async () => {
  const client = await (await startServer()).connect()
  await client.query('CREATE TABLE t (n INT, small TINYINT, d DATE, at TIMESTAMP, f DOUBLE, price DECIMAL(4, 2))')
  const refused = [
    ['n', '2147483648'],
    ['n', '1.5'],
    ['n', 'one'],
    ['n', ''],
    ['small', '128'],
    ['d', '2023-02-29'],
    ['d', 'infinity'],
    ['at', '2024-01-01 00:00:00.0000001'],
    ['f', '1e999'],
    ['f', ''],
    ['price', '100'],
    ['price', 'NaN'],
  ]
  for (const [column, value] of refused)
    await expect(
      client.query(`INSERT INTO t (${column}) VALUES ($1)`, [value]),
      `${column} ${value}`,
    ).rejects.toMatchObject({ code: expect.stringMatching(/^22/) })
  await failsWith(client.query('CREATE TABLE u (price NUMERIC)'), '0A000', 'precision and scale')
  expect(await rowsOf(client, 'SELECT * FROM t')).toEqual([])
})

test('text that a client has quoted for PostgreSQL stays that text', async () => {
  const client = await (await startServer()).connect()
  for (const text of ["\\'; DROP TABLE t; --", 'C:\\new\\', '`a` "b" $1 :c ? ${d}', '/* \n */ 😀', "''", '$$']) {
    const literals = [client.escapeLiteral(text), `'${text.replaceAll("'", "''")}'`, `$q$${text}$q$`]
    const { rows } = await client.query(`SELECT array(${literals.join(', ')}) AS ${client.escapeIdentifier(text)}`)
    expect(rows).toEqual([{ [text]: [text, text, text] }])
  }
  expect(await rowsOf(client, "SELECT E'\\x41\\101\\u00e9\\n', '\\x00ff'::bytea, '1.50'::numeric, 1::float8")).toEqual([
    ['AAé\n', Buffer.from([0, 255]), '1.50', 1],
  ])
})

test('bytea without its cast is refused, and never stored as text', async () => {
  const client = await (await startServer()).connect()
  await client.query(String.raw`CREATE TABLE t (s text, b bytea); INSERT INTO t VALUES ('\x00ff', '\x00ff'::bytea)`)
  for (const change of [
    "INSERT INTO t (b) VALUES ('\\x01')",
    "UPDATE t SET b = '\\x01'",
    "DELETE FROM t WHERE b <> '\\x00ff'",
  ])
    await failsWith(client.query(change), '22P02', '::bytea')
  expect(await rowsOf(client, 'SELECT * FROM t')).toEqual([['\\x00ff', Buffer.from([0, 255])]])
})
