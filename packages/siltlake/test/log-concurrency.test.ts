import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { HandLog, tempFolder } from '@siltlake/testkit'
import { deltaTable, describeTable, history, memoryStore, scan, type TableRef, write } from 'siltlake'
import { expect, test } from 'vitest'

const APPENDER = `
import { deltaTable, write } from 'siltlake'
const [location, writer] = process.argv.slice(1)
const table = deltaTable(location)
for (let n = 0; n < 50; n++) {
  const { warnings } = await write(table, [{ id: Number(writer) * 50 + n }])
  if (warnings.length > 0) throw new Error(warnings[0].message)
}`

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index)

async function ids(table: TableRef): Promise<number[]> {
  const rows = (await scan(table).toArray()) as { id: number }[]
  return rows.map(({ id }) => id).sort((a, b) => a - b)
}

test.each([
  ['exists', 1],
  ['does not exist yet', 0],
])(
  '8 processes append 50 times each to a table that %s, and every row is there once',
  async (_, earlier) => {
    const folder = tempFolder()
    if (earlier) await write(folder, [], { schema: 'id double' })
    const append = (writer: number) =>
      promisify(execFile)(process.execPath, ['--input-type=module', '-e', APPENDER, folder, `${writer}`], {
        cwd: import.meta.dirname,
      })
    await Promise.all(upTo(8).map(append))
    expect(new HandLog(folder).versions()).toEqual(upTo(400 + earlier))
    expect(await ids(folder)).toEqual(upTo(400))
    expect(await describeTable(folder)).toMatchObject({ numFiles: 400 })
  },
  600_000,
)

test('many writes and scans at once on one handle of a new table', async () => {
  const table = deltaTable('t', { storage: memoryStore() })
  await Promise.all(
    upTo(40).map(async (id) => {
      await write(table, [{ id }])
      expect(await ids(table)).toContain(id)
    }),
  )
  expect(await ids(table)).toEqual(upTo(40))
  expect(await history(table)).toHaveLength(40)
})

test.each([true, false])(
  'of two overwrites at once, the rows of only one remain (table exists: %s)',
  async (exists) => {
    const storage = memoryStore()
    const open = () => deltaTable('t', { storage })
    if (exists) await write(open(), [{ id: 9 }])
    const results = await Promise.allSettled([0, 1].map((id) => write(open(), [{ id }], { mode: 'overwrite' })))
    const versions = results.map((result) => (result.status === 'fulfilled' ? result.value.version : -1))
    for (const result of results)
      if (result.status === 'rejected') expect(result.reason).toMatchObject({ retryable: true })
    expect(await ids(open())).toEqual([versions.indexOf(Math.max(...versions))])
  },
)
