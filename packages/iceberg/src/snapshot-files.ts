import { mapOrdered } from '@siltlake/compute/internal'
import { DeltaError, type OperationOptions, throwIfAborted } from '@siltlake/core/internal'
import type { AddFile } from '@siltlake/log'
import type { Changes } from './changes.ts'
import { type Entry, entryMaker } from './entries.ts'
import type { MetadataFolder } from './folder.ts'
import { Content, liveCount, type Manifest, Status } from './manifest-format.ts'
import { isSmall, type ManifestWriter } from './manifest-writer.ts'
import type { Draft } from './table-metadata.ts'

const FILES_AT_ONCE = 16
/** With this many small manifests of one kind, they are merged. */
const MOST_SMALL_MANIFESTS = 32

/** Fills one snapshot's manifests, from all of the table's files or from its parent's manifests and the changes since. */
export class SnapshotFiles {
  readonly #folder: MetadataFolder
  readonly #draft: Draft
  readonly #writer: ManifestWriter
  readonly #options: OperationOptions
  /** The numbers of the data files that stay, with a new deletion vector, new statistics or new ids. */
  readonly #renewed = new Map<string, Omit<Entry, 'data_file'>>()

  constructor(folder: MetadataFolder, draft: Draft, writer: ManifestWriter, options: OperationOptions) {
    this.#folder = folder
    this.#draft = draft
    this.#writer = writer
    this.#options = options
  }

  async fromAllFiles(): Promise<Manifest[]> {
    await this.#addFiles(this.#draft.delta.files({ signal: this.#options.signal }))
    return this.#writer.finish()
  }

  /** An append reads no manifest, unless it is time to merge. Other changes read until they have found their files. */
  async fromChanges(parent: readonly Manifest[], changes: Changes): Promise<Manifest[]> {
    const kept: Manifest[] = []
    for (const content of [Content.DATA, Content.DELETES]) {
      const manifests = parent.filter((manifest) => manifest.content === content && liveCount(manifest) > 0)
      const merges = manifests.filter(isSmall).length >= MOST_SMALL_MANIFESTS
      let sought = changes.stale.size
      for (const manifest of manifests) {
        const isMerged = merges && isSmall(manifest)
        const entries = isMerged || sought > 0 ? await this.#liveEntries(manifest) : []
        const found = entries.filter((entry) => changes.stale.has(dataFileOf(entry))).length
        sought -= found
        if (isMerged || found > 0) await this.#carry(entries, changes)
        else kept.push(manifest)
      }
    }
    await this.#addFiles(changes.added.values())
    return [...(await this.#writer.finish()), ...kept]
  }

  async #liveEntries(manifest: Manifest): Promise<Entry[]> {
    const path = manifest.manifest_path
    const entries = (await this.#folder.readAvro<Entry>(path)).filter(({ status }) => status !== Status.DELETED)
    if (entries.length === liveCount(manifest)) return entries
    throw new DeltaError('CORRUPT_FILE', `${path} does not have the entries that its list counts`, { path })
  }

  /** Moves a manifest's entries to new ones. */
  async #carry(entries: readonly Entry[], { stale, added }: Changes): Promise<void> {
    let puffin: Uint8Array | undefined
    for (const entry of entries) {
      const { data_file: file, ...numbers } = entry
      if (!stale.has(dataFileOf(entry))) {
        if (file.content === Content.DELETES) puffin ??= await this.#folder.read(file.file_path)
        const start = Number(file.content_offset)
        const blob = puffin?.slice(start, start + Number(file.content_size_in_bytes))
        await this.#writer.add({ ...entry, status: Status.EXISTING, blob })
      } else if (added.has(file.file_path)) {
        this.#renewed.set(file.file_path, { ...numbers, status: Status.EXISTING })
      } else {
        await this.#writer.add({ ...entry, status: Status.DELETED, snapshot_id: BigInt(this.#draft.snapshotId) })
      }
    }
  }

  async #addFiles(files: Iterable<AddFile> | AsyncIterable<AddFile>): Promise<void> {
    const { signal, onProgress } = this.#options
    let done = 0
    const entries = mapOrdered(files, entryMaker(this.#draft, signal), { concurrency: FILES_AT_ONCE })
    for await (const [data, vector] of entries) {
      throwIfAborted(signal)
      await this.#writer.add({ ...data, ...this.#renewed.get(data.data_file.file_path) })
      if (vector) await this.#writer.add(vector)
      onProgress?.({ phase: 'iceberg', unit: 'files', done: ++done })
    }
  }
}

function dataFileOf({ data_file }: Entry): string {
  return data_file.referenced_data_file ?? data_file.file_path
}
