import { mapAll } from '@siltlake/compute/internal'
import { DeltaError, hasCode } from '@siltlake/core/internal'
import { baseName, displayPlace, joinPath, type Place } from '@siltlake/storage/internal'
import { checkNotSparks } from '@siltlake/write/internal'
import {
  type CheckpointRecord,
  idPrefix,
  isRecordName,
  type Planned,
  recordFromBytes,
  recordName,
  recordToBytes,
} from './records.ts'
import { isStateName, type StateFile, StateFiles } from './state-files.ts'

const DELETES_AT_ONCE = 16

/** A stream's progress, as records that are only ever created, never replaced. Any number of runs may share it. */
export class Checkpoint {
  readonly location: string
  readonly files: StateFiles
  readonly #place: Place
  readonly #folder: string
  readonly #signal: AbortSignal | undefined

  constructor(place: Place, signal: AbortSignal | undefined) {
    this.location = displayPlace(place)
    this.files = new StateFiles({ store: place.store, path: joinPath(place.path, 'state') }, signal)
    this.#place = place
    this.#folder = joinPath(place.path, 'batches')
    this.#signal = signal
  }

  /** The newest record, if there is one after `known`. */
  async newest(known?: CheckpointRecord): Promise<CheckpointRecord | undefined> {
    for (let missing: string | undefined; ;) {
      const name = (await this.#names(this.#folder, known && recordName(known))).findLast(isRecordName)
      if (name === undefined) return undefined
      const record = await this.#read(name)
      if (record) return record
      if (name === missing) throw new DeltaError('STORAGE_FAILED', `${this.location} lists ${name}, but cannot read it`)
      missing = name
    }
  }

  checkNotSparks(): Promise<void> {
    return checkNotSparks(this.#place, 'from to say where to start', this.#signal)
  }

  async planned(batchId: number): Promise<Planned | undefined> {
    return (await this.#read(recordName({ batchId, stage: 'planned' }))) as Planned | undefined
  }

  /** Offers a record, and gives the one to go on from: this one, unless another run has come first. */
  async advance(record: CheckpointRecord): Promise<CheckpointRecord> {
    const path = joinPath(this.#folder, recordName(record))
    // No signal: a batch that has been processed is worth recording even during a cancellation.
    const created = await this.#place.store.create?.(path, recordToBytes(record))
    // A run that slept through a clean-up finds its name free again, so success alone proves nothing.
    const newest = await this.newest(created && record)
    if (newest || created) return newest ?? record
    throw new DeltaError('STORAGE_FAILED', `${this.location} has ${baseName(path)}, but does not list it`)
  }

  /** Deletes what only the batches before `oldest` need. */
  async trim(oldest: Planned, needed: readonly StateFile[]): Promise<void> {
    const kept = new Set(needed.map(({ name }) => name))
    const prefix = idPrefix(oldest.batchId)
    const expired = async (folder: string, isOurs: (name: string) => boolean): Promise<void> => {
      const names = (await this.#names(folder)).filter((name) => isOurs(name) && name < prefix && !kept.has(name))
      await mapAll(names, DELETES_AT_ONCE, (name) => this.#place.store.delete(joinPath(folder, name)))
    }
    await expired(this.#folder, isRecordName)
    await expired(this.files.folder, isStateName)
  }

  async #names(folder: string, startAfter?: string): Promise<string[]> {
    const names: string[] = []
    for await (const { path } of this.#place.store.list(folder, { startAfter, signal: this.#signal }))
      names.push(baseName(path))
    return names
  }

  async #read(name: string): Promise<CheckpointRecord | undefined> {
    const { store } = this.#place
    const path = joinPath(this.#folder, name)
    try {
      return recordFromBytes(await store.read(path, { signal: this.#signal }), displayPlace({ store, path }))
    } catch (error) {
      if (hasCode(error, 'FILE_NOT_FOUND')) return undefined
      throw error
    }
  }
}
