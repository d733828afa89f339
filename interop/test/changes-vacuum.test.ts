import { readdirSync } from 'node:fs'
import { changes, deltaTable, history, vacuum } from 'siltlake'
import { expect, test } from 'vitest'
import { expectRows, expectUnordered, ITEMS, items, newTable, ref, spark, WITHOUT_DELTA_RS } from '../harness/index.ts'

const UNCHECKED = { 'spark.databricks.delta.retentionDurationCheck.enabled': 'false' }

test.for([
  { vectors: false, mapping: 'none', lite: true },
  { vectors: true, mapping: 'id', lite: false },
])(
  "Spark's feed and garbage, with deletion vectors $vectors and mapping $mapping",
  async ({ vectors, mapping, lite }) => {
    const table = newTable()
    const properties = {
      'delta.enableChangeDataFeed': 'true',
      'delta.enableDeletionVectors': String(vectors),
      'delta.columnMapping.mode': mapping,
    }
    await spark.create(table, { schema: ITEMS, partitionBy: ['part'], properties })
    await spark.append(table, items(1, 2, 3, 4, 5, 6))
    await spark.sql(`UPDATE ${ref(table)} SET part = 'a b:%é' WHERE id < 3`)
    await spark.sql(`DELETE FROM ${ref(table)} WHERE id IN (1, 4)`)
    await spark.sql(`RESTORE TABLE ${ref(table)} TO VERSION AS OF 2`)
    await spark.sql(`DELETE FROM ${ref(table)} WHERE part = 'odd'`)
    expectUnordered(
      await changes(table, { from: 0 }).toArray(),
      await spark.query(`SELECT * FROM table_changes("${ref(table)}", 0)`),
    )

    const files = () =>
      readdirSync(table, { recursive: true, encoding: 'utf8' })
        .filter((path) => /^(?!_delta_log).*\.(parquet|bin)$/.test(path))
        .sort()
    const before = files()
    await vacuum(deltaTable(table, { config: UNCHECKED }), { retainHours: 0, lite })
    const after = files()
    expect(after.length).toBeLessThan(before.length)
    // Spark goes on from the marker, and finds nothing more to delete.
    for (const mode of ['LITE', 'FULL']) await spark.sql(`VACUUM ${ref(table)} ${mode} RETAIN 0 HOURS`, UNCHECKED)
    expect(files()).toEqual(after)
    await expectRows(table, [...items(1, 2).map((row) => ({ ...row, part: 'a b:%é' })), ...items(4, 6)], {
      readers: WITHOUT_DELTA_RS,
    })

    const shapes = (await history(table)).map(({ operation, operationParameters }) => [operation, operationParameters])
    expect(shapes.slice(4, 6)).toEqual(shapes.slice(0, 2))
  },
)
