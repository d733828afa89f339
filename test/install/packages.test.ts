// Each package is the one dependency of an empty project. pnpm hoists nothing, so an undeclared import fails.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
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

/** Every package that is linked in a `node_modules` folder, with theirs in turn. pnpm puts those beside each package. */
function installed(folder: string, found = new Map<string, string>()) {
  const names = readdirSync(folder)
    .filter((name) => !name.startsWith('.'))
    .flatMap((name) => (name.startsWith('@') ? readdirSync(join(folder, name)).map((part) => `${name}/${part}`) : name))
  for (const name of names) {
    const place = realpathSync(join(folder, name))
    if (!found.has(place)) installed(place.slice(0, -name.length), found.set(place, name))
  }
  return [...found.values()]
}

test('only sql and what lies above it bring DuckDB, and no package brings a cloud SDK', () => {
  const bringing = (pattern: RegExp) =>
    packages
      .filter((each) => installed(join(projectOf(each), 'node_modules')).some((name) => pattern.test(name)))
      .map(({ name }) => name)
  expect(bringing(/^@duckdb\//)).toEqual(['@siltlake/endpoint', '@siltlake/sql'])
  expect(bringing(/^@(aws-sdk|azure|google-cloud)\//)).toEqual([])
})

test("every package's declarations pass a consumer's strict compiler", () => {
  for (const each of packages) writeFileSync(join(projectOf(each), 'use.ts'), `export * as all from '${each.name}'\n`)
  const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', target: 'es2022', types: ['node'] }
  writeJson(home, 'tsconfig.json', { compilerOptions, include: ['packages/*/use.ts'] })
  expect(run(home, join(ROOT, 'node_modules/.bin/tsc'), '--project', '.')).toBe('')
})
