import { DeltaError } from '@siltlake/core/internal'
import {
  type AddFile,
  footerFitsIceberg,
  framedDeletionVector,
  icebergCompat,
  knownToFitIceberg,
  numRecords,
  partitionScalar,
  readDeletionVector,
  readFooter,
} from '@siltlake/log/internal'
import { metricsReader } from './bounds.ts'
import { Content, type ContentFile, type ManifestEntry, partitionName, Status } from './manifest-format.ts'
import { partitionSources } from './schema.ts'
import type { Draft } from './table-metadata.ts'

/** An entry on its way to a manifest. That of a live deletion vector brings its bytes. */
export interface Entry extends ManifestEntry {
  readonly blob?: Uint8Array
}

/** Gives the entry of a data file that a snapshot adds, and that of its deletion vector. */
export function entryMaker(draft: Draft, signal?: AbortSignal): (file: AddFile) => Promise<[Entry, Entry?]> {
  const { delta, snapshotId, formatVersion } = draft
  const { layout, table, version } = delta
  const [sources, metricsOf, compat] = [partitionSources(layout), metricsReader(layout), icebergCompat(delta)]

  /** Checks that Iceberg can read the file, and counts its rows. */
  async function inspect(file: AddFile): Promise<number> {
    const [known, rows] = [knownToFitIceberg(file, compat), numRecords(file)]
    if (known && rows !== undefined) return rows
    const footer = await readFooter(delta, file, signal)
    if (!footer.hasFieldIds) draft.names.addStored(footer.root.children)
    if (known ?? footerFitsIceberg(footer, layout)) return footer.numRows
    const message = `Iceberg readers would misread ${file.path}, which was not written for them; rewrite such files with reorg's apply: 'upgradeUniform', or silt optimize --upgrade-uniform`
    throw new DeltaError('UNSUPPORTED_FEATURE', message, { table: table.location, path: file.path, feature: 'iceberg' })
  }

  function added(file: ContentFile, sequence: number): Entry {
    const numbers = { sequence_number: BigInt(sequence), file_sequence_number: BigInt(sequence) }
    return { status: Status.ADDED, snapshot_id: BigInt(snapshotId), ...numbers, data_file: file }
  }

  return async (file) => {
    const rows = await inspect(file)
    const location = table.root.display(table.root.resolve(file.path))
    const partition = Object.fromEntries(
      sources.map((field, index) => [partitionName(index), partitionScalar(layout, field, file)]),
    )
    // Format 3 takes a row's last version from its file's sequence number.
    const sequence = formatVersion === 3 ? Math.min(file.defaultRowCommitVersion ?? version, version) : version
    const data: ContentFile = {
      content: Content.DATA,
      file_path: location,
      file_format: 'PARQUET',
      partition,
      record_count: BigInt(rows),
      file_size_in_bytes: BigInt(file.size),
      first_row_id: file.baseRowId,
      ...metricsOf(file, BigInt(rows)),
    }
    if (!file.deletionVector) return [added(data, sequence)]
    const blob = framedDeletionVector(await readDeletionVector(table.root, file.deletionVector, rows, signal), rows)
    // The manifest's writer fills in the place.
    const vector: ContentFile = {
      content: Content.DELETES,
      file_path: '',
      file_format: 'PUFFIN',
      partition,
      record_count: BigInt(file.deletionVector.cardinality),
      file_size_in_bytes: 0n,
      referenced_data_file: location,
    }
    return [added(data, sequence), { ...added(vector, version), blob }]
  }
}
