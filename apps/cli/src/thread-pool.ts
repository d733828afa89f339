import { randomBytes } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'

const THREADS = 32
const TASKS = '/proc/self/task'

/**
 * An executing query holds one of libuv's threads, so with the usual four, three long queries make all others wait.
 * libuv reads the variable at its first job, which a preloaded module may have started already. Queries go by the
 * variable, so it stays only where the new threads can be seen.
 */
export function widenThreadPool(): void {
  if (process.env.UV_THREADPOOL_SIZE || !existsSync(TASKS)) return
  const before = readdirSync(TASKS).length
  process.env.UV_THREADPOOL_SIZE = String(THREADS)
  randomBytes(1, () => {})
  if (readdirSync(TASKS).length < before + THREADS) delete process.env.UV_THREADPOOL_SIZE
}
