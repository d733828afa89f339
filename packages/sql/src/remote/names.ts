import { sparkTable } from '@siltlake/spark/internal'
import type { Gate } from '../gate.ts'
import { checkViewNesting } from '../resolver.ts'
import type { ViewEntry } from '../workspace/entries.ts'
import type { Finder } from './translator.ts'

/** Looks names up as a local query does, but opens no table. `views` are those being read, outermost first. */
export function finderOf(gate: Gate, views: readonly ViewEntry[] = []): Finder {
  return async (name) => {
    const path = await gate.asPath(name)
    if (path) return { kind: 'table', text: sparkTable(path.location, path.format) }
    const found = await gate.find(name, 'read', views.at(-1))
    if (found.kind === 'table') return { kind: 'table', text: sparkTable(found.table.location) }
    const { entry } = found
    checkViewNesting(entry, views)
    return { kind: 'view', text: entry.text, columns: entry.columns, find: finderOf(gate, [...views, entry]) }
  }
}
