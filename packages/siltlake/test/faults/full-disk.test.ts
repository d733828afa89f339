import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { tempFolder } from '@siltlake/testkit'
import { checkpoint, clone, scan, write } from 'siltlake'
import { expect, test } from 'vitest'
import { expectNoDamage } from './lake.ts'

const noise = (bytes: number) => randomBytes(bytes).toString('base64')

test.skipIf(process.platform === 'win32')(
  'a file that the system cuts short is an error, and leaves nothing',
  async () => {
    const folder = tempFolder()
    const location = join(folder, 't')
    const rows = Array.from({ length: 200 }, (_, id) => ({ id, text: noise(1000) }))
    await write(location, rows.slice(0, 100), { properties: { 'delta.checkpointInterval': 2, note: noise(100_000) } })
    await write(location, rows.slice(100))
    const files = () => readdirSync(location, { recursive: true, encoding: 'utf8' }).sort()
    const before = files()

    // The shell counts in blocks of 512 bytes.
    const command = [
      '-c',
      'ulimit -f 128 && exec "$@"',
      'sh',
      process.execPath,
      join(import.meta.dirname, 'full-disk-process.js'),
    ]
    const { stdout } = await promisify(execFile)('sh', [...command, location])
    const { 'a small append': landed, ...failed } = JSON.parse(stdout)
    expect(Object.keys(failed)).toHaveLength(7)
    for (const [step, outcome] of Object.entries(failed))
      expect(outcome, step).toMatch(/^DeltaError STORAGE_FAILED: .*EFBIG/)
    expect(landed).toBe('landed CHECKSUM_FAILED,CHECKPOINT_FAILED')
    expect(files().filter((name) => !before.includes(name))).toEqual([
      expect.stringMatching(/0002\.json$/),
      expect.stringMatching(/^part-.*parquet$/),
    ])

    expect(await checkpoint(location)).toMatchObject({ version: 2, written: true })
    await clone(location, join(folder, 'copy'))
    const copied = await scan(join(folder, 'copy')).toArray()
    expect(copied.sort((a, b) => Number(a.id) - Number(b.id))).toEqual([{ id: -1, text: 'fits' }, ...rows])
    await expectNoDamage(location)
  },
)
