import { compareScalars, type DataType, type Scalar } from '@siltlake/core/internal'
import { toAvro } from './avro.ts'
import { toBound } from './bounds.ts'
import type { Entry } from './entries.ts'
import { type MetadataFolder, newStem } from './folder.ts'
import {
  Content,
  type Manifest,
  manifestListSchema,
  manifestSchema,
  partitionName,
  type PartitionSummary,
  Status,
} from './manifest-format.ts'
import { toPuffin } from './puffin.ts'
import { partitionSources } from './schema.ts'
import type { Draft } from './table-metadata.ts'

/** A manifest is read and written whole, so its size bounds the memory. */
const MANIFEST_BYTES = 2 ** 20
const VECTOR_BYTES = 8 * 2 ** 20
const ENTRY_BYTES = 200
const METRIC_BYTES = 8

/** Whether a manifest has room to take in others. */
export function isSmall({ manifest_length }: Manifest): boolean {
  return manifest_length < MANIFEST_BYTES / 4
}

/** Writes the manifests of one snapshot as they fill, then its manifest list. */
export class ManifestWriter {
  readonly #folder: MetadataFolder
  readonly #draft: Draft
  readonly #owner: number
  readonly #partitionTypes: readonly DataType[]
  /** By content. */
  readonly #open = [0, 1].map(() => ({ entries: [] as Entry[], fullness: 0 }))
  readonly #written: Manifest[] = []
  readonly #staged: string[] = []

  /** `owner` is the number of the metadata file that is to name the snapshot. */
  constructor(folder: MetadataFolder, draft: Draft, owner: number) {
    this.#folder = folder
    this.#draft = draft
    this.#owner = owner
    this.#partitionTypes = partitionSources(draft.delta.layout).map(({ type }) => type)
  }

  async add(entry: Entry): Promise<void> {
    const { content, value_counts = [], lower_bounds = [] } = entry.data_file
    const open = this.#open[content]
    const bytes = ENTRY_BYTES + METRIC_BYTES * (value_counts.length + 2 * lower_bounds.length)
    open.entries.push(entry)
    open.fullness += bytes / MANIFEST_BYTES + (entry.blob?.length ?? 0) / VECTOR_BYTES
    if (open.fullness >= 1) await this.#flush(content)
  }

  /** The manifests that hold the entries, newest first. */
  async finish(): Promise<Manifest[]> {
    await Promise.all([this.#flush(Content.DATA), this.#flush(Content.DELETES)])
    return this.#written.toReversed()
  }

  /** Gives the list's location. */
  writeList(manifests: readonly Manifest[]): Promise<string> {
    const { formatVersion, snapshotId, parent, delta, rowIds } = this.#draft
    const header = {
      'format-version': String(formatVersion),
      'snapshot-id': String(snapshotId),
      'parent-snapshot-id': String(parent?.['current-snapshot-id'] ?? null),
      'sequence-number': String(delta.version),
      ...(rowIds && { 'first-row-id': String(rowIds[0]) }),
    }
    return this.#put(`${newStem(this.#owner)}.list.avro`, toAvro(manifestListSchema(formatVersion), manifests, header))
  }

  /** Deletes what was written, for a snapshot that no metadata file names. What stays expires later. */
  async discard(): Promise<void> {
    const { store } = this.#folder.root
    for (const name of this.#staged.splice(0)) await store.delete(this.#folder.path(name)).catch(() => {})
  }

  async #put(name: string, bytes: Uint8Array): Promise<string> {
    this.#staged.push(name)
    await this.#folder.put(name, bytes)
    return this.#folder.location(name)
  }

  async #flush(content: number): Promise<void> {
    const { formatVersion, schema, spec } = this.#draft
    const stem = newStem(this.#owner)
    const entries = await this.#placeVectors(this.#open[content].entries, stem)
    this.#open[content] = { entries: [], fullness: 0 }
    if (entries.length === 0) return
    const bytes = toAvro(manifestSchema(formatVersion, this.#partitionTypes), entries, {
      schema: JSON.stringify(schema),
      'schema-id': String(schema['schema-id']),
      'partition-spec': JSON.stringify(spec),
      'partition-spec-id': '0',
      'format-version': String(formatVersion),
      content: content === Content.DATA ? 'data' : 'deletes',
    })
    this.#written.push(this.#describe(await this.#put(`${stem}.avro`, bytes), bytes.length, content, entries))
  }

  /** A manifest's live vectors lie in a Puffin file of its own, so that the two expire together. */
  async #placeVectors(entries: Entry[], stem: string): Promise<Entry[]> {
    const vectors = entries.flatMap(({ data_file, blob }) => (blob ? [{ file: data_file, blob }] : []))
    if (vectors.length === 0) return entries
    const { bytes, offsets } = toPuffin(vectors)
    const file = { file_path: await this.#put(`${stem}.puffin`, bytes), file_size_in_bytes: BigInt(bytes.length) }
    let next = 0
    return entries.map((entry) => {
      if (!entry.blob) return entry
      const place = { content_offset: BigInt(offsets[next++]), content_size_in_bytes: BigInt(entry.blob.length) }
      return { ...entry, data_file: { ...entry.data_file, ...file, ...place } }
    })
  }

  #describe(location: string, length: number, content: number, entries: readonly Entry[]): Manifest {
    const { delta, snapshotId, rowIds } = this.#draft
    const [existing, added, deleted] = [Status.EXISTING, Status.ADDED, Status.DELETED].map((wanted) =>
      entries.filter(({ status }) => status === wanted),
    )
    const rows = (of: readonly Entry[]): bigint => of.reduce((sum, { data_file }) => sum + data_file.record_count, 0n)
    const sequences = [...existing, ...added].map(({ sequence_number }) => Number(sequence_number))
    return {
      manifest_path: location,
      manifest_length: BigInt(length),
      partition_spec_id: 0,
      content,
      sequence_number: BigInt(delta.version),
      min_sequence_number: BigInt(Math.min(delta.version, ...sequences)),
      added_snapshot_id: BigInt(snapshotId),
      added_files_count: added.length,
      existing_files_count: existing.length,
      deleted_files_count: deleted.length,
      added_rows_count: rows(added),
      existing_rows_count: rows(existing),
      deleted_rows_count: rows(deleted),
      partitions: this.#partitionTypes.map((type, index) =>
        summarize(
          type,
          entries.map(({ data_file }) => data_file.partition[partitionName(index)] ?? null),
        ),
      ),
      first_row_id: content === Content.DATA ? rowIds?.[0] : undefined,
    }
  }
}

function summarize(type: DataType, values: readonly Scalar[]): PartitionSummary {
  const ordered = values.filter((value) => value !== null && !Number.isNaN(value)).sort(compareScalars)
  return {
    contains_null: values.includes(null),
    contains_nan: values.includes(NaN),
    lower_bound: toBound(type, ordered[0], 'lower'),
    upper_bound: toBound(type, ordered.at(-1), 'upper'),
  }
}
