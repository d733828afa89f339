// Decides where each file of a deep clone goes. Nothing is ever overwritten: a name that holds other bytes is passed over.
import { mapAll } from '@siltlake/compute/internal'
import { encodeUtf8 } from '@siltlake/core/internal'
import {
  type AddFile,
  type DeletionVector,
  deletionVectorPath,
  encodeLogPath,
  encodeZ85,
  type TableRoot,
  type TableSnapshot,
  type TableTransaction,
} from '@siltlake/log/internal'
import type { LiveFiles } from '../live-files.ts'
import { LOOKUPS_AT_ONCE, requireFiles } from '../needed-files.ts'
import { type Copy, COPIES_AT_ONCE, isCopied } from './copy.ts'

/** The table id and path that a file was copied from. It spares later runs comparing the bytes. */
export const ORIGIN_TAG = 'siltlake.clonedFrom'

const UUID_BYTES = 16
const ENCODED_UUID_LENGTH = 20

export interface Placement {
  /** The source's files, as the target's log will name them. */
  readonly placed: readonly AddFile[]
  readonly copies: readonly Copy[]
}

export async function placeFiles(
  txn: TableTransaction,
  from: TableSnapshot,
  files: LiveFiles,
  current: LiveFiles,
): Promise<Placement> {
  const { options } = txn
  const sizes = await requireFiles(from, files.values(), options)
  const placer = new Placer(txn, from, current, sizes)
  const earlier = await mapAll(files, LOOKUPS_AT_ONCE, ([key, file]) => placer.findEarlierCopy(key, file))
  let done = 0
  const placed = await mapAll([...files].entries(), COPIES_AT_ONCE, async ([index, [key, file]]) => {
    const path = earlier[index]?.path ?? (await placer.placeData(key, file))
    const deletionVector = file.deletionVector && (await placer.placeVector(file.deletionVector, earlier[index]))
    options.onProgress?.({ phase: 'compare', unit: 'files', done: ++done, total: files.size })
    return { ...file, path, deletionVector, tags: { ...file.tags, [ORIGIN_TAG]: placer.originOf(key) } }
  })
  return { placed, copies: placer.copies }
}

class Placer {
  readonly copies: Copy[] = []
  readonly #from: TableSnapshot
  readonly #target: TableRoot
  readonly #signal: AbortSignal | undefined
  readonly #current: LiveFiles
  readonly #sizes: ReadonlyMap<string, number>
  readonly #byOrigin: ReadonlyMap<string | undefined, AddFile>
  /** The target's store paths that this run has given out. */
  readonly #claimed = new Set<string>()
  /** Many vectors share a file. */
  readonly #vectorFiles = new Map<string, Promise<string>>()

  constructor(txn: TableTransaction, from: TableSnapshot, current: LiveFiles, sizes: ReadonlyMap<string, number>) {
    this.#from = from
    this.#target = txn.table.root
    this.#signal = txn.options.signal
    this.#current = current
    this.#sizes = sizes
    // A shallow clone has its source's tags, on files that are not its own.
    const own = [...current].filter(([key]) => !key.startsWith('/'))
    this.#byOrigin = new Map(own.map(([, file]) => [file.tags?.[ORIGIN_TAG], file]))
  }

  originOf(key: string): string {
    return `${this.#from.id}/${key}`
  }

  /** The live file that an earlier run copied from this one, if it is still whole. */
  async findEarlierCopy(key: string, { size, modificationTime }: AddFile): Promise<AddFile | undefined> {
    const copy = this.#byOrigin.get(this.originOf(key))
    if (copy?.size !== size || copy.modificationTime !== modificationTime) return undefined
    const path = this.#target.resolve(copy.path)
    if ((await this.#sizeAt(path)) !== size) return undefined
    this.#claimed.add(path)
    return copy
  }

  async placeData(key: string, file: AddFile): Promise<string> {
    const from = this.#from.table.root.resolve(file.path)
    const relative = key.startsWith('/') || key.startsWith('_delta_log/') ? partitionAndName(key) : key
    for (let attempt = 0; ; attempt++) {
      const name = attempt === 0 ? relative : relative.replace(/[^/]*$/, (base) => `copy${attempt}-${base}`)
      // Equal bytes in another partition are other rows.
      const live = this.#current.get(name)
      if (live && !(live.size === file.size && samePartition(live, file))) continue
      if (await this.#claim(from, this.#target.child(name), live !== undefined)) return encodeLogPath(name)
    }
  }

  async placeVector(vector: DeletionVector, earlier: AddFile | undefined): Promise<DeletionVector> {
    const from = deletionVectorPath(this.#from.table.root, vector)
    if (from === undefined) return vector
    const name = this.#vectorFiles.get(from) ?? this.#placeVectorFile(from, vector, earlier?.deletionVector)
    this.#vectorFiles.set(from, name)
    return { ...vector, storageType: 'u', pathOrInlineDv: await name }
  }

  /** Gives the file's name as a relative vector spells it: a folder, then a UUID. */
  async #placeVectorFile(from: string, vector: DeletionVector, earlier: DeletionVector | undefined): Promise<string> {
    const pathOf = (pathOrInlineDv: string): string =>
      deletionVectorPath(this.#target, { ...vector, storageType: 'u', pathOrInlineDv }) as string
    const uuid = vector.storageType === 'u' ? vector.pathOrInlineDv.slice(-ENCODED_UUID_LENGTH) : await uuidFor(from)
    if (earlier?.storageType === 'u' && earlier.pathOrInlineDv.endsWith(uuid)) {
      const whole = (await this.#sizeAt(pathOf(earlier.pathOrInlineDv))) === this.#sizes.get(from)
      if (whole) return earlier.pathOrInlineDv
    }
    for (let attempt = 0; ; attempt++) {
      const name = attempt === 0 ? uuid : `copy${attempt}${uuid}`
      if (await this.#claim(from, pathOf(name), false)) return name
    }
  }

  /** Takes a path if it is free or holds these very bytes. A lost file of the target's own is not a free path. */
  async #claim(from: string, to: string, isLive: boolean): Promise<boolean> {
    if (this.#claimed.has(to)) return false
    this.#claimed.add(to)
    const copy = { from, to, size: this.#sizes.get(from) as number }
    const found = await this.#sizeAt(to)
    if (found !== undefined) return found === copy.size && isCopied(this.#from, this.#target, copy, this.#signal)
    if (!isLive) this.copies.push(copy)
    return !isLive
  }

  async #sizeAt(path: string): Promise<number | undefined> {
    return (await this.#target.store.stat(path, { signal: this.#signal }))?.size
  }
}

/** For a file outside the source's folder: its name, under the Hive folders that it lies in. */
function partitionAndName(path: string): string {
  const steps = path.split('/')
  return steps.slice(steps.slice(0, -1).findLastIndex((step) => !step.includes('=')) + 1).join('/')
}

function samePartition(a: AddFile, b: AddFile): boolean {
  const entries = Object.entries(a.partitionValues)
  return (
    entries.length === Object.keys(b.partitionValues).length &&
    entries.every(([name, value]) => b.partitionValues[name] === value)
  )
}

/** The same on every run, so that a copy is found again. */
async function uuidFor(path: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new Uint8Array(encodeUtf8(path)))
  return encodeZ85(new Uint8Array(digest, 0, UUID_BYTES))
}
