import { connectSpark, type SparkConnection } from '@siltlake/spark'
import { Decimal, PlainDate, Timestamp } from 'siltlake'
import { afterAll, beforeAll, expect, inject, test } from 'vitest'

let spark: SparkConnection
beforeAll(async () => {
  spark = await connectSpark(inject('engine'))
})
afterAll(() => spark.close())

const rowsOf = async (...args: Parameters<SparkConnection['sql']>) => (await spark.sql(...args)).toArray()

test('parameters come back exactly', async () => {
  const params = {
    text: "it's ${env:HOME} \\ 😀",
    long: -(2n ** 63n),
    double: -0.1,
    decimal: new Decimal(10n ** 38n - 1n, 9),
    day: PlainDate.from('0001-01-01'),
    time: Timestamp.from('1969-12-31T23:59:59.999999Z'),
    bytes: Uint8Array.of(0, 255),
    nothing: null,
    nested: { list: [1, null], flag: true, items: [{ a: [1.5] }, null] },
  }
  const list = Object.keys(params).map((name) => `:${name} AS ${name}`)
  expect(await rowsOf(`SELECT ${list.join()}`, { params })).toStrictEqual([params])
  expect(await rowsOf('SELECT ? - ? AS n', { params: [5, 3] })).toEqual([{ n: 2 }])
})

test('VARIANT, maps and an empty result keep their types', async () => {
  const query = `SELECT array(parse_json('{"a":1.50}'), NULL) AS v, map('k', 1Y) AS m, TIMESTAMP_NTZ'2024-01-01 00:00:00.000001' AS t`
  const [{ v, m, t }] = await rowsOf(query)
  expect([JSON.stringify(v), m, String(t)]).toEqual([
    '[{"a":1.5},null]',
    new Map([['k', 1]]),
    '2024-01-01T00:00:00.000001',
  ])
  const empty = await spark.sql(`${query} WHERE false`)
  expect((await empty.schema()).fields.map(({ type }) => type.kind)).toEqual(['array', 'map', 'timestamp_ntz'])
  expect(await empty.count()).toBe(0)
})

test('a result that takes several calls has each row once', async () => {
  let next = 0n
  for await (const { id } of (await spark.sql('SELECT id FROM range(0, 500000, 1, 2)')).rows())
    if (id !== next++) expect.unreachable(`Row ${next - 1n} is ${String(id)}`)
  expect(next).toBe(500_000n)
})

test("an error has Spark's class and state", async () => {
  await expect(rowsOf('SELECT 1,\n  1 / id FROM range(1)')).rejects.toMatchObject({
    code: 'SPARK_FAILED',
    condition: 'DIVIDE_BY_ZERO',
    sqlState: '22012',
    message: expect.stringContaining('Division by zero'),
  })
})

test('cancelling frees both executors, which are processes of their own', async () => {
  const sleep = (millis: number) => `reflect('java.lang.Thread', 'sleep', id * 0 + ${millis})`
  const controller = new AbortController()
  // Progress is reported only while a job runs.
  const options = { signal: controller.signal, onProgress: () => controller.abort() }
  await expect(rowsOf(`SELECT id FROM range(0, 1000000, 1, 2) WHERE ${sleep(20)} = ''`, options)).rejects.toMatchObject(
    { code: 'ABORTED' },
  )

  const folder = "reflect('java.lang.System', 'getProperty', if(id < 0, '', 'user.dir'))"
  const rows = await rowsOf(`SELECT ${folder} AS folder, ${sleep(250)} FROM range(0, 8, 1, 8)`)
  expect(new Set(rows.map((row) => row.folder)).size).toBe(2)
})
