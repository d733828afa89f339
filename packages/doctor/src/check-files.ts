import { mapOrdered } from '@siltlake/compute/internal'
import { hasCode, type OperationOptions } from '@siltlake/core/internal'
import {
  type AddFile,
  type DeletionVector,
  deletionVectorPath,
  numRecords,
  readDeletionVector,
  type TableRoot,
  type TableSnapshot,
} from '@siltlake/log/internal'
import { openParquet } from '@siltlake/parquet-io/internal'
import { amount, Faults, orFault } from './findings.ts'
import type { Finding } from './report.ts'
import type { Survey } from './survey.ts'

const FILES_AT_ONCE = 32
/** A stored vector has its length before it and its checksum after it. */
const VECTOR_FRAME_BYTES = 8

const KINDS = {
  MISSING_DATA_FILES: (files: string) => `The store lacks ${files} of the table`,
  WRONG_SIZE_DATA_FILES: (files: string) => `The log gives another size for ${files}`,
  MISSING_VECTOR_FILES: (files: string) => `The store lacks the deletion vector of ${files}`,
  WRONG_SIZE_VECTOR_FILES: (files: string) => `The deletion vector of ${files} is cut short`,
  DAMAGED_VECTORS: (files: string) => `The deletion vector of ${files} cannot be read`,
}
const ADVICE =
  'Put the files named in this finding back from a backup, or from older versions of the objects in the store. Failing that, use silt restore to go back to a version that does not need them'

interface Fault {
  readonly code: keyof typeof KINDS
  readonly path: string
  readonly reason: string
}

/** Looks up every live data file and reads every deletion vector. `survey` is shown each file on the way. */
export async function checkFiles(
  snapshot: TableSnapshot,
  survey: Survey,
  { signal, onProgress }: OperationOptions,
): Promise<Finding[]> {
  const { root } = snapshot.table
  async function examine(file: AddFile): Promise<(Fault | undefined)[]> {
    survey.add(file)
    const fault = await checkData(root, file, signal)
    const rows = numRecords(file) ?? (fault || !file.deletionVector ? undefined : await countRows(root, file, signal))
    return [fault, file.deletionVector && (await checkVector(root, file, file.deletionVector, rows, signal))]
  }

  const codes = Object.keys(KINDS) as Fault['code'][]
  const found = new Map(codes.map((code) => [code, new Faults()]))
  let done = 0
  for await (const faults of mapOrdered(snapshot.files({ signal }), examine, { concurrency: FILES_AT_ONCE })) {
    for (const fault of faults) if (fault) found.get(fault.code)?.add(fault.path, fault.reason)
    onProgress?.({ phase: 'check files', unit: 'files', done: ++done, total: survey.totals.numFiles })
  }
  return [...found].flatMap(([code, faults]) =>
    faults.report({
      code,
      severity: 'damage',
      message: KINDS[code](amount(faults.count, 'data file')),
      advice: ADVICE,
    }),
  )
}

async function checkData(root: TableRoot, file: AddFile, signal?: AbortSignal): Promise<Fault | undefined> {
  const stored = await orFault(async () => root.resolve(file.path))
  if (stored instanceof Error) {
    const path = (hasCode(stored, 'UNSUPPORTED_STORE') && stored.path) || file.path
    return { code: 'MISSING_DATA_FILES', path, reason: stored.message }
  }
  const path = root.display(stored)
  const info = await root.store.stat(stored, { signal })
  if (!info) return { code: 'MISSING_DATA_FILES', path, reason: path }
  if (info.size === file.size) return undefined
  return { code: 'WRONG_SIZE_DATA_FILES', path, reason: `${path} has ${info.size} bytes, not ${file.size}` }
}

async function countRows(root: TableRoot, file: AddFile, signal?: AbortSignal): Promise<number | undefined> {
  const footer = await orFault(() => openParquet(root.source(root.resolve(file.path), file.size), { signal }))
  return footer instanceof Error ? undefined : footer.numRows
}

async function checkVector(
  root: TableRoot,
  file: AddFile,
  vector: DeletionVector,
  rows: number | undefined,
  signal?: AbortSignal,
): Promise<Fault | undefined> {
  const stored = await orFault(async () => deletionVectorPath(root, vector))
  if (stored instanceof Error) return { code: 'DAMAGED_VECTORS', path: file.path, reason: stored.message }
  const path = stored === undefined ? file.path : root.display(stored)
  if (stored !== undefined) {
    const info = await root.store.stat(stored, { signal })
    if (!info) return { code: 'MISSING_VECTOR_FILES', path, reason: path }
    const least = (vector.offset ?? 0) + vector.sizeInBytes + VECTOR_FRAME_BYTES
    if (info.size < least)
      return { code: 'WRONG_SIZE_VECTOR_FILES', path, reason: `${path} has ${info.size} bytes, and needs ${least}` }
  }
  const read = rows === undefined ? undefined : await orFault(() => readDeletionVector(root, vector, rows, signal))
  return read instanceof Error ? { code: 'DAMAGED_VECTORS', path, reason: read.message } : undefined
}
