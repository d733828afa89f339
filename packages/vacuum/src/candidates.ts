import { mapOrdered } from '@siltlake/compute/internal'
import type { FileInfo } from '@siltlake/storage'
import { isInside, looseName } from './names.ts'
import { PathSet } from './path-set.ts'
import type { Retained } from './retained.ts'

/** A file that looks like garbage. Its path is relative to the table. */
export type Candidate = Pick<FileInfo, 'path' | 'size' | 'tag'>

/** A folder that may be empty once the candidates are gone. */
export interface SpareFolder {
  readonly path: string
  /** It was empty already, so a writer may just have made it. */
  readonly wasEmpty: boolean
}

/** What a listing, or a reading of the log, has found. */
export interface Found {
  readonly candidates: readonly Candidate[]
  /** Children come before their parents. */
  readonly folders: readonly SpareFolder[]
  readonly foldersListed: number
  /** The tags of the files that symbolic links lead to. */
  readonly linkedTags: ReadonlySet<string>
  /** The last version up to which every commit's garbage is among the candidates. */
  readonly completeUpTo: number
}

export const CALLS_AT_ONCE = 32

/**
 * Drops the candidates that may be needed files under another path: through a link or another mount, or in another
 * case, Unicode form or encoding. Only a needed file that no listing has found at its own path can be one. If the store
 * finds it, its tag tells which candidate it is. If not, every candidate of that name stays.
 */
export async function withoutAliases(
  retained: Retained,
  { candidates, linkedTags, foldersListed }: Found,
): Promise<Candidate[]> {
  const { needed, signal } = retained
  const { root } = retained.snapshot.table
  const keptTags = new Set(linkedTags)
  const keptNames = new Set<string>()

  async function* suspects(): AsyncGenerator<string> {
    const names = new PathSet()
    for (const { path } of candidates) names.add(looseName(path))
    for await (const keys of retained.neededKeys()) {
      for (const key of keys) {
        if (needed.isMarked(key)) continue
        needed.mark(key)
        // What a listing has missed may be a link, with any name, in a folder that it did not enter.
        if (names.has(looseName(key)) || (foldersListed > 0 && isInside(key))) yield key
      }
    }
  }

  async function locate(key: string): Promise<{ key: string; info?: FileInfo }> {
    const path = isInside(key) ? root.child(key) : key.startsWith('/') ? key.slice(1) : undefined
    return { key, info: path === undefined ? undefined : await root.store.stat(path, { signal }) }
  }

  if (candidates.length > 0 && needed.unmarked > 0) {
    for await (const { key, info } of mapOrdered(suspects(), locate, { concurrency: CALLS_AT_ONCE })) {
      if (info && isInside(key)) keptTags.add(info.tag)
      // Another mount of the same disk may give the same file another tag.
      else keptNames.add(looseName(key))
      if (info?.link) keptTags.add(info.tag)
    }
  }
  return candidates.filter(
    ({ path, tag }) => !keptTags.has(tag) && !(keptNames.size > 0 && keptNames.has(looseName(path))),
  )
}
