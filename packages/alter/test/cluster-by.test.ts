import { clusterBy, renameColumn } from '@siltlake/alter'
import { describeTable, history } from '@siltlake/log'
import { tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { expect, test } from 'vitest'

test('clustering columns bring their feature, follow a rename, and can be cleared', async () => {
  const table = tempFolder()
  await write(table, [], { schema: 'id int, s struct<a: string>', properties: { 'delta.columnMapping.mode': 'name' } })
  expect((await clusterBy(table, [])).committed).toBe(false)
  await clusterBy(table, [['S', 'a'], 'id'])
  expect((await history(table))[0]).toMatchObject({
    operation: 'CLUSTER BY',
    operationParameters: { oldClusteringColumns: '', newClusteringColumns: 's.a,id' },
  })
  await renameColumn(table, 'id', 'key')
  expect(await describeTable(table)).toMatchObject({
    clusteringColumns: ['s.a', 'key'],
    tableFeatures: expect.arrayContaining(['clustering', 'domainMetadata']),
  })
  expect((await clusterBy(table, [['s', 'a'], 'key'])).committed).toBe(false)
  await clusterBy(table, [])
  expect((await describeTable(table)).clusteringColumns).toEqual([])
})

test('a partitioned table cannot be clustered', async () => {
  const table = tempFolder()
  await write(table, [], { schema: 'id int, part string', partitionBy: ['part'] })
  await expect(clusterBy(table, ['id'])).rejects.toThrow(/either partitioned or clustered/)
})
