import { DeltaError, formatType, fromScalars, toScalars } from '@siltlake/core/internal'
import { bind, evaluate, functionNames } from '@siltlake/expr/internal'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { sparkTable } from './helpers.ts'

const table = sparkTable()
const OPERANDS = [
  ...table.schema.fields.map(({ name }) => name),
  'NULL',
  "'day'",
  '2',
  'INTERVAL 1 DAY',
  'array()',
  'map()',
  'e -> e',
  '(p, q) -> p',
]
const argumentLists = fc.sample(fc.array(fc.constantFrom(...OPERANDS), { minLength: 1, maxLength: 3 }), {
  seed: 11,
  numRuns: 60,
})

it('gives a sound column or a DeltaError for any function and arguments', () => {
  const calls = functionNames().flatMap((name) => argumentLists.map((args) => `${name}(${args.join(', ')})`))
  const operations = ['+', '-', '*', '/', '%', 'div', '&', '<<', '||', '<', '<=>', 'LIKE'].flatMap((operator) =>
    argumentLists.map(([left, right = left]) => `${left} ${operator} ${right}`),
  )
  const faults = [...calls, ...operations].flatMap((sql) => {
    try {
      const bound = bind(sql, table.schema)
      const column = evaluate(bound, table)
      const values = toScalars(column)
      expect([formatType(column.type), column.length]).toEqual([formatType(bound.type), table.length])
      expect(toScalars(fromScalars(bound.type, values))).toEqual(values)
      return bound.nullable || !values.includes(null) ? [] : `${sql}: null`
    } catch (error) {
      return error instanceof DeltaError ? [] : `${sql}: ${String(error)}`
    }
  })
  expect(faults).toEqual([])
})
