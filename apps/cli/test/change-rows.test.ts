import { scan } from 'siltlake'
import { expect, test } from 'vitest'
import { workspace } from './helpers.ts'

const files = {
  'a.csv': 'id,code,at\n1,007,1\n2,008,1\n3,009,1\n',
  'b.csv': 'id,code,at,more\n2,10,3,x\n2,11,2,y\n4,12,1,z\n',
}

async function rowsOf(table: string): Promise<string[]> {
  return (await scan(table).toArray()).map((row) => Object.values(row).join()).sort()
}

test('merge creates a table and upserts into it', async () => {
  const { json, table } = workspace(files)
  expect(await json('merge', 't', 'a.csv', '--on', 'id')).toMatchObject([{ version: 0, numTargetRowsInserted: 3 }])
  const flags = ['--on', 'id', '--latest-by', 'at', '--merge-schema', '--delete-missing', '--retries', '2']
  expect(await json('merge', 't', 'b.csv', ...flags, '--dry-run')).toMatchObject([
    { committed: false, numTargetRowsDeleted: 2 },
  ])
  await json('merge', 't', 'b.csv', ...flags)
  expect(await rowsOf(table)).toEqual(['2,10,3,x', '4,12,1,z'])
})

test('update and delete', async () => {
  const { json, silt, table } = workspace(files)
  await json('write', 't', 'a.csv')
  const set = ['--set', "code=if(id = 2, 'a=b', code)", '--set', 'at = at + 1']
  expect(await json('update', 't', ...set, '--where', 'id > 1')).toMatchObject([{ numUpdatedRows: 2 }])
  expect(await json('delete', 't', '--dry-run')).toMatchObject([{ committed: false, numDeletedRows: 3 }])
  expect(await json('delete', 't', '--where', 'id = 3')).toMatchObject([{ version: 2, numDeletedRows: 1 }])
  expect(await silt(['update', 't', '--set', 'at=1', '--set', 'at=2'])).toMatchObject({ code: 2 })
  expect(await silt(['delete', 't', '--where', ''])).toMatchObject({ code: 1 })
  expect(await rowsOf(table)).toEqual(['1,007,1', '2,a=b,2'])
})
