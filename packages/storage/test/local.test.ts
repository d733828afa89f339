import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import fs from 'node:fs/promises'
import { syncBuiltinESMExports } from 'node:module'
import { join, relative } from 'node:path'
import { localStore } from '@siltlake/storage'
import { collect, tempFolder } from '@siltlake/testkit'
import { afterEach, expect, test, vi } from 'vitest'

const DATA = Uint8Array.of(1, 2, 3)

afterEach(() => {
  vi.restoreAllMocks()
  syncBuiltinESMExports()
})

/** Records syncs, links and renames as they finish. */
function recordDisk(root: string): string[] {
  const steps: string[] = []
  const short = (path: unknown) => relative(root, String(path)).replace(/\.[\w-]+\.tmp$/, 'temporary') || '.'
  const { open, link, rename } = fs
  vi.spyOn(fs, 'open').mockImplementation(async (path, flags) => {
    const handle = await open(path, flags)
    const sync = handle.sync.bind(handle)
    handle.sync = () => sync().then(() => void steps.push(`sync ${short(path)}`))
    return handle
  })
  for (const [name, real] of [['link', link] as const, ['rename', rename] as const]) {
    vi.spyOn(fs, name).mockImplementation((from, to) => {
      steps.push(`${name} ${short(to)}`)
      return real(from, to)
    })
  }
  syncBuiltinESMExports()
  return steps
}

function failLinks(code: string): void {
  vi.spyOn(fs, 'link').mockRejectedValue(Object.assign(new Error(code), { code }))
  syncBuiltinESMExports()
}

test.skipIf(process.platform === 'win32')('a file is synced, then named, and then its folder is synced', async () => {
  const root = tempFolder()
  const steps = recordDisk(root)
  await localStore(root).create('t/log/0', DATA)
  expect(steps.splice(0)).toEqual(['sync t', 'sync .', 'sync t/log/temporary', 'link t/log/0', 'sync t/log'])
  await localStore(root).put('t/data', DATA)
  expect(steps).toEqual(['sync t/temporary', 'rename t/data', 'sync t'])
})

test('a file system without hard links is refused, and left clean', async () => {
  const root = tempFolder()
  failLinks('EPERM')
  await expect(localStore(root).create('0', DATA)).rejects.toMatchObject({
    code: 'UNSUPPORTED_STORE',
    retryable: false,
  })
  expect(readdirSync(root)).toEqual([])
})

test('only a failure before the file could have its name says that nothing happened', async () => {
  const root = tempFolder()
  writeFileSync(join(root, 'file'), '')
  const store = localStore(root)
  await expect(store.create('file/0', DATA)).rejects.toMatchObject({ code: 'STORAGE_FAILED', retryable: false })
  failLinks('EIO')
  await expect(store.create('0', DATA)).rejects.toMatchObject({ code: 'STORAGE_FAILED', retryable: true })
})

test("Spark's checksum of a file goes when the file is replaced or deleted", async () => {
  const root = tempFolder()
  mkdirSync(join(root, 't'))
  for (const name of ['a', 'b', '.a.crc', '.b.crc']) writeFileSync(join(root, 't', name), 'x')
  await localStore(root).put('t/a', DATA)
  await localStore(root).delete('t/b')
  expect(readdirSync(join(root, 't'))).toEqual(['a'])
})

test('a file larger than one sync is written whole', async () => {
  const root = tempFolder()
  async function* parts() {
    for (let part = 0; part < 5; part++) yield new Uint8Array(2 ** 22).fill(part)
  }
  expect(await localStore(root).put('big', parts())).toMatchObject({ size: 5 * 2 ** 22 })
  expect(await localStore(root).read('big', { start: 2 ** 24 - 1, end: 2 ** 24 + 1 })).toEqual(Uint8Array.of(3, 4))
})

test('marks links, leaves out broken ones, and never removes a folder through one', async () => {
  const folder = tempFolder()
  const store = localStore(folder)
  const file = await store.put('file', DATA)
  mkdirSync(join(folder, 'folder'))
  const links = { 'to-file': 'file', 'to-folder': 'folder', broken: 'nothing', loop: 'loop' }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name))
  expect(await store.deleteFolder('to-folder')).toBe(false)
  expect(await collect(store.list(''))).toEqual([
    file,
    { kind: 'folder', path: 'folder' },
    { ...file, path: 'to-file', link: true },
    { kind: 'folder', path: 'to-folder', link: true },
  ])
})
