import { execFile } from 'node:child_process'
import { chmodSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { tempFolder } from '@siltlake/testkit'
import { build } from 'esbuild'
import { write } from 'siltlake'
import { expect, test } from 'vitest'
import { useCloud } from './clouds.ts'

const contents = `
import { scan } from 'siltlake'
scan(process.argv[2], { where: 'id > 1' }).toArray().then((rows) => console.log(JSON.stringify(rows)))`

test.each([
  ['esm', 'app.mjs'],
  ['cjs', 'app.cjs'],
] as const)('a read bundled as %s runs from that one file, with a read-only home', async (format, name) => {
  const [folder, home] = [tempFolder(), tempFolder()]
  const outfile = join(folder, name)
  const stdin = { contents, resolveDir: import.meta.dirname }
  await build({ stdin, outfile, format, bundle: true, platform: 'node', logLevel: 'error' })
  // Root can write to a folder of any mode, but cannot make one below a file.
  if (process.getuid?.() === 0) writeFileSync(join(home, '.cache'), '')
  chmodSync(home, 0o555)
  for (const cloud of ['s3', 'azure', 'gcs'] as const) {
    const { location, env } = useCloud(cloud)
    await write(location, [{ id: 1 }, { id: 2 }])
    const options = { cwd: folder, env: { ...env, HOME: home } }
    const printed = await promisify(execFile)(process.execPath, [outfile, location], options)
    expect(printed).toEqual({ stdout: '[{"id":2}]\n', stderr: '' })
  }
  expect(readdirSync(folder)).toEqual([name])
  expect(readdirSync(home, { recursive: true }).filter((entry) => entry !== '.cache')).toEqual([])
})
