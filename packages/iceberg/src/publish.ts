import { DeltaError, hasCode, messageOf, type OperationOptions, type Warning } from '@siltlake/core/internal'
import type { TableSnapshot } from '@siltlake/log/internal'
import { type Changes, changesSince } from './changes.ts'
import { COMMIT_ID_KEY, commitId, hasDiverged } from './commit-id.ts'
import { expireFiles } from './expire.ts'
import { MetadataFolder } from './folder.ts'
import type { Manifest } from './manifest-format.ts'
import { ManifestWriter } from './manifest-writer.ts'
import { SnapshotFiles } from './snapshot-files.ts'
import { countDataFiles, summaryOf } from './summary.ts'
import type { SyncIcebergResult } from './sync.ts'
import {
  describes,
  type Draft,
  draftSnapshot,
  keepsManifests,
  TABLE_ID_KEY,
  type TableMetadata,
  toMetadata,
} from './table-metadata.ts'

/** Each loss means that another writer has published a version before this one, so only a faulty store comes near. */
const MOST_LOSSES = 200
const EXPIRE_EVERY = 20

/** Makes the Iceberg metadata show a version of the table, unless it shows that or a later one already. */
export async function publish(delta: TableSnapshot, options: OperationOptions): Promise<SyncIcebergResult> {
  const folder = new MetadataFolder(delta.table.root, options.signal)
  for (let losses = 0; losses < MOST_LOSSES; losses++) {
    const number = await folder.newest()
    const newest = number > 0 ? await folder.readMetadata(number) : undefined
    const previous = newest && !(await hasDiverged(newest, delta, options.signal)) ? newest : undefined
    if (previous && (await isCurrent(previous, delta, options))) {
      // Its writer may have stopped before the hint.
      await folder.hint(number)
      return outcome(folder, number, previous, false)
    }
    const metadata = await commitSnapshot(folder, number + 1, draftSnapshot(delta, previous), options)
    if (!metadata) continue
    await folder.hint(number + 1)
    return { ...outcome(folder, number + 1, metadata, true), warnings: await expireIfDue(folder, number + 1) }
  }
  const message = `Other writers took the next Iceberg metadata file of ${delta.location} ${MOST_LOSSES} times in a row`
  throw new DeltaError('CONCURRENT_WRITE', message, { table: delta.location, retryable: true })
}

/**
 * A later version stands even if its writer spelt the table's location another way. But metadata that is ahead of the
 * log itself is from before the table was put back from a copy.
 */
async function isCurrent(
  metadata: TableMetadata,
  delta: TableSnapshot,
  { signal }: OperationOptions,
): Promise<boolean> {
  const shown = metadata['last-sequence-number']
  if (shown <= delta.version) return shown === delta.version && describes(metadata, delta)
  const latest = await delta.table.requireLatest({ signal, fresh: true })
  return metadata.properties[TABLE_ID_KEY] === latest.id && shown <= latest.version
}

function outcome(folder: MetadataFolder, number: number, metadata: TableMetadata, written: boolean): SyncIcebergResult {
  const { 'last-sequence-number': version, 'format-version': formatVersion } = metadata
  return { version, metadataLocation: folder.metadataLocation(number), formatVersion, written, warnings: [] }
}

/** Undefined if another writer took the number. */
async function commitSnapshot(
  folder: MetadataFolder,
  number: number,
  draft: Draft,
  options: OperationOptions,
): Promise<TableMetadata | undefined> {
  const staged = await stageOrStartAnew(folder, number, draft, options)
  // If this throws, the file may exist, so what it names must stay.
  if (await folder.create(number, staged.metadata)) return staged.metadata
  await staged.writer.discard()
  return undefined
}

interface Staged {
  readonly metadata: TableMetadata
  readonly writer: ManifestWriter
}

/** Everything here derives from the log, so earlier Iceberg files that are lost or damaged cost only their history. */
async function stageOrStartAnew(
  folder: MetadataFolder,
  number: number,
  draft: Draft,
  options: OperationOptions,
): Promise<Staged> {
  const { delta, parent } = draft
  const startAnew = (): Promise<Staged> => stageOrStartAnew(folder, number, draftSnapshot(delta, undefined), options)
  const changes = parent && (await changesSince(parent['last-sequence-number'], delta, options.signal))
  if (changes?.wasOff) return startAnew()
  try {
    const staged = changes && keepsManifests(draft) ? await stage(folder, number, draft, changes, options) : undefined
    return staged ?? ((await stage(folder, number, draft, undefined, options)) as Staged)
  } catch (error) {
    if (parent && (hasCode(error, 'FILE_NOT_FOUND') || hasCode(error, 'CORRUPT_FILE'))) return startAnew()
    throw error
  }
}

/** Writes a snapshot's manifests and their list. Undefined if there are `changes`, and they do not give the table's files. */
async function stage(
  folder: MetadataFolder,
  number: number,
  draft: Draft,
  changes: Changes | undefined,
  options: OperationOptions,
): Promise<Staged | undefined> {
  const { delta, parent } = draft
  const base = parent?.snapshots.at(-1)
  const writer = new ManifestWriter(folder, draft, number)
  const files = new SnapshotFiles(folder, draft, writer, options)
  let metadata: TableMetadata | undefined
  try {
    const manifests = await (base && changes
      ? files.fromChanges(await folder.readAvro<Manifest>(base['manifest-list']), changes)
      : files.fromAllFiles())
    const { numFiles, sizeInBytes } = await delta.totals(options.signal)
    // A commit may add a live file again with no sign that it was there, which only the count shows.
    if (changes && countDataFiles(manifests) !== numFiles) return undefined
    const summary = summaryOf(draft, manifests, sizeInBytes, changes?.changesRows)
    const id = await commitId(delta, delta.version, options.signal)
    metadata = toMetadata(draft, await writer.writeList(manifests), { ...summary, ...(id && { [COMMIT_ID_KEY]: id }) })
    return { metadata, writer }
  } finally {
    if (!metadata) await writer.discard()
  }
}

async function expireIfDue(folder: MetadataFolder, number: number): Promise<Warning[]> {
  try {
    if (number % EXPIRE_EVERY === 0) await expireFiles(folder, number)
    return []
  } catch (error) {
    const message = `The Iceberg metadata is up to date, but deleting its old files failed: ${messageOf(error)}`
    return [{ code: 'ICEBERG_EXPIRY_FAILED', message }]
  }
}
