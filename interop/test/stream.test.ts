import { join } from 'node:path'
import { appender, joinStreams, microBatches, streamChanges, streamTable, writeStream } from 'siltlake'
import { expect, test } from 'vitest'
import { expectRows, items, ITEMS, newTable, ref, spark } from '../harness/index.ts'

const NOW = { trigger: 'availableNow' } as const

test("a stream reads Spark's commits, and takes turns with Spark and an appender at its target", async () => {
  const [source, target, progress] = [newTable(), newTable(), newTable()]
  await spark.create(source, { schema: ITEMS, properties: { 'delta.enableChangeDataFeed': 'true' } })
  await spark.append(source, items(1, 2))
  const side = streamTable(source, { skipChangeCommits: true })
  const stream = joinStreams(side, side, { on: 'l.id = r.id', columns: 'l.*' })
  const run = () => writeStream(target, stream, { ...NOW, checkpoint: join(progress, 'sink'), partitionBy: ['part'] })
  await run()

  await spark.sql(`DELETE FROM ${ref(source)} WHERE id = 2`)
  await spark.append(source, items(3))
  await spark.sql(`DELETE FROM ${ref(target)} WHERE id = 1`)
  // The stream then finds its txn in a checkpoint that Spark wrote.
  await spark.checkpoint(target)
  await run()
  await appender(target, { maxDelay: 0 }).append(items(4))
  await spark.append(target, items(5))
  expect((await run()).metrics.numBatches).toBe(0)
  await expectRows(target, items(2, 3, 4, 5))

  const changes = []
  for await (const batch of microBatches(streamChanges(source, { from: 2 }), NOW))
    changes.push(...(await batch.toArray()))
  expect(changes.map(({ id, _change_type }) => [id, _change_type])).toEqual([
    [2n, 'delete'],
    [3n, 'insert'],
  ])
})
