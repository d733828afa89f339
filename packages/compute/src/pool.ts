import { checkCount, DeltaError, messageOf, throwIfAborted } from '@siltlake/core/internal'
import { platform } from '#platform'
import { errorFromMessage, type TaskReply, type TaskRequest } from './messages.ts'
import type { Thread } from './platform/types.ts'
import { locateModule, type Task } from './task.ts'
import { packInput } from './transfer.ts'

export interface RunOptions {
  /** Run on the calling thread. Right for small jobs, which finish before a worker could start. */
  readonly inline?: boolean
  /** The caller gives up the buffers of the input, or of these parts of it, so they move and are not copied. */
  readonly move?: boolean | readonly unknown[]
  readonly signal?: AbortSignal
}

interface Job {
  readonly module: string
  readonly input: unknown
  readonly options: RunOptions
  readonly staging?: SharedArrayBuffer
  resolve(output: unknown): void
  reject(error: unknown): void
}

interface PoolWorker {
  readonly thread: Thread
  readonly jobs: Map<number, Job>
  /** Staging buffers that no job is using. */
  readonly spare: SharedArrayBuffer[]
  idleTimer?: ReturnType<typeof setTimeout>
}

const DEFAULT_MAX_THREADS = 8
/** One running and one waiting, so that a worker has no gap while the calling thread is busy. */
const JOBS_PER_WORKER = 2
const IDLE_MILLISECONDS = 30_000

const workers = new Set<PoolWorker>()
const queue: Job[] = []
let chosenThreads: number | undefined
let entry: { url?: URL; threads: number } | undefined
let nextId = 0

/** How many workers the process's pool may have; 0 when tasks run inline. */
export function poolSize(): number {
  entry ??= { url: locateModule(import.meta.url, './siltlake-worker.js'), threads: platform.threadCount() }
  if (!entry.url || entry.threads === 0) return 0
  return chosenThreads ?? Math.min(entry.threads, DEFAULT_MAX_THREADS)
}

/** Sets the pool's size for the whole process; undefined is one thread a core, and at most 8. */
export function setPoolSize(threads: number | undefined): void {
  checkCount('The number of threads', threads)
  chosenThreads = threads
}

/** Runs a task on a worker, or inline where there is none. Workers start on demand and stop when idle. */
export async function runTask<Input, Output>(
  task: Task<Input, Output>,
  input: Input,
  options: RunOptions = {},
): Promise<Output> {
  throwIfAborted(options.signal)
  const module = options.inline || poolSize() === 0 ? undefined : task.module()
  if (module === undefined) return task.run(input)
  return new Promise<Output>((resolve, reject) => {
    queue.push({ module, input, options, resolve, reject })
    dispatch()
  })
}

function dispatch(): void {
  while (queue.length > 0) {
    // Workers beyond a lowered size get no more jobs, and so stop.
    const usable = [...workers].slice(0, Math.max(1, poolSize()))
    let worker = usable.sort((a, b) => a.jobs.size - b.jobs.size).at(0)
    const grow = !worker || (worker.jobs.size > 0 && workers.size < poolSize())
    if (!grow && worker && worker.jobs.size >= JOBS_PER_WORKER) return
    const job = queue.shift() as Job
    try {
      throwIfAborted(job.options.signal)
      if (grow || !worker) worker = startWorker()
      send(worker, job)
    } catch (error) {
      job.reject(error)
    }
  }
}

function send(worker: PoolWorker, job: Job): void {
  const id = nextId++
  const { value, transfer, staging } = packInput(job.input, job.options.move ?? false, worker.spare)
  worker.thread.post({ id, module: job.module, input: value, moved: transfer, staging } satisfies TaskRequest, transfer)
  worker.jobs.set(id, { ...job, input: undefined, staging })
  worker.thread.setBusy(true)
  clearTimeout(worker.idleTimer)
}

function startWorker(): PoolWorker {
  const worker: PoolWorker = {
    jobs: new Map(),
    spare: [],
    thread: platform.startThread(entry?.url as URL, {
      onMessage: (message) => finish(worker, message as TaskReply),
      onFailure: (cause) => retire(worker, cause),
    }),
  }
  workers.add(worker)
  rest(worker)
  return worker
}

function finish(worker: PoolWorker, { id, output, error }: TaskReply): void {
  const job = worker.jobs.get(id)
  worker.jobs.delete(id)
  if (job?.staging) worker.spare.push(job.staging)
  if (error) job?.reject(errorFromMessage(error))
  else job?.resolve(output)
  dispatch()
  if (worker.jobs.size === 0) rest(worker)
}

function rest(worker: PoolWorker): void {
  worker.thread.setBusy(false)
  worker.idleTimer = setTimeout(() => {
    workers.delete(worker)
    worker.thread.stop()
  }, IDLE_MILLISECONDS).unref()
}

function retire(worker: PoolWorker, cause: unknown): void {
  workers.delete(worker)
  clearTimeout(worker.idleTimer)
  for (const job of worker.jobs.values()) {
    job.reject(new DeltaError('WORKER_FAILED', `A worker thread stopped: ${messageOf(cause)}`, { cause }))
  }
  worker.jobs.clear()
  dispatch()
}
