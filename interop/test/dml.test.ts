import { deleteRows, history, merge, type MergeOptions, scan, update, write, type WriteOptions } from 'siltlake'
import { expect, test } from 'vitest'
import { expectRows, expectUnordered, newTable, ref, spark } from '../harness/index.ts'

const SCHEMA = 'id bigint, amount decimal(6,1), part string, box struct<a:int,b:string>'
const row = (id: number) => ({
  id,
  amount: id,
  part: id % 2 ? 'odd one' : null,
  box: id % 3 ? { a: id, b: 'b' } : null,
})
const ON = 't.id = s.id'

/** The same change for both engines. `$t` is the table and `$s` the source. */
interface Step {
  readonly sql: string
  readonly run: (table: string, source: string) => Promise<unknown>
}

const merging = (sql: string, options: Omit<MergeOptions, 'on'>): Step => ({
  sql: `MERGE ${options.mergeSchema ? 'WITH SCHEMA EVOLUTION' : ''} INTO $t t USING $s s ON ${ON} ${sql}`,
  run: (table, source) => merge(table, scan(source), { on: ON, ...options }),
})

const STEPS: Step[] = [
  { sql: 'DELETE FROM $t WHERE box.a < 3', run: (table) => deleteRows(table, { where: 'box.a < 3' }) },
  {
    sql: 'UPDATE $t SET box.a = id / 2, amount = amount / 8 WHERE id IN (3, 4)',
    run: (table) => update(table, { set: { 'box.a': 'id / 2', amount: 'amount / 8' }, where: 'id IN (3, 4)' }),
  },
  merging(
    `WHEN MATCHED AND extra = 5 THEN DELETE WHEN MATCHED AND extra = 6 THEN UPDATE SET amount = t.amount + s.amount
     WHEN NOT MATCHED AND id = 20 THEN INSERT (id, part) VALUES (id + 100, part)
     WHEN NOT MATCHED BY SOURCE AND id = 9 THEN UPDATE SET part = 'moved' WHEN NOT MATCHED BY SOURCE AND id = 10 THEN DELETE`,
    {
      whenMatched: [
        { where: 'extra = 5', delete: true },
        { where: 'extra = 6', update: { amount: 't.amount + s.amount' } },
      ],
      whenNotMatched: [{ where: 'id = 20', insert: { id: 'id + 100', part: 'part' } }],
      whenNotMatchedBySource: [
        { where: 'id = 9', update: { part: "'moved'" } },
        { where: 'id = 10', delete: true },
      ],
    },
  ),
  merging('WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *', {
    whenMatched: [{ update: '*' }],
    whenNotMatched: [{ insert: '*' }],
    mergeSchema: true,
  }),
]

const rowCounts = async (table: string) =>
  (await history(table)).map(({ operationMetrics }) =>
    Object.entries(operationMetrics)
      .filter(([name]) => /^num(?:Source|Deleted|Updated)Rows$|^numTargetRows(?!Copied)/.test(name))
      .map((pair) => pair.join('='))
      .sort(),
  )

test("each change gives Spark's rows, feed and counts, with deletion vectors or without", async () => {
  const source = newTable()
  await write(
    source,
    [5, 6, 7, 20, 21].map((id) => ({
      id,
      amount: '1.25',
      part: 'new',
      box: id % 2 ? { c: true, a: -id } : null,
      extra: id,
    })),
    { schema: 'id int, amount decimal(9,2), part string, box struct<c:boolean,a:int>, extra int' },
  )
  async function create(properties: WriteOptions['properties']): Promise<string> {
    const table = newTable()
    const rows = Array.from({ length: 16 }, (_, id) => row(id))
    await write(table, rows, {
      schema: SCHEMA,
      partitionBy: ['part'],
      properties: { 'delta.enableChangeDataFeed': true, ...properties },
    })
    return table
  }
  const masking = {
    'delta.enableDeletionVectors': true,
    'delta.enableRowTracking': true,
    'delta.columnMapping.mode': 'name',
  }
  const theirs = await create(masking)
  for (const { sql } of STEPS) await spark.sql(sql.replace('$t', ref(theirs)).replace('$s', ref(source)))
  const [rows, feed] = [await spark.query(`SELECT * FROM ${ref(theirs)}`), await spark.changes(theirs, 1)]
  const tracked = (table: string) =>
    spark.query(
      `SELECT id, _metadata.row_id, _metadata.row_commit_version FROM ${ref(table)} WHERE id < 16 AND id != 5`,
    )

  for (const properties of [masking, {}]) {
    const ours = await create(properties)
    for (const { run } of STEPS) await run(ours, source)
    await expectRows(ours, rows, { readers: [spark] })
    expectUnordered(await spark.changes(ours, 1), feed)
    expect(await rowCounts(ours)).toEqual(await rowCounts(theirs))
    if (properties === masking) expectUnordered(await tracked(ours), await tracked(theirs))
  }
})

test('Spark reads and goes on with a table on which changes were rebased', async () => {
  const table = newTable()
  const properties = { 'delta.enableDeletionVectors': true, 'delta.enableChangeDataFeed': true }
  await write(
    table,
    Array.from({ length: 6 }, (_, id) => ({ id: BigInt(id) })),
    { properties },
  )
  await Promise.all([0, 1, 2].map((id) => deleteRows(table, { where: `id = ${id}` })))
  expect(await spark.inspect(table)).toMatchObject({ checksumVerified: true })
  await spark.sql(`DELETE FROM ${ref(table)} WHERE id = 3`)
  await deleteRows(table, { where: 'id = 4' })
  await expectRows(table, [{ id: 5n }])
  expect((await spark.changes(table, 1)).map(({ id }) => Number(id)).sort((a, b) => a - b)).toEqual([0, 1, 2, 3, 4])
  const vectorCounts = (await history(table, { limit: 2 })).map(({ operationMetrics }) =>
    ['Added', 'Removed', 'Updated'].map((kind) => operationMetrics[`numDeletionVectors${kind}`]),
  )
  expect(vectorCounts[0]).toEqual(vectorCounts[1])
})
