// Packs every published package once, outside the checkout.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { TestProject } from 'vitest/node'
import { packages, ROOT } from '../examples.ts'
import { manifestOf, run } from './tools.ts'

export default function setup({ provide }: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), 'siltlake-tarballs-'))
  const published = [...packages, manifestOf('apps/cli')]
  run(ROOT, process.execPath, 'scripts/pack.js', folder)
  const fileOf = ({ name, version }) => join(folder, `${name.replace('@', '').replace('/', '-')}-${version}.tgz`)
  provide('tarballs', Object.fromEntries(published.map((manifest) => [manifest.name, fileOf(manifest)])))
  return () => rmSync(folder, { recursive: true })
}
