import { deleteRows, dropFeature, reorg, setProperties, Variant, write } from 'siltlake'
import { expect, test } from 'vitest'
import { deltaRs, expectRows, newTable, ref, spark, WITHOUT_DELTA_RS } from '../harness/index.ts'

const json = (id: number) => (id % 3 ? `{"a":${id},"b":{"c":"x${id}"}}` : `{"a":"text","z":[${id}]}`)
const rows = (...ids: number[]) => ids.map((id) => ({ id: BigInt(id), v: Variant.parse(json(id)) }))

test('Spark reads and writes a table as it is shredded and unshredded, and delta-rs opens it again', async () => {
  const table = newTable()
  const expectIds = (...ids: number[]) =>
    expectRows(
      table,
      ids.map((id) => ({ id: BigInt(id), v: json(id) })),
      { columns: 'id, to_json(v) AS v', readers: WITHOUT_DELTA_RS },
    )
  const insertBySpark = (id: number) => spark.sql(`INSERT INTO ${ref(table)} VALUES (${id}, parse_json('${json(id)}'))`)

  await write(table, rows(1, 2, 3), { schema: 'id bigint, v variant' })
  await setProperties(table, { 'delta.enableVariantShredding': true })
  await write(table, rows(4, 5, 6))
  await expectIds(1, 2, 3, 4, 5, 6)
  await expect(deltaRs.read(table, { columns: 'id' })).rejects.toThrow(/variantShredding/i)

  expect((await reorg(table, { apply: 'shredVariant' })).metrics.numRemovedFiles).toBe(1)
  await insertBySpark(7)
  await deleteRows(table, { where: "v:a::string = '2'" })
  await expectIds(1, 3, 4, 5, 6, 7)

  expect((await dropFeature(table, 'variantShredding-preview')).metrics.numFilesRewritten).toBe(3)
  await insertBySpark(8)
  await expectIds(1, 3, 4, 5, 6, 7, 8)
  await expectRows(table, [{ n: 7n }], { columns: 'count(v) AS n', readers: [deltaRs] })
})
