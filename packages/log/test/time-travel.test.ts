import { checkpoint, deltaTable, describeTable, history } from '@siltlake/log'
import { HandLog, line, logName } from '@siltlake/testkit'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { appendUpTo, commit, define, localTable } from './tables.ts'

const NOON = Date.parse('2024-02-29T12:00:00Z')
const TIMED = { 'delta.enableInCommitTimestamps': 'true' }

/** A log whose files were modified so many milliseconds after noon. */
function modifiedAt(...offsets: number[]): HandLog {
  const log = new HandLog()
  offsets.forEach((offset, version) => {
    log.commit(version, ...(version === 0 ? [line.protocol(), line.metaData()] : []))
    log.setTime(logName(version), NOON + offset)
  })
  return log
}

function versionsAt(log: HandLog, ...offsets: number[]): Promise<(number | string)[]> {
  const at = (offset: number) => deltaTable(log.folder).snapshot({ timestamp: new Date(NOON + offset) })
  return Promise.all(
    offsets.map((offset) =>
      at(offset).then(
        ({ version }) => version,
        ({ code }) => code,
      ),
    ),
  )
}

async function offsetsInHistory(log: HandLog, limit?: number): Promise<number[]> {
  return (await history(log.folder, { limit })).map(({ timestamp }) => Number(timestamp.micros / 1000n) - NOON)
}

function setClock(offset: number): void {
  vi.useFakeTimers({ toFake: ['Date'], now: NOON + offset })
  onTestFinished(() => void vi.useRealTimers())
}

describe('by file times', () => {
  test('commits within one second are told apart, and a time outside the log is an error', async () => {
    const missing = 'VERSION_NOT_FOUND'
    expect(await versionsAt(modifiedAt(100, 200, 300), 99, 100, 199, 200, 299, 300, 301)).toEqual([
      missing,
      0,
      0,
      1,
      1,
      2,
      missing,
    ])
  })

  test('a time that goes backwards is raised above the one before', async () => {
    const log = modifiedAt(100, 50, 50, 500)
    expect(await versionsAt(log, 100, 101, 102, 499)).toEqual([0, 1, 2, 2])
    expect([await offsetsInHistory(log), await offsetsInHistory(log, 2), await offsetsInHistory(log, 0)]).toEqual([
      [500, 102, 101, 100],
      [500, 102],
      [],
    ])
  })

  test('text is UTC unless it has a zone, and the times in the history lead back to their versions', async () => {
    const table = deltaTable(modifiedAt(0, 1000, 2000).folder)
    for (const timestamp of [
      '2024-02-29 12:00:01',
      '2024-02-29T14:00:01.999999+02:00',
      (await history(table))[1].timestamp,
    ]) {
      expect((await table.snapshot({ timestamp })).version).toBe(1)
    }
    for (const options of [
      { timestamp: 'noon' },
      { timestamp: new Date(NaN) },
      { version: -1 },
      { version: 1, timestamp: '2024' },
    ]) {
      await expect(table.snapshot(options)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
    }
  })

  test('a commit that can no longer be rebuilt is no answer', async () => {
    const log = modifiedAt(0, 100, 200)
    await checkpoint(
      deltaTable(log.folder, {
        config: { 'spark.databricks.delta.properties.defaults.enableExpiredLogCleanup': false },
      }),
    )
    expect(await versionsAt(log.delete(logName(0)), 150, 200)).toEqual(['VERSION_NOT_FOUND', 2])
  })
})

describe('by in-commit timestamps', () => {
  test('they rise even if the clock does not, and file times are ignored', async () => {
    setClock(100)
    const { table, log } = await localTable({ properties: TIMED })
    await appendUpTo(table, 1)
    setClock(0)
    await commit(log.folder, [])
    setClock(900)
    await appendUpTo(table, 3)
    expect(await offsetsInHistory(log)).toEqual([900, 102, 101, 100])
    expect(await versionsAt(log, 99, 100, 101, 899, 900)).toEqual(['VERSION_NOT_FOUND', 0, 1, 2, 3])
    expect((await describeTable(table)).lastModified?.micros).toBe(BigInt(NOON + 900) * 1000n)
    expect(log.lines(logName(3, 'crc'))).toMatchObject([{ inCommitTimestampOpt: NOON + 900 }])
  })

  test('they take over where they were turned on, also in a copy with new file times', async () => {
    const log = modifiedAt(0, 500)
    setClock(200)
    await define(log.folder, { properties: TIMED })
    setClock(900)
    await define(log.folder, { properties: { owner: 'me' } })
    expect((await deltaTable(log.folder).snapshot()).properties).toMatchObject({
      'delta.inCommitTimestampEnablementVersion': '2',
      'delta.inCommitTimestampEnablementTimestamp': `${NOON + 501}`,
    })
    expect(await versionsAt(log, 499, 500, 501, 900)).toEqual([0, 1, 2, 3])
    expect(await versionsAt(log.age(3, -1), 501, 900)).toEqual([2, 3])
    await define(log.folder, { unset: Object.keys(TIMED) })
    expect((await deltaTable(log.folder).snapshot()).properties).toEqual({ owner: 'me' })
  })

  test('they start when the feature joins a property that was there before', async () => {
    const log = new HandLog().commit(0, line.protocol(), line.metaData(undefined, { configuration: TIMED }))
    log.setTime(logName(0), NOON)
    setClock(700)
    await define(log.folder, { properties: { 'delta.feature.inCommitTimestamp': 'supported' } })
    expect(await offsetsInHistory(log)).toEqual([700, 0])
  })

  test('a commit that lacks one is an error', async () => {
    const { log } = await localTable({ properties: TIMED })
    await expect(history(log.commit(1).folder)).rejects.toMatchObject({ code: 'CORRUPT_LOG', version: 1 })
  })
})

test('history takes whatever other engines put in a commit', async () => {
  const commitInfo = { operation: 7, operationParameters: { big: 2n ** 60n, list: ['a'] }, operationMetrics: null }
  const [odd, bare] = await history(modifiedAt(0).commit(1, line.add('a'), { commitInfo }).folder)
  expect(odd).toMatchObject({ operation: undefined, operationParameters: { big: `${2n ** 60n}`, list: '["a"]' } })
  expect(bare).toMatchObject({ version: 0, operationParameters: {}, operationMetrics: {} })
})
