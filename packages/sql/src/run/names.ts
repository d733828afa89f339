// Statements that change what a name in the catalog leads to.
import { DeltaError, hasCode, messageOf, type Warning } from '@siltlake/core/internal'
import { displayPlace } from '@siltlake/storage/internal'
import type { Action } from '../access.ts'
import { wrongKind } from '../gate.ts'
import type { Name } from '../syntax/statements.ts'
import { displayName, type ObjectEntry, type TableEntry, withObject, withoutObject } from '../workspace/entries.ts'
import { checkExternalPlace, checkNotCloned, deleteManagedFolder } from '../workspace/managed.ts'
import type { StatementContext } from './context.ts'
import type { Handler } from './outcome.ts'

export async function ownedEntry(name: Name, { gate }: StatementContext, action: Action = 'own'): Promise<ObjectEntry> {
  if (await gate.asPath(name)) {
    const message =
      'A table that is named by its path has no name in the catalog to change or drop; its files are yours'
    throw new DeltaError('INVALID_ARGUMENT', message)
  }
  return (await gate.find(name, action)).entry as ObjectEntry
}

export const drop: Handler<'DROP TABLE' | 'DROP VIEW'> = {
  async run({ kind, name, ifExists }, context) {
    try {
      return { warnings: await dropEntry(await ownedEntry(name, context), kind === 'DROP VIEW', context) }
    } catch (error) {
      if (ifExists && hasCode(error, 'TABLE_NOT_FOUND')) return {}
      throw error
    }
  },
}

async function dropEntry(entry: ObjectEntry, asView: boolean, context: StatementContext): Promise<Warning[]> {
  const { gate, state, signal } = context
  if (entry.schema === '') return (state.temporaryViews.delete(entry.name), [])
  if (asView !== (entry.kind === 'view')) throw wrongKind(entry, asView ? 'view' : 'table')
  const tables = entry.kind === 'table' ? [entry] : []
  await gate.change(async (catalog) => {
    const next = withoutObject(catalog, entry)
    await checkNotCloned(state.workspace, catalog, tables, signal)
    return next
  })
  return deleteFilesOf(tables, context)
}

/** The tables are dropped already, so a failure here is only a warning. */
export async function deleteFilesOf(tables: readonly TableEntry[], { state }: StatementContext): Promise<Warning[]> {
  const warnings: Warning[] = []
  for (const entry of tables.filter(({ managed }) => managed)) {
    await deleteManagedFolder(state.workspace, entry.location).catch((error: unknown) => {
      const message = `${displayName(entry)} is dropped, but its files are not all deleted: ${messageOf(error)}`
      warnings.push({ code: 'FILES_LEFT', message })
    })
  }
  return warnings
}

export const rename: Handler<'RENAME'> = {
  async run({ name, to, what }, context) {
    const { state, gate } = context
    const entry = await ownedEntry(name, context)
    if (what === 'view' && entry.kind !== 'view') throw wrongKind(entry, 'view')
    if (entry.kind === 'view' && entry.schema === '') {
      const next = to.join('.').toLowerCase()
      if (to.length > 1 || state.temporaryViews.has(next))
        throw new DeltaError('INVALID_ARGUMENT', 'A temporary view needs a name that is free, and has no schema')
      state.temporaryViews.delete(entry.name)
      state.temporaryViews.set(next, { ...entry, name: next })
      return {}
    }
    const next = gate.qualify(to.length === 1 ? [entry.schema, ...to] : to)
    await gate.schema([next.schema], 'create')
    await replaceEntry(entry, (current) => ({ ...current, ...next }), context)
    return {}
  },
}

export const setLocation: Handler<'SET LOCATION'> = {
  async run({ name, location }, context) {
    const { gate, state, signal } = context
    const entry = await ownedEntry(name, context)
    if (entry.kind !== 'table') throw wrongKind(entry, 'table')
    if (entry.managed)
      throw new DeltaError('INVALID_ARGUMENT', `${displayName(entry)} is managed, so it cannot move; clone it`)
    const place = await gate.path(location, 'create')
    await checkExternalPlace(state.workspace, await gate.catalog(), place)
    const { version } = await state.handle(place).snapshot({ signal })
    await replaceEntry(entry, (current) => ({ ...current, location: displayPlace(place) }), context)
    return { version }
  },
}

/** Changes an entry as it is by now, so that nothing that another writer has put in it is lost. */
export async function replaceEntry<Entry extends ObjectEntry>(
  entry: Entry,
  change: (current: Entry) => Entry,
  { gate }: StatementContext,
): Promise<void> {
  await gate.change((catalog) => {
    const rest = withoutObject(catalog, entry)
    return withObject(rest, change(catalog.objects.find(({ id }) => id === entry.id) as Entry))
  })
}

/** Every statement looks for new versions, so there is nothing to refresh. */
export const refresh: Handler<'REFRESH'> = {
  run: async ({ name }, { gate }) => (await gate.find(name, 'describe'), {}),
}
