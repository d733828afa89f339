import { spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { tempFolder } from '@siltlake/testkit'
import { expect, test } from 'vitest'

const manifest = (name: string, more = {}) =>
  JSON.stringify({ name: `@siltlake/${name}`, exports: { '.': './index.js', './internal': './internal.js' }, ...more })

const SOUND = {
  'package.json': '{}',
  'packages/core/package.json': manifest('core', { peerDependencies: { 'apache-arrow': '*' } }),
  'packages/core/src/index.ts': "export type Arrow = typeof import('apache-arrow') // import 'node:fs'",
  'packages/config/package.json': manifest('config'),
  'packages/storage/package.json': manifest('storage', {
    imports: { '#platform': './src/platform/node.ts' },
    dependencies: { '@siltlake/core': '*' },
    peerDependencies: { 'apache-arrow': '*' },
  }),
  'packages/storage/src/index.ts': "export * from '@siltlake/core/internal'\nimport '#platform'",
  'packages/storage/src/platform/node.ts': "import 'node:fs'",
}

function check(files: Record<string, string>) {
  const root = tempFolder()
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
  const script = join(import.meta.dirname, '../scripts/check-imports.js')
  const { status, stderr } = spawnSync(process.execPath, [script, root], { encoding: 'utf8' })
  return { status, problems: stderr.split('\n').filter(Boolean) }
}

test('a sound workspace passes', () => {
  expect(check(SOUND)).toEqual({ status: 0, problems: [] })
})

test('each kind of fault fails the check', () => {
  const file = 'packages/storage/src/bad.ts'
  const result = check({
    ...SOUND,
    'packages/config/package.json': manifest('config', { dependencies: { '@siltlake/core': '*' } }),
    'packages/extra/package.json': manifest('extra'),
    [file]: `
      import type { Session } from '@siltlake/config'
      import '@siltlake/core/dist/json.js'
      export * from '../../core/src/index.ts'
      import './platform/node.ts'
      import '#missing'
      const later = () => [import('left-pad'), import('fs')]`,
  })
  expect(result).toEqual({
    status: 1,
    problems: [
      "packages/config/package.json: '@siltlake/core' is never imported",
      'packages/extra: has no row in scripts/check-imports.js',
      `${file}: '@siltlake/config' is not from an earlier row`,
      `${file}: '@siltlake/core/dist/json.js' is a deep import`,
      `${file}: '../../core/src/index.ts' reaches outside its package`,
      `${file}: './platform/node.ts' is Node code: import #platform`,
      `${file}: '#missing' is not in "imports"`,
      `${file}: 'left-pad' is not a declared dependency`,
      `${file}: 'fs' is a Node import outside src/platform/node`,
    ],
  })
})
