// The folders of managed tables: the only files that the catalog ever deletes.
import { lstat, realpath } from 'node:fs/promises'
import { basename, dirname, join, sep } from 'node:path'
import { mapAll } from '@siltlake/compute/internal'
import { DeltaError, hasCode } from '@siltlake/core/internal'
import { TableHandle } from '@siltlake/log/internal'
import type { FolderRemoval, Store } from '@siltlake/storage'
import { deleteFiles, displayPlace, isUrl, type Place } from '@siltlake/storage/internal'
import { ACCESS_FOLDER } from '../access/private-store.ts'
import { CATALOG_FOLDER } from './catalog.ts'
import { type CatalogState, displayName, type ObjectName, type TableEntry } from './entries.ts'
import type { Workspace } from './workspace.ts'

const MANAGED_FOLDER = 'managed'
const OWN_FOLDER = /^managed\/[\w.]*-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/
const UNREADABLE = ['TABLE_NOT_FOUND', 'CORRUPT_LOG', 'UNSUPPORTED_FEATURE'] as const
const TABLES_AT_ONCE = 8
const DELETES_AT_ONCE = 1000

/** A folder, from the workspace's, that no other table has had or will have. */
export function newManagedFolder({ schema, name }: ObjectName): string {
  return `${MANAGED_FOLDER}/${`${schema}.${name}`.replace(/[^\w.]/g, '_').slice(0, 80)}-${crypto.randomUUID()}`
}

export function tablesOf({ objects }: CatalogState): TableEntry[] {
  return objects.filter((entry) => entry.kind === 'table')
}

/** DROP TABLE would delete a table inside a managed one, and VACUUM of a table above one would delete its files. */
export async function checkExternalPlace(workspace: Workspace, state: CatalogState, place: Place): Promise<void> {
  const own = [MANAGED_FOLDER, CATALOG_FOLDER, ACCESS_FOLDER].map((folder) => workspace.child(folder))
  const [given, managed, ...others] = await Promise.all([place, ...own].map(realFolder))
  const table = displayPlace(place)
  const isInside = [managed, ...others].some((folder) => given.startsWith(folder))
  if (!isInside && !(managed.startsWith(given) && tablesOf(state).some((entry) => entry.managed))) return
  const problem = `${table} is ${isInside ? 'inside' : 'above'} the folders that the workspace manages`
  throw new DeltaError('INVALID_ARGUMENT', `${problem}; choose a location apart from them`, { table })
}

/** The same rule, for a managed table that is about to come. */
export async function checkNoTableAbove(workspace: Workspace, state: CatalogState): Promise<void> {
  const managed = await realFolder(workspace.child(MANAGED_FOLDER))
  for (const entry of tablesOf(state)) {
    if (entry.managed || !managed.startsWith(await realFolder(workspace.placeOf(entry)))) continue
    const message = `The workspace lies inside the table ${displayName(entry)}, so it cannot hold managed tables`
    throw new DeltaError('INVALID_ARGUMENT', message, { table: entry.location })
  }
}

/** Refuses to drop tables while another table of the catalog, a shallow clone, has live files in their folders. */
export async function checkNotCloned(
  workspace: Workspace,
  state: CatalogState,
  dropped: readonly TableEntry[],
  signal: AbortSignal | undefined,
): Promise<void> {
  // A folder's name is unique, so it is found however a log spells the way to it.
  const owners = new Map(dropped.filter(({ managed }) => managed).map((entry) => [basename(entry.location), entry]))
  if (owners.size === 0) return
  const others = tablesOf(state).filter(({ id }) => !dropped.some((entry) => entry.id === id))
  await mapAll(others, TABLES_AT_ONCE, async (other) => {
    const place = workspace.placeOf(other)
    const owner = place.store.url === workspace.place.store.url && (await findOwner(place, owners, signal))
    if (!owner) return
    const [table, clone] = [displayName(owner), displayName(other)]
    const message = `Cannot drop ${table}, as its shallow clone ${clone} reads its files; drop the clone, or replace it with a deep one`
    throw new DeltaError('TABLE_IN_USE', message, { table })
  })
}

async function findOwner(
  place: Place,
  owners: ReadonlyMap<string, TableEntry>,
  signal: AbortSignal | undefined,
): Promise<TableEntry | undefined> {
  const ownerOf = (path: string): TableEntry | undefined =>
    owners.get(path.split('/').find((step) => owners.has(step)) ?? '')
  try {
    const snapshot = await new TableHandle(displayPlace(place), {}).snapshot({ signal })
    for await (const page of snapshot.filePages(signal)) {
      for (const { path, deletionVector } of page) {
        const owner = ownerOf(path) ?? (deletionVector && ownerOf(deletionVector.pathOrInlineDv))
        if (owner) return owner
      }
    }
  } catch (error) {
    // A table that nobody can read must not keep every other from being dropped.
    if (!UNREADABLE.some((code) => hasCode(error, code))) throw error
  }
  return undefined
}

/** Deletes a managed table's folder, and follows no link out of it. */
export async function deleteManagedFolder(workspace: Workspace, folder: string): Promise<void> {
  const place = workspace.child(folder)
  const location = displayPlace(place)
  const isLink = !isUrl(location) && (await lstat(location).catch(() => undefined))?.isSymbolicLink()
  if (isLink || !OWN_FOLDER.test(folder))
    throw new DeltaError('INVALID_ARGUMENT', `${location} is not a folder that the workspace made`, { path: location })
  await deleteTree(place.store, place.path)
}

async function deleteTree(store: Store & Partial<FolderRemoval>, folder: string): Promise<void> {
  const files: string[] = []
  for await (const { kind, path, link } of store.list(folder)) {
    if (kind === 'folder' && !link) await deleteTree(store, path)
    else if (files.push(path) === DELETES_AT_ONCE) await deleteFiles(store, files.splice(0))
  }
  await deleteFiles(store, files)
  await store.deleteFolder?.(folder)
}

/** With links resolved as far as the folder exists, and a separator at the end. */
async function realFolder(place: Place): Promise<string> {
  const location = displayPlace(place)
  if (isUrl(location)) return location.endsWith('/') ? location : `${location}/`
  const real = (path: string): Promise<string> =>
    realpath(path).catch(async () => (dirname(path) === path ? path : join(await real(dirname(path)), basename(path))))
  return join(await real(location), sep)
}
