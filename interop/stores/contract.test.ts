import { collect } from '@siltlake/testkit'
import { type CloudStore, memoryStore } from 'siltlake'
import { beforeEach, describe, expect, test } from 'vitest'
import { storeContract } from '../../packages/storage/test/contract.ts'
import { clientOf, CLOUDS, newBucket, useCloud, useProxy } from './clouds.ts'

const bytes = (text: string) => new TextEncoder().encode(text)
const names = async (store: CloudStore, folder: string) => (await collect(store.list(folder))).map(({ path }) => path)

/** Makes a client ask for short pages, which spares writing thousands of files. */
const withPageSize: Record<string, (client: any, size: number) => unknown> = {
  s3(client, MaxKeys) {
    const shorten = (next: any) => (call: any) => next({ ...call, input: { ...call.input, MaxKeys } })
    client.middlewareStack.add(shorten, { step: 'initialize' })
    return client
  },
  azure(client, size) {
    const sendRequest = (request: any, next: any) =>
      next(Object.assign(request, { url: `${request.url}&maxresults=${size}` }))
    client.storageClientContext.pipeline.addPolicy({ name: 'shorten', sendRequest })
    return client
  },
  gcs(client, maxResults) {
    client.interceptors.push({ request: (request: any) => ({ ...request, qs: { ...request.qs, maxResults } }) })
    return client
  },
}

describe.each(CLOUDS)('%s', (cloud) => {
  let store: CloudStore
  beforeEach(async () => void (store = useCloud(cloud).open({}, await newBucket(cloud))))

  // The time of a write is this machine's until the server is asked, and a loaded server answers late.
  storeContract(() => store, 30_000)

  test('deletes many files in few requests', async () => {
    const { proxy, open, folder } = await useProxy(cloud)
    const counted = open()
    const paths = Array.from({ length: 20 }, (_, i) => `${folder}/x=%2F ${i}`)
    await Promise.all(paths.map((path) => counted.put(path, bytes('x'))))
    proxy.requests = []
    await counted.deleteMany(paths.slice(1))
    expect(proxy.requests).toHaveLength(1)
    expect(await names(counted, folder)).toEqual([paths[0]])
  })

  test('lists in pages, and no more of them than are taken', async () => {
    const { proxy, open, folder } = await useProxy(cloud)
    const paths = Array.from({ length: 7 }, (_, i) => `${folder}/${i}`)
    const paged = open({ client: withPageSize[cloud](clientOf(cloud), 3) })
    await Promise.all(paths.map((path) => open().put(path, bytes('x'))))
    proxy.requests = []
    expect(await names(paged, folder)).toEqual(paths)
    expect(proxy.requests).toHaveLength(3)
    for await (const _ of paged.list(folder)) break
    expect(proxy.requests).toHaveLength(4)
  })

  test('copies between buckets on the server, and never over a file', async () => {
    const { open, folder } = useCloud(cloud)
    const source = open()
    const from = `${folder}/x=%2F é`
    await source.put(from, bytes('abc'))
    await store.put('taken', bytes('old'))
    expect(await store.copy(source, from, 'a b/%', { size: 3 })).toBe(true)
    expect(await store.read('a b/%')).toEqual(bytes('abc'))
    expect(await store.copy(source, from, 'taken', { size: 3 })).toBe(false)
    expect(await store.read('taken')).toEqual(bytes('old'))
    expect(await store.copy(source, from, 'resized', { size: 4 })).toBe(false)
    expect(await store.copy(source, 'missing', 'nothing', { size: 3 })).toBe(false)
    expect(await store.copy(memoryStore(), from, 'foreign', { size: 3 })).toBe(false)
    expect(await names(store, '')).toEqual(['a b', 'taken'])
  })

  test('says which version of a file it has read', async () => {
    const { tag } = await store.put('a', bytes('0123456789'))
    const read = await store.remote.readTagged('a', { start: 2, end: 4 })
    expect(read).toMatchObject({ bytes: bytes('23'), info: { size: 10, tag } })
    expect(await store.remote.identity()).toMatch(/127\.0\.0\.1:\d+\/.*b\w+$/)
  })

  test('shows nothing of a large file whose source fails', async () => {
    const failure = new Error('the source broke')
    async function* broken() {
      yield new Uint8Array(9 * 2 ** 20)
      throw failure
    }
    await expect(store.put('a', broken())).rejects.toBe(failure)
    expect(await names(store, '')).toEqual([])
  })

  test('does not take a missing bucket for an empty one', async () => {
    const { open, url } = useCloud(cloud)
    await expect(names(open({}, url.replace('lake', 'nothing')), '')).rejects.toMatchObject({ code: 'STORAGE_FAILED' })
  })
})
