// A store in memory that can be copied with its files' times, and what a reader sees of a table in it.
import { collect } from '@siltlake/testkit'
import { changes, deltaTable, doctor, type FileInfo, memoryStore, scan, type Store } from 'siltlake'
import { expect, vi } from 'vitest'

export type Image = { info: FileInfo; bytes: Uint8Array }[]

export async function imageOf(store: Store, folder = ''): Promise<Image> {
  const image: Image = []
  for (const info of await collect(store.list(folder))) {
    if (info.kind === 'file') image.push({ info, bytes: await store.read(info.path) })
    else image.push(...(await imageOf(store, info.path)))
  }
  return image
}

/** Needs a fake `Date`. */
export async function storeFrom(image: Image, url: string): Promise<Required<Store>> {
  const [store, now] = [{ ...memoryStore(), url }, Date.now()]
  for (const { info, bytes } of image) {
    vi.setSystemTime(info.modifiedAt)
    await store.put(info.path, bytes)
  }
  vi.setSystemTime(now)
  return store
}

export const RIVAL_ID = 1000

const asText = (rows: object[]) => rows.map((row) => Object.values(row).join()).sort()

/** The rows of a table, and its change feed from a version on, apart from what a rival has appended. */
export async function contentOf(storage: Store, path: string, feedFrom?: number) {
  const table = deltaTable(path, { storage })
  const snapshot = await table.snapshot().catch((error) => {
    if (error.code !== 'TABLE_NOT_FOUND') throw error
  })
  if (!snapshot) return { rivals: 0, own: undefined }
  const rows = await scan(snapshot).toArray()
  const feed =
    feedFrom === undefined || feedFrom > snapshot.version
      ? []
      : await changes(table, { from: feedFrom, columns: 'id, n, _change_type', where: `id < ${RIVAL_ID}` }).toArray()
  const own = rows.filter(({ id }) => id !== RIVAL_ID)
  return { rivals: rows.length - own.length, own: { rows: asText(own), feed: asText(feed) } }
}

export async function expectNoDamage(table: Parameters<typeof doctor>[0]) {
  const { findings } = await doctor(table)
  expect(findings.filter(({ severity, code }) => severity === 'damage' || /^UNREADABLE|GAP/.test(code))).toEqual([])
}
