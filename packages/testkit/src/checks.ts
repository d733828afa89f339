import { cpSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { DeltaError } from '@siltlake/core/internal'
import { tempFolder } from './index.ts'

/** The `DeltaError` that an action throws. Anything else fails the test. */
export function thrownBy(action: () => unknown): DeltaError {
  try {
    action()
  } catch (error) {
    if (error instanceof DeltaError) return error
    throw error
  }
  throw new Error('Expected a DeltaError, but nothing was thrown')
}

/** The URL of `dist/` in a second copy of a built package, as when an application installs two versions. */
export function duplicatePackage(name: string): URL {
  const source = fileURLToPath(new URL(`../../${name}/`, import.meta.url))
  const copy = join(tempFolder(), 'packages', name)
  mkdirSync(copy, { recursive: true })
  for (const part of ['package.json', 'dist']) cpSync(join(source, part), join(copy, part), { recursive: true })
  symlinkSync(join(source, 'node_modules'), join(copy, 'node_modules'), 'junction')
  return pathToFileURL(join(copy, 'dist/'))
}
