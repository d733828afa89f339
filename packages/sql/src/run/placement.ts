// The catalog's half of creating a table.
import { DeltaError, hasCode } from '@siltlake/core/internal'
import { type TableHandle, tableNotFound } from '@siltlake/log/internal'
import { displayPlace, type Place } from '@siltlake/storage/internal'
import { wrongKind } from '../gate.ts'
import type { CreateMode, Name } from '../syntax/statements.ts'
import {
  type CatalogState,
  checkNewName,
  displayName,
  findObject,
  type ObjectEntry,
  type ObjectName,
  objectExists,
  objectNotFound,
  type TableEntry,
  withObject,
} from '../workspace/entries.ts'
import { checkExternalPlace, checkNoTableAbove, deleteManagedFolder, newManagedFolder } from '../workspace/managed.ts'
import type { StatementContext } from './context.ts'
import type { Outcome } from './outcome.ts'

export interface Placement {
  readonly name: Name
  readonly mode: CreateMode
  readonly location?: string
  /** The table whose files the new one will read. It must still be in the catalog when the name is taken. */
  readonly dependsOn?: TableEntry
}

export interface Destination {
  readonly table: TableHandle
  readonly isManaged: boolean
  /** The table may exist, and is then replaced. */
  readonly replace: boolean
  /** The table may exist at a `LOCATION`, and is then only to get a name. */
  readonly adopt: boolean
}

type Create = (destination: Destination) => Promise<Outcome>

/** Chooses the table's folder, has `create` fill it, and only then gives it its name, so no name leads to half a table. */
export async function createInCatalog(
  placement: Placement,
  context: StatementContext,
  create: Create,
): Promise<Outcome> {
  const { gate } = context
  const path = await gate.asPath(placement.name)
  if (path) return createAtPath(placement, context, create)
  const name = gate.qualify(placement.name)
  checkNewName(name.name)
  await gate.schema([name.schema], 'create')
  const existing = findObject(await gate.catalog(), name)
  if (existing) return replaceEntry(existing, placement, context, create)
  if (placement.mode === 'replace') throw objectNotFound(name)
  try {
    return await createEntry(name, placement, context, create)
  } catch (error) {
    const isLost = hasCode(error, 'TABLE_EXISTS') && error.table === displayName(name)
    if (isLost && placement.mode === 'ignore') return {}
    throw error
  }
}

async function createAtPath(
  { name, mode, location }: Placement,
  context: StatementContext,
  create: Create,
): Promise<Outcome> {
  const { gate, state, signal } = context
  const replace = mode === 'replace' || mode === 'create or replace'
  const table = await gate.table(name, replace ? 'own' : 'create')
  if (location !== undefined) checkSamePlace(table, await gate.path(location, 'create'))
  await checkExternalPlace(state.workspace, await gate.catalog(), table.root)
  const exists = await table.exists({ signal })
  if (exists && mode === 'ignore') return {}
  if (!exists && mode === 'replace') throw tableNotFound(table.root)
  return create({ table, isManaged: false, replace, adopt: false }).catch(async (error: unknown) => {
    if (mode === 'ignore' && isLostRace(error) && (await table.exists({ signal }))) return {}
    throw error
  })
}

async function replaceEntry(
  entry: ObjectEntry,
  { mode, location }: Placement,
  { gate }: StatementContext,
  create: Create,
): Promise<Outcome> {
  if (mode === 'ignore') return {}
  if (mode === 'create') throw objectExists(entry)
  if (entry.kind === 'view') throw wrongKind(entry, 'table')
  const table = await gate.table([entry.schema, entry.name], 'own')
  if (location !== undefined) checkSamePlace(table, await gate.path(location, 'create'))
  return create({ table, isManaged: entry.managed, replace: true, adopt: false })
}

async function createEntry(
  name: ObjectName,
  placement: Placement,
  context: StatementContext,
  create: Create,
): Promise<Outcome> {
  const { gate, state } = context
  const { workspace } = state
  const external = placement.location === undefined ? undefined : await gate.path(placement.location, 'create')
  const entry: TableEntry = {
    kind: 'table',
    id: crypto.randomUUID(),
    ...name,
    owner: state.guard.user,
    managed: !external,
    location: external ? displayPlace(external) : newManagedFolder(name),
  }
  const check = async (catalog: CatalogState): Promise<void> => {
    await (external ? checkExternalPlace(workspace, catalog, external) : checkNoTableAbove(workspace, catalog))
    const { dependsOn } = placement
    if (dependsOn && !catalog.objects.some(({ id }) => id === dependsOn.id)) throw objectNotFound(dependsOn)
  }
  await check(await gate.catalog())
  const replace = !entry.managed && placement.mode === 'create or replace'
  const table = state.handle(workspace.placeOf(entry))
  try {
    const outcome = await create({ table, isManaged: entry.managed, replace, adopt: !entry.managed && !replace })
    await gate.change(async (catalog) => (await check(catalog), withObject(catalog, entry)))
    return outcome
  } catch (error) {
    // Nobody else knows the folder, unless the catalog may have come to name it.
    if (entry.managed && !hasCode(error, 'COMMIT_UNKNOWN'))
      await deleteManagedFolder(workspace, entry.location).catch(() => {})
    throw error
  }
}

function isLostRace(error: unknown): boolean {
  return error instanceof DeltaError && /^(?:TABLE_EXISTS|PROTOCOL_CHANGED|METADATA_CHANGED)$/.test(error.code)
}

function checkSamePlace({ location }: TableHandle, given: Place): void {
  if (displayPlace(given) === location) return
  const message = `The table is at ${location}, so its LOCATION cannot be ${displayPlace(given)}`
  throw new DeltaError('INVALID_ARGUMENT', message, { table: location })
}
