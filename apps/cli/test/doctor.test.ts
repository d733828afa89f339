import { execFileSync } from 'node:child_process'
import { readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { deltaTable } from '@siltlake/log'
import { write } from '@siltlake/write'
import { expect, test } from 'vitest'
import { workspace } from './helpers.ts'

const MAIN = join(import.meta.dirname, '../dist/main.js')

test('the commands that doctor prints mend what it finds, whatever the table is called', async () => {
  const { table: folder, silt } = workspace()
  const table = deltaTable(join(folder, "it's a $HOME; *"))
  const properties = { 'delta.enableDeletionVectors': true }
  await write(table, [{ id: 0 }, { id: 1 }, { id: 1 }, { id: 1 }, { id: 1 }], { properties })
  await write(table, [], { mode: 'overwrite', replaceWhere: 'id = 1' })
  for (let id = 2; id < 24; id++) await write(table, [{ id }])
  const log = join(table.location, '_delta_log')
  for (const name of readdirSync(log)) if (name.endsWith('.parquet')) rmSync(join(log, name))
  writeFileSync(join(table.location, 'litter.parquet'), 'x')
  utimesSync(join(table.location, 'litter.parquet'), 0, 0)

  const { code, stdout } = await silt(['doctor', table.location])
  expect(code).toBe(0)
  expect(stdout).toMatch(/File sizes +< 16 KiB │█{30} 23\n/)
  const commands = [...stdout.matchAll(/^ +\$ (.*)$/gm)].map(([, command]) => command)
  expect(commands.map((command) => command.split(' ')[1]).join()).toBe('checkpoint,checkpoint,optimize,optimize,vacuum')
  const script = ['silt() { "$NODE" "$MAIN" "$@"; }', ...new Set(commands)].join('\n')
  execFileSync('sh', ['-ec', script], { env: { ...process.env, NODE: process.execPath, MAIN } })
  expect((await silt(['doctor', table.location])).stdout).toMatch(/Rows +23\n[^]*Nothing to mend/)
}, 60_000)

test('damage exits with 1 in every format', async () => {
  const { table, silt } = workspace()
  await write(table, [{ id: 1 }])
  const [file] = readdirSync(table).filter((name) => name.endsWith('.parquet'))
  rmSync(join(table, file))
  for (const format of ['table', 'json', 'jsonl', 'csv', 'arrow', 'parquet']) {
    const { code, stdout, stderr } = await silt(['doctor', 't', '--format', format])
    expect([format, code, stderr]).toEqual([format, 1, ''])
    expect(stdout).toContain(format === 'parquet' ? 'PAR1' : file)
    if (format === 'json')
      expect(JSON.parse(stdout)).toMatchObject([{ severity: 'damage', code: 'MISSING_DATA_FILES', command: null }])
  }
}, 60_000)
