import { readFileSync } from 'node:fs'
import {
  compareScalars,
  Decimal,
  fromScalars,
  PlainDate,
  type Scalar,
  setPositions,
  toScalars,
} from '@siltlake/core/internal'
import {
  and,
  bind,
  bindPredicate,
  castTo,
  columnRef,
  conjuncts,
  evaluate,
  functionNames,
  isDeterministic,
  matchingRows,
  or,
  parseDataType,
  parseSchema,
  referencedPaths,
} from '@siltlake/expr/internal'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { batchOf, errorOf, run } from './helpers.ts'

describe('parameters', () => {
  const batch = batchOf({
    'n DECIMAL(38,18)': [10n ** 17n, 10n ** 17n + 1n],
    'w DECIMAL(38,0)': [1n, 0n],
    'l BIGINT': [2n ** 53n + 1n, 5n],
    'dt DATE': [0, 1],
  })

  it.each<[string, unknown, Scalar[]]>([
    ['n = :p', 0.1, [true, false]],
    ['n IN (:p)', [0.1, 7], [true, false]],
    ['n = :p', Decimal.from('0.1'), [true, false]],
    ['w > :p', 0.5, [true, false]],
    ['l = :p', 2n ** 53n, [false, false]],
    ['l > :p', 2 ** 53, [true, false]],
    ['l < :p', 10n ** 30n, [true, true]],
    ['l IN (:p)', [5, null], [null, true]],
    ['l NOT IN (:p)', [], [true, true]],
    ['dt = :p', PlainDate.from('1970-01-02'), [false, true]],
    ['dt < :p', new Date(1), [true, false]],
    ['typeof(:p)', 3, ['int', 'int']],
    ['length(:p)', "' OR 1=1", [8, 8]],
    ['l <=> :p', null, [false, false]],
  ])('%s with %o', (sql, p, expected) => expect(run(sql, batch, { p })).toEqual(expected))

  it('must be given', () => {
    expect(errorOf(() => run(':idd', batch, { id: 1 })).message).toMatch(/:idd.*'id'/)
    expect(errorOf(() => run(':constructor', batch)).code).toBe('INVALID_ARGUMENT')
  })
})

describe('binding', () => {
  const schema = parseSchema('id INT NOT NULL, s STRUCT<a: INT, b: STRUCT<c: INT, d: STRING>>, __proto__ INT')

  it.each([
    ['idd', { code: 'COLUMN_NOT_FOUND', message: expect.stringContaining("'id'") }],
    ['uper(id)', { code: 'UNKNOWN_FUNCTION', message: expect.stringMatching(/'uper'.*'upper'/) }],
    ['id + true', { code: 'TYPE_MISMATCH' }],
    ['INTERVAL 1 DAY', { code: 'UNSUPPORTED_TYPE' }],
    ["id = 'seven'", { code: 'EVALUATION_FAILED', condition: 'CAST_INVALID_INPUT', value: 'seven' }],
  ])('refuses %s', (sql, error) => expect(errorOf(() => bind(sql, schema))).toMatchObject(error))

  it('needs only the referenced paths, in any order', () => {
    const bound = bind('S.B.C + __proto__ + length(to_json(s.b))', schema)
    expect(referencedPaths(bound)).toEqual([['__proto__'], ['s', 'b']])
    const batch = batchOf({ '__proto__ INT': [1, 1], 's STRUCT<b: STRUCT<d: STRING, c: INT>>': [[[null, 2]], null] })
    expect(toScalars(evaluate(bound, batch))).toEqual([10, null])
  })

  it('combines predicates', () => {
    const [a, b] = ['id > 1', 'id < 4 AND id != 2'].map((sql) => bindPredicate(sql, schema))
    expect(conjuncts(and(a, b))).toHaveLength(3)
    const batch = batchOf({ 'id INT': [1, 2, 3, null] })
    expect([...setPositions(matchingRows(and(a, b), batch), 4)]).toEqual([2])
    expect([...matchingRows(and(), batch), ...matchingRows(or(), batch)]).toEqual([15, 0])
    expect([a.nullable, isDeterministic(a), isDeterministic(bind('id < rand()', schema))]).toEqual([false, true, false])
  })

  it('assigns structs by name, rounds, and fails on overflow', () => {
    const batch = batchOf({ 's STRUCT<b: DOUBLE, a: INT>': [[1.25, 300]] })
    const stored = (ddl: string) =>
      evaluate(castTo(columnRef(batch.schema, ['s']), parseDataType(ddl), 'assign'), batch)
    const target = "STRUCT<A: BIGINT COMMENT 'x', b: DECIMAL(3,1)>"
    expect([stored(target).type, toScalars(stored(target))]).toEqual([parseDataType(target), [[300n, 13n]]])
    expect(errorOf(() => stored('STRUCT<a: TINYINT, b: INT>'))).toMatchObject({
      condition: 'CAST_OVERFLOW',
      value: '300',
    })
  })

  it('documents every function', () => {
    const page = readFileSync(new URL('../../../docs/expressions.md', import.meta.url), 'utf8')
    expect(functionNames().filter((name) => !page.includes(`\`${name}\``))).toEqual([])
  })
})

describe('kernels', () => {
  it('ignore what lies under a null', () => {
    const batch = batchOf({ 'i INT': [2, 0], 's STRUCT<t: STRING>': [['1'], ['x']], 'a ARRAY<STRING>': [['1'], ['x']] })
    const hidden = { ...batch, columns: batch.columns.map((column) => ({ ...column, validity: Uint8Array.of(1) })) }
    for (const sql of [
      '4 div i',
      '1 / i',
      'int(s.t)',
      'CAST(s AS STRUCT<t: INT>)',
      'CAST(a AS ARRAY<INT>)',
      'transform(a, e -> int(e))',
    ]) {
      expect(run(`(${sql}) IS NULL`, hidden)).toEqual([false, true])
    }
    expect(hidden.columns[0]).toEqual({ ...fromScalars({ kind: 'integer' }, [2, 0]), validity: Uint8Array.of(1) })
  })

  const nearPower = fc.tuple(fc.constantFrom(0n, 31n, 32n, 52n, 53n, 62n), fc.bigInt(-2n, 2n), fc.constantFrom(1n, -1n))
  const longs = fc.oneof(
    nearPower.map(([power, by, sign]) => sign * (2n ** power + by)),
    fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
  )

  it.each(['BIGINT', 'DECIMAL(19,0)'])('agree with BigInt on %s', (type) => {
    const fits = (value: bigint) =>
      type === 'BIGINT' ? BigInt.asIntN(64, value) === value : 10n ** 38n > (value < 0n ? -value : value)
    fc.assert(
      fc.property(fc.array(fc.tuple(longs, longs), { minLength: 1, maxLength: 20 }), (pairs) => {
        const batch = batchOf({ [`a ${type}`]: pairs.map(([a]) => a), [`b ${type}`]: pairs.map(([, b]) => b) })
        const check = (sql: string, compute: (a: bigint, b: bigint) => Scalar) =>
          expect(run(sql, batch)).toEqual(pairs.map(([a, b]) => compute(a, b)))
        const fitting = (value: bigint) => (fits(value) ? value : null)
        check('try_add(a, b)', (a, b) => fitting(a + b))
        check('try_subtract(a, b)', (a, b) => fitting(a - b))
        check('try_multiply(a, b)', (a, b) => fitting(a * b))
        check('try_mod(a, b)', (a, b) => (b === 0n ? null : a % b))
        check('if(b > 1, pmod(a, b), NULL)', (a, b) => (b > 1n ? ((a % b) + b) % b : null))
        check('if(b > 1, a div b, NULL)', (a, b) => (b > 1n ? a / b : null))
        check('a <= b', (a, b) => compareScalars(a, b) <= 0)
        check(`a IN (${pairs[0].join()})`, (a) => pairs[0].includes(a))
        check('try_cast(a AS INT)', (a) => (BigInt.asIntN(32, a) === a ? Number(a) : null))
        check('double(a)', (a) => Number(a))
      }),
      { seed: 7, numRuns: 200 },
    )
  })
})
