import { DeltaError } from '@siltlake/core'
import { parseSchema } from '@siltlake/expr/internal'
import { beginTransaction, checkpoint, compactLog, deltaTable, history, type Hook, removalOf } from '@siltlake/log'
import { type Interceptor, logName } from '@siltlake/testkit'
import { describe, expect, test } from 'vitest'
import {
  commit,
  define,
  file,
  fileOfIds,
  liveFiles,
  livePaths,
  localTable,
  range,
  removal,
  watchedTable,
} from './tables.ts'

/** Comes between the writer and its first `times` tries to create a commit. */
function onCommit(times: number, instead: (proceed: () => Promise<unknown>) => Promise<unknown>): Interceptor {
  return ({ method, path }, proceed) =>
    method === 'create' && path.endsWith('.json') && times-- > 0 ? instead(proceed) : proceed()
}

const timeout = () => Promise.reject(new Error('timed out'))

describe('a commit', () => {
  test('records what it was, first', async () => {
    const { table, log } = await localTable({ config: { 'spark.databricks.delta.commitInfo.userMetadata': 'default' } })
    const txn = await beginTransaction(table, { userMetadata: 'nightly' })
    const parameters = { mode: 'Append', partitionBy: [] }
    const result = await txn.commit({ operation: 'WRITE', parameters, metrics: { numFiles: 1 }, actions: [file('a')] })
    expect(result).toEqual({ version: 1, committed: true, metrics: { numFiles: 1 }, warnings: [] })
    expect(log.lines(logName(1)).flatMap(Object.keys)).toEqual(['commitInfo', 'add'])
    expect(await history(table)).toMatchObject([
      {
        operation: 'WRITE',
        operationParameters: { mode: 'Append', partitionBy: '[]' },
        operationMetrics: { numFiles: '1' },
        readVersion: 0,
        isBlindAppend: true,
        isolationLevel: 'WriteSerializable',
        userMetadata: 'nightly',
      },
      { version: 0, userMetadata: 'default' },
    ])
    await expect(txn.commit({ operation: 'WRITE' })).rejects.toThrow(/only once/)
  })

  const part = { partitionValues: { p: '1' } }
  const vector = { storageType: 'i', pathOrInlineDv: '', sizeInBytes: 0, cardinality: 0 }
  test.each<[string, unknown[]]>([
    ['a size of NaN', [file('a', { ...part, size: NaN })]],
    ['a negative size', [file('a', { ...part, size: -1 })]],
    ['a fractional time', [file('a', { ...part, modificationTime: 1.5 })]],
    ['a row id past 64 bits', [file('a', { ...part, baseRowId: 2n ** 63n })]],
    ['an empty path', [file('', part)]],
    ['a missing partition value', [file('a')]],
    ['a partition value of another type', [file('a', { partitionValues: { p: 'x' } })]],
    ['one file twice', [file('a b', part), file('a%20b', part)]],
    ['a file both added and removed', [file('a', part), removal('a')]],
    ['a deletion vector without the feature', [fileOfIds('a', 1, 2, { ...part, deletionVector: vector })]],
    ['a domain without the feature', [{ kind: 'domainMetadata', domain: 'a', configuration: '', removed: false }]],
    ['a protocol', [{ kind: 'protocol', minReaderVersion: 1, minWriterVersion: 1 }]],
    ['a null', [null]],
  ])('with %s is refused', async (_, actions) => {
    const { table } = await watchedTable({ columns: 'id long, p int', partitionColumns: ['p'] })
    await expect(commit(table, actions as never)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
    expect((await table.snapshot()).version).toBe(0)
  })

  test('holds only what the protocol defines, and keeps no object of the caller', async () => {
    const { table, log } = await localTable()
    const given = { ...file('a'), extra: 1 }
    await commit(table, [given, { kind: 'remove', path: 'b' } as never])
    given.path = 'changed'
    expect(await liveFiles(table)).toEqual(await liveFiles(log.folder))
    expect(log.actions(1, 'add')[0]).not.toHaveProperty('extra')
    expect(log.actions(1, 'remove')).toEqual([{ path: 'b', dataChange: true, deletionTimestamp: expect.any(Number) }])
  })

  test('to an append-only table may add and rearrange, but not remove', async () => {
    const { table } = await watchedTable({ properties: { 'delta.appendOnly': true } })
    await commit(table, [file('a')])
    await commit(table, [removalOf(file('a'), false), file('b', { dataChange: false })])
    await expect(commit(table, [removal('b')])).rejects.toMatchObject({ code: 'APPEND_ONLY' })
    await define(table, { properties: { 'delta.appendOnly': false } })
    await commit(table, [removal('b')])
    expect(await livePaths(table)).toEqual([])
  })

  test('is refused by a store that cannot create atomically, which still reads', async () => {
    const { store } = await watchedTable()
    const table = deltaTable('t', { storage: { ...store, create: undefined } })
    for (const change of [beginTransaction, checkpoint, compactLog]) {
      await expect(change(table)).rejects.toMatchObject({ code: 'UNSUPPORTED_STORE' })
    }
    expect(await table.exists()).toBe(true)
  })

  test('cannot leave files behind that lack the new partition values or row ids', async () => {
    const { table } = await watchedTable({ columns: 'id long, p int' })
    await commit(table, [fileOfIds('a', 1, 2)])
    const changes = [
      [{ properties: { 'delta.enableRowTracking': true } }, fileOfIds('a', 1, 2, { dataChange: false })],
      [{ partitionColumns: ['p'] }, removal('a')],
    ] as const
    for (const [change, remedy] of changes) {
      await expect(define(table, change)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT', path: 'a' })
      const txn = await beginTransaction(table)
      txn.updateMetadata(change)
      expect(await txn.commit({ operation: 'DEFINE', actions: [remedy] })).toMatchObject({ committed: true })
    }
  })

  test('that is cancelled does not land', async () => {
    const { table } = await watchedTable()
    const control = new AbortController()
    const txn = await beginTransaction(table, { signal: control.signal })
    control.abort()
    await expect(txn.commit({ operation: 'WRITE' })).rejects.toMatchObject({ code: 'ABORTED' })
    expect(await commit(table, [])).toMatchObject({ version: 1 })
  })

  test('that is cancelled while it waits for its turn ends at once, and the others keep their order', async () => {
    const { table, store } = await watchedTable()
    const control = new AbortController()
    const [first, second, third] = await Promise.all(
      [undefined, control.signal, undefined].map((signal) => beginTransaction(table, { signal })),
    )
    const write = { operation: 'WRITE' }
    store.intercept = onCommit(1, async (proceed) => {
      control.abort()
      await cancelled
      return proceed()
    })
    const [held, waiting, last] = [first.commit(write), second.commit(write), third.commit(write)]
    const cancelled = waiting.catch((error: unknown) => error)
    expect(await Promise.all([held, cancelled, last])).toMatchObject([
      { version: 1 },
      { code: 'ABORTED' },
      { version: 2 },
    ])
  })

  test('that would leave the table unreadable is refused beforehand', async () => {
    const { table } = await watchedTable()
    const [id] = parseSchema('id long').fields
    const metadata = { 'delta.typeChanges': [{ fromType: 'string', toType: 'long' }] }
    await expect(define(table, { schema: { kind: 'struct', fields: [{ ...id, metadata }] } })).rejects.toThrow(
      /not valid/,
    )
    expect((await table.snapshot()).version).toBe(0)
  })
})

describe('when the store gives no clear answer', () => {
  test.each<[string, number, Parameters<typeof onCommit>[1]]>([
    ['its acknowledgement is lost', 1, (proceed) => proceed().then(timeout)],
    ['its own retry finds the first try', 1, (proceed) => proceed().then(() => undefined)],
    ['the request never arrives', 2, timeout],
    ['it reports a rival that is not there', 2, async () => undefined],
  ])('and %s, the commit lands once', async (_, times, instead) => {
    const { table, store, open } = await watchedTable()
    store.intercept = onCommit(times, instead)
    expect(await commit(table, [file('a')])).toMatchObject({ version: 1, committed: true })
    expect((await open().snapshot()).version).toBe(1)
  })

  test('and the first request arrives late, the commit lands once', async () => {
    const { table, store, open } = await watchedTable()
    let late: (() => Promise<unknown>) | undefined
    const delay = onCommit(1, async (proceed) => void (late = proceed))
    store.intercept = async (call, proceed) => {
      const answer = await delay(call, proceed)
      if (call.method === 'stat') await late?.()
      return answer
    }
    await commit(table, [file('a')])
    expect((await open().snapshot()).version).toBe(1)
  })

  test('and a rival took the version, the commit takes the next', async () => {
    const { table, store, open } = await watchedTable()
    store.intercept = onCommit(1, () => commit(open(), [file('rival')]).then(timeout))
    expect(await commit(table, [file('a')])).toMatchObject({ version: 2 })
    expect(await livePaths(open())).toEqual(['a', 'rival'])
  })

  test.each([undefined, { appId: 'job', version: 1 }])('at all, a retry is safe only with a txn (%o)', async (txn) => {
    const { table, store } = await watchedTable()
    store.intercept = onCommit(Infinity, timeout)
    const expected = { code: 'COMMIT_UNKNOWN', version: 1, retryable: txn !== undefined }
    await expect(commit(table, [file('a')], { txn })).rejects.toMatchObject(expected)
  })

  test('but a definite refusal is passed on at once', async () => {
    const { table, store } = await watchedTable()
    const denied = new DeltaError('STORAGE_FAILED', 'Access denied')
    store.intercept = onCommit(1, () => Promise.reject(denied))
    await expect(commit(table, [file('a')])).rejects.toBe(denied)
  })
})

describe('idempotent commits', () => {
  test('skip a version that is recorded already, or an earlier one', async () => {
    const { table, open } = await watchedTable()
    const big = 2n ** 62n + 1n
    const run = async (version: bigint) =>
      (await commit(open(), [file(`${version - big}`)], { txn: { appId: '__proto__', version } })).committed
    expect([await run(big), await run(big), await run(big - 1n), await run(big + 1n)]).toEqual([
      true,
      false,
      false,
      true,
    ])
    expect(await livePaths(table)).toEqual(['0', '1'])
    expect((await table.snapshot()).txnVersion('__proto__')).toBe(big + 1n)
  })

  test('take their id and version from the settings, which go together', async () => {
    const { open } = await watchedTable()
    const id = { 'spark.databricks.delta.write.txnAppId': 'job' }
    const table = open({ config: { ...id, 'spark.databricks.delta.write.txnVersion': 5 } })
    expect(await commit(table, [file('a')])).toMatchObject({ committed: true })
    expect(await commit(table, [file('b')])).toMatchObject({ committed: false, version: 1 })
    expect(await commit(table, [file('c')], { txn: { appId: 'job', version: 6 } })).toMatchObject({ committed: true })
    await expect(beginTransaction(open({ config: id }))).rejects.toMatchObject({ code: 'INVALID_CONFIG' })
    await expect(beginTransaction(table, { txn: { appId: 'job', version: 1.5 } })).rejects.toThrow(/whole number/)
  })
})

test('many calls at once on one handle each land, with no race and no commit read twice', async () => {
  const { table, store, open } = await watchedTable()
  store.reset()
  const results = await Promise.all(
    range(1, 200).map(async (n) => {
      const { version, warnings } = await commit(table, [file(`f${n}`)])
      expect((await table.snapshot()).version).toBeGreaterThanOrEqual(version)
      expect(warnings).toEqual([])
      return version
    }),
  )
  expect(results.sort((a, b) => a - b)).toEqual(range(1, 200))
  const onCommits = store.calls.filter(({ path }) => path.endsWith('.json'))
  expect(onCommits.filter(({ method }) => method === 'create')).toHaveLength(200)
  expect(onCommits.filter(({ method }) => method === 'read').length).toBeLessThanOrEqual(200)
  expect(await livePaths(open())).toHaveLength(200)
})

describe('after a commit', () => {
  const hook = (afterCommit: Hook['afterCommit']): Hook => ({ name: 'mine', afterCommit })

  test('hooks run in order; one that fails is a warning, and one may commit', async () => {
    const { open } = await watchedTable()
    const seen: unknown[] = []
    const hooks = [
      hook(() => Promise.reject(new Error('broken'))),
      hook(({ snapshot, operation }) => seen.push([snapshot.version, operation]) as never),
      hook(async ({ table, actions }) => {
        if (!actions.some(({ kind }) => kind === 'add')) return []
        await (await beginTransaction(table)).commit({ operation: 'TIDY' })
        return [{ code: 'TIDIED', message: 'Tidied' }]
      }),
    ]
    const { version, warnings } = await commit(open({ hooks }), [file('a')])
    expect([version, ...seen]).toEqual([1, [1, 'WRITE'], [2, 'TIDY']])
    expect(warnings).toEqual([
      { code: 'HOOK_FAILED', message: 'Version 1 is committed, but the hook mine failed: broken' },
      { code: 'TIDIED', message: 'Tidied' },
    ])
  })

  test('a checksum or checkpoint that fails is a warning', async () => {
    const { table, store, open } = await watchedTable({ properties: { 'delta.checkpointInterval': 1 } })
    store.intercept = ({ path }, proceed) => (/\.(crc|parquet)$/.test(path) ? timeout() : proceed())
    const { warnings } = await commit(table, [file('a')])
    expect(warnings.map(({ code }) => code)).toEqual(['CHECKSUM_FAILED', 'CHECKPOINT_FAILED'])
    expect(await livePaths(open())).toEqual(['a'])
  })

  test('deferred upkeep holds no commit up, and idle waits for it', async () => {
    const { store, open } = await watchedTable({ properties: { 'delta.checkpointInterval': 2 } })
    let release = () => {}
    const held = new Promise<void>((resolve) => (release = resolve))
    store.intercept = ({ path }, proceed) => (path.endsWith('.crc') ? held.then(proceed) : proceed())
    const table = open({ deferUpkeep: true, hooks: [hook(timeout)] })
    for (const name of 'ab') expect((await commit(table, [file(name)])).warnings).toEqual([])
    const written = () => store.stat(`t/_delta_log/${logName(2, 'checkpoint.parquet')}`)
    expect(await written()).toBeUndefined()
    release()
    expect(await table.idle()).toMatchObject([{ code: 'HOOK_FAILED' }, { code: 'HOOK_FAILED' }])
    expect(await written()).toBeDefined()
    expect(await table.idle()).toEqual([])
  })
})
