import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inspect } from 'node:util'
import { httpStore } from '@siltlake/storage'
import { collect, serveFolder, tempFolder } from '@siltlake/testkit'
import { expect, test } from 'vitest'

const text = async (read: Promise<Uint8Array>) => new TextDecoder().decode(await read)

async function serving(files: Record<string, string | Uint8Array> = { a: '0123456789' }) {
  const folder = tempFolder()
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content)
  return Object.assign(await serveFolder(folder), { folder })
}

test.each(['honours', 'ignores'])('reads whole files and ranges from a server that %s ranges', async (manner) => {
  const web = await serving({ 'a b%2F#é': '0123456789', empty: '' })
  if (manner === 'ignores') web.intercept = (request, _, serve) => (delete request.headers.range, serve())
  const [store, name] = [httpStore(web.url), 'a b%2F#é']
  expect(await store.stat(name)).toMatchObject({ path: name, size: 10 })
  expect(await text(store.read(name))).toBe('0123456789')
  expect(await text(store.read(name, { start: 2, end: 5 }))).toBe('234')
  expect(await text(store.read(name, { start: 8, end: 2 ** 40 }))).toBe('89')
  expect(await text(store.read(name, { start: 20, end: 30 }))).toBe('')
  expect(await text(store.read('empty', { end: 5 }))).toBe('')
  expect(await store.stat('missing')).toBeUndefined()
  await expect(store.read('missing')).rejects.toMatchObject({ code: 'FILE_NOT_FOUND' })
})

test('neither lists nor writes', async () => {
  const web = await serving()
  const store = httpStore(web.url)
  expect(store).not.toHaveProperty('create')
  for (const call of [() => collect(store.list('')), () => store.put('a', Uint8Array.of(1)), () => store.delete('a')])
    await expect(call()).rejects.toMatchObject({ code: 'UNSUPPORTED_STORE' })
  expect(web.requests).toEqual([])
})

test('joins ranges that lie close, splits a long one, and notices a file that changes between its parts', async () => {
  const MiB = 2 ** 20
  const web = await serving({ a: Buffer.alloc(17 * MiB, 'abc') })
  const store = httpStore(web.url)
  const ranges = () => web.requests.splice(0).map(({ headers }) => String(headers.range))
  const parts = [3000, 1, 5 * MiB].map((start) => text(store.read('a', { start, end: start + 2 })))
  expect(await Promise.all(parts)).toEqual(['ab', 'bc', 'ca'])
  expect(ranges().sort()).toEqual(['bytes=1-3001', `bytes=${5 * MiB}-${5 * MiB + 1}`])
  expect(await store.read('a', { end: 17 * MiB })).toHaveLength(17 * MiB)
  expect(ranges()).toHaveLength(2)

  web.intercept = (_, __, serve) => serve().then(() => writeFileSync(join(web.folder, 'a'), Buffer.alloc(17 * MiB)))
  await expect(store.read('a', { end: 17 * MiB })).rejects.toThrow(/was replaced while it was being read/)
})

test('has no more requests in flight than it is allowed', async () => {
  const web = await serving()
  let [open, most] = [0, 0]
  web.intercept = (_, __, serve) => {
    most = Math.max(most, ++open)
    setTimeout(() => (open--, void serve()), 5)
  }
  const store = httpStore(web.url, { concurrency: 3 })
  await Promise.all(Array.from({ length: 12 }, () => store.stat('a')))
  expect(web.requests).toHaveLength(12)
  expect(most).toBeLessThanOrEqual(3)
})

test('tries a passing failure again, so many times, and a refusal once', async () => {
  const web = await serving()
  const statuses = [503, 429]
  web.intercept = (_, response, serve) => (statuses.length > 0 ? response.writeHead(statuses.shift()!).end() : serve())
  expect(await text(httpStore(web.url).read('a'))).toBe('0123456789')
  statuses.push(500, 500, 403, 403)
  await expect(httpStore(web.url, { retries: 1 }).read('a')).rejects.toMatchObject({
    code: 'STORAGE_FAILED',
    retryable: true,
  })
  await expect(httpStore(web.url).read('a')).rejects.toMatchObject({ code: 'STORAGE_FAILED', retryable: false })
  expect(await httpStore(web.url, { forbiddenIsMissing: true }).stat('a')).toBeUndefined()
  expect(web.requests).toHaveLength(7)

  web.intercept = () => {}
  await expect(httpStore(web.url, { timeout: 20, retries: 0 }).read('a')).rejects.toThrow(/no answer came in 20 ms/)
})

test("sends a URL's password and query, and shows neither", async () => {
  const web = await serving()
  web.intercept = (_, response) => response.writeHead(401).end()
  const store = httpStore(`${web.url.replace('//', '//user:hunter2@')}/?sig=hunter2`)
  const error = await store.read('a').catch((caught) => caught)
  expect(web.requests).toMatchObject([
    { url: '/a?sig=hunter2', headers: { authorization: `Basic ${btoa('user:hunter2')}` } },
  ])
  expect(error.message).toContain(`${web.url}/a`)
  expect(inspect([error, store, await store.remote.identity()], { depth: 9 })).not.toContain('hunter2')
})

test('a redirect takes no credentials to another origin', async () => {
  const [first, second] = [await serving(), await serving()]
  first.intercept = (_, response) => response.writeHead(302, { location: `${second.url}/a` }).end()
  expect(await text(httpStore(first.url, { headers: { authorization: 'Bearer x' } }).read('a'))).toBe('0123456789')
  await expect(httpStore(first.url, { headers: { 'x-api-key': 'x' } }).read('a')).rejects.toThrow(/redirects/)
  expect(second.requests.map(({ headers }) => headers.authorization)).toEqual([undefined])
})
