import { tableFromArrays, tableFromJSON, tableToIPC } from 'apache-arrow'
import { expect, test } from 'vitest'
import { fakeSpark, sparkError } from '../../../packages/spark/test/server.ts'
import { workspace } from './helpers.ts'

const history = (version: number) => ({ rows: tableFromArrays({ version: BigInt64Array.of(BigInt(version)) }) })

test('optimize sends its flags as one statement, with names as names and sizes as bytes', async () => {
  const files = (totalFiles: number) => ({ totalFiles, totalSize: totalFiles * 10 })
  const rows = tableFromJSON([{ metrics: { filesAdded: files(1), filesRemoved: files(3) } }])
  const server = await fakeSpark({ answer: () => ({ rows, version: 4 }) })
  const { json, silt, table } = workspace()
  const flags = ['--where', "p = 'a' -- b", '--zorder-by', 'a.b,`c``) d`', '--target-size', '1m']
  expect(await json('optimize', './t`x', ...flags, '--engine', server.url)).toMatchObject([
    { version: 4, committed: true, numAddedFiles: 1, numRemovedFiles: 3 },
  ])
  expect(server.settings.get('spark.databricks.delta.optimize.maxFileSize')).toBe('1048576')

  const extra = await silt(['optimize', './t', '--where', 'true) ZORDER BY (a', '--engine', server.url])
  expect([extra.code, extra.stderr]).toEqual([1, expect.stringContaining('Syntax error')])
  expect(server.texts()).toEqual([
    `OPTIMIZE delta.\`file:${table}\`\`x\` WHERE (p = 'a') ZORDER BY (\`a\`.\`b\`, \`c\`\`) d\`)`,
  ])
})

test('merge sends the file as data, and runs again only after a conflict', async () => {
  let conflicts = 1
  const server = await fakeSpark({
    answer(sql) {
      if (sql.startsWith('DESCRIBE')) return history(1)
      if (conflicts-- > 0) throw sparkError('DELTA_CONCURRENT_APPEND', 'Files were added', '2D521')
      return { version: 1 }
    },
  })
  const { json } = workspace({ 'a.csv': "id,name\n1,x'); DROP TABLE t\n" })
  await json('write', './t', 'a.csv')
  const merged = await json('merge', './t', 'a.csv', '--on', 'id', '--retries', '1', '--engine', server.url)
  expect(merged).toEqual([{ version: 1, committed: true }])
  expect(server.texts().map((sql) => sql.split(' ')[0])).toEqual(['MERGE', 'MERGE', 'DESCRIBE'])
  expect(server.texts().join()).not.toContain('DROP')
  expect([...server.views.values()].map((view) => view.get(0)!.name)).toEqual(["x'); DROP TABLE t"])
})

test('merge refuses rows past its limit before any is sent', async () => {
  const server = await fakeSpark()
  const { silt } = workspace()
  const input = tableToIPC(tableFromArrays({ id: new Int8Array(4_000_000) }))
  const { code, stderr } = await silt(['merge', './t', '-', '--on', 'id', '--engine', server.url], { input })
  expect([code, stderr, server.views.size]).toEqual([1, expect.stringContaining('At most 64 MiB'), 0])
})

test('no error shows the token', async () => {
  const { url } = await fakeSpark({ token: 'right' })
  const { silt } = workspace()
  const engine = `--engine=${url}/;token=s3cr3t`
  const runs = await Promise.all([
    silt(['vacuum', './t', engine]),
    silt(['read', './t', engine]),
    silt(['optimize', './t', '--dry-run', engine]),
  ])
  expect(runs.map(({ code }) => code)).toEqual([1, 2, 2])
  expect(runs.map(({ stderr }) => stderr).join()).not.toContain('s3cr3t')
})
