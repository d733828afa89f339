import { statSync } from 'node:fs'
import { DeltaError } from '@siltlake/core/internal'
import { displayPlace, isUrl, resolveLocation } from '@siltlake/storage/internal'
import { CATALOG_NAMES, type CatalogState, DEFAULT_SCHEMA, displayName, findObject, objectName } from './entries.ts'
import type { Workspace } from './workspace.ts'

/** Whether a command's operand could be a name in the catalog. With a scheme or a slash it is a path. */
export function isBareWord(word: string): boolean {
  return !isUrl(word) && !/[/\\]/.test(word)
}

/** Where a command's `<table>` is: a bare word is a name if the catalog has it, and otherwise a path. */
export function locateTable(workspace: Workspace, state: CatalogState, word: string): string {
  const parts = word.split('.')
  if (parts.length === 3 && CATALOG_NAMES.includes(parts[0].toLowerCase())) parts.shift()
  const entry = isBareWord(word) && parts.length < 3 && findObject(state, objectName(parts, DEFAULT_SCHEMA))
  if (!entry) return word
  const name = displayName(entry)
  const location = entry.kind === 'table' ? displayPlace(workspace.placeOf(entry)) : undefined
  const isFolder = statSync(word, { throwIfNoEntry: false })?.isDirectory()
  if (isFolder && location !== displayPlace(resolveLocation(word))) {
    const other = parts.length === 1 ? name : `${CATALOG_NAMES[0]}.${name}`
    const message = `${word} is both a folder here and a ${entry.kind} in the catalog; write ./${word} or ${other}`
    throw new DeltaError('INVALID_ARGUMENT', message, { table: word })
  }
  if (location !== undefined) return location
  throw new DeltaError('INVALID_ARGUMENT', `${name} is a view; query it with silt sql`, { table: name })
}
