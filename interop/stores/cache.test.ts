import { tempFolder } from '@siltlake/testkit'
import { cacheStatus, deltaTable, scan, write } from 'siltlake'
import { expect, test } from 'vitest'
import { CLOUDS, useCloud, useProxy } from './clouds.ts'

const rowsFrom = (first: number) => Array.from({ length: 10 }, (_, at) => ({ id: first + at + 0.5 }))

test.each(CLOUDS)('%s: a warm scan fetches no data, until the file is overwritten', async (cloud) => {
  const { proxy, location, folder, open } = await useProxy(cloud)
  const config = { 'silt.cache.directory': tempFolder(), 'spark.sql.parquet.compression.codec': 'uncompressed' }
  const table = (name = 't') => deltaTable(`${location}/${name}`, { config })
  const fileOf = async (name: string) => {
    for await (const { path } of (await table(name).snapshot()).files()) return `${folder}/${name}/${path}`
    throw new Error('The table has no file')
  }
  const downloads = () =>
    proxy.requests.splice(0).filter((line) => /^GET .*\.parquet($|.*(GetObject|alt=media))/.test(line)).length
  await write(table(), rowsFrom(0))
  await write(table('other'), rowsFrom(100))

  for (const expected of [1, 0]) {
    expect(await scan(table()).toArray()).toEqual(rowsFrom(0))
    expect(downloads()).toBe(expected)
  }
  await open().put(await fileOf('t'), await open().read(await fileOf('other')))
  expect(await scan(table()).toArray()).toEqual(rowsFrom(100))

  // The same bucket name at another endpoint is another bucket.
  useCloud(cloud)
  await scan(table()).toArray()
  expect(await cacheStatus({ config })).toMatchObject({ hits: 1, misses: 3 })
})
