import { toScalars } from '@siltlake/core/internal'
import { bind, evaluate, parseSchema } from '@siltlake/expr/internal'
import { faultsIn, mutateSql } from '@siltlake/testkit'
import { expect, it } from 'vitest'
import { fixture, sparkTable } from './helpers.ts'

it('evaluates or refuses mutated expressions', async () => {
  const [table, expressions] = [sparkTable(), fixture('expressions.txt').trim().split('\n')]
  const use = (sql: string) => toScalars(evaluate(bind(sql, table.schema), table))
  expect(await faultsIn(2000, (random) => mutateSql(expressions, random), use)).toEqual([])
})

it('parses or refuses mutated schemas', async () => {
  const schemas = [
    "id BIGINT NOT NULL COMMENT 'key', n DECIMAL(10, 2), `a b` VARCHAR(5)",
    'm MAP<STRING, ARRAY<STRUCT<a: INT, b: VARIANT>>>, t TIMESTAMP_NTZ',
  ]
  expect(await faultsIn(300, (random) => mutateSql(schemas, random), parseSchema)).toEqual([])
})
