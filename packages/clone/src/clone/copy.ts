import { mapOrdered } from '@siltlake/compute/internal'
import { DeltaError, type OperationOptions, viewOf } from '@siltlake/core/internal'
import { explainMissingFile, type TableRoot, type TableSnapshot } from '@siltlake/log/internal'
import type { ServerCopy, Store } from '@siltlake/storage'
import { sizeOf } from '../plan.ts'

/** One file to copy, by its paths in the source's store and the target's. */
export interface Copy {
  readonly from: string
  readonly to: string
  readonly size: number
}

export const COPIES_AT_ONCE = 8
const CHUNK_BYTES = 4 * 2 ** 20

export async function copyFiles(
  source: TableSnapshot,
  target: TableRoot,
  copies: readonly Copy[],
  { signal, onProgress }: OperationOptions,
): Promise<void> {
  const total = sizeOf(copies)
  let done = 0
  const advance = (bytes: number): void => onProgress?.({ phase: 'copy', unit: 'bytes', done: (done += bytes), total })

  async function* chunks(copy: Copy): AsyncGenerator<Uint8Array> {
    for (let start = 0; start < copy.size; start += CHUNK_BYTES) {
      yield await readChunk(source, copy, start, signal)
      advance(Math.min(CHUNK_BYTES, copy.size - start))
    }
    // A store streams only into `put`, which replaces. The file appears once this returns, so now is the time to look.
    if (await target.store.stat(copy.to, { signal })) throw takenMeanwhile(target, copy)
  }

  async function copyOne(copy: Copy): Promise<void> {
    const store: Store & Partial<ServerCopy> = target.store
    if (await store.copy?.(source.table.root.store, copy.from, copy.to, { size: copy.size, signal }))
      return advance(copy.size)
    if (copy.size > CHUNK_BYTES) {
      await target.store.put(copy.to, chunks(copy), { signal })
      return
    }
    const created = await target.create(copy.to, await readChunk(source, copy, 0, signal), signal)
    // A store that retries on its own may report this very copy as the file that was there first.
    if (!created && !(await isCopied(source, target, copy, signal))) throw takenMeanwhile(target, copy)
    advance(copy.size)
  }

  const weigh = ({ size }: Copy): number => Math.min(size, CHUNK_BYTES)
  for await (const _ of mapOrdered(copies, copyOne, { concurrency: target.atOnce(COPIES_AT_ONCE), weigh })) continue
}

/** Whether the file at `copy.to` has just the bytes of its original. */
export async function isCopied(
  source: TableSnapshot,
  target: TableRoot,
  copy: Copy,
  signal: AbortSignal | undefined,
): Promise<boolean> {
  for (let start = 0; start < copy.size; start += CHUNK_BYTES) {
    const [original, found] = await Promise.all([
      readChunk(source, copy, start, signal),
      target.store.read(copy.to, { start, end: chunkEnd(copy, start), signal }),
    ])
    if (!sameBytes(original, found)) return false
  }
  return true
}

/** The last chunk asks for a byte too many, which shows a file that is longer than it should be. */
function chunkEnd({ size }: Copy, start: number): number {
  return start + CHUNK_BYTES < size ? start + CHUNK_BYTES : size + 1
}

async function readChunk(source: TableSnapshot, copy: Copy, start: number, signal?: AbortSignal): Promise<Uint8Array> {
  const { root } = source.table
  const bytes = await root.store
    .read(copy.from, { start, end: chunkEnd(copy, start), signal })
    .catch((error: unknown) => Promise.reject(explainMissingFile(error, root, source.version)))
  if (bytes.length === Math.min(CHUNK_BYTES, copy.size - start)) return bytes
  const path = root.display(copy.from)
  throw new DeltaError('CORRUPT_FILE', `${path} changed size while it was being copied`, { table: root.location, path })
}

function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false
  const [left, right] = [viewOf(a), viewOf(b)]
  let at = 0
  for (; at + 4 <= a.length; at += 4) if (left.getInt32(at, true) !== right.getInt32(at, true)) return false
  for (; at < a.length; at++) if (a[at] !== b[at]) return false
  return true
}

function takenMeanwhile(target: TableRoot, { to }: Copy): DeltaError {
  const path = target.display(to)
  const message = `Another writer created ${path} during the clone. Nothing was committed; run the clone again`
  return new DeltaError('CONCURRENT_WRITE', message, { table: target.location, path, retryable: true })
}
