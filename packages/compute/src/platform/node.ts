import { existsSync } from 'node:fs'
import { open, rm } from 'node:fs/promises'
import { availableParallelism, tmpdir, totalmem } from 'node:os'
import { join } from 'node:path'
import { isMainThread, Worker, workerData } from 'node:worker_threads'
import { concatBytes, DeltaError, messageOf } from '@siltlake/core/internal'
import type { Platform, ScratchFile, Thread, ThreadEvents } from './types.ts'

const POOL_THREAD = 'siltlake-pool'

export const platform: Platform = {
  threadCount: () => (!isMainThread && workerData === POOL_THREAD ? 0 : availableParallelism()),
  totalMemory: () => Math.min(totalmem(), process.constrainedMemory() || Infinity),
  hasModule: (url) => url.protocol === 'file:' && existsSync(url),
  startThread,
  openScratchFile,
}

function startThread(url: URL, events: ThreadEvents): Thread {
  // A worker that starts from a file inherits flags such as --input-type, and fails on them. One from data does not.
  const entry = new URL(`data:text/javascript,${encodeURIComponent(`import ${JSON.stringify(url.href)}`)}`)
  const worker = new Worker(entry, { workerData: POOL_THREAD })
  worker.on('message', (message) => events.onMessage(message))
  // A reply that cannot be read would leave its job waiting forever.
  worker.on('messageerror', () => void worker.terminate())
  worker.on('error', (error) => events.onFailure(error))
  worker.on('exit', (code) => events.onFailure(new Error(`it exited with code ${code}`)))
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    stop: () => void worker.terminate(),
  }
}

async function openScratchFile(): Promise<ScratchFile> {
  const path = join(tmpdir(), `siltlake-spill-${crypto.randomUUID()}`)
  const failed = (cause: unknown): never => {
    const message = `Cannot spill to ${tmpdir()}: ${messageOf(cause)}. Free some space there, or set TMPDIR`
    throw new DeltaError('STORAGE_FAILED', message, { path, cause })
  }
  const file = await open(path, 'wx+', 0o600).catch(failed)
  // With its name gone, the system frees the file however the process ends.
  await rm(path).catch(() => {})
  return {
    async write(parts, position) {
      const bytes = concatBytes(parts)
      for (let done = 0; done < bytes.length;) {
        done += (await file.write(bytes, done, bytes.length - done, position + done).catch(failed)).bytesWritten
      }
    },
    async read(position, size) {
      const bytes = new Uint8Array(size)
      for (let done = 0; done < size;) {
        const { bytesRead } = await file.read(bytes, done, size - done, position + done).catch(failed)
        done += bytesRead || failed('the file is shorter than what was written')
      }
      return bytes
    },
    async close() {
      await file.close()
      await rm(path, { force: true })
    },
  }
}
