import type { IncomingMessage, ServerResponse } from 'node:http'
import { inspect } from 'node:util'
import { collect } from '@siltlake/testkit'
import { type DeltaTable, deltaTable, history, scan, write } from 'siltlake'
import { describe, expect, test, vi } from 'vitest'
import { clientOf, CLOUDS, useProxy } from './clouds.ts'
import { requireSdk } from './servers.js'

const bytes = (text: string) => new TextEncoder().encode(text)
const ids = async (table: string | DeltaTable) =>
  (await scan(table).toArray()).map(({ id }) => Number(id)).sort((a, b) => a - b)
const isCommit = ({ method, url = '' }: IncomingMessage) => /^(PUT|POST)$/.test(method!) && /0{19}1\.json/.test(url)

function refuse(request: IncomingMessage, response: ServerResponse, status: number, code: string, headers = {}) {
  request.resume()
  response.writeHead(status, { 'content-type': 'application/xml', ...headers })
  response.end(`<Error><Code>${code}</Code><Message>${code} happened</Message></Error>`)
}

/** Lets the request take effect, and hangs up on the client. */
async function loseReply(response: ServerResponse, forward: () => Promise<IncomingMessage>) {
  ;(await forward()).resume()
  response.destroy()
}

describe.each(CLOUDS)('%s', (cloud) => {
  test.each(['its own', "the caller's"])('a commit whose reply is lost lands once, with %s client', async (whose) => {
    const { proxy, location, open } = await useProxy(cloud)
    const table = deltaTable(location, { storage: open(whose === 'its own' ? {} : { client: clientOf(cloud) }) })
    await write(table, [{ id: 1 }])
    let lost = 0
    proxy.intercept = (request, response, forward) =>
      isCommit(request) && lost++ === 0 ? loseReply(response, forward) : forward()
    expect(await write(table, [{ id: 2 }])).toMatchObject({ version: 1, warnings: [] })
    expect(lost).toBe(2)
    expect(await ids(table)).toEqual([1, 2])
    expect(await history(table)).toHaveLength(2)
  })

  test("a create whose reply is lost knows its own file from a rival's with the same bytes", async () => {
    const { proxy, folder, open } = await useProxy(cloud)
    const store = open()
    await store.create(`${folder}/rival`, bytes('same'))
    for (const [name, isOurs] of [
      ['rival', false],
      ['ours', true],
    ] as const) {
      let tries = 0
      proxy.intercept = (_, response, forward) => (tries++ === 0 ? loseReply(response, forward) : forward())
      expect((await store.create(`${folder}/${name}`, bytes('same'))) !== undefined).toBe(isOurs)
    }
  })

  test('a store that ignores the condition is refused for writing, left as it was, and still read', async () => {
    const { proxy, location, folder, open } = await useProxy(cloud)
    await write(deltaTable(location, { storage: open() }), [{ id: 1 }])
    const files = async () => [await collect(open().list(folder)), await collect(open().list(`${folder}/_delta_log`))]
    const before = await files()
    // The condition is signed, so the proxy cannot take it out. It hides the refusal instead.
    proxy.intercept = async (_, response, forward) => {
      const reply = await forward()
      if (reply.statusCode !== 412 && reply.statusCode !== 409) return reply
      reply.resume()
      response.writeHead(cloud === 'azure' ? 201 : 200, { etag: '"x"' }).end(cloud === 'gcs' ? '{}' : '')
    }
    const table = deltaTable(location, { storage: open() })
    await expect(write(table, [{ id: 2 }])).rejects.toMatchObject({
      code: 'UNSUPPORTED_STORE',
      message: expect.stringContaining('ignores the condition'),
    })
    expect(await files()).toEqual(before)
    expect(await ids(table)).toEqual([1])
  })

  test('a read outlasts a busy server, silence and a body that is cut off', async () => {
    const { proxy, folder, open } = await useProxy(cloud)
    await open().put(folder, bytes('0123456789'))
    const faults: NonNullable<typeof proxy.intercept>[] = [
      (request, response) => refuse(request, response, 503, 'SlowDown'),
      () => {},
      async (_, response, forward) => {
        const { statusCode, headers } = (await forward()).resume()
        response.writeHead(statusCode!, headers).write('2', () => response.destroy())
      },
    ]
    proxy.intercept = (request, response, forward) =>
      faults.length > 0 ? faults.shift()!(request, response, forward) : forward()
    expect(await open({ timeout: 500 }).read(folder, { start: 2, end: 6 })).toEqual(bytes('2345'))
    expect(faults).toEqual([])
  })

  test('a busy server is given the time that it asks for', async () => {
    const { proxy, folder, open } = await useProxy(cloud)
    const store = open()
    await store.put(folder, bytes('x'))
    proxy.intercept = (request, response) => refuse(request, response, 429, 'SlowDown', { 'retry-after': '7' })
    await expect(open({ retries: 0 }).stat(folder)).rejects.toMatchObject({ cause: { retryAfter: 7000 } })
  })

  test('a cancelled read ends at once, and its late reply does no harm', async () => {
    const { proxy, folder, open } = await useProxy(cloud)
    const [store, controller] = [open(), new AbortController()]
    await store.put(folder, bytes('x'))
    let answer!: () => void
    proxy.intercept = (_, __, forward) => (controller.abort(), new Promise<void>((go) => (answer = go)).then(forward))
    await expect(store.read(folder, controller)).rejects.toMatchObject({ code: 'ABORTED' })
    proxy.intercept = undefined
    answer()
    for (let round = 0; round < 3; round++) expect(await store.read(folder)).toEqual(bytes('x'))
  })

  test('an upload outlasts a failure of each of its requests', async () => {
    const { proxy, folder, open } = await useProxy(cloud)
    let count = 0
    const failed = new Set<string>()
    proxy.intercept = (request, response, forward) => {
      const key = `${request.method} ${request.url} ${request.headers['content-range']}`
      if (failed.has(key)) return forward()
      failed.add(key)
      count++
      request.on('end', () => refuse(request, response, 500, 'InternalError')).resume()
    }
    const data = Buffer.alloc(9 * 2 ** 20, 'abcdefg')
    await open().put(folder, data)
    expect(count).toBeGreaterThan(2)
    proxy.intercept = undefined
    expect(data.equals(await open().read(folder))).toBe(true)
  })

  test('reading makes no request that writes, and a refusal shows no secret', async () => {
    const { proxy, location, env } = await useProxy(cloud)
    await write(location, [{ id: 1 }])
    proxy.intercept = (request, response, forward) =>
      /^(GET|HEAD)$/.test(request.method!) ? forward() : refuse(request, response, 403, 'AccessDenied')
    proxy.requests = []
    expect(await ids(location)).toEqual([1])
    expect(proxy.requests.filter((request) => !/^(GET|HEAD) /.test(request))).toEqual([])
    const error = await write(location, [{ id: 2 }]).catch((caught) => caught)
    expect(error).toMatchObject({
      code: 'STORAGE_FAILED',
      retryable: false,
      message: expect.stringMatching(/403.*credentials/),
    })
    const secret = env.AWS_SECRET_ACCESS_KEY ?? /AccountKey=([^;]+)/.exec(env.AZURE_STORAGE_CONNECTION_STRING)?.[1]
    const shown = inspect(error, { depth: 20, showHidden: true })
    expect(shown).not.toMatch(/authorization|signature/i)
    if (secret) expect(shown).not.toContain(secret)
  })
})

describe('s3', () => {
  test('a 409 is no lost race: the same version is tried again', async () => {
    const { proxy, location } = await useProxy('s3')
    await write(location, [{ id: 1 }])
    let tries = 0
    proxy.intercept = (request, response, forward) =>
      isCommit(request) && tries++ < 2 ? refuse(request, response, 409, 'ConditionalRequestConflict') : forward()
    expect(await write(location, [{ id: 2 }])).toMatchObject({ version: 1 })
    expect(tries).toBe(3)
    expect(await ids(location)).toEqual([1, 2])
  })

  test('a commit that is never answered is unknown, and its files stay', async () => {
    const { proxy, location, open } = await useProxy('s3')
    const table = deltaTable(location, { storage: open({ retries: 0 }) })
    await write(table, [{ id: 1 }])
    proxy.intercept = (request, response, forward) =>
      /0{19}1\.json/.test(request.url!) ? loseReply(response, forward) : forward()
    await expect(write(table, [{ id: 2 }])).rejects.toMatchObject({ code: 'COMMIT_UNKNOWN', version: 1 })
    proxy.intercept = undefined
    expect(await ids(location)).toEqual([1, 2])
  })

  test('a store that refuses the condition is refused for writing', async () => {
    const { proxy, location } = await useProxy('s3')
    proxy.intercept = (request, response, forward) =>
      request.headers['if-none-match'] ? refuse(request, response, 501, 'NotImplemented') : forward()
    await expect(write(location, [{ id: 1 }])).rejects.toMatchObject({ code: 'UNSUPPORTED_STORE' })
    expect(await deltaTable(location).exists()).toBe(false)
  })

  test('an upload whose last reply is lost succeeds, and a cancelled one leaves no parts', async () => {
    const { proxy, folder, open } = await useProxy('s3')
    const data = new Uint8Array(9 * 2 ** 20)
    let completions = 0
    proxy.intercept = (request, response, forward) =>
      request.method === 'POST' && /uploadId/.test(request.url!) && completions++ === 0
        ? loseReply(response, forward)
        : forward()
    const { size, tag } = await open().put(folder, data)
    expect(await open().stat(folder)).toMatchObject({ size, tag })

    const controller = new AbortController()
    proxy.intercept = (request, _, forward) => (/partNumber/.test(request.url!) ? controller.abort() : forward())
    await expect(open().put(`${folder}-2`, data, controller)).rejects.toMatchObject({ code: 'ABORTED' })
    const { ListMultipartUploadsCommand } = requireSdk('@aws-sdk/client-s3')
    const { Uploads = [] } = await clientOf('s3').send(
      new ListMultipartUploadsCommand({ Bucket: 'lake', Prefix: `${folder}-2` }),
    )
    expect(Uploads).toEqual([])
  })

  test('an upload takes no more from its source than it can send', async () => {
    const { proxy, folder, open } = await useProxy('s3')
    const [controller, chunk] = [new AbortController(), new Uint8Array(2 ** 20)]
    let [taken, parts] = [0, 0]
    async function* endless() {
      for (;;) yield (taken++, chunk)
    }
    proxy.intercept = (request, _, forward) => {
      if (!/partNumber/.test(request.url!)) return forward()
      parts++
    }
    const putting = open()
      .put(folder, endless(), controller)
      .catch((error) => error)
    await vi.waitFor(() => expect(parts).toBe(4), 60_000)
    expect(taken).toBeLessThanOrEqual(41)
    controller.abort()
    expect(await putting).toMatchObject({ code: 'ABORTED' })
  })

  test('files are deleted one by one where there is no bulk deletion', async () => {
    const { proxy, folder, open } = await useProxy('s3')
    const [store, paths] = [open(), [`${folder}/a`, `${folder}/b`]]
    for (const path of paths) await store.put(path, bytes('x'))
    proxy.intercept = (request, response, forward) =>
      request.method === 'POST' ? refuse(request, response, 501, 'NotImplemented') : forward()
    await store.deleteMany(paths)
    expect(await collect(store.list(folder))).toEqual([])
  })

  test('a directory bucket, whose pages come in any order, is listed in order', async () => {
    const { proxy, open } = await useProxy('s3')
    vi.stubEnv('AWS_S3_DISABLE_EXPRESS_SESSION_AUTH', 'true')
    proxy.intercept = (request, response) => {
      if (request.url!.includes('start-after')) return refuse(request, response, 501, 'NotImplemented')
      const isFirst = !request.url!.includes('continuation-token')
      const keys = (isFirst ? ['d', 'a'] : ['c', 'b']).map((name) => `<Contents><Key>t/${name}</Key></Contents>`)
      const more = isFirst ? '<NextContinuationToken>more</NextContinuationToken>' : ''
      response.end(`<ListBucketResult><IsTruncated>${isFirst}</IsTruncated>${more}${keys.join('')}</ListBucketResult>`)
    }
    const listed = await collect(open({}, 's3://lake--use1-az4--x-s3').list('t', { startAfter: 'a' }))
    expect(listed.map(({ path }) => path)).toEqual(['t/b', 't/c', 't/d'])
  })

  test("the bucket's region is learnt once", async () => {
    const { proxy, folder, open } = await useProxy('s3')
    vi.stubEnv('AWS_REGION', 'eu-west-1')
    proxy.intercept = (request, response, forward) =>
      request.headers.authorization!.includes('/us-east-1/')
        ? forward()
        : refuse(request, response, 301, 'PermanentRedirect', { 'x-amz-bucket-region': 'us-east-1' })
    const store = open()
    expect(await store.stat(folder)).toBeUndefined()
    await store.put(folder, bytes('x'))
    expect(proxy.requests).toHaveLength(3)
  })

  test('requests go unsigned when the environment asks for that', async () => {
    const { proxy, folder, open } = await useProxy('s3')
    vi.stubEnv('AWS_SKIP_SIGNATURE', 'true')
    proxy.intercept = (request, response) => void response.end(request.headers.authorization ?? 'unsigned')
    expect(await open().read(folder)).toEqual(bytes('unsigned'))
  })
})
