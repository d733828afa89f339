import {
  type Batch,
  BATCHES,
  DeltaError,
  field,
  fromScalars,
  type Scalar,
  structType,
  toScalars,
} from '@siltlake/core/internal'
import { bind, evaluate, functionNames, isDeterministic } from '@siltlake/expr/internal'
import { arbitraryScalar, arbitraryScalars, ROUNDS, tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { fixture, sparkTable } from '../../../expr/test/helpers.ts'
import { columnsOf } from './engine.ts'

const RUNS = ROUNDS
const table = sparkTable()
const answers = fixture('spark-answers.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))

function expected(sql: string, batch: Batch): Scalar[] | undefined {
  try {
    return toScalars(evaluate(bind(sql, batch.schema), batch))
  } catch (error) {
    if (error instanceof DeltaError) return undefined
    throw error
  }
}

/** Runs many expressions in each query, and names those whose values are not `expr`'s. */
async function compare(expressions: string[], t: Batch): Promise<void> {
  for (let start = 0; start < expressions.length; start += 100) {
    const part = expressions.slice(start, start + 100)
    const columns = await columnsOf(`SELECT ${part.join(', ')} FROM t`, { t })
    const named = (values: unknown[]) => Object.fromEntries(part.map((sql, at) => [sql, values[at]]))
    expect(named(columns)).toEqual(named(part.map((sql) => expected(sql, t))))
  }
}

const isSteady = (sql: string): boolean =>
  !/current_|curdate|now|localtimestamp|today|tomorrow|yesterday|unix_timestamp\(\)/i.test(sql) &&
  isDeterministic(bind(sql, table.schema))

it('gives the values of expr for all that Spark answered', async () => {
  const usable = answers.filter(({ sql, type }) => type && expected(sql, table) && isSteady(sql))
  expect(usable.length).toBeGreaterThan(500)
  await compare(
    usable.map(({ sql }) => sql),
    table,
  )
})

it('fails where Spark does', async () => {
  for (const { sql } of answers.filter(({ type }, at) => !type && (RUNS > 1 || at < 40)))
    await expect(columnsOf(`SELECT CAST(${sql} AS STRING) FROM t`, { t: table }), sql).rejects.toBeInstanceOf(
      DeltaError,
    )
})

it('gives the values of expr for every function', async () => {
  const operands = [...table.schema.fields.map(({ name }) => name), '2', "'day'", 'parse_json(u)', 'e -> e IS NULL']
  const lists = [[], ...operands.map((a) => [a]), ...operands.flatMap((a) => operands.map((b) => [a, b]))]
  const written = answers.filter(({ type }) => type).map(({ sql }) => sql.toLowerCase())
  const extra = [
    "variant_get(parse_json(u), '$', 'int')",
    "try_variant_get(parse_json(u), '$.a')",
    'from_utc_timestamp(ts, "+02:00")',
    'to_utc_timestamp(ts, "Asia/Tokyo")',
    'convert_timezone("UTC", nt)',
    ...['make_timestamp_ltz', 'try_make_timestamp_ltz', 'try_make_timestamp_ntz'].map((f) => `${f}(i, 2, 3, 4, 5, 6)`),
    'between(i, 0, 5)',
    'in(i, 0)',
    'if(b, 1, 2)',
    'nvl2(i, s, u)',
    'cast(i AS STRING)',
  ]
  const calls = functionNames().map((name) => {
    const known = [...written, ...extra].filter((sql) => new RegExp(`\\b${name}\\(`).test(sql))
    const found = []
    for (const sql of [...known, ...lists.map((args) => `${name}(${args.join(', ')})`)]) {
      if (expected(`CAST(${sql} AS STRING)`, table)) found.push(`CAST(${sql} AS STRING)`)
      if (found.length >= RUNS) break
    }
    return { name, found }
  })
  expect(calls.filter(({ found }) => found.length === 0).map(({ name }) => name)).toEqual(['raise_error'])
  const all = calls.flatMap(({ found }) => found)
  await compare(all.filter(isSteady), table)
  const unsteady = await columnsOf(`SELECT ${all.filter((sql) => !isSteady(sql)).join(', ')} FROM t`, { t: table })
  expect(unsteady.every(({ length }) => length === table.length)).toBe(true)
  await expect(columnsOf('SELECT raise_error(s) FROM t', { t: table })).rejects.toThrow('The quick fox')
})

it('computes what DuckDB does itself as expr does, on random values', async () => {
  const types =
    'byte short integer long float double decimal(4,2) decimal(15,7) decimal(18,0) decimal(30,9) string date timestamp timestamp_ntz'
  const fields = types.split(' ').map((name, at) => field(`c${at}`, bind(`CAST(NULL AS ${name})`, structType([])).type))
  const names = fields.map(({ name }) => name)
  const expressions = names.flatMap((a) => [
    ...[
      '-',
      'abs',
      'upper',
      'lower',
      'length',
      'year',
      'quarter',
      'month',
      'day',
      'dayofyear',
      'hour',
      'minute',
      'second',
    ].map((f) => `${f}(${a})`),
    ...types.split(' ').map((type) => `CAST(${a} AS ${type})`),
    ...['year', 'quarter', 'month', 'week', 'DAY', 'hour', 'minute', 'second'].map(
      (unit) => `date_trunc('${unit}', ${a})`,
    ),
    `${a} % 7`,
    `${a} div 3`,
    `substr(${a}, 2, 3)`,
    `${a} LIKE '%a%b'`,
    ...names.flatMap((b) => ['+', '-', '*', '/', '%', '<', '<=>'].map((operator) => `${a} ${operator} ${b}`)),
  ])
  for (let seed = 0; seed < RUNS; seed++) {
    const columns = fields.map(({ type }) => {
      const values = fc.sample(arbitraryScalar(type), { seed, numRuns: 40 })
      // Whole numbers are made small in most rows, so that most operations do not overflow.
      const tamed = values.map((value) =>
        typeof value === 'bigint' && type.kind !== 'decimal'
          ? value / 4096n
          : /^(?:short|integer|date)$/.test(type.kind) && value
            ? Math.trunc((value as number) / 300) || 1
            : value,
      )
      return fromScalars(type, tamed)
    })
    const t = { schema: structType(fields), length: 40, columns }
    const usable = expressions.filter((sql) => expected(sql, t))
    expect(usable.length).toBeGreaterThan(300)
    await compare(usable, t)
  }
})

it('keeps any value of any type through a table, rows, a callback and DuckDB', async () => {
  const property = fc.asyncProperty(arbitraryScalars({ without: ['void'] }), async ({ type, scalars }) => {
    const schema = structType([field('v', type)])
    const rows = { schema, length: scalars.length, columns: [fromScalars(type, scalars)] }
    const t = tempFolder()
    await write(t, { [BATCHES]: async () => ({ schema, batches: [rows] }) } as any)
    const wanted = toScalars(rows.columns[0])
    expect(await columnsOf('SELECT v, get(array(v), 0) FROM t', { t })).toEqual([wanted, wanted])
    expect(await columnsOf('SELECT v FROM rows', { rows })).toEqual([wanted])
  })
  await fc.assert(property, { seed: 7, numRuns: 25 * RUNS, endOnFailure: true })
})
