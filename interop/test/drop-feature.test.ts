import { readdirSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { deltaTable, doctor, dropFeature, history } from 'siltlake'
import { expect, test } from 'vitest'
import { deltaRs, expectRows, items, newTable, ref, spark, WITHOUT_DELTA_RS } from '../harness/index.ts'

const PROPERTIES = {
  'delta.checkpointPolicy': 'v2',
  'delta.checkpointInterval': '2',
  'delta.columnMapping.mode': 'name',
  'delta.enableDeletionVectors': 'true',
  'delta.enableInCommitTimestamps': 'true',
  'delta.enableRowTracking': 'true',
  'delta.enableTypeWidening': 'true',
  'delta.feature.checkConstraints': 'supported',
  'delta.feature.materializePartitionColumns': 'supported',
  'delta.feature.vacuumProtocolCheck': 'supported',
}

const DROPS = [
  'typeWidening',
  'columnMapping',
  'deletionVectors',
  'v2Checkpoint',
  'vacuumProtocolCheck',
  'rowTracking',
  'domainMetadata',
  'inCommitTimestamp',
  'materializePartitionColumns',
  'checkConstraints',
]

test("every feature is dropped from Spark's table, and Spark reads and writes after each", async () => {
  const table = newTable()
  const properties = Object.entries(PROPERTIES).map(([key, value]) => `'${key}' = '${value}'`)
  await spark.sql(
    `CREATE TABLE ${ref(table)} (id int, label string, part string) USING delta PARTITIONED BY (part) TBLPROPERTIES (${properties.join()})`,
  )
  await spark.sql(
    `INSERT INTO ${ref(table)} SELECT id, concat('item ', id), if(id % 2 = 1, 'odd', 'even') FROM range(0, 4, 1, 1)`,
  )
  await spark.sql(`ALTER TABLE ${ref(table)} RENAME COLUMN label TO name`)
  await spark.sql(`ALTER TABLE ${ref(table)} ALTER COLUMN id TYPE bigint`)
  await spark.sql(`DELETE FROM ${ref(table)} WHERE id = 0`)
  const ids = [1, 2, 3]
  const rowIds = () => spark.query(`SELECT id, _metadata.row_id FROM ${ref(table)} WHERE id < 4 ORDER BY id`)
  const rowIdsBefore = await rowIds()
  await expect(deltaRs.read(table)).rejects.toThrow(/TypeWidening/i)

  for (const feature of DROPS) {
    if (feature === 'rowTracking') expect(await rowIds()).toEqual(rowIdsBefore)
    await dropFeature(table, feature)
    expect((await deltaTable(table).snapshot()).features).not.toContain(feature)
    // Before anyone else has committed.
    if (feature === 'vacuumProtocolCheck') await expectRows(table, items(...ids), { readers: [deltaRs] })
    const id = ids.length + 1
    await spark.sql(`INSERT INTO ${ref(table)} VALUES (${id}, 'item ${id}', '${id % 2 ? 'odd' : 'even'}')`)
    ids.push(id)
    await expectRows(table, items(...ids), { readers: WITHOUT_DELTA_RS })
    expect(
      (await doctor(table)).findings.filter(({ code }) => code !== 'SMALL_FILES' && code !== 'DELETED_ROWS'),
    ).toEqual([])
  }

  const old = new Date(Date.now() - 10 * 86_400_000)
  const age = (folder: string) => readdirSync(folder).forEach((name) => utimesSync(join(folder, name), old, old))
  age(table)
  await spark.sql(`VACUUM ${ref(table)}`)
  await expectRows(table, items(1, 2, 3), { version: 4, readers: WITHOUT_DELTA_RS })
  expect((await history(table)).map(({ operation }) => operation)).toContain('Deletion Vector Tombstones')

  age(join(table, '_delta_log'))
  await dropFeature(table, 'checkpointProtection', { truncateHistory: true })
  expect((await deltaTable(table).snapshot()).protocol).toMatchObject({ minReaderVersion: 1, minWriterVersion: 2 })
  await spark.forget()
  await spark.sql(`DELETE FROM ${ref(table)} WHERE id > 2`)
  await deltaRs.call(table, 'delete', { predicate: 'id = 2' })
  await expectRows(table, items(1))
}, 600_000)
