// Gives the query engine the tables that a query names.
import { openChanges } from '@siltlake/cdf/internal'
import { DeltaError } from '@siltlake/core/internal'
import type { Gate } from './gate.ts'
import type { Relation, Resolver, TableReference } from './query/types.ts'
import { displayName, type ViewEntry } from './workspace/entries.ts'

const MOST_NESTED_VIEWS = 100

/** `views` are those whose text is being read, outermost first. */
export function resolverOf(gate: Gate, signal: AbortSignal, views: readonly ViewEntry[] = []): Resolver {
  const through = views.at(-1)
  return async (reference): Promise<Relation> => {
    const { parts, version, timestamp, changes } = reference
    const path = await gate.asPath(parts)
    if (path && path.format !== 'delta') {
      checkHasNoVersions(reference, `${path.format} files have`)
      const place = await gate.path(path.location, 'read', through?.schema ? through : undefined)
      return (await import('./loose-files.ts')).looseFiles(place, path.format, signal)
    }
    const found = await gate.find(parts, 'read', through)
    if (found.kind === 'view') {
      const { entry } = found
      checkHasNoVersions(reference, `The view ${displayName(entry)} has`)
      checkViewNesting(entry, views)
      const resolve = resolverOf(gate, signal, [...views, entry])
      const before = gate.borrowings
      const hidesRows = (): boolean => entry.schema !== '' && gate.borrowings > before
      return { kind: 'view', text: entry.text, columns: entry.columns, resolve, hidesRows }
    }
    const { table } = found
    if (changes) return { kind: 'changes', feed: await openChanges(await gate.pin(table), { ...changes, signal }) }
    const isLatest = version === undefined && timestamp === undefined
    return {
      kind: 'snapshot',
      snapshot: await (isLatest ? gate.pin(table) : table.snapshot({ version, timestamp, signal })),
    }
  }
}

function checkHasNoVersions({ version, timestamp, changes }: TableReference, subject: string): void {
  if ((version ?? timestamp ?? changes) !== undefined)
    throw new DeltaError('INVALID_ARGUMENT', `${subject} no versions and no change feed; only a Delta table has`)
}

export function checkViewNesting(view: ViewEntry, outer: readonly ViewEntry[]): void {
  const table = displayName(view)
  if (outer.some((other) => displayName(other) === table)) {
    const cycle = [...outer, view].map(displayName).join(' -> ')
    throw new DeltaError('INVALID_ARGUMENT', `The view ${table} would read itself: ${cycle}`, { table })
  }
  if (outer.length >= MOST_NESTED_VIEWS)
    throw new DeltaError('LIMIT_EXCEEDED', `Views nest at most ${MOST_NESTED_VIEWS} deep`, { table })
}
