import { clone, joinStreams, loadFiles, scan, streamTable, writeStream } from 'siltlake'
import { expect, test } from 'vitest'
import { useCloud } from './clouds.ts'

const ids = async (table: string) => (await scan(table).toArray()).map(({ id }) => Number(id)).sort((a, b) => a - b)
const range = (length: number) => Array.from({ length }, (_, id) => id)

test('racing loaders and streams keep their checkpoints on S3, and go on into deep clones', async () => {
  const { location, folder, open } = useCloud('s3')
  const store = open()
  const drop = (id: number) => store.put(`${folder}/in/part=a b é/${id}+.csv`, Buffer.from(`id\n${id}\n`))
  const load = (table: string, maxFilesPerBatch = 1) =>
    loadFiles(`${location}/${table}`, `${location}/in`, { maxFilesPerBatch })
  function pair(table: string, maxFilesPerBatch = 10) {
    const side = streamTable(`${location}/raw`, { from: 0, columns: ['id'], maxFilesPerBatch })
    const options = { checkpoint: `${location}/${table}/_silt/pairs`, trigger: 'availableNow' } as const
    return writeStream(`${location}/${table}`, joinStreams(side, side, { on: 'l.id = r.id' }), options)
  }

  // Enough batches for the loader to write a summary.
  await Promise.all(range(18).map(drop))
  await Promise.all([load('raw'), load('raw')])
  expect(await load('raw')).toMatchObject({ committed: false, warnings: [] })
  await Promise.all([pair('pairs', 7), pair('pairs')])

  for (const table of ['raw', 'pairs']) await clone(`${location}/${table}`, `${location}/${table}-clone`)
  await drop(18)
  for (const table of ['raw', 'raw-clone']) await load(table)
  await pair('pairs-clone')
  for (const table of ['raw', 'raw-clone', 'pairs-clone']) expect(await ids(`${location}/${table}`)).toEqual(range(19))
  expect(await ids(`${location}/pairs`)).toEqual(range(18))
})
