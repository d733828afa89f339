// Most of the cost of a small file is its footer and its many small buffers, so workers take such files whole, many at once.
import { defineTask, mapAll, mapOrdered, memoryLimit, poolSize, runTask } from '@siltlake/compute/internal'
import type { Batch } from '@siltlake/core/internal'
import { explainMissingFile } from '@siltlake/log/internal'
import { type DataFile, planOptionsOf } from './open-file.ts'
import type { Query } from './query.ts'
import { constantsOf, type FileOrigin, readFiles } from './read-files.ts'
import { run, type WholeFile } from './small-files-task.ts'

const MOST_FILE_BYTES = 2 ** 18
const PACK = { bytes: 2 ** 20, files: 256, decodedBytes: 2 ** 24 }
const READS_AT_ONCE = 8

const smallFilesTask = defineTask(run, import.meta.url, './small-files-task.js')

export function isSmallFile({ size, deletionVector }: DataFile): boolean {
  return size <= MOST_FILE_BYTES && !deletionVector
}

/** Runs a query over files that are all small, in order. `onRead` is told the bytes of the files that are done. */
export async function* readSmallFiles(
  origin: FileOrigin,
  query: Query,
  files: readonly DataFile[],
  { signal, onRead }: { signal?: AbortSignal; onRead: (bytes: number) => void },
): AsyncGenerator<Batch> {
  const { root } = origin.table
  const { fileSchema, dataSchema, predicate, keep, output, outputSchema } = query
  const mostBytes = Math.min(PACK.decodedBytes, memoryLimit() / 32)
  const shared = {
    fileSchema,
    planOptions: planOptionsOf(query),
    query: { dataSchema, predicate, keep, output, outputSchema },
    mostBytes,
  }

  async function load(file: DataFile): Promise<WholeFile> {
    const { size, baseRowId, defaultRowCommitVersion } = file
    const source = root.source(root.resolve(file.path), size)
    const bytes = await source
      .read(0, size, signal)
      .catch((error: unknown) => Promise.reject(explainMissingFile(error, root, origin.version)))
    const rowOrigin = query.rowIds ? { baseRowId, defaultRowCommitVersion } : undefined
    return { name: source.name, size, bytes, constants: constantsOf(query, file), origin: rowOrigin }
  }

  const packs = packsOf(files)
  const results = mapOrdered(
    packs,
    async (pack) => {
      const loaded = await mapAll(pack, root.atOnce(READS_AT_ONCE), load)
      const options = { inline: packs.length === 1, move: loaded.map(({ bytes }) => bytes), signal }
      return { pack, ...(await runTask(smallFilesTask, { ...shared, files: loaded }, options)) }
    },
    { concurrency: 2 * poolSize() + 1, weigh: () => mostBytes },
  )
  for await (const { pack, batch, numFiles } of results) {
    if (batch) yield { ...batch, schema: outputSchema }
    for await (const rest of readFiles(origin, query, pack.slice(numFiles), { signal })) yield rest.batch
    onRead(pack.reduce((sum, { size }) => sum + size, 0))
  }
}

function packsOf(files: readonly DataFile[]): DataFile[][] {
  const packs: DataFile[][] = []
  let bytes = Infinity
  for (const file of files) {
    if (bytes >= PACK.bytes || packs[packs.length - 1].length === PACK.files) {
      packs.push([])
      bytes = 0
    }
    packs[packs.length - 1].push(file)
    bytes += file.size
  }
  return packs
}
