import { DeltaError } from '@siltlake/core/internal'
import type { TableHandle } from '@siltlake/log/internal'
import type { Store } from '@siltlake/storage'
import { displayPlace, isUrl, joinPath, pathInStore, type Place, resolveLocation } from '@siltlake/storage/internal'

/** Where a loader or a stream remembers its progress. */
export interface CheckpointOptions {
  readonly checkpoint?: string
  /** The store that holds the checkpoint, which is then a path in it, or a URL under it. */
  readonly checkpointStorage?: Store
}

export const CHECKPOINT_OPTIONS = ['checkpoint', 'checkpointStorage']

/** A folder that VACUUM does not enter. It enters those of partitions, whose names have a `=`. */
const HIDDEN = /^(?!_change_data$|_delta_index$)[._][^=]*$/

export function checkCheckpointOptions({ checkpoint, checkpointStorage }: CheckpointOptions): void {
  if (checkpoint !== undefined && (typeof checkpoint !== 'string' || checkpoint === ''))
    throw new DeltaError('INVALID_ARGUMENT', 'checkpoint must be the path or URL of a folder')
  if (checkpointStorage !== undefined && (checkpoint === undefined || typeof checkpointStorage?.url !== 'string'))
    throw new DeltaError('INVALID_ARGUMENT', 'checkpointStorage must be a Store, and needs a checkpoint')
}

/** Undefined if the options name none. A URL in the store of one of the tables uses that store, and so its credentials. */
export function checkpointPlace(options: CheckpointOptions, tables: readonly TableHandle[]): Place | undefined {
  const { checkpoint, checkpointStorage } = options
  if (checkpoint === undefined) return undefined
  const stores = tables.map(({ root }) => root.store)
  const shared = isUrl(checkpoint) ? stores.find((store) => pathInStore(store, checkpoint) !== undefined) : undefined
  const place = resolveLocation(checkpoint, checkpointStorage ?? shared)
  const path = displayPlace(place)
  if (!place.store.create) {
    const message = `Cannot keep a checkpoint at ${path}: its store cannot create a file only if it is absent`
    throw new DeltaError('UNSUPPORTED_STORE', message, { path })
  }
  for (const { location } of tables) checkSafeFromVacuum(path, location)
  return place
}

/** A checkpoint that has vanished looks like a new one, and every row would come again. */
function checkSafeFromVacuum(path: string, table: string): void {
  const inside = table.replace(/\/?$/, '/')
  if (!`${path}/`.startsWith(inside)) return
  const folders = path.slice(inside.length).split('/')
  if (folders.some((name) => HIDDEN.test(name))) return
  const message = `VACUUM of ${table} would delete the checkpoint ${path}. Keep it outside the table, or under ${inside}_silt/`
  throw new DeltaError('INVALID_ARGUMENT', message, { table, path })
}

/** Taking Spark's checkpoint for an empty one would repeat every row that its stream has read. */
export async function checkNotSparks(place: Place, advice: string, signal: AbortSignal | undefined): Promise<void> {
  if (!(await place.store.stat(joinPath(place.path, 'metadata'), { signal }))) return
  const path = displayPlace(place)
  const message = `${path} looks like a checkpoint of Spark's, which cannot be read. Use a new folder, and ${advice}`
  throw new DeltaError('CHECKPOINT_MISMATCH', message, { path })
}
