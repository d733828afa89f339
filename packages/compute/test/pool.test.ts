import { spawnSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { threadId } from 'node:worker_threads'
import { poolSize, setPoolSize } from '@siltlake/compute'
import { defineTask, runTask, type RunOptions } from '@siltlake/compute/internal'
import { DeltaError } from '@siltlake/core'
import { duplicatePackage, thrownBy } from '@siltlake/testkit'
import { beforeEach, expect, test } from 'vitest'
import { run } from './fixtures/probe-task.js'

const task = defineTask<object, any>(run as never, import.meta.url, './fixtures/probe-task.js')
const echo = (value: unknown, options?: RunOptions) => runTask(task, { value }, options)
const threadsOf = async (jobs: number) =>
  new Set((await Promise.all(Array.from({ length: jobs }, () => echo(0)))).map((result) => result.threadId))

beforeEach(() => setPoolSize(2))

test('tasks spread over as many workers as the pool has, also after it shrinks', async () => {
  const threads = await threadsOf(20)
  expect([threads.size, threads.has(threadId)]).toEqual([2, false])
  setPoolSize(1)
  expect((await threadsOf(20)).size).toBe(1)
})

test('a worker starts no workers of its own', async () => {
  expect((await echo(0)).poolSize).toBe(0)
})

test('tasks run inline on request, with no pool, and when their file is missing', async () => {
  expect((await echo(0, { inline: true })).threadId).toBe(threadId)
  for (const base of [import.meta.url, undefined]) {
    expect((await runTask(defineTask(task.run, base, './bundled-away.js'), {})).threadId).toBe(threadId)
  }
  setPoolSize(0)
  expect(await threadsOf(3)).toEqual(new Set([threadId]))
})

test("with the worker's file missing, as in a bundle, the pool is empty", async () => {
  const copy = duplicatePackage('compute')
  rmSync(new URL('siltlake-worker.js', copy))
  expect((await import(new URL('index.js', copy).href)).poolSize()).toBe(0)
})

test('a bad pool size is refused', () => {
  for (const size of [-1, 1.5, NaN]) expect(thrownBy(() => setPoolSize(size)).code).toBe('INVALID_ARGUMENT')
  expect(poolSize()).toBe(2)
})

test('a view is copied at its own size and stays usable', async () => {
  const whole = new BigInt64Array(100_000).fill(7n)
  const { value } = await echo({ ['__proto__']: [whole.subarray(1, 3)], nan: NaN })
  const [returned] = Object.getOwnPropertyDescriptor(value, '__proto__')!.value
  expect([returned, returned.buffer.byteLength, value.nan]).toEqual([BigInt64Array.of(7n, 7n), 16, NaN])
  expect(whole.length).toBe(100_000)
})

test('large inputs come back whole, while later tasks use the same staging memory', async () => {
  const inputs = Array.from({ length: 12 }, (_, job) => [
    new Uint8Array(3).fill(job),
    new Float64Array(50_000 * (1 + (job % 3))).fill(job),
  ])
  const results = await Promise.all(inputs.map((input) => echo(input)))
  for (const [job, { value }] of results.entries()) {
    for (const [index, array] of inputs[job].entries()) {
      expect(value[index].buffer).toBeInstanceOf(ArrayBuffer)
      expect(Buffer.from(value[index].buffer).equals(Buffer.from(array.buffer))).toBe(true)
    }
  }
})

test("`move` gives up the input's buffers, but never an empty or a pooled one", async () => {
  const [owned, empty, pooled] = [Int32Array.of(1, 2), new Uint8Array(0), Buffer.from('abc')]
  const pooledView = new Uint8Array(pooled.buffer, pooled.byteOffset, 2)
  const { value } = await echo([owned, owned, empty, pooled, pooledView], { move: true })
  expect(value.map((array: Uint8Array) => [...array])).toEqual([[1, 2], [1, 2], [], [97, 98, 99], [97, 98]])
  expect([owned.length, empty.slice().length, pooled.toString()]).toEqual([0, 0, 'abc'])
  expect((await runTask(task, { action: 'pooled', value: 'abc' })).value.buffer.byteLength).toBe(1)
})

test("a task's DeltaError arrives with its code and facts", async () => {
  const error = await runTask(task, { action: 'refuse' }).catch((error) => error)
  expect(error).toBeInstanceOf(DeltaError)
  expect(error).toMatchObject({ code: 'CORRUPT_FILE', message: 'Bad page', path: 'a.parquet', retryable: true })
})

test.each([
  ['throw', 'Out of range'],
  ['uncloneable', 'could not be cloned'],
  ['exit', 'code 3'],
  ['crash', 'Uncaught'],
])('a task that ends by %s fails, and the pool goes on', async (action, message) => {
  await expect(runTask(task, { action })).rejects.toMatchObject({
    code: 'WORKER_FAILED',
    message: expect.stringContaining(message),
  })
  expect((await echo('still here')).value).toBe('still here')
})

test('cancelling drops a task that is still queued', async () => {
  setPoolSize(1)
  const gate = new Int32Array(new SharedArrayBuffer(4))
  const blockers = [0, 1].map(() => runTask(task, { action: 'wait', value: gate }))
  const controller = new AbortController()
  const queued = echo(0, { signal: controller.signal }).catch((error) => error.code)
  controller.abort()
  Atomics.store(gate, 0, 1)
  Atomics.notify(gate, 0)
  expect(await queued).toBe('ABORTED')
  expect(await Promise.all(blockers)).toHaveLength(2)
})

test.each([
  ['module', (body: string) => body],
  ['commonjs', (body: string) => `(async () => { ${body} })()`],
])('`node --input-type=%s -e` waits for busy workers and not for idle ones', (type, wrap) => {
  const body = `
    const { defineTask, runTask } = await import('@siltlake/compute/internal')
    const task = defineTask(() => {}, ${JSON.stringify(import.meta.url)}, './fixtures/probe-task.js')
    runTask(task, {}).then(() => runTask(task, {})).then(({ threadId }) => console.log('thread', threadId > 0))`
  // Idle workers stop after 30 seconds, so a process that waited for them would be cut off.
  const options = { cwd: import.meta.dirname, encoding: 'utf8', timeout: 25_000 } as const
  const { status, stdout, stderr } = spawnSync(process.execPath, [`--input-type=${type}`, '-e', wrap(body)], options)
  expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: 'thread true\n', stderr: '' })
})
