import { type Batch, type ColumnStats, compareScalars, type Scalar, toScalars } from '@siltlake/core/internal'
import { bindPredicate, compilePruner, evaluate, isTrue, not, parseSchema } from '@siltlake/expr/internal'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { batchOf } from './helpers.ts'

const DAY = 86_400_000_000n
const NUMBERS = [
  '-2',
  '0',
  '1',
  '1.5',
  '2L',
  '0.25',
  '1e0',
  '-0.0D',
  '300',
  '9007199254740993',
  "double('NaN')",
  'NULL',
]
const TEXTS = ["''", "'a'", "'ab'", "'b'", "'😀'", "'\uffe5'", 'NULL']
const TIMES = ["DATE'1970-01-01'", "DATE'1969-12-31'", "TIMESTAMP'1970-01-01 00:00:00.000001'", "'1970-01-02'", 'NULL']

const VALUES: Record<string, Scalar[]> = {
  'i INT': [-2, 0, 1, 2, 300],
  'l BIGINT': [-2n, 1n, 2n ** 53n, 2n ** 53n + 1n],
  'n DECIMAL(5,2)': [-200n, 25n, 100n, 150n],
  'd DOUBLE': [-Infinity, -0, 0, 1.5, Infinity, NaN],
  's STRING': ['', 'a', 'ab', 'abc', 'b', '😀', '\uffe5'],
  'b BOOLEAN': [true, false],
  'dt DATE': [-1, 0, 1, 400],
  'ts TIMESTAMP': [-1n, 0n, 1n, DAY, DAY + 1n],
}

const FAMILIES = [
  [
    [
      'i',
      'l',
      'n',
      'd',
      'double(l)',
      'float(l)',
      'int(n)',
      'CAST(n AS DECIMAL(9,1))',
      'CAST(d AS DECIMAL(9,1))',
      'try_cast(i AS TINYINT)',
      'year(dt) - 1969',
      'bigint(ts)',
    ],
    NUMBERS,
  ],
  [['s', 'string(i)'], TEXTS],
  [
    [
      'dt',
      'ts',
      'date(ts)',
      "date_trunc('DAY', ts)",
      "trunc(dt, 'YEAR')",
      "trunc(dt, 'x')",
      'dt + 1',
      'ts - INTERVAL 1 DAY',
    ],
    TIMES,
  ],
]

const one = (items: readonly string[]) => fc.constantFrom(...items)
const sql = (...parts: (string | fc.Arbitrary<string>)[]) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(' '))

const atom = fc.oneof(
  ...FAMILIES.flatMap(([subjects, constants]) => {
    const [subject, constant, operator] = [one(subjects), one(constants), one(['=', '!=', '<', '<=', '>', '>=', '<=>'])]
    return [
      sql(subject, operator, constant),
      sql(constant, operator, subject),
      sql(subject, operator, subject),
      sql(subject, 'IN (', constant, ',', constant, ')'),
      sql(subject, 'BETWEEN', constant, 'AND', constant),
      sql(subject, one(['IS NULL', 'IS NOT NULL'])),
    ]
  }),
  sql('s LIKE', one(["'a%'", "'ab%'", "'a_'", "'%'", "'%b'", "'a%c'", "'😀%'"])),
  one(['b', 'b IS TRUE', 'b = false', 'true', 'NULL', 'year(dt) = 1970']),
)

const { predicate } = fc.letrec<{ predicate: string }>((self) => ({
  predicate: fc.oneof(
    { maxDepth: 3 },
    atom,
    atom,
    sql('NOT (', self('predicate'), ')'),
    sql('(', self('predicate'), one(['AND', 'OR']), self('predicate'), ')'),
  ),
}))

const batches = fc.integer({ min: 1, max: 3 }).chain((length) => {
  const column = (values: Scalar[]) =>
    fc.array(fc.constantFrom(null, ...values), { minLength: length, maxLength: length })
  return fc
    .record(Object.fromEntries(Object.entries(VALUES).map(([key, values]) => [key, column(values)])))
    .map(batchOf)
})

/** The bits of `forgotten` say which facts are left unknown. */
function statsOf(batch: Batch, name: string, forgotten: number): ColumnStats | undefined {
  const all = toScalars(batch.columns[batch.schema.fields.findIndex((f) => f.name === name)])
  const values = all.filter((value) => value !== null).sort(compareScalars)
  if (forgotten === 15) return undefined
  return {
    min: forgotten & 1 ? undefined : values[0],
    max: forgotten & 2 ? undefined : values.at(-1),
    mayHaveNulls: Boolean(forgotten & 4) || values.length < all.length,
    mayHaveValues: Boolean(forgotten & 8) || values.length > 0,
  }
}

describe('pruning', () => {
  it('never contradicts evaluation', () => {
    let decided = 0
    const forgetting = fc.oneof(fc.constant(0), fc.nat(15))
    fc.assert(
      fc.property(predicate, batches, forgetting, (text, batch, forgotten) => {
        const bound = bindPredicate(text, batch.schema)
        for (const form of [bound, not(bound), not(isTrue(bound))]) {
          const pruner = compilePruner(form)
          const stats = pruner.paths.map(([name]) => statsOf(batch, name, forgotten))
          const matches = toScalars(evaluate(form, batch)).map((value) => value === true)
          if (!pruner.mayMatch(stats)) expect(matches, `${decided++}`).not.toContain(true)
          if (pruner.mustMatch(stats)) expect(matches, `${decided++}`).not.toContain(false)
        }
      }),
      { seed: 4, numRuns: 3000 },
    )
    expect(decided).toBeGreaterThan(3000)
  })

  const schema = parseSchema('i INT, d DOUBLE, s STRING, b BOOLEAN, dt DATE, ts TIMESTAMP, st STRUCT<p: BIGINT>')
  const range = (min?: Scalar, max?: Scalar, mayHaveNulls = false) => ({ min, max, mayHaveNulls, mayHaveValues: true })
  const allNull = { mayHaveNulls: true, mayHaveValues: false }

  it.each<[string, ColumnStats | undefined, 'none' | 'some' | 'all']>([
    ['i > 5', range(1, 5), 'none'],
    ['i >= 1', range(1, 5), 'all'],
    ['i >= 1', range(1, 5, true), 'some'],
    ['i > 5.5D', range(1, 5), 'none'],
    ['i = 2.5', range(1, 5), 'none'],
    ['i < 10000000000', range(1, 5), 'all'],
    ['i IN (0, 6)', range(1, 5), 'none'],
    ['i NOT IN (0, NULL)', range(1, 5), 'none'],
    ['i != 3', range(3, 3), 'none'],
    ['NOT (i <=> 3)', allNull, 'all'],
    ['i NOT BETWEEN 1 AND 5', range(1, 5, true), 'none'],
    ['i IS NULL', range(12, 12, true), 'some'],
    ['i IS NULL', allNull, 'all'],
    ['i = 1', undefined, 'some'],
    ['d > 5', range(1), 'some'],
    ['d > 5', range(1, NaN), 'some'],
    ["s LIKE 'ab%'", range('ac', 'b'), 'none'],
    ["s LIKE 'ab_d%'", range('a', 'aa'), 'none'],
    ["startswith(s, 'ab')", range('aba', 'abz'), 'all'],
    ['b', range(false, false), 'none'],
    ["dt > TIMESTAMP'1970-01-02 01:00:00'", range(0, 1), 'none'],
    ["date(ts) = '1970-01-01'", range(0n, DAY - 1n), 'all'],
    ['year(ts) = 1971', range(0n, DAY), 'none'],
    ['ST.P < 0', range(0n, 9n), 'none'],
  ])('%s over %o matches %s', (text, stats, expected) => {
    const pruner = compilePruner(bindPredicate(text, schema))
    expect(pruner.paths).toHaveLength(1)
    expect(pruner.mustMatch([stats]) ? 'all' : pruner.mayMatch([stats]) ? 'some' : 'none').toBe(expected)
  })
})
