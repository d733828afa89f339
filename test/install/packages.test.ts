// Each package is the one dependency of an empty project. pnpm hoists nothing, so an undeclared import fails.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { publint } from 'publint'
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest'
import { examples, packages, ROOT, runExample } from '../examples.ts'
import { manifestOf, pnpm, run } from './tools.ts'

const tarballs: Record<string, string> = inject('tarballs')
const home = mkdtempSync(join(tmpdir(), 'siltlake-consumers-'))
const projectOf = ({ folder }) => join(home, folder)
const writeJson = (folder: string, name: string, value: object) =>
  writeFileSync(join(folder, name), JSON.stringify(value))

beforeAll(() => {
  for (const each of packages) {
    mkdirSync(projectOf(each), { recursive: true })
    // npm installs a required peer by itself.
    const peers =
      'apache-arrow' in (each.peerDependencies ?? {}) ? { 'apache-arrow': each.peerDependencies['apache-arrow'] } : {}
    const dependencies = { [each.name]: `file:${tarballs[each.name]}`, ...peers }
    writeJson(projectOf(each), 'package.json', {
      name: each.folder.replace('packages/', 'uses-'),
      type: 'module',
      dependencies,
    })
  }
  const overrides = Object.fromEntries(Object.entries(tarballs).map(([name, file]) => [name, `file:${file}`]))
  writeJson(home, 'package.json', {
    devDependencies: { '@types/node': manifestOf('.').devDependencies['@types/node'] },
  })
  writeJson(home, 'pnpm-workspace.yaml', { packages: ['packages/*'], overrides, hoist: false })
  pnpm(home, 'install', '--no-frozen-lockfile', '--prefer-offline', '--ignore-scripts')
})
afterAll(() => rmSync(home, { recursive: true }))

describe.each(packages)('$name', (own) => {
  test('runs its README example', () => {
    const example = examples.find(({ page }) => page === `${own.folder}/README.md`)!
    const { status, stderr, promised, printed } = runExample(example, projectOf(own))
    expect(status, stderr).toBe(0)
    expect(printed).toEqual(promised)
  })
})

test.each(Object.keys(tarballs))('%s passes publint', async (name) => {
  const { messages } = await publint({
    pack: { tarball: new Uint8Array(readFileSync(tarballs[name])).buffer },
    level: 'warning',
  })
  expect(messages).toEqual([])
})

test('only sql and what lies above it bring DuckDB, and no package brings a cloud SDK', () => {
  const projects = JSON.parse(pnpm(home, 'list', '--recursive', '--depth', 'Infinity', '--json'))
  const bringing = (pattern: RegExp) =>
    projects.filter((project) => pattern.test(JSON.stringify(project.dependencies))).map(({ name }) => name)
  expect(bringing(/"@duckdb\//).sort()).toEqual(['uses-endpoint', 'uses-sql'])
  expect(bringing(/"@(aws-sdk|azure|google-cloud)\//)).toEqual([])
})

test("every package's declarations pass a consumer's strict compiler", () => {
  for (const each of packages) writeFileSync(join(projectOf(each), 'use.ts'), `export * as all from '${each.name}'\n`)
  const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', target: 'es2022', types: ['node'] }
  writeJson(home, 'tsconfig.json', { compilerOptions, include: ['packages/*/use.ts'] })
  expect(run(home, join(ROOT, 'node_modules/.bin/tsc'), '--project', '.')).toBe('')
})
