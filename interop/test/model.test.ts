import { expect, test } from 'vitest'
import { canonical, randomHistory, replay, type Shape } from '../../packages/siltlake/test/model.ts'
import { newTable, ref, spark } from '../harness/index.ts'

const shapes: Shape[] = [
  { seed: 1, vectors: true, partitioned: true, mapping: 'name', rowTracking: true },
  { seed: 2, vectors: true, partitioned: false, mapping: 'none', rowTracking: false },
  { seed: 3, vectors: false, partitioned: true, mapping: 'id', rowTracking: true },
]

test.each(shapes)('Spark reads a random history and its feed as the model has them: %j', async (shape) => {
  const table = newTable()
  const versions = await randomHistory(table, shape)
  const expected = versions.map(({ rows }) => canonical(rows))
  expect(replay(await spark.changes(table, 0), versions.length)).toEqual(expected)
  const middle = versions.length >> 1
  expect(canonical(await spark.query(`SELECT * FROM ${ref(table)} VERSION AS OF ${middle}`))).toEqual(expected[middle])
  await spark.sql(`DELETE FROM ${ref(table)} WHERE n = 3`)
  expect(canonical(await spark.query(`SELECT * FROM ${ref(table)}`))).toEqual(
    canonical(versions.at(-1)!.rows.filter(({ n }) => n !== 3)),
  )
})
