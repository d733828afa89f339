import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { workspace } from './helpers.ts'

test('changes reads a range until vacuum deletes its files', async () => {
  const { table, silt, json } = workspace({ 'a.csv': 'id\n1\n', 'b.csv': 'id\n2\n' })
  const dataFiles = () => readdirSync(table).filter((name) => name.endsWith('.parquet'))
  await json('write', 't', 'a.csv', '--property', 'delta.enableChangeDataFeed=true')
  const [old] = dataFiles()
  await json('write', 't', 'b.csv', '--mode', 'overwrite')
  expect(
    await json('changes', 't', '--from', '2000-01-01', '--to', '1', '--columns', '_change_type', '--where', 'id = 1'),
  ).toEqual([{ _change_type: 'insert' }, { _change_type: 'delete' }])
  expect((await silt(['changes', 't'])).code).toBe(2)

  const now = ['--retain-hours', '0', '--conf', 'spark.databricks.delta.retentionDurationCheck.enabled=false']
  expect(await silt(['vacuum', 't', '--retain-hours', '0'])).toMatchObject({ code: 1, stdout: '' })
  expect((await silt(['vacuum', 't', '--dry-run'])).stdout).toMatch(/0 files.*\nRetention .*built-in/)
  expect(await json('vacuum', 't', '--dry-run', ...now)).toMatchObject([{ path: old }])
  expect(dataFiles()).toContain(old)
  expect(await json('vacuum', 't', '--lite', ...now)).toMatchObject([{ retentionSource: 'retainHours' }])
  expect(dataFiles()).not.toContain(old)
  expect(await silt(['changes', 't', '--from', '0'])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('VACUUM'),
  })
})
