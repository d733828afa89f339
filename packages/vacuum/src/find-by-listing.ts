import { mapOrdered } from '@siltlake/compute/internal'
import { getSetting } from '@siltlake/config/internal'
import { type OperationOptions, throwIfAborted } from '@siltlake/core/internal'
import { SIDECAR_FOLDER, toLogEntry } from '@siltlake/log/internal'
import { baseName } from '@siltlake/storage/internal'
import type { Candidate, Found, SpareFolder } from './candidates.ts'
import { hiddenNames, isOnDisk, isTemporary, LOG_FOLDER } from './names.ts'
import type { Retained } from './retained.ts'
import { orphanCutoff } from './retention.ts'

/** More listings than this only queue up for a disk, and hold memory while they wait. */
const MOST_LISTINGS_ON_DISK = 8

interface Listing {
  readonly folder: string
  readonly candidates: Candidate[]
  readonly subfolders: string[]
  entries: number
}

/** Walks the table's folder. It follows no link, and enters no hidden folder and no other table. */
export async function findByListing(retained: Retained, { onProgress }: OperationOptions): Promise<Found> {
  const { snapshot, retention, needed, expired, signal } = retained
  const { root, session } = snapshot.table
  const isHidden = hiddenNames(snapshot.layout)
  const onDisk = isOnDisk(root)
  const orphansUpTo = orphanCutoff(retention)
  const prefixLength = root.child('').length
  const linkedTags = new Set<string>()

  async function list(folder: string): Promise<Listing> {
    throwIfAborted(signal)
    const listing: Listing = { folder, candidates: [], subfolders: [], entries: 0 }
    const inLog = folder === LOG_FOLDER || folder.startsWith(`${LOG_FOLDER}/`)
    for await (const entry of root.store.list(folder === '' ? root.path : root.child(folder), { signal })) {
      const path = entry.path.slice(prefixLength)
      const name = baseName(path)
      // The local store deletes Hadoop's checksum of a file along with it.
      if (name[0] === '.' && name.endsWith('.crc')) continue
      listing.entries++
      // Another table, or a log under another name, such as a backup or the target of a link.
      const foreign = entry.kind === 'folder' ? name.toLowerCase() === LOG_FOLDER : name[0] === '0' && toLogEntry(entry)
      if (foreign && folder !== '' && !inLog) return { ...listing, candidates: [], subfolders: [] }
      if (entry.link) {
        if (entry.kind === 'file') linkedTags.add(entry.tag)
      } else if (entry.kind === 'folder') {
        const holdsTemporaries = onDisk && (path === LOG_FOLDER || path === `${LOG_FOLDER}/${SIDECAR_FOLDER}`)
        if (holdsTemporaries || !(inLog || isHidden(name))) listing.subfolders.push(path)
      } else if (!needed.mark(path) && (inLog || isHidden(name) ? onDisk && isTemporary(name) : true)) {
        const { modifiedAt, size, tag } = entry
        if (modifiedAt <= orphansUpTo || (modifiedAt <= retention.cutoff && expired.has(path)))
          listing.candidates.push({ path, size, tag })
      }
    }
    return listing
  }

  const parallelism = getSetting(session, 'spark.sql.sources.parallelPartitionDiscovery.parallelism')
  const concurrency = onDisk ? Math.min(parallelism, MOST_LISTINGS_ON_DISK) : parallelism
  const candidates: Candidate[] = []
  const folders: SpareFolder[] = []
  let [foldersListed, done] = [0, 0]
  for (let level = ['']; level.length > 0;) {
    const below: string[] = []
    for await (const listing of mapOrdered(level, list, { concurrency })) {
      const { folder, entries } = listing
      for (const candidate of listing.candidates) candidates.push(candidate)
      for (const subfolder of listing.subfolders) below.push(subfolder)
      const mayEmpty = entries === listing.candidates.length + listing.subfolders.length
      if (mayEmpty && folder !== '' && !folder.startsWith(LOG_FOLDER))
        folders.push({ path: folder, wasEmpty: entries === 0 })
      foldersListed++
      done += entries - listing.subfolders.length
      onProgress?.({ phase: 'list', unit: 'files', done })
    }
    level = below
  }
  return {
    candidates,
    folders: folders.reverse(),
    foldersListed,
    linkedTags,
    completeUpTo: retained.lastExpiredVersion,
  }
}
