import { checkpoint, compactLog, deltaTable, history } from '@siltlake/log'
import { localStore } from '@siltlake/storage'
import { DAY, HandLog, line, logName, watchStore } from '@siltlake/testkit'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ADD, parquetOf, STATE } from './parquet-log.ts'
import { appendUpTo, commit, file, livePaths, localTable, range } from './tables.ts'

/** Versions 0 to `last`, each of which adds a file. */
async function logWith(
  last: number,
  checkpoints: number[],
  configuration = {},
  protocol = line.protocol(),
): Promise<HandLog> {
  const log = new HandLog()
  for (const version of range(0, last)) {
    const definition = version === 0 ? [protocol, line.metaData(undefined, { configuration })] : []
    log.commit(version, ...definition, line.add(`f${version}`))
    if (checkpoints.includes(version)) await checkpoint(log.folder)
  }
  return log
}

async function expectReadable(log: HandLog, first: number, last: number): Promise<void> {
  for (const version of range(first, last)) {
    expect(await livePaths(await deltaTable(log.folder).snapshot({ version }))).toHaveLength(version + 1)
  }
}

test('everything below the newest expired checkpoint goes, and nothing else', async () => {
  const log = await logWith(12, [3, 6, 9])
  for (const from of [4, 6, 7]) await compactLog(log.folder, { from, to: from + 1 })
  log.put(logName(5, 'crc'), '{}').put(logName(6, 'crc'), '{}').put('notes.txt', 'x').age(8, 40)
  expect(await checkpoint(log.folder)).toEqual({ version: 12, written: true, deletedLogFiles: 10 })
  expect([log.versions(), log.versions('checkpoint'), log.versions('crc'), log.versions('0')]).toEqual([
    range(6, 12),
    [6, 9, 12],
    [6],
    [7],
  ])
  expect(log.names()).toContain('notes.txt')
  await expectReadable(log, 6, 12)
  expect((await history(log.folder)).at(-1)?.version).toBe(6)
  await expect(deltaTable(log.folder).snapshot({ version: 5 })).rejects.toThrow(/holds versions 6 to 12/)
})

test('retained versions keep the expired commits that they are built from', async () => {
  const log = (await logWith(10, [10])).age(8, 40)
  expect(await checkpoint(log.folder)).toMatchObject({ deletedLogFiles: 0 })
})

test('the newest version stays when everything has expired', async () => {
  const log = (await logWith(4, [2, 4], { 'delta.logRetentionDuration': 'interval 1 second' })).age(4, 2)
  await checkpoint(log.folder)
  expect([log.versions(), log.versions('checkpoint')]).toEqual([[4], [4]])
  await expectReadable(log, 4, 4)
})

test('the checkpoint of a commit cleans up too', async () => {
  const { table, log } = await localTable({ properties: { 'delta.checkpointInterval': 2 } })
  await appendUpTo(table, 3)
  log.age(3, 40)
  expect(await commit(table, [file('a')])).toMatchObject({ warnings: [] })
  expect(log.versions()).toEqual([2, 3, 4])
})

const SHORT = { 'spark.databricks.delta.properties.defaults.logRetentionDuration': '8 days' }
test.each([
  ['30 days by default', {}, {}, 29, 0],
  ["the table's retention", { 'delta.logRetentionDuration': 'interval 8 days' }, {}, 10, 2],
  ['a longer one', { 'delta.logRetentionDuration': 'interval 60 days' }, {}, 40, 0],
  ['an unreadable one', { 'delta.logRetentionDuration': '1 fortnight' }, {}, 400, 0],
  ['clean-up turned off', { 'delta.enableExpiredLogCleanup': 'false' }, {}, 400, 0],
  ['a short global default, which other engines do not see', {}, SHORT, 10, 0],
  [
    'that default with the check off',
    {},
    { ...SHORT, 'spark.databricks.delta.retentionDurationCheck.enabled': false },
    10,
    2,
  ],
])('under %s', async (_, configuration, config, days, oldest) => {
  const log = (await logWith(3, [2], configuration)).age(3, days)
  await checkpoint(deltaTable(log.commit(4).folder, { config }))
  expect(log.versions()[0]).toBe(oldest)
})

test('the cutoff is midnight UTC', async () => {
  const log = await logWith(3, [1, 2])
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2024-01-31T23:00:00Z') })
  onTestFinished(() => void vi.useRealTimers())
  for (const version of range(0, 3)) log.setTime(logName(version), Date.parse('2024-01-01T00:00:00Z') + version - 1)
  await checkpoint(log.folder)
  expect(log.versions()).toEqual([1, 2, 3])
})

test.each([
  [4, 0],
  [6, 6],
])('history protected below version 5 and expired up to %i starts at %i afterwards', async (expired, oldest) => {
  const configuration = { 'delta.requireCheckpointProtectionBeforeVersion': '5' }
  const log = await logWith(7, [3, 6], configuration, line.protocol(1, 7, undefined, ['checkpointProtection']))
  await checkpoint(log.age(expired, 40).folder)
  expect(log.versions()[0]).toBe(oldest)
})

test.each<[string, () => Promise<string | Uint8Array>]>([
  ['is damaged', async () => 'not Parquet at all'],
  ['has no metadata', () => parquetOf(`${STATE}, add struct<${ADD}>`, [line.protocol()])],
])('nothing is deleted below a checkpoint that %s', async (_, content) => {
  const log = await logWith(5, [2, 5])
  log.put(logName(2, 'checkpoint.parquet'), await content()).age(3, 40)
  await expect(checkpoint(log.folder)).rejects.toMatchObject({ code: expect.stringMatching(/^CORRUPT_/) })
  await expectReadable(log, 0, 5)
})

test('sidecars go once they are old and no checkpoint names them, and old clients get a classic checkpoint', async () => {
  const v2 = line.protocol(3, 7, ['v2Checkpoint'], ['v2Checkpoint'])
  const log = await logWith(6, [2, 4, 6], { 'delta.checkpointPolicy': 'v2' }, v2)
  const sidecarOf = (version: number) => {
    const top = log.names().find((name) => name.startsWith(logName(version, 'checkpoint')))!
    return (log.lines(top).at(-1)!.sidecar as { path: string }).path
  }
  const needed = [sidecarOf(4), sidecarOf(6)]
  log.put('_sidecars/orphan.parquet', 'x').age(4, 40)
  for (const name of log.names('_sidecars')) log.setTime(`_sidecars/${name}`, Date.now() - 3 * DAY)
  await checkpoint(log.put('_sidecars/in-progress.parquet', 'x').folder)
  expect(log.names('_sidecars')).toEqual([...needed, 'in-progress.parquet'].sort())
  expect(log.names()).toContain(logName(4, 'checkpoint.parquet'))
  await expectReadable(log, 4, 6)
})

test('no retained version becomes unreadable, wherever a clean-up is interrupted', async () => {
  const cases = fc.tuple(fc.subarray(range(0, 7), { maxLength: 3 }), fc.nat(7), fc.nat(10))
  await fc.assert(
    fc.asyncProperty(cases, async ([checkpoints, expired, deletes]) => {
      const log = (await logWith(7, checkpoints)).age(expired, 40)
      const storage = watchStore(localStore(log.folder))
      storage.intercept = ({ method }, proceed) =>
        method === 'delete' && deletes-- <= 0 ? Promise.reject(new Error('stop')) : proceed()
      await checkpoint(deltaTable('', { storage })).catch((error) => expect(error.message).toBe('stop'))
      await expectReadable(log, expired, 7)
      for (const version of range(0, expired)) {
        const outcome = await deltaTable(log.folder)
          .snapshot({ version })
          .then(
            async (old) => (await livePaths(old)).length,
            ({ code }) => code,
          )
        expect([version + 1, 'VERSION_NOT_FOUND']).toContain(outcome)
      }
    }),
    { seed: 32, numRuns: 15 },
  )
})
