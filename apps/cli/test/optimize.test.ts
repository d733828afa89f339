import { describeTable, write } from 'siltlake'
import { expect, test } from 'vitest'
import { workspace } from './helpers.ts'

test('prints its plan on a dry run, then compacts and Z-orders', async () => {
  const { silt, json, table } = workspace()
  for (const id of [1n, 2n]) await write(table, [{ id, user: { id }, part: 'a' }], { partitionBy: ['part'] })
  const { stdout } = await silt(['optimize', 't', '--target-size', '8m', '--dry-run'])
  expect(stdout).toMatch(/8 MiB \(the targetSize option\)\nRewrites +part=a, 2 files/)
  expect(await json('optimize', 't', '--purge', '--dry-run')).toMatchObject([{ mode: 'reorg', groups: [] }])
  expect(await json('optimize', 't', '--where', "part = 'a'", '--zorder-by', 'user.id,id')).toMatchObject([
    { version: 2, committed: true, numAddedFiles: 1, numRemovedFiles: 2 },
  ])
  expect((await silt(['optimize', 't', '--target-size', 'big'])).code).toBe(2)
})

test('creates a clustered table, and auto compaction follows the command and the library alike', async () => {
  const { json, table } = workspace({ 'a.csv': 'id\n1\n' })
  await json('write', 't', 'a.csv', '--cluster-by', 'id', '--property', 'delta.autoOptimize.autoCompact=true')
  expect((await write(table, [{ id: 2n }])).warnings).toEqual([])
  await json('write', 't', 'a.csv', '--conf', 'spark.databricks.delta.autoCompact.minNumFiles=3')
  expect(await describeTable(table)).toMatchObject({ clusteringColumns: ['id'], numFiles: 1, version: 3 })
})
