import { mapOrdered } from '@siltlake/compute/internal'
import { DeltaError, type OperationOptions } from '@siltlake/core/internal'
import type { TableRoot } from '@siltlake/log/internal'
import type { FileInfo } from '@siltlake/storage'
import { CALLS_AT_ONCE, type Candidate, type Found } from './candidates.ts'
import { hiddenNames, isInside, isOnDisk, keysOf, LOG_FOLDER } from './names.ts'
import { PathSet } from './path-set.ts'
import type { Retained } from './retained.ts'

interface Named {
  readonly path: string
  readonly version: number
}

/** Takes the files that expired commits removed, and their change files, from the version after `doneUpTo` on. */
export async function findInLog(
  retained: Retained,
  doneUpTo: number,
  { onProgress }: OperationOptions,
): Promise<Found> {
  const { snapshot, retention, needed, signal, lastExpiredVersion } = retained
  const { root, location: table } = snapshot.table
  if ((retained.commits.at(0)?.version ?? snapshot.version + 1) > doneUpTo + 1) {
    const message = `A lite VACUUM of ${table} would miss files, as commits have left the log since the last VACUUM. Run a full one`
    throw new DeltaError('UNSAFE_VACUUM', message, { table, version: doneUpTo + 1 })
  }
  const isHidden = hiddenNames(snapshot.layout)
  const isOurs = folderTest(root, signal)
  let completeUpTo = lastExpiredVersion
  const comeBackTo = (version: number): void => {
    completeUpTo = Math.min(completeUpTo, version - 1)
  }

  async function* named(): AsyncGenerator<Named> {
    const seen = new PathSet()
    for await (const { version, actions } of retained.commitActions(doneUpTo + 1, lastExpiredVersion)) {
      for (const action of actions) {
        if (action.kind === 'add') continue
        if (action.kind === 'remove' && (action.deletionTimestamp ?? 0) > retention.cutoff) comeBackTo(version)
        for (const path of keysOf(root, action)) {
          if (needed.has(path) || seen.has(path) || !isInside(path) || path.split('/').some(isHidden)) continue
          seen.add(path)
          yield { path, version }
        }
      }
    }
  }

  async function look(file: Named): Promise<Named & { info?: FileInfo }> {
    const ours = await isOurs(parentOf(file.path))
    return { ...file, info: ours ? await root.store.stat(root.child(file.path), { signal }) : undefined }
  }

  const candidates: Candidate[] = []
  let done = 0
  for await (const { path, version, info } of mapOrdered(named(), look, { concurrency: CALLS_AT_ONCE })) {
    done++
    onProgress?.({ phase: 'list', unit: 'files', done })
    if (!info || info.link) continue
    if (info.modifiedAt > retention.cutoff) comeBackTo(version)
    else candidates.push({ path, size: info.size, tag: info.tag })
  }
  return { candidates, folders: [], foldersListed: 0, linkedTags: new Set(), completeUpTo }
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')))
}

/** Tells whether a folder is the table's own: reached through no link, and in no other table. */
function folderTest(root: TableRoot, signal?: AbortSignal): (folder: string) => Promise<boolean> {
  const plainFoldersIn = remembered(async (parent) => {
    const paths = new Set<string>()
    for await (const { kind, link, path } of root.store.list(parent === '' ? root.path : root.child(parent), {
      signal,
    }))
      if (kind === 'folder' && !link) paths.add(path)
    return paths
  })
  const isOurs: (folder: string) => Promise<boolean> = remembered(async (folder) => {
    if (folder === '') return true
    const parent = parentOf(folder)
    if (!(await isOurs(parent))) return false
    if (isOnDisk(root) && !(await plainFoldersIn(parent)).has(root.child(folder))) return false
    for await (const _ of root.store.list(root.child(`${folder}/${LOG_FOLDER}`), { signal })) return false
    return true
  })
  return isOurs
}

function remembered<Answer>(ask: (folder: string) => Promise<Answer>): (folder: string) => Promise<Answer> {
  const answers = new Map<string, Promise<Answer>>()
  return (folder) => answers.get(folder) ?? (answers.set(folder, ask(folder)).get(folder) as Promise<Answer>)
}
