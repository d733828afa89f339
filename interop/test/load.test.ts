import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadFiles } from 'siltlake'
import { expect, test } from 'vitest'
import { expectRows, newTable, ref, spark, WITHOUT_DELTA_RS } from '../harness/index.ts'

test('Spark reads a loaded table, writes and vacuums it, and the loader goes on', async () => {
  const [table, folder] = [newTable(), newTable()]
  const load = () => loadFiles(table, folder, { settleTime: 0, partitionBy: ['shop'] })
  mkdirSync(join(folder, 'shop=a'), { recursive: true })
  writeFileSync(join(folder, 'shop=a/1.csv'), 'id;Net (EUR)\n1;2,5\n')
  await load()
  await spark.sql(`INSERT INTO ${ref(table)} VALUES (2, 3.5, 'b', NULL)`)
  await spark.sql(`VACUUM ${ref(table)}`)
  writeFileSync(join(folder, '3.jsonl'), '{"id":3,"net (eur)":"n/a","note":"new"}\n')
  expect((await load()).metrics).toMatchObject({ numLoadedFiles: 1, numRescuedRows: 1 })
  const rescued = JSON.stringify({ 'Net (EUR)': 'n/a', _file_path: join(folder, '3.jsonl') })
  const rows = [
    { id: 1n, 'Net (EUR)': 2.5, shop: 'a', _rescued_data: null, note: null },
    { id: 2n, 'Net (EUR)': 3.5, shop: 'b', _rescued_data: null, note: null },
    { id: 3n, 'Net (EUR)': null, shop: null, _rescued_data: rescued, note: 'new' },
  ]
  await expectRows(table, rows, { readers: WITHOUT_DELTA_RS })
})
