import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createSession } from '@siltlake/config'
import { deltaTable } from '@siltlake/log'
import { memoryStore } from '@siltlake/storage'
import { collect, tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'
import { expect, it, onTestFinished, vi } from 'vitest'
import { createQueryEngine } from '../../src/query/engine.ts'
import { failure } from '../lake.ts'
import { engine, resolverOf, rowsOf } from './engine.ts'

const resolve = resolverOf({})
const ENDLESS = 'range(1000000000000000)'

it('streams, and stops when the reader leaves', async () => {
  for await (const batch of (await engine.run(`SELECT id, pmod(id, 3) FROM ${ENDLESS}`, { resolve })).batches) {
    expect(batch.length).toBeGreaterThan(0)
    break
  }
})

it('reports a failure that comes after the first rows', async () => {
  const { batches } = await engine.run('SELECT id * 3000000000000 FROM range(4000000)', { resolve })
  let rows = 0
  const read = async () => {
    for await (const { length } of batches) rows += length
  }
  await expect(read()).rejects.toMatchObject({ condition: 'ARITHMETIC_OVERFLOW' })
  expect(rows).toBeGreaterThan(0)
})

it('cancels queries that run, call back or wait for a thread, and goes on', async () => {
  const controller = new AbortController()
  const queries = ['id % 7', 'hash(id)', 'id % 5', 'xxhash64(id)', 'id % 3'].map((value) =>
    rowsOf(`SELECT max(${value}) FROM ${ENDLESS}`, {}, { signal: controller.signal }).catch((error) => error.code),
  )
  setTimeout(() => controller.abort(), 150)
  expect(new Set(await Promise.all(queries))).toEqual(new Set(['ABORTED']))
  const answers = await Promise.all([1, 2, 3, 4, 5, 6].map((n) => rowsOf(`SELECT hex(id) FROM range(${n}, ${n + 1})`)))
  expect(answers.flat(2)).toEqual(['1', '2', '3', '4', '5', '6'])
})

it('keeps to the memory limit, and leaves no temporary file', async () => {
  const spill = tempFolder()
  vi.stubEnv('TMPDIR', spill)
  onTestFinished(() => void vi.unstubAllEnvs())
  const own = createQueryEngine()
  const t = deltaTable('t', { storage: memoryStore() })
  await write(t, [{ id: 1n }])
  const context = {
    resolve: resolverOf({ t }),
    config: createSession({ 'silt.memory.limit': '48m', 'silt.threads': 1 }),
  }
  const sorted = await own.run('SELECT r.id / 3, r.id / 7, r.id / -9 FROM range(2500000) r, t ORDER BY 3', context)
  expect((await sorted.batches[Symbol.asyncIterator]().next()).value.columns[0].values[0]).toBe(2499999 / 3)
  const files = readdirSync(spill, { recursive: true }).join()
  expect(files).toMatch(/duckdb_temp/)
  await sorted.close()
  const collected = own
    .run('SELECT size(collect_list(id)) FROM range(100000000)', context)
    .then(({ batches }) => collect(batches))
  await expect(collected).rejects.toMatchObject(failure('LIMIT_EXCEEDED', /silt.memory.limit/))
  const unread = await own.run('FROM t', context)
  await own.close()
  expect(readdirSync(spill)).toEqual([])
  await expect(unread.batches[Symbol.asyncIterator]().next()).rejects.toMatchObject({ code: 'ABORTED' })
})

it('lets a restricted query reach only what the resolver gives', async () => {
  const [t, file] = [tempFolder(), join(tempFolder(), 'notes.csv')]
  writeFileSync(file, 'a,b\n1,x\n')
  await write(t, [{ id: 1n }])
  const tables = { t, v: { view: `FROM read_csv('${file}')` } }
  expect(await rowsOf('FROM v', tables)).toEqual([['1', 'x']])
  const restricted = { restricted: true }
  for (const text of [
    'FROM v',
    `FROM read_text('${file}')`,
    `SELECT (SELECT count(*) FROM \`glob\`('${t}/*'))`,
    'FROM duckdb_settings()',
    "FROM query('SELECT 1')",
    "SELECT current_setting('temp_directory')",
    'SELECT current_query()',
    'SELECT silt_evaluate_0(1)',
    'SELECT `strlen(1), gcd`(1, 2)',
  ])
    await expect(rowsOf(text, tables, restricted), text).rejects.toMatchObject({ code: 'UNKNOWN_FUNCTION' })
  for (const text of [`FROM \`${file}\``, 'FROM information_schema.tables', 'FROM t, s2'])
    await expect(rowsOf(text, tables, restricted), text).rejects.toMatchObject({ code: 'TABLE_NOT_FOUND' })
  await expect(rowsOf('SELECT filename FROM t', tables, restricted)).rejects.toMatchObject({ code: 'COLUMN_NOT_FOUND' })
  expect(await rowsOf('SELECT gcd(t.id, r.id) FROM t, range(1) r', tables, restricted)).toEqual([['1']])
  expect(await engine.explain('FROM t', { resolve: resolverOf(tables), ...restricted })).toBe(
    't, version 0: reads 1 of 1 files',
  )
})
