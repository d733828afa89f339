import { addConstraint, appender, Decimal, DeltaError, history, scan, Timestamp, write } from 'siltlake'
import { expect, onTestFinished, test, vi } from 'vitest'
import { idsIn, items, lake, range } from './helpers.ts'

const NEVER = { maxDelay: 1e9 }
const isCommit = ({ method, path }: any) => method === 'create' && /\d\.json$/.test(path)
const outcomes = async (calls: Promise<unknown>[]) =>
  (await Promise.allSettled(calls)).map((result) => (result.status === 'fulfilled' ? 'ok' : result.reason.code))

/** Runs the pauses between attempts at once. */
function skipPauses() {
  const random = vi.spyOn(Math, 'random').mockReturnValue(0)
  onTestFinished(() => random.mockRestore())
}

test('commits by rows, by bytes and by time, and close drains the rest', async () => {
  const { table } = lake()
  const byRows = appender(table('a'), { maxRows: 3, ...NEVER })
  const calls = items(...range(7)).map((row) => byRows.append(row))
  await calls[5]
  expect(await idsIn(table('a'))).toEqual(range(6))
  await byRows.close()
  expect((await Promise.all(calls)).map(({ version }) => version)).toEqual([0, 0, 0, 1, 1, 1, 2])
  await expect(byRows.append({ id: 1 })).rejects.toThrow(/is closed/)

  await appender(table('b'), { maxBytes: 1000, ...NEVER }).append({ id: 1, text: 'x'.repeat(1000) })
  await appender(table('b'), { maxDelay: 5 }).append({ id: 2 })
  expect(await idsIn(table('b'))).toEqual([1, 2])
})

test('a bad row fails only its own call, and the rest share one commit', async () => {
  const t = lake().table('t')
  await write(t, [], { schema: 'id INT NOT NULL, note VARCHAR(3)' })
  await addConstraint(t, 'positive', 'id > 0')
  const events = appender(t, NEVER)
  const given = [
    { id: 1 },
    { id: 'x' },
    [{ id: 2 }, { id: -1 }],
    { note: 'a' },
    { id: 3, other: 1 },
    { id: 4, note: 'long' },
    5,
    items(6, 7),
  ]
  const settled = outcomes(given.map((rows) => events.append(rows as any)))
  await events.close()
  expect((await settled).map((code) => code === 'ok')).toEqual([true, false, false, false, false, false, false, true])
  expect((await settled)[2]).toBe('CONSTRAINT_VIOLATION')
  expect(await idsIn(t)).toEqual([1, 6, 7])
  expect(await history(t)).toHaveLength(3)
})

test('where calls disagree on a new column the first wins, and defaults still apply', async () => {
  const t = lake().table('t')
  await write(t, [], {
    schema: "id INT, kind STRING DEFAULT 'plain'",
    properties: { 'delta.feature.allowColumnDefaults': 'supported' },
  })
  const events = appender(t, { mergeSchema: true, ...NEVER })
  const settled = outcomes(
    [
      { id: 1, extra: 'a' },
      { id: 2, extra: true },
      { id: 3, kind: null },
    ].map((row) => events.append(row)),
  )
  await events.close()
  expect((await settled).map((code) => code === 'ok')).toEqual([true, false, true])
  expect(await scan(t).toArray()).toEqual([
    { id: 1, kind: 'plain', extra: 'a' },
    { id: 3, kind: null, extra: null },
  ])
})

test('takes rows as they are at the call, and the getters of a class', async () => {
  const t = lake().table('t', { schema: 'id INT, tags ARRAY<INT>' })
  const events = appender(t, NEVER)
  const row = { id: 1, tags: [1] }
  const calls = [events.append(row)]
  row.id = row.tags[0] = 2
  calls.push(
    events.append(row),
    events.append(
      new (class {
        get id() {
          return 3
        }
      })(),
    ),
  )
  await Promise.all([...calls, events.flush()])
  expect(await scan(t).toArray()).toEqual([
    { id: 1, tags: [1] },
    { id: 2, tags: [2] },
    { id: 3, tags: null },
  ])
})

test('takes exact values, and objects for VARIANT', async () => {
  const t = lake().table('t', { schema: 'at TIMESTAMP, price DECIMAL(5,2), payload VARIANT' })
  const row = { at: Timestamp.from('2025-03-01T09:00:00.000001Z'), price: Decimal.from('1.50'), payload: { a: [1] } }
  await appender(t, { maxRows: 1 }).append(row)
  expect(await scan(t, { values: 'json' }).toArray()).toEqual([JSON.parse(JSON.stringify(row))])
})

test('a full buffer holds producers back, or refuses them', async () => {
  const { table, store } = lake()
  let release = () => {}
  const stalled = new Promise<void>((resolve) => (release = resolve))
  store.intercept = (call, proceed) => (isCommit(call) ? stalled.then(proceed) : proceed())
  const events = appender(table('t'), { maxRows: 2, whenFull: 'fail', ...NEVER })
  const calls: Promise<unknown>[] = []
  const producing = (async () => {
    for (const id of range(20)) {
      await events.ready()
      calls.push(events.append({ id }))
    }
  })()
  await new Promise((resolve) => setTimeout(resolve, 20))
  expect([calls.length, events.pendingRows]).toEqual([8, 8])
  await expect(events.append({ id: 99 })).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED', retryable: true })
  release()
  await producing
  await Promise.all([...calls, events.close()])
  expect(await idsIn(table('t'))).toEqual(range(20))
})

test.each([true, false])('an unknown outcome never duplicates (landed: %s)', async (lands) => {
  skipPauses()
  const { table, store } = lake()
  await write(table('t'), items(0))
  let silences = 10
  store.intercept = async (call, proceed) => {
    if (!(isCommit(call) || (call.method === 'stat' && silences < 10)) || silences-- <= 0) return proceed()
    if (lands) await proceed()
    throw new DeltaError('STORAGE_FAILED', 'No answer', { retryable: true })
  }
  const events = appender(table('t'), { maxRows: 1 })
  await Promise.all([events.append({ id: 1 }), events.append({ id: 2 })])
  expect(silences).toBeLessThanOrEqual(0)
  expect(await idsIn(table('t'))).toEqual([0, 1, 2])
})

test('an outcome that stays unknown is reported as that, and later calls go on', async () => {
  skipPauses()
  const { table, store } = lake()
  await write(table('t'), items(0))
  let down = false
  store.intercept = async (call, proceed) => {
    const result = down ? undefined : await proceed()
    if ((down ||= isCommit(call))) throw new DeltaError('STORAGE_FAILED', 'No answer', { retryable: true })
    return result
  }
  const events = appender(table('t'), { maxRows: 2, maxDelay: 0 })
  const calls = [events.append({ id: 1 }), events.append({ id: 2 })]
  for (const call of calls) await expect(call).rejects.toMatchObject({ code: 'COMMIT_UNKNOWN', retryable: false })
  store.intercept = undefined
  await events.append({ id: 3 })
  expect(await idsIn(table('t'))).toEqual([0, 1, 2, 3])
})

test('appenders race to create one table', async () => {
  const { table } = lake()
  await Promise.all(range(4).map((id) => appender(table('t'), { maxRows: 1 }).append({ id })))
  expect(await idsIn(table('t'))).toEqual(range(4))
})

test('a cancellation fails what is buffered, and wrong options fail at once', async () => {
  const { table } = lake()
  const cancel = new AbortController()
  const events = appender(table('t'), { signal: cancel.signal, ...NEVER })
  const buffered = events.append({ id: 1 })
  cancel.abort()
  expect(await outcomes([buffered, events.append({ id: 2 })])).toEqual(['ABORTED', 'ABORTED'])
  expect(await table('t').exists()).toBe(false)
  expect(() => appender(table('t'), { maxRows: 0 })).toThrow(/at least 1/)
  expect(() => appender(table('t'), { maxDelay: 2 ** 31 })).toThrow(/at most/)
  expect(() => appender(table('t'), { mode: 'overwrite' } as any)).toThrow(/no option/)
})
