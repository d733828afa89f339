import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { tempFolder } from '@siltlake/testkit'
import { expect, inject, test } from 'vitest'
import { ROOT } from '../examples.ts'
import { manifestOf, npmInstall, run } from './tools.ts'

// The clone that npm builds has the sources of this checkout, so it can take most of its build from here.
process.env.TURBO_CACHE_DIR = join(ROOT, '.turbo/cache')

test('the root, which a git install gives, depends on what the command does', () => {
  expect(manifestOf('.').dependencies).toEqual(manifestOf('apps/cli').dependencies)
})

test.each([
  { from: 'its tarball', source: inject('tarballs')['@siltlake/cli'] },
  { from: 'a git URL', source: `git+${pathToFileURL(ROOT).href}` },
])('silt installs from $from, and runs the demo and a query', ({ source }) => {
  const folder = tempFolder()
  writeFileSync(join(folder, 'package.json'), '{}')
  npmInstall(folder, source)
  const silt = (...args: string[]) => run(folder, join(folder, 'node_modules/.bin/silt'), ...args)
  expect(silt('demo')).toContain('Now try a file of your own')
  // Enough rows to start the worker threads.
  writeFileSync(join(folder, 'ids.csv'), ['id', ...Array.from({ length: 500_000 }, (_, id) => id)].join('\n'))
  silt('write', './ids', 'ids.csv')
  expect(silt('sql', 'SELECT max(id) AS last FROM delta.`./ids`', '--format', 'csv')).toBe('last\n499999\n')
})
