import { type Field, formatPath, mapFields, someField, type StructType } from '@siltlake/core/internal'
import {
  type AddFile,
  clusteringPaths,
  needsMapping,
  removalOf,
  type TableTransaction,
  targetFileSize,
} from '@siltlake/log/internal'
import { planQuery, readFiles, rowTrackingFields } from '@siltlake/scan/internal'
import { DataWriter } from '@siltlake/write/internal'
import type { Removal, Run } from './removal.ts'

const PREFIX = 'delta.columnMapping.'
const PROPERTIES = [`${PREFIX}mode`, `${PREFIX}maxColumnId`]

export function columnMappingRemoval(run: Run): Removal {
  return {
    cleanUp: () => removeMapping(run),
    inUse: ({ schema }) => someField(schema, isMapped),
    properties: PROPERTIES,
  }
}

function isMapped({ metadata }: Field): boolean {
  return Object.keys(metadata).some((key) => key.startsWith(PREFIX))
}

/** One commit, as no version can hold files under both kinds of name. Any concurrent write conflicts with it. */
async function removeMapping(run: Run): Promise<void> {
  const txn = await run.begin()
  const snapshot = txn.requireSnapshot()
  const { schema, mapping } = snapshot.layout
  if (mapping === 'none' && !someField(schema, isMapped)) return
  const files = mapping === 'none' ? [] : await txn.readFiles(undefined)
  txn.updateMetadata({ schema: unmapped(run, schema), unset: PROPERTIES, replacing: true })
  const clustering = clusteringPaths(snapshot)
  if (clustering.length > 0) txn.clusterBy(clustering)
  await txn.run(async () => {
    const actions = [...files.map((file) => removalOf(file, false)), ...(await copyRows(txn, files))]
    await run.commit(txn, { operation: 'REMOVE COLUMN MAPPING', actions, exactTotals: true, preservesRowIds: true })
  })
  run.numFilesRewritten += files.length
}

function unmapped(run: Run, schema: StructType): StructType {
  const unfit: string[] = []
  const plain = mapFields(schema, (field, path) => {
    if (needsMapping(field)) unfit.push(formatPath(path))
    const kept = Object.entries(field.metadata).filter(([key]) => !key.startsWith(PREFIX))
    return { ...field, metadata: Object.fromEntries(kept) }
  })
  if (unfit.length > 0)
    run.refuse(`rename ${unfit.join(', ')} first, as a name with a space or one of ",;{}()=" needs column mapping`)
  return plain
}

/** Reads the files as the transaction's snapshot lays them out, and writes them as the transaction now does. */
async function copyRows(txn: TableTransaction, files: readonly AddFile[]): Promise<AddFile[]> {
  const snapshot = txn.requireSnapshot()
  const { signal, onProgress } = txn.options
  const tableBytes = files.reduce((sum, { size }) => sum + size, 0)
  const writer = new DataWriter(txn, {
    targetBytes: targetFileSize(txn.table.session, txn.layout.properties, tableBytes).bytes,
    extraFields: rowTrackingFields(txn.layout),
    dataChange: false,
  })
  try {
    const query = planQuery(snapshot.layout, { rowIds: true })
    const seen = new Set<AddFile>()
    for await (const { batch, source } of readFiles(snapshot, query, files, { signal })) {
      await writer.write(batch)
      onProgress?.({ phase: 'rewrite', unit: 'files', done: seen.add(source.file).size, total: files.length })
    }
    return await writer.finish()
  } finally {
    await writer.close()
  }
}
