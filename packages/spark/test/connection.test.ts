import { setTimeout as sleep } from 'node:timers/promises'
import { inspect } from 'node:util'
import { Decimal } from '@siltlake/core'
import { type ConnectSparkOptions, connectSpark } from '@siltlake/spark'
import { parseAddress } from '@siltlake/spark/internal'
import { tableFromArrays } from 'apache-arrow'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { selfSigned } from './certificate.ts'
import { type Behaviour, fakeSpark, ids, sparkError } from './server.ts'

async function open(behaviour: Behaviour, options?: ConnectSparkOptions) {
  const server = await fakeSpark(behaviour)
  const spark = await connectSpark(server.url, options)
  onTestFinished(() => spark.close())
  return { server, spark }
}

const SIX = { answer: () => ({ batches: [ids(1, 2), ids(3), ids(4, 5, 6)] }) }
const SIX_ROWS = [1n, 2n, 3n, 4n, 5n, 6n].map((id) => ({ id }))
const failureOf = (promise: Promise<unknown>) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  )

describe('results', () => {
  test('come in order, also when batches are split over messages, and can be read once', async () => {
    const { spark } = await open({ ...SIX, chunks: 3 })
    const result = await spark.sql('SELECT')
    expect(await result.toArray()).toEqual(SIX_ROWS)
    await expect(result.toArray()).rejects.toThrow('only once')
  })

  test('are taken no faster than they are read, and leaving the loop stops the query', async () => {
    let made = 0
    function* endless() {
      for (; ; made++) yield tableFromArrays({ id: new BigInt64Array(16_384) })
    }
    const { spark, server } = await open({ answer: () => ({ batches: endless() }) })
    for await (const _ of await spark.sql('SELECT')) {
      for (let before = -1; before !== made && made < 500; await sleep(150)) before = made
      break
    }
    expect(made).toBeLessThan(200)
    expect(server.interrupted).toBe(1)
  })

  test('that fail midway give the rows so far, then the error', async () => {
    const batches = [ids(1), ids(2), sparkError('DIVIDE_BY_ZERO', 'Division by zero', '22012')]
    const { spark } = await open({ answer: () => ({ batches }) })
    const seen: unknown[] = []
    const read = async () => {
      for await (const { id } of (await spark.sql('SELECT')).rows()) seen.push(id)
    }
    await expect(read()).rejects.toMatchObject({ code: 'SPARK_FAILED', condition: 'DIVIDE_BY_ZERO' })
    expect(seen).toEqual([1n, 2n])
  })

  test('whose columns change are refused', async () => {
    const { spark } = await open({ answer: () => ({ batches: [ids(1), tableFromArrays({ id: Float64Array.of(1) })] }) })
    await expect((await spark.sql('SELECT')).toArray()).rejects.toThrow('columns change between batches')
  })
})

test('parameters travel beside the text, with their types', async () => {
  const { spark, server } = await open({})
  await spark.sql('INSERT :a', { params: { a: "'; DROP", b: 2n ** 62n, c: new Decimal(150n, 2) } })
  await spark.sql('INSERT ?', { params: [7, null] })
  expect(server.statements).toEqual([
    {
      query: 'INSERT :a',
      named: [
        { key: 'a', value: { literal: { string: "'; DROP" } } },
        { key: 'b', value: { literal: { long: 2n ** 62n } } },
        { key: 'c', value: { literal: { decimal: { value: '1.50', precision: 3, scale: 2 } } } },
      ],
    },
    { query: 'INSERT ?', positional: [{ literal: { integer: 7 } }, { literal: { null: { void: {} } } }] },
  ])
})

test('settings are set, read and unset', async () => {
  const { spark } = await open({}, { config: { a: 1, b: true } })
  await spark.set({ a: null, c: 'x' })
  expect([await spark.get('a'), await spark.get('b'), await spark.get('c')]).toEqual([undefined, 'true', 'x'])
})

test("an error has Spark's class, words, state and place, without the plan", async () => {
  const text = '[UNRESOLVED_COLUMN] No column `x`. SQLSTATE: 42703; line 2 pos 7;'
  const { spark } = await open({
    answer() {
      throw sparkError('UNRESOLVED_COLUMN', `${text}\n'Project ['x]`, '42703')
    },
  })
  const error = await failureOf(spark.sql('SELECT'))
  expect(error).toMatchObject({
    code: 'SPARK_FAILED',
    condition: 'UNRESOLVED_COLUMN',
    sqlState: '42703',
    line: 2,
    position: 8,
  })
  expect([error.message, error.retryable]).toEqual([text.slice(0, -1), false])
})

describe('cancelling', () => {
  test('interrupts a running statement, and the connection goes on', async () => {
    const { spark, server } = await open({ answer: (sql) => (sql === 'SLOW' ? 'hang' : { rows: ids(1) }) })
    const controller = new AbortController()
    const failure = failureOf(spark.sql('SLOW', { signal: controller.signal }))
    await vi.waitUntil(() => server.statements.length, 30_000)
    controller.abort()
    expect([(await failure).code, server.interrupted]).toEqual(['ABORTED', 1])
    expect(await (await spark.sql('QUICK')).count()).toBe(1)
  })

  test('stops a query that nobody is reading, whose rows then do not seem complete', async () => {
    const { spark, server } = await open(SIX)
    const controller = new AbortController()
    const result = await spark.sql('SELECT', { signal: controller.signal })
    controller.abort()
    await vi.waitUntil(() => server.interrupted, 30_000)
    await expect(result.toArrow()).rejects.toMatchObject({ code: 'ABORTED' })
  })

  test('comes with closing, which releases the session', async () => {
    const { spark, server } = await open({ answer: () => 'hang' })
    const failure = failureOf(spark.sql('SLOW'))
    await vi.waitUntil(() => server.statements.length, 30_000)
    await spark.close()
    expect((await failure).code).toBe('ABORTED')
    expect(server.calls).toContain('ReleaseSession')
    await expect(spark.sql('AGAIN')).rejects.toThrow('is closed')
  })
})

describe('a broken stream', () => {
  test.each(['break', 'end'] as const)('gives each row once after a %s behind every message', async (kind) => {
    const { spark, server } = await open({ ...SIX, chunks: 2, fault: ({ sent }) => (sent === 1 ? kind : undefined) })
    expect(await (await spark.sql('SELECT')).toArray()).toEqual(SIX_ROWS)
    expect(server.calls.filter((name) => name === 'ReattachExecute').length).toBeGreaterThan(5)
  })

  test('does not run a change again whose answer was lost', async () => {
    const { spark, server } = await open({
      answer: () => ({ rows: ids(9) }),
      fault: ({ method }) => (method === 'ExecutePlan' ? 'break' : undefined),
    })
    expect(await (await spark.sql('INSERT')).toArray()).toEqual([{ id: 9n }])
    expect(server.texts()).toEqual(['INSERT'])
  })

  test('sends a change again that never arrived', async () => {
    let drops = 2
    const { spark, server } = await open({ dropPlan: () => drops-- > 0 })
    await spark.sql('INSERT')
    expect([drops, server.texts()]).toEqual([-1, ['INSERT']])
  })

  test.each(['restart', 'stop'] as const)('leaves the outcome unknown after a %s of the server', async (event) => {
    const { spark, server } = await open({ fault: () => (server[event](), 'break') }, { timeout: 1500 })
    expect(await failureOf(spark.sql('INSERT'))).toMatchObject({ code: 'COMMIT_UNKNOWN', retryable: false })
    expect(server.texts()).toEqual(['INSERT'])
  })
})

describe('access', () => {
  const TOKEN = 's3cr3t/+='
  const tls = selfSigned('localhost')
  const secure = (port: number, token = TOKEN) =>
    `sc://localhost:${port}/;use_ssl=true;token=${encodeURIComponent(token)}`

  test('works over TLS with a token', async () => {
    const { port } = await fakeSpark({ ...SIX, tls, token: TOKEN })
    const spark = await connectSpark(secure(port), { tls: { ca: tls.cert } })
    expect(await (await spark.sql('SELECT')).count()).toBe(6)
    await spark.close()
  })

  test('sends nothing to a server whose certificate is unknown or for another name', async () => {
    const other = selfSigned('other.invalid')
    const { port, calls } = await fakeSpark({ tls: other })
    for (const options of [{}, { tls: { ca: other.cert } }])
      expect(await failureOf(connectSpark(secure(port), options))).toMatchObject({ code: 'SPARK_UNAVAILABLE' })
    expect(calls).toEqual([])
  })

  test('keeps a refused token out of the error, though the server quotes it', async () => {
    const { url } = await fakeSpark({ token: 'right' })
    const error = await failureOf(connectSpark(url, { token: TOKEN }))
    expect(error.message).toMatch(/refused access: Invalid credentials: Bearer \*\*\*\. Check the token/)
    expect(inspect(error)).not.toContain('s3cr3t')
  })

  test('says when nothing listens', async () => {
    const { url, stop } = await fakeSpark()
    stop()
    expect(await failureOf(connectSpark(url))).toMatchObject({ code: 'SPARK_UNAVAILABLE', retryable: true })
  })

  // Addresses are only parsed here, never dialled.
  test.each([
    ['sc://spark.invalid/;token=t', true],
    ['sc://127.0.0.1.spark.invalid/;token=t', true],
    ['sc://spark.invalid/;x-api-key=t', true],
    ['sc://spark.invalid', false],
    ['sc://[::1]:1/;token=t', false],
  ])('%s takes TLS: %s', (url, useTls) => expect(parseAddress(url).useTls).toBe(useTls))

  test.each([
    ['sc://spark.invalid/;use_ssl=false;token=s3cr3t', 'only over TLS'],
    ['sc://spark.invalid/;ssl=true;token=s3cr3t', 'must spell'],
    ['sc://s3cr3t@spark.invalid', 'must look like'],
    ['sc://spark.invalid/;s3cr3t', 'not name=value'],
    ['sc://spark.invalid/;token=s3cr3t%0A', 'not printable'],
    ['sc://spark.invalid:99999/;token=s3cr3t', 'must look like'],
  ])('%s is refused without being quoted', (url, problem) => {
    expect(() => parseAddress(url)).toThrow(problem)
    expect(() => parseAddress(url)).not.toThrow('s3cr3t')
  })
})
