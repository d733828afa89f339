import { cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { parseSchema } from '@siltlake/expr/internal'
import * as own from '@siltlake/log'
import { beginTransaction, checkpoint, deltaTable, describeTable, history } from '@siltlake/log'
import type { FileInfo } from '@siltlake/storage'
import { duplicatePackage, HandLog, line, logName, tempFolder, thrownBy } from '@siltlake/testkit'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { appendUpTo, commit, define, file, liveFiles, livePaths, localTable, range, watchedTable } from './tables.ts'

const started = () => new HandLog().commit(0, line.protocol(), line.metaData())

describe('replaying commits', () => {
  test('the newest action for a file wins, and unknown actions and members are ignored', async () => {
    const log = started()
      .commit(1, line.add('a'), line.add('b', { future: 1 }), { futureAction: {} })
      .commit(2, line.remove('a'), line.remove('b'))
      .put(logName(3), `\r\n${JSON.stringify(line.add('b', { size: 7 }))}\r\n`)
    expect(await liveFiles(log.folder)).toMatchObject([{ path: 'b', size: 7 }])
    expect(await livePaths(await deltaTable(log.folder).snapshot({ version: 1 }))).toEqual(['a', 'b'])
  })

  test('a remove cancels an add however the path is spelt', async () => {
    const log = started().commit(1, line.add('p=a%20b/x'), line.add('y'), line.add('z'), line.add('%2520'))
    const absolute = pathToFileURL(join(log.folder, 'y')).href.replace('file:///', 'file:/')
    log.commit(2, line.remove('p%3Da%20b/x'), line.remove(absolute), line.remove('./z'), line.remove('%20'))
    expect(await livePaths(log.folder)).toEqual(['%2520'])
  })

  test('a commit longer than one read keeps every line', async () => {
    const paths = range(1, 3000).map((n) => `${n}${'é'.repeat(800)}`)
    const log = started().commit(1, ...paths.map((path) => line.add(path)))
    expect(await livePaths(log.folder)).toEqual(paths.sort())
  })

  test.each([
    ['cut short', '{"add":{"path":"a"', /00001\.json is damaged/],
    ['without a path', '{"add":{"size":1}}', /has no path/],
    ['not an object', '[]', /not an object/],
  ])('a line that is %s is an error', async (_, text, message) => {
    const log = started().put(logName(1), text)
    await expect(livePaths(log.folder)).rejects.toMatchObject({
      code: 'CORRUPT_LOG',
      message: expect.stringMatching(message),
    })
  })

  test('a gap is an error, and no commit fills it', async () => {
    const log = started().commit(2, line.add('a'))
    await expect(livePaths(log.folder)).rejects.toMatchObject({ code: 'CORRUPT_LOG', version: 1 })
    await expect(commit(log.folder, [file('b')])).rejects.toMatchObject({ code: 'CORRUPT_LOG' })
    expect(log.versions()).toEqual([0, 2])
  })

  test('a missing table and a missing version say so', async () => {
    const table = deltaTable(tempFolder())
    expect(await table.exists()).toBe(false)
    for (const options of [{}, { version: 0 }]) {
      await expect(table.snapshot(options)).rejects.toMatchObject({ code: 'TABLE_NOT_FOUND' })
    }
    await expect(deltaTable(started().folder).snapshot({ version: 1 })).rejects.toThrow(/holds versions 0 to 0/)
  })

  test('writers so busy that every listing has a gap do not stop a reader', async () => {
    const { table, store, open } = await watchedTable()
    await appendUpTo(table, 8)
    let newest = 0
    store.intercept = async ({ method }, proceed) => {
      if (method !== 'list') return proceed()
      newest += 2
      const versionOf = ({ path }: FileInfo) => Number(/\d{20}/.exec(path)?.[0])
      return ((await proceed()) as FileInfo[]).filter(
        (info) => versionOf(info) <= newest && versionOf(info) !== newest - 1,
      )
    }
    expect(await livePaths(open())).toEqual(['f1', 'f2'])
  })
})

describe('refreshing', () => {
  test('reads only the new commits, and leaves old snapshots as they were', async () => {
    const { table, store, open } = await watchedTable()
    await appendUpTo(table, 3)
    const reader = open()
    const old = await reader.snapshot()
    await appendUpTo(table, 4)
    store.reset()
    expect(await livePaths(reader)).toEqual(['f1', 'f2', 'f3', 'f4'])
    expect(store.calls.map(({ path }) => path)).toEqual(['t/_delta_log', `t/_delta_log/${logName(4)}`])
    expect(await livePaths(old)).toEqual(['f1', 'f2', 'f3'])
    expect(() => Object.assign(old.properties, { a: 'b' })).toThrow(TypeError)
    expect(() => Object.assign(old.schema.fields[0], { name: 'b' })).toThrow(TypeError)
  })

  test('notices a cleaned-up log, and no commit lands in the space that it freed', async () => {
    const { table, log } = await localTable()
    const stale = await beginTransaction(table)
    await appendUpTo(deltaTable(log.folder), 21)
    log.age(20, 40)
    await checkpoint(log.folder)
    await expect(stale.commit({ operation: 'WRITE', actions: [file('late')] })).rejects.toMatchObject({
      code: 'CONCURRENT_WRITE',
      retryable: true,
    })
    expect(await commit(table, [file('new')])).toMatchObject({ version: 22 })
    expect(log.versions()).toEqual([20, 21, 22])
    expect(await livePaths(table)).toHaveLength(22)
  })

  test.each([1, 3, 12])('notices a table that was made anew, with %i commits', async (last) => {
    const { table, log } = await localTable()
    await appendUpTo(table, 3)
    const stale = await beginTransaction(table)
    log.delete('')
    await define(log.folder, { schema: parseSchema('other string') })
    for (const n of range(1, last)) await commit(log.folder, [file(`new${n}`)])
    await expect(stale.commit({ operation: 'WRITE', actions: [file('late')] })).rejects.toThrow(/deleted or replaced/)
    expect((await table.snapshot()).schema.fields[0].name).toBe('other')
    expect(await livePaths(table)).toEqual(await livePaths(log.folder))
    log.delete('')
    expect(await table.exists()).toBe(false)
  })

  test('notices a table that was put back from a copy and has gone another way', async () => {
    const { table, log } = await localTable()
    const backup = tempFolder()
    cpSync(log.folder, backup, { recursive: true })
    await commit(table, [file('lost')])
    const stale = await beginTransaction(table)
    rmSync(log.folder, { recursive: true })
    cpSync(backup, log.folder, { recursive: true })
    await appendUpTo(deltaTable(log.folder), 2)
    await expect(stale.commit({ operation: 'WRITE' })).rejects.toMatchObject({ code: 'METADATA_CHANGED' })
    expect(await livePaths(table)).toEqual(['f1', 'f2'])
  })

  test('maxStaleness spares reads the look, but never a commit', async () => {
    vi.useFakeTimers({ toFake: ['performance'] })
    onTestFinished(() => void vi.useRealTimers())
    const { table, store, open } = await watchedTable()
    const lazy = open({ maxStaleness: 1000 })
    await lazy.snapshot()
    await appendUpTo(table, 1)
    store.reset()
    vi.advanceTimersByTime(999)
    expect([(await lazy.snapshot()).version, store.calls]).toEqual([0, []])
    vi.advanceTimersByTime(1)
    expect((await lazy.snapshot()).version).toBe(1)
    await appendUpTo(table, 2)
    expect((await beginTransaction(lazy)).snapshot?.version).toBe(2)
    await commit(lazy, [file('own')])
    expect((await lazy.snapshot()).version).toBe(3)
  })
})

describe('store calls', () => {
  async function costs(last: number): Promise<number[][]> {
    const { table, store, open } = await watchedTable()
    await appendUpTo(table, last)
    const measured = []
    const operations = [
      () => livePaths(open()),
      () => commit(open(), [file('more')]),
      () => history(open(), { limit: 5 }),
      () => checkpoint(open()),
    ]
    for (const operation of operations) {
      store.reset()
      await operation()
      measured.push([store.calls.length, store.listed])
    }
    return measured
  }

  test('to open, commit, list some history and find nothing expired do not grow with the log', async () => {
    const short = await costs(123)
    expect(await costs(323)).toEqual(short)
    expect(Math.max(...short.map(([calls]) => calls))).toBeLessThan(25)
  })

  test.each([
    [undefined, 10],
    [1, 1],
    [25, 25],
  ])('snapshotPartitions of %s reads %i commits at once', async (setting, expected) => {
    const { table, store, open } = await watchedTable({ properties: { 'delta.checkpointInterval': 100 } })
    await appendUpTo(table, 40)
    let [now, most] = [0, 0]
    store.intercept = async (_, proceed) => {
      most = Math.max(most, ++now)
      await new Promise(setImmediate)
      return proceed().finally(() => now--)
    }
    const config = setting ? { 'spark.databricks.delta.snapshotPartitions': setting } : undefined
    expect(await livePaths(open({ config }))).toHaveLength(40)
    expect(most).toBe(expected)
  })
})

describe('handles', () => {
  test('a path, a file URL and a named memory store each find their table', async () => {
    const folder = join(tempFolder(), 'a b%20#c')
    for (const [made, opened] of [
      [folder, pathToFileURL(folder).href],
      ['memory://handles/t', 'memory://handles/t/'],
    ]) {
      await define(made, { schema: parseSchema('id long') })
      expect(await deltaTable(opened).snapshot()).toMatchObject({ location: made, version: 0 })
    }
  })

  test.each([{ storage: {} }, { storage: null }, { hooks: [() => {}] }, { maxStaleness: -1 }, { maxStalenes: 1 }])(
    'the options %o are refused',
    (options) => expect(thrownBy(() => deltaTable('t', options as never)).code).toBe('INVALID_ARGUMENT'),
  )

  test('a scheme with no store is refused without echoing its password', () => {
    const error = thrownBy(() => deltaTable('nostore://user:secret@host.invalid/t?key=secret'))
    expect(error.code).toBe('UNSUPPORTED_STORE')
    expect(JSON.stringify([error, error.message])).not.toContain('secret')
  })

  test('a declared schema may be a part of the table, but may not differ from it', async () => {
    const { open } = await watchedTable({ columns: 'id long, name string' })
    await open({ schema: 'id long' }).snapshot()
    for (const schema of ['id int', 'id long not null', 'other long']) {
      await expect(open({ schema }).snapshot()).rejects.toMatchObject({ code: 'SCHEMA_MISMATCH' })
    }
  })

  test('handles and snapshots work in another copy of the package', async () => {
    const copy: typeof own = await import(new URL('index.js', duplicatePackage('log')).href)
    expect(copy.deltaTable).not.toBe(own.deltaTable)
    const { table } = await watchedTable({ properties: { 'delta.checkpointInterval': 2 } })
    await appendUpTo(table, 1)
    const snapshot = await table.snapshot()
    const txn = await copy.beginTransaction(table, { readSnapshot: snapshot })
    expect(await txn.commit({ operation: 'WRITE', actions: [file('b')] })).toMatchObject({ version: 2, warnings: [] })
    expect(await copy.history(snapshot)).toHaveLength(2)
    expect(await copy.describeTable(table)).toEqual(await describeTable(table))
    expect(await livePaths(table, 'id > 0')).toEqual(['b', 'f1'])
  })
})
