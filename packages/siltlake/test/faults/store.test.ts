// Every call that an operation makes to its store goes wrong in turn. 24 rounds give each call each fault,
// on each kind of table.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { ROUNDS, tempFolder, watchStore } from '@siltlake/testkit'
import { DeltaError, deltaTable, scan, type Store, syncIceberg, write } from 'siltlake'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { expectInStep } from '../../../iceberg/test/reader.ts'
import { contentOf, expectNoDamage, type Image, imageOf, RIVAL_ID, storeFrom } from './lake.ts'
import { LAST, makeTable, type Operation, OPERATIONS, rowsOf, TABLES } from './operations.ts'
import { type Fault, FAULTS, faultyStore } from './store-faults.ts'

beforeAll(() => {
  vi.useFakeTimers({ toFake: ['Date'] })
  // The pauses between a commit's attempts.
  const wait = setTimeout
  vi.stubGlobal('setTimeout', (wake: () => void) => wait(wake))
})
afterAll(() => void vi.useRealTimers().unstubAllGlobals())

/** Runs the operation undisturbed, to learn its calls and its result. */
async function rehearse(operation: Operation, properties: object) {
  const url = pathToFileURL(tempFolder() + '/').href
  const storage = watchStore(await storeFrom([], url))
  await makeTable(storage, properties, operation.days ?? 0)
  const { target = 't' } = operation
  const feedFrom = 'delta.enableChangeDataFeed' in properties && target === 't' ? LAST : undefined
  const read = (store: Store) => contentOf(store, target, feedFrom)
  const [image, before] = [await imageOf(storage), (await read(storage)).own]
  storage.reset()
  await operation.run(deltaTable('t', { storage }), {}, storage)
  const calls = storage.calls.length
  const kept = new Set((await imageOf(storage)).map(({ info }) => info.path))
  const deleted = image.map(({ info }) => info.path).filter((path) => !kept.has(path))
  expect(deleted.length > 0).toBe(operation.days !== undefined)
  const iceberg = 'delta.universalFormat.enabledFormats' in properties
  return { ...operation, target, url, image, calls, read, before, after: (await read(storage)).own, deleted, iceberg }
}

/** Puts the store's files where its URL says that they are, for a reader that shares no code with the writer. */
async function expectIcebergInStep(storage: Store, path: string) {
  await syncIceberg(deltaTable(path, { storage }))
  const root = fileURLToPath(storage.url)
  rmSync(join(root, path), { recursive: true, force: true })
  for (const { info, bytes } of await imageOf(storage, path)) {
    mkdirSync(dirname(join(root, info.path)), { recursive: true })
    writeFileSync(join(root, info.path), bytes)
  }
  await expectInStep(join(root, path))
}

/** New files that no version has. */
async function strayFiles(storage: Store, image: Image) {
  const known = new Set(image.map(({ info }) => info.path))
  for await (const { path } of (await deltaTable('t', { storage }).snapshot()).files()) known.add(`t/${path}`)
  const paths = (await imageOf(storage)).map(({ info }) => info.path)
  return paths.filter((path) => !known.has(path) && !/\/(_delta_log|metadata)\//.test(path))
}

async function trial(plan: Awaited<ReturnType<typeof rehearse>>, fault: Fault, at: number) {
  const inner = await storeFrom(plan.image, plan.url)
  const fresh = (path: string) => deltaTable(path, { storage: inner })
  let rivals = 0
  const faulty = faultyStore(inner, fault, at, () => write(fresh('t'), rowsOf(RIVAL_ID)).then(() => rivals++))
  const { storage } = faulty
  const table = deltaTable('t', { storage })
  const error = await plan.run(table, { signal: faulty.signal }, storage).then(
    () => undefined,
    (thrown: DeltaError) => thrown,
  )
  const struck = faulty.struck()
  try {
    if (error) {
      expect(error).toBeInstanceOf(DeltaError)
      expect(error.code).toMatch(
        fault === 'delay' ? /^CONCURRENT_/ : fault === 'cancel' ? /^ABORTED$/ : /^(STORAGE_FAILED|COMMIT_UNKNOWN)$/,
      )
    }
    const outcomes = !error ? [plan.after] : error.code === 'COMMIT_UNKNOWN' ? [plan.before, plan.after] : [plan.before]
    // A clone keeps its copies for the next run.
    if (error && !/outage|late|delay/.test(fault) && plan.target !== 'copy')
      expect(await strayFiles(inner, plan.image)).toEqual([])
    await faulty.arrive()
    expect(outcomes).toContainEqual((await plan.read(inner)).own)

    // The same handle goes on, with whatever it has kept of the failure.
    faulty.mend()
    await plan.run(table, {}, storage)
    const final = await plan.read(inner)
    expect(final.own).toEqual(plan.after)
    if (!plan.replaces && plan.target !== 'new') expect(final.rivals).toBe(rivals)
    for (const path of plan.deleted) expect(await inner.stat(path), path).toBeUndefined()
    expect(await scan(fresh('t'), { version: LAST }).toArray()).toHaveLength(5)
    await expectNoDamage(fresh(plan.target))
    if (plan.iceberg && plan.target !== 'new' && struck?.path.includes('/metadata'))
      await expectIcebergInStep(inner, plan.target)
  } catch (cause) {
    const where = `${fault} at call ${at} (${struck?.method} ${struck?.path})`
    throw new Error(`${where}, which gave ${error?.message ?? 'no error'}`, { cause })
  }
}

const kinds = Object.entries(TABLES)
const rounds = Array.from({ length: Math.min(ROUNDS, FAULTS.length * kinds.length) }, (_, round) => round)
const cases = rounds.flatMap((round) =>
  Object.entries(OPERATIONS).map(([name, operation], index) => {
    const [kind, properties] = kinds[(index + round) % kinds.length]
    return { name, operation, kind, properties, round }
  }),
)

test.each(cases)(
  '$name leaves the old version or the new, and a retry adds nothing twice: $kind, round $round',
  async ({ operation, properties, round }) => {
    const plan = await rehearse(operation, properties)
    for (let at = 0; at < plan.calls; at++) await trial(plan, FAULTS[(at + round) % FAULTS.length], at)
  },
)
