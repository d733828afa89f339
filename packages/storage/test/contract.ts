// What every store must do. The clouds run it in interop/stores.
import type { FileInfo, FolderRemoval, Store } from '@siltlake/storage'
import { deleteFiles } from '@siltlake/storage/internal'
import { collect } from '@siltlake/testkit'
import { expect, test } from 'vitest'

const bytes = (text: string) => new TextEncoder().encode(text)
const text = async (read: Promise<Uint8Array>) => new TextDecoder().decode(await read)
const paths = async (store: Store, folder: string, startAfter?: string) =>
  (await collect(store.list(folder, { startAfter }))).map(({ path }) => path)

interface WithFolders extends Store, Partial<FolderRemoval> {}

/** `open` gives an empty store. Two of its times for one file may be `clockStep` milliseconds apart. */
export function storeContract(open: () => Required<Store>, clockStep = 0) {
  const isNear = (time: number) => expect.toSatisfy((other: number) => Math.abs(other - time) <= clockStep)
  const like = (info?: FileInfo) => ({ ...info, modifiedAt: isNear(info!.modifiedAt) })

  test('gives back what was put, whole or in ranges', async () => {
    const store = open()
    const info = await store.put('a/b/c', bytes('0123456789'))
    expect(info).toMatchObject({ kind: 'file', path: 'a/b/c', size: 10 })
    expect(await store.stat('a/b/c')).toEqual(like(info))
    expect(await collect(store.list('a/b'))).toEqual([like(info)])
    expect(await text(store.read('a/b/c'))).toBe('0123456789')
    expect(await text(store.read('a/b/c', { start: 2, end: 5 }))).toBe('234')
    expect(await text(store.read('a/b/c', { start: 7 }))).toBe('789')
    expect(await text(store.read('a/b/c', { start: 8, end: 2 ** 40 }))).toBe('89')
    expect(await text(store.read('a/b/c', { start: 20, end: 30 }))).toBe('')
    expect(store.url).toMatch(/^\w+:\/\/.*\/$/)
  })

  test('keeps empty files and odd names', async () => {
    const store = open()
    const names = ['#?', '<&>', '__proto__', 'a b', 'a+b', 'x=%2F', 'é😀']
    for (const name of names) {
      await store.put(`t/${name}`, bytes(''))
      expect(await text(store.read(`t/${name}`))).toBe('')
      expect(await text(store.read(`t/${name}`, { end: 5 }))).toBe('')
      expect(await store.stat(`t/${name}`)).toMatchObject({ path: `t/${name}`, size: 0 })
    }
    expect(await paths(store, 't')).toEqual(names.map((name) => `t/${name}`))
    await deleteFiles(store, ['t/missing', ...names.slice(1).map((name) => `t/${name}`)])
    expect(await paths(store, 't')).toEqual(['t/#?'])
  })

  test('says what is missing, and takes no folder for a file', async () => {
    const store = open()
    await store.put('folder/file', bytes('x'))
    for (const path of ['nothing', 'folder', 'folder/file/below']) {
      await expect(store.read(path)).rejects.toMatchObject({ code: 'FILE_NOT_FOUND' })
      expect(await store.stat(path)).toBeUndefined()
    }
    expect(await paths(store, 'nothing')).toEqual([])
    await store.delete('nothing')
    await store.delete('folder/file')
    expect(await paths(store, 'folder')).toEqual([])
  })

  test('lists one level in order, after a given name', async () => {
    const store = open()
    const names = Array.from({ length: 70 }, (_, i) => `t/${String(i).padStart(3, '0')}`)
    await Promise.all([...names.toReversed(), 't/sub/a', 't/sub/b', 'tt/x'].map((name) => store.put(name, bytes('x'))))
    expect(await paths(store, 't')).toEqual([...names, 't/sub'])
    expect(await paths(store, 't/', '067')).toEqual(['t/068', 't/069', 't/sub'])
    expect(await collect(store.list(''))).toEqual([
      { kind: 'folder', path: 't' },
      { kind: 'folder', path: 'tt' },
    ])
  })

  test('gives a replaced file a new tag', async () => {
    const store = open()
    const [first, second] = [await store.put('a', bytes('1')), await store.put('a', bytes('2'))]
    expect(second.tag).not.toBe(first.tag)
    expect(await text(store.read('a'))).toBe('2')
  })

  test('lets exactly one of many racing creates win', async () => {
    const store = open()
    const results = await Promise.all(Array.from({ length: 30 }, (_, i) => store.create('log/0', bytes(`${i}`))))
    expect(results.filter(Boolean)).toEqual([like(await store.stat('log/0'))])
    expect(await text(store.read('log/0'))).toBe(`${results.findIndex(Boolean)}`)
    expect(await paths(store, 'log')).toEqual(['log/0'])
  })

  test('shows a streamed file whole or not at all', async () => {
    const store = open()
    await store.put('t/a', bytes('old'))
    const failure = new Error('the source broke')
    async function* broken() {
      yield bytes('new')
      expect(await text(store.read('t/a'))).toBe('old')
      throw failure
    }
    await expect(store.put('t/a', broken())).rejects.toBe(failure)
    expect(await text(store.read('t/a'))).toBe('old')
    expect(await paths(store, 't')).toEqual(['t/a'])
  })

  test('keeps a large file that comes in pieces, and reads ranges of it side by side', async () => {
    const store = open()
    const whole = Buffer.from(Uint32Array.from({ length: 4.5 * 2 ** 20 }, (_, i) => i).buffer)
    async function* pieces() {
      for (let at = 0; at < whole.length; at += 3_000_001) yield whole.subarray(at, at + 3_000_001)
    }
    const info = await store.put('large', pieces())
    expect(await store.stat('large')).toEqual(like({ ...info, size: whole.length }))
    const ranges = [
      [3, 2 ** 30],
      [10, 20],
      [15, 5000],
      [9_000_000, 9_000_100],
      [whole.length - 1, whole.length + 1],
    ]
    const read = await Promise.all(ranges.map(([start, end]) => store.read('large', { start, end })))
    expect(read.map((part, i) => whole.subarray(...ranges[i]).equals(part))).toEqual(ranges.map(() => true))
  })

  test('shares no buffer with its callers', async () => {
    const store = open()
    const buffer = Buffer.alloc(2)
    async function* refilled() {
      for (const letter of 'ab') yield buffer.fill(letter)
    }
    await store.put('a', refilled())
    ;(await store.read('a')).fill(0)
    expect(await text(store.read('a'))).toBe('aabb')
  })

  test('does nothing once cancelled', async () => {
    const store = open()
    const info = await store.put('a', bytes('x'))
    const options = { signal: AbortSignal.abort() }
    const calls = [
      () => store.read('a', options),
      () => store.stat('a', options),
      () => collect(store.list('', options)),
      () => store.put('a', bytes('y'), options),
      () => store.create('b', bytes('y'), options),
      () => store.delete('a', options),
    ]
    for (const call of calls) await expect(call()).rejects.toMatchObject({ code: 'ABORTED' })
    expect(await collect(store.list(''))).toEqual([like(info)])
  })

  test('removes a folder only if it is empty, where folders outlive their files', async () => {
    const store: WithFolders = open()
    await store.put('a/b', bytes('x'))
    expect(await store.deleteFolder?.('a')).toBeFalsy()
    expect(await store.deleteFolder?.('a/b')).toBeFalsy()
    expect(await store.deleteFolder?.('nothing')).toBeFalsy()
    expect(await text(store.read('a/b'))).toBe('x')
    await store.delete('a/b')
    expect(await store.deleteFolder?.('a', { unchangedSince: Date.now() - 60_000 })).toBeFalsy()
    await store.deleteFolder?.('a')
    expect(await paths(store, '')).toEqual([])
  })

  test('lets a write succeed while its new folder is being removed', async () => {
    const store: WithFolders = open()
    for (let round = 0; round < 10; round++) {
      const putting = store.put(`${round}/file`, bytes('x'))
      for (let tries = 0; tries < 5; tries++) await store.deleteFolder?.(`${round}`)
      expect(await putting).toEqual(like(await store.stat(`${round}/file`)))
    }
  })

  test('refuses a path that leaves it', async () => {
    const store = open()
    for (const call of [() => store.read('../a'), () => store.put('a/../../b', bytes('x')), () => paths(store, '..')]) {
      await expect(call()).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
    }
  })
}
