// How far VACUUM has come, in the file and form that Spark uses, so that either engine's lite run goes on from there.
import { decodeUtf8, encodeUtf8, hasCode } from '@siltlake/core/internal'
import { parseStats, type TableRoot, type TableSnapshot } from '@siltlake/log/internal'

const NAME = '_last_vacuum_info'
const KEY = 'latestCommitVersionOutsideOfRetentionWindow'

/** The last version whose garbage is known to be gone; -1 if there is none, or the file makes no sense. */
export async function readMarker({ table: { root }, version }: TableSnapshot, signal?: AbortSignal): Promise<number> {
  try {
    const marked = parseStats(decodeUtf8(await root.store.read(root.logFile(NAME), { signal })), false)?.[KEY]
    return typeof marked === 'number' && Number.isInteger(marked) && marked >= 0 && marked <= version ? marked : -1
  } catch (error) {
    if (hasCode(error, 'FILE_NOT_FOUND')) return -1
    throw error
  }
}

export async function writeMarker(root: TableRoot, version: number): Promise<void> {
  await root.store.put(root.logFile(NAME), encodeUtf8(`${JSON.stringify({ [KEY]: version })}\n`))
}
