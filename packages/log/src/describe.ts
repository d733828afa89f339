import {
  checkOptions,
  type DataType,
  type Field,
  formatPath,
  type StructType,
  type Timestamp,
} from '@siltlake/core/internal'
import type { StringMap } from './actions/actions.ts'
import { type TargetFileSize, targetFileSize } from './files/target-size.ts'
import { commitTime, fromMillis } from './history/commit-times.ts'
import type { Snapshot, TableSnapshot } from './snapshot.ts'
import { resolveSnapshot, type TableRef, type VersionOptions } from './table.ts'

/** The facts of one version, with the names of Spark's `DESCRIBE DETAIL`. */
export interface TableDetail {
  readonly id: string
  readonly name?: string
  readonly description?: string
  readonly location: string
  readonly version: number
  readonly createdAt?: Timestamp
  /** Absent when only the version's checkpoint is left. */
  readonly lastModified?: Timestamp
  readonly schema: StructType
  readonly partitionColumns: readonly string[]
  readonly clusteringColumns: readonly string[]
  readonly numFiles: number
  readonly sizeInBytes: number
  readonly targetFileSize: TargetFileSize
  readonly properties: StringMap
  readonly minReaderVersion: number
  readonly minWriterVersion: number
  readonly tableFeatures: readonly string[]
}

/** Describes a table, or one version of it, without reading a data file. */
export async function describeTable(
  table: TableRef | Snapshot<unknown>,
  options: VersionOptions = {},
): Promise<TableDetail> {
  checkOptions('describeTable', options, ['version', 'timestamp'])
  const snapshot = await resolveSnapshot(table, options)
  const { id, location, version, schema, partitionColumns, properties, metadata, protocol } = snapshot
  const { commit } = snapshot.segment
  const totals = await snapshot.totals(options.signal)
  return {
    id,
    name: metadata.name,
    description: metadata.description,
    location,
    version,
    createdAt: metadata.createdTime === undefined ? undefined : fromMillis(metadata.createdTime),
    lastModified:
      commit &&
      fromMillis(await commitTime(snapshot, { version, info: commit, fileTime: commit.modifiedAt }, options.signal)),
    schema,
    partitionColumns,
    clusteringColumns: clusteringPaths(snapshot).map(formatPath),
    ...totals,
    targetFileSize: targetFileSize(snapshot.table.session, properties, totals.sizeInBytes),
    properties,
    minReaderVersion: protocol.minReaderVersion,
    minWriterVersion: protocol.minWriterVersion,
    tableFeatures: snapshot.features.toSorted(),
  }
}

/** The clustering columns by the names that users see. */
export function clusteringPaths({ clusteringColumns, layout }: TableSnapshot): string[][] {
  return clusteringColumns.map((path) => {
    let type: DataType | undefined = layout.schema
    return path.map((physical) => {
      const found: Field | undefined =
        type?.kind === 'struct' ? type.fields.find((f) => layout.physicalName(f) === physical) : undefined
      type = found?.type
      return found?.name ?? physical
    })
  })
}
