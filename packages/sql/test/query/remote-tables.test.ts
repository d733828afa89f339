import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cacheStatus, clearCache } from '@siltlake/log'
import { serveFolder, tempFolder } from '@siltlake/testkit'
import { expect, it } from 'vitest'
import { failure, lake } from '../lake.ts'

const ROWS = 20_000

/** The table `t` in a folder, and `r`, which is the same table over HTTP. */
async function site(settings = {}) {
  const [folder, directory] = [tempFolder(), tempFolder()]
  const web = await serveFolder(folder)
  const config = { 'silt.cache.directory': directory, ...settings }
  const { sql, session } = await lake(
    `CREATE TABLE t LOCATION '${folder}' TBLPROPERTIES (delta.enableDeletionVectors = true, delta.columnMapping.mode = 'name') AS
      SELECT id, sha2(CAST(id AS STRING), 256) AS wide, CAST(id % 100 AS TINYINT) AS tiny, CAST(id / 8 AS DECIMAL(20, 3)) AS exact,
        TIMESTAMP '2024-01-01 00:00:00' AS at, IF(id % 5 = 0, NULL, struct(id AS a, array(id, NULL) AS l)) AS s, map('k', id / 2) AS m
      FROM range(${ROWS});
    DELETE FROM t WHERE id % 1000 = 7;
    CREATE TABLE r LOCATION '${web.url}/'`,
    { config },
  )
  /** Expects of `r` what `t` gives, and sums the bytes of data that were asked for. */
  async function fetched(query: string): Promise<number> {
    web.requests = []
    expect(await sql(query)).toEqual(await sql(query.replaceAll(/\br\b/g, 't')))
    const ranges = web.requests.filter(({ method, url }) => method === 'GET' && url!.endsWith('.parquet'))
    const bounds = ranges.map(({ headers }) => headers.range!.match(/\d+/g)!.map(Number))
    return bounds.reduce((total, [first, last]) => total + last - first + 1, 0)
  }
  const copies = () =>
    readdirSync(directory, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.includes('.copy.'))
      .map((name) => join(directory, name))
  return { sql, session, config, fetched, copies }
}

const EVERY_COLUMN = 'SELECT * FROM r WHERE id % 500 IN (5, 7, 8) AND tiny < 50 ORDER BY id'

it('fetches only the columns that a query reads, once, and keeps every row number', async () => {
  const { sql, fetched, copies } = await site()
  expect(await fetched('SELECT count(*) FROM r')).toBe(2 ** 16)
  expect(await fetched('SELECT sum(id), min(tiny) FROM r')).toBeLessThan(ROWS * 12)
  expect(await sql('EXPLAIN SELECT wide FROM r')).toEqual([
    [expect.stringMatching(/cache has 0 B and lacks 1\.\d MiB/)],
  ])
  expect(await fetched('SELECT a.s, b.m FROM r a JOIN r b ON a.id = b.tiny AND b.id < 20 ORDER BY a.id')).toBeLessThan(
    ROWS * 48,
  )
  expect(await fetched(EVERY_COLUMN)).toBeGreaterThan(ROWS * 48)
  expect(await fetched(EVERY_COLUMN)).toBe(0)

  expect(copies()).toHaveLength(5)
  for (const path of copies()) {
    expect(statSync(path).mode & 0o077).toBe(0)
    writeFileSync(path, readFileSync(path).fill(1, 10, 5000 < statSync(path).size ? 5000 : 20))
  }
  expect(await fetched(EVERY_COLUMN)).toBe(0)
})

it('CACHE SELECT fetches the columns that it names, and gives no rows', async () => {
  const { sql, fetched, config } = await site()
  expect(await sql('CACHE SELECT id, wide FROM r WHERE id < 0')).toEqual([])
  expect((await cacheStatus({ config }))!.entries).toBe(0)
  await sql('CACHE SELECT id, wide FROM r WHERE id > 10')
  expect(await fetched('SELECT max(wide) FROM r')).toBe(0)
  expect(await fetched('SELECT sum(exact) FROM r')).toBeGreaterThan(0)
  await sql('CACHE SELECT * FROM t')
  await expect(sql('CACHE SELECT missing FROM r')).rejects.toThrow('missing')
  await expect(sql('CACHE TABLE r')).rejects.toMatchObject(failure('UNSUPPORTED_FEATURE', 'CACHE SELECT'))
})

it('a query outlives the clearing of the cache, and runs with one that is too small', async () => {
  const { sql, session, config, fetched } = await site()
  await sql('CACHE SELECT id, wide FROM r')
  const repeated = Array.from({ length: 8 }, () => "SELECT id FROM r WHERE wide > ''").join(' UNION ALL ')
  const result = await session.execute(repeated)
  await clearCache({ config })
  expect((await result.toArray()).length).toBe(8 * (ROWS - 20))

  await sql('SET silt.cache.maxSize = 64k')
  expect(await fetched(EVERY_COLUMN)).toBeGreaterThan(ROWS * 64)
  expect((await cacheStatus({ config }))!.bytes).toBeLessThanOrEqual(2 ** 16)
})

it('refuses a URL that holds a secret, and does not show it', async () => {
  const [{ sql }, web] = [await lake(), await serveFolder(tempFolder())]
  for (const text of [
    `SELECT * FROM delta.\`${web.url}/t?sig=hunter2\``,
    `CREATE VIEW v AS SELECT * FROM csv.\`${web.url}/in.csv?sig=hunter2\``,
    `CREATE TABLE r LOCATION '${web.url.replace('//', '//user:hunter2@')}/t'`,
  ])
    await expect(sql(text)).rejects.toMatchObject(failure('INVALID_ARGUMENT', /^(?!.*hunter2).*password or a query/s))
  expect(web.requests).toEqual([])
})
