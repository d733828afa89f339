import { readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { collect } from '@siltlake/testkit'
import { compactLog, deltaTable, describeTable, history, scan, write } from 'siltlake'
import { expect, test } from 'vitest'
import {
  deltaRs,
  expectRows,
  expectUnordered,
  ITEMS,
  items,
  logFiles,
  logPath,
  newTable,
  ref,
  siltlake,
  spark,
  toArrow,
  truncateLog,
} from '../harness/index.ts'

const upTo = (last: number) => items(...Array(last + 1).keys())

/** Version n adds item n. */
async function writeVersions(last: number, properties = {}) {
  const table = newTable()
  for (const row of upTo(last)) await write(table, [row], { schema: ITEMS, partitionBy: ['part'], properties })
  return table
}

test("the peers read and write on from Siltlake's automatic checkpoint", async () => {
  const table = await writeVersions(11)
  await truncateLog(table, 10)
  expect(await spark.inspect(table)).toEqual({
    version: 11,
    checkpoint: 10,
    lastCheckpoint: 10,
    checksumVerified: true,
  })
  await spark.append(table, items(12))
  await deltaRs.write(table, await toArrow(ITEMS, items(13)), { mode: 'append' })
  await expectRows(table, upTo(13))
})

test("Spark accepts Siltlake's checksum after an overwrite, and would notice a wrong one", async () => {
  const table = await writeVersions(2)
  await write(table, items(7), { mode: 'overwrite', txn: { appId: 'app', version: 1 } })
  expect(await spark.inspect(table)).toMatchObject({ version: 3, checksumVerified: true })
  const path = logPath(table, 3, 'crc')
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), numFiles: 2 }))
  await expect(spark.inspect(table)).rejects.toThrow(/Number of files/)
})

test('Siltlake replaces a _last_checkpoint that Spark wrote, and the other way round', async () => {
  const table = await writeVersions(1)
  await spark.checkpoint(table)
  await truncateLog(table, 1)
  await siltlake.append(table, items(2))
  await siltlake.checkpoint(table)
  await truncateLog(table, 2)
  expect(await spark.inspect(table)).toEqual({ version: 2, checkpoint: 2, lastCheckpoint: 2, checksumVerified: true })
  await spark.append(table, items(3))
  await spark.checkpoint(table)
  await truncateLog(table, 3)
  await expectRows(table, upTo(3))
  const [detail] = await spark.query(`DESCRIBE DETAIL ${ref(table)}`)
  expect(await describeTable(table)).toMatchObject({
    id: detail.id,
    numFiles: 4,
    sizeInBytes: Number(detail.sizeInBytes),
  })
})

test("Siltlake reads Spark's multi-part checkpoint", async () => {
  const table = await writeVersions(2, { 'delta.checkpointInterval': '3' })
  await spark.append(table, items(3), { 'spark.databricks.delta.checkpoint.partSize': '2' })
  expect(logFiles(table).filter((name) => /^0+3\.checkpoint\.\d+\.\d+\./.test(name)).length).toBeGreaterThan(1)
  await truncateLog(table, 3)
  await expectRows(table, upTo(3), { readers: [siltlake] })
})

test("Siltlake reads and writes on from delta-rs's checkpoint", async () => {
  const table = newTable()
  await deltaRs.write(table, await toArrow(ITEMS, items(8, 9)), { partition_by: ['part'] })
  await deltaRs.write(table, await toArrow(ITEMS, items(0, 1)), { mode: 'overwrite' })
  await deltaRs.checkpoint(table)
  await truncateLog(table, 1)
  await siltlake.append(table, items(2))
  await siltlake.checkpoint(table)
  await truncateLog(table, 2)
  await expectRows(table, upTo(2))
})

/** Makes the log files below a version older than any retention. */
function expireLog(table: string, version: number) {
  for (const name of logFiles(table)) {
    if (Number(name.slice(0, 20)) < version) utimesSync(join(table, '_delta_log', name), 1, 1)
  }
}

test.for(['classic', 'v2'])("Spark reads every version that Siltlake's log clean-up leaves: %s", async (policy) => {
  const table = await writeVersions(5, { 'delta.checkpointInterval': '3', 'delta.checkpointPolicy': policy })
  expireLog(table, 5)
  await siltlake.checkpoint(table)
  expect(logFiles(table)[0]).toMatch(/^0+3\./)
  await expectRows(table, upTo(3), { version: 3, readers: [siltlake, deltaRs] })
  // By default Spark refuses any version this old, whether or not its files are there.
  const conf = { 'spark.databricks.delta.vacuum.enforceTimeTravelWithinDeletedFileRetentionDuration': 'false' }
  expectUnordered(await spark.query(`SELECT * FROM ${ref(table)} VERSION AS OF 3`, conf), upTo(3))
  await spark.append(table, items(6))
  await expectRows(table, upTo(6))
})

test('Siltlake keeps the checkpoints that Spark protects when it drops a feature', async () => {
  const table = await writeVersions(1, { 'delta.feature.vacuumProtocolCheck': 'supported' })
  await spark.sql(`ALTER TABLE ${ref(table)} DROP FEATURE vacuumProtocolCheck`)
  const { version, features } = await deltaTable(table).snapshot()
  expect(features).toContain('checkpointProtection')
  const checkpoints = logFiles(table).filter((name) => /^\d+\.checkpoint/.test(name))
  expireLog(table, version)
  await siltlake.append(table, items(2))
  await siltlake.checkpoint(table)
  expect(logFiles(table)).toEqual(expect.arrayContaining(checkpoints))
  await spark.forget()
  await spark.append(table, items(3))
  await expectRows(table, upTo(3))
})

test("Spark's VACUUM keeps the files that Siltlake's checkpoint names, live or removed", async () => {
  const table = await writeVersions(1)
  const snapshot = await deltaTable(table).snapshot()
  await write(table, items(5), { mode: 'overwrite' })
  await siltlake.checkpoint(table)
  writeFileSync(join(table, 'orphan.parquet'), '')
  const files = [...(await collect(snapshot.files())), ...(await collect((await deltaTable(table).snapshot()).files()))]
  for (const path of ['orphan.parquet', ...files.map((file) => decodeURIComponent(file.path))])
    utimesSync(join(table, path), 1, 1)
  await truncateLog(table, 2)
  expect(await spark.query(`VACUUM ${ref(table)} DRY RUN`)).toEqual([{ path: expect.stringMatching(/orphan/) }])
})

test("Spark reads Siltlake's log compaction file in place of the commits", async () => {
  const table = await writeVersions(2)
  await write(table, items(3), { mode: 'overwrite', replaceWhere: "part = 'odd'" })
  await siltlake.append(table, items(4))
  expect(await compactLog(table, { from: 1, to: 3 })).toEqual({ from: 1, to: 3 })
  // Only a reader that uses the compacted file still finds item 2.
  writeFileSync(logPath(table, 2, 'json'), '{"commitInfo":{}}\n')
  await spark.append(table, items(5))
  await expectRows(table, items(0, 2, 3, 4, 5), { readers: [spark, siltlake] })
})

test("Siltlake reads delta-rs's log compaction file in place of the commits", async () => {
  const table = await writeVersions(4)
  await deltaRs.call(table, 'compact_logs', { starting_version: 1, ending_version: 3 })
  writeFileSync(logPath(table, 2, 'json'), '{"commitInfo":{}}\n')
  await siltlake.append(table, items(5))
  await siltlake.checkpoint(table)
  await expectRows(table, upTo(5))
})

test.for(['false', 'true'])('time travel and history agree, with in-commit timestamps %s', async (enabled) => {
  const table = await writeVersions(0, { 'delta.enableInCommitTimestamps': enabled })
  await spark.append(table, items(1))
  await write(table, items(2), { userMetadata: 'a note' })
  await write(table, items(3), { mode: 'overwrite' })

  const ours = await history(table)
  const theirs = await spark.query(`DESCRIBE HISTORY ${ref(table)}`)
  const asObject = (map: unknown) => Object.fromEntries((map ?? []) as Map<string, string>)
  expect(ours).toMatchObject(
    theirs.map((entry) => ({
      version: Number(entry.version),
      timestamp: entry.timestamp,
      operation: entry.operation,
      operationParameters: asObject(entry.operationParameters),
      operationMetrics: asObject(entry.operationMetrics),
      isBlindAppend: entry.isBlindAppend,
      userMetadata: entry.userMetadata ?? undefined,
    })),
  )
  expect(ours[1]).toMatchObject({
    operation: 'WRITE',
    userMetadata: 'a note',
    operationMetrics: { numOutputRows: '1' },
  })
  const fromRs = await deltaRs.call<{ operation: string }[]>(table, 'history')
  expect(fromRs.map(({ operation }) => operation)).toEqual(ours.map(({ operation }) => operation))

  await expectRows(table, upTo(1), { version: 1 })
  const { timestamp } = ours[1]
  expectUnordered(await spark.query(`SELECT * FROM ${ref(table)} TIMESTAMP AS OF '${timestamp.toString()}'`), upTo(2))
  expectUnordered(await scan(table, { timestamp }).toArray(), upTo(2))
})

test("each engine honours the other's application transactions, through a checkpoint", async () => {
  const table = await writeVersions(0)
  const txn = (version: string) => ({
    'spark.databricks.delta.write.txnAppId': 'app',
    'spark.databricks.delta.write.txnVersion': version,
  })
  await write(table, items(1), { txn: { appId: 'app', version: 2n ** 53n + 1n } })
  await siltlake.checkpoint(table)
  await truncateLog(table, 1)
  await spark.append(table, items(8), txn('9007199254740993'))
  await spark.append(table, items(2), txn('9007199254740995'))
  expect(await write(table, items(9), { txn: { appId: 'app', version: 2n ** 53n + 3n } })).toMatchObject({
    committed: false,
  })
  await expectRows(table, upTo(2), { readers: [siltlake] })
})

test('Spark and Siltlake append at the same time, and every row lands once', async () => {
  const table = await writeVersions(0)
  const written = items(0, 1, 2)
  let done = false
  const theirs = spark
    .append(table, items(1))
    .then(() => spark.append(table, items(2)))
    .finally(() => (done = true))
  while (!done) {
    written.push(...items(written.length))
    await siltlake.append(table, written.slice(-1))
    await setTimeout(100)
  }
  await theirs
  await expectRows(table, written)
})
