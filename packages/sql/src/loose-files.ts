// parquet.`path`, csv.`path` and json.`path`: a file, or the files of one folder.
import { DeltaError } from '@siltlake/core/internal'
import { openFiles } from '@siltlake/formats/internal'
import type { FileInfo } from '@siltlake/storage'
import { baseName, displayPlace, type Place } from '@siltlake/storage/internal'
import type { Relation } from './query/types.ts'

export async function looseFiles(
  place: Place,
  format: 'parquet' | 'csv' | 'json',
  signal: AbortSignal,
): Promise<Relation> {
  const { store } = place
  const single = await store.stat(place.path, { signal })
  const inputs = (single ? [single] : await filesIn(place, signal)).map(({ path, size }) => ({
    name: displayPlace({ store, path }),
    size,
    read: (start: number, end: number) => store.read(path, { start, end, signal }),
  }))
  const files = await openFiles(inputs, { format, signal })
  return { kind: 'rows', schema: files.schema, batches: { [Symbol.asyncIterator]: () => files.batches() } }
}

async function filesIn(place: Place, signal: AbortSignal): Promise<FileInfo[]> {
  const path = displayPlace(place)
  const files: FileInfo[] = []
  for await (const entry of place.store.list(place.path, { signal })) {
    const name = baseName(entry.path)
    if (name === '_delta_log')
      throw new DeltaError('INVALID_ARGUMENT', `${path} is a Delta table; name it as delta.\`path\``, { path })
    if (/^[._]/.test(name)) continue
    if (entry.kind === 'folder')
      throw new DeltaError('UNSUPPORTED_FEATURE', `${path} has folders inside; use CONVERT TO DELTA or COPY INTO`, {
        path,
      })
    files.push(entry)
  }
  if (files.length > 0) return files
  throw new DeltaError('FILE_NOT_FOUND', `There is no file at or in ${path}`, { path })
}
