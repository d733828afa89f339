import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { PROPERTIES, SETTINGS } from '@siltlake/config/internal'
import { expect, test } from 'vitest'

test('docs/configuration.md matches the registry', () => {
  const script = fileURLToPath(new URL('../../../scripts/config-reference.js', import.meta.url))
  const { status, stderr } = spawnSync(process.execPath, [script, '--check'], { encoding: 'utf8' })
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
})

test('every built-in value is of its own type', () => {
  for (const [key, definition] of Object.entries({ ...SETTINGS, ...PROPERTIES })) {
    if ('default' in definition) expect(definition.type.read(definition.default), key).toBeDefined()
  }
})
