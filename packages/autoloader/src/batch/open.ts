import { DeltaError, type ErrorCode, sameName, structType, type StructType } from '@siltlake/core/internal'
import { type OpenedFile, openFile } from '@siltlake/formats/internal'
import { hiveFolders } from '@siltlake/write/internal'
import type { FoundFile, SourceFolder } from '../folder/folder.ts'
import { StoreFile } from '../folder/store-file.ts'
import { type LoaderOptions, readOptionsOf, rescuedColumnOf } from '../options.ts'
import type { Target } from './columns.ts'

export interface BatchFile extends OpenedFile {
  readonly file: StoreFile
  readonly found: FoundFile
}

/** A file that cannot be part of its batch as planned. */
export class FileTrouble extends Error {
  readonly found: FoundFile
  /** What is wrong with its content. Absent if it has changed or gone since it was listed. */
  readonly fault: DeltaError | undefined

  constructor(found: FoundFile, fault?: DeltaError) {
    super(found.name)
    this.found = found
    this.fault = fault
  }
}

const CONTENT_FAULTS: readonly ErrorCode[] = [
  'CORRUPT_FILE',
  'INVALID_INPUT',
  'INVALID_SCHEMA',
  'INVALID_VALUE',
  'LIMIT_EXCEEDED',
  'SCHEMA_MISMATCH',
  'UNSUPPORTED_FEATURE',
  'UNSUPPORTED_TYPE',
]

/** Small files stay in memory between their two readings. */
const KEPT_BYTES = 2 ** 15

export async function openBatchFile(
  folder: SourceFolder,
  found: FoundFile,
  target: Target,
  options: LoaderOptions,
): Promise<BatchFile> {
  const file = new StoreFile(folder.store, found)
  const rescue =
    target.newColumns === 'rescue' ? 'columns' : rescuedColumnOf(options) === undefined ? undefined : 'values'
  const { variantColumn, header } = options
  const schema = header === false ? cellColumns(found, target.known, options) : target.known
  try {
    const opened = await openFile(file, { ...readOptionsOf(options), schema, rescue, variantColumn })
    if (file.size > KEPT_BYTES) file.forget()
    return { ...opened, file, found }
  } catch (error) {
    throw await troubleOf(folder, found, error)
  }
}

/** With no header, cells go to columns by position, and so must pass over those that the loader fills. */
function cellColumns({ relative }: FoundFile, known: StructType, options: LoaderOptions): StructType {
  const folders = hiveFolders(relative).map(([name]) => name)
  const filled = [...folders, options.fileNameColumn, rescuedColumnOf(options)].filter((name) => name !== undefined)
  return structType(known.fields.filter(({ name }) => !filled.some((other) => sameName(name, other))))
}

export async function checkUnchanged(folder: SourceFolder, found: FoundFile): Promise<void> {
  if ((await folder.current(found))?.tag !== found.tag) throw new FileTrouble(found)
}

/** A file that is being written is not corrupt, and neither is one that the store has failed to give. */
export async function troubleOf(folder: SourceFolder, found: FoundFile, error: unknown): Promise<unknown> {
  if (!(error instanceof DeltaError) || error.code === 'ABORTED') return error
  if ((await folder.current(found))?.tag !== found.tag) return new FileTrouble(found)
  return CONTENT_FAULTS.includes(error.code) ? new FileTrouble(found, error) : error
}
