import { mapAll } from '@siltlake/compute/internal'
import { DeltaError, hasCode, pause, throwIfAborted, type Warning } from '@siltlake/core/internal'
import type { ChangeResult, TableRef } from '@siltlake/log'
import { resolveTable } from '@siltlake/log/internal'
import { type Context, LoadBatch, Overtaken } from './batch/load-batch.ts'
import { Checkpoint, type Position } from './checkpoint/checkpoint.ts'
import type { Seen } from './checkpoint/segments.ts'
import { CALLS_AT_ONCE, type FoundFile, SourceFolder } from './folder/folder.ts'
import { type Matcher, matcherOf } from './folder/globs.ts'
import { Notices } from './notices.ts'
import type { LoaderOptions, LoadMetrics } from './options.ts'

export type BatchResult = ChangeResult<LoadMetrics>

const LOCAL_SETTLE_TIME = 2000
const MOST_RETRIES = 5

/** Finds a folder's new files and commits them in batches. */
export class Loader {
  readonly #context: Context
  readonly #notices = new Notices()
  readonly #reloads: Matcher
  readonly #settleTime: number
  readonly #maxFiles: number
  readonly #maxBytes: number
  #position!: Position
  /** The last batch when this loader started. A file of a later one has been reloaded already. */
  #startBatch: number | undefined
  /** Halved by each lost race, so that large batches do not lose to a rival's small ones for ever. */
  #share = 1
  #ready: FoundFile[] = []
  #unsettled: FoundFile[] = []

  constructor(tableRef: TableRef, location: string, options: LoaderOptions) {
    const table = resolveTable(tableRef)
    table.root.checkWritable()
    const checkpoint = new Checkpoint(table, options)
    const folder = new SourceFolder(location, [table.location, checkpoint.location], options, this.#notices)
    const { reload = false } = options
    this.#context = { table, folder, checkpoint, options }
    this.#reloads = typeof reload === 'boolean' ? () => reload : matcherOf('reload', reload)
    this.#settleTime = options.settleTime ?? (folder.store.url.startsWith('file:') ? LOCAL_SETTLE_TIME : 0)
    this.#maxFiles = options.maxFilesPerBatch ?? 1000
    this.#maxBytes = options.maxBytesPerBatch ?? 512 * 2 ** 20
  }

  /** The table's version as last seen; -1 if there is no table. */
  get version(): number {
    return this.#position.snapshot?.version ?? -1
  }

  /** What has been noticed about files since the last call. */
  takeWarnings(): Warning[] {
    return this.#notices.take()
  }

  /** Lists the folder once, and loads what is new. */
  async *pass(): AsyncGenerator<BatchResult> {
    const { folder, options } = this.#context
    this.#unsettled = []
    await this.#refresh()
    this.#startBatch ??= this.#position.seen.batch
    this.#ready = await this.#openBatch()
    while (this.#ready.length > 0) yield* this.#loadNext()

    let [listed, reloaded] = [0, false]
    for await (const page of folder.pages()) {
      listed += page.length
      options.onProgress?.({ phase: 'list', unit: 'files', done: listed })
      reloaded ||= page.some(({ relative }) => this.#reloads(relative))
      for (const file of await this.#due(page))
        (this.#timeToSettle(file) > 0 ? this.#unsettled : this.#ready).push(file)
      while (this.#ready.length >= this.#maxFiles) yield* this.#loadNext()
    }
    await this.#settle()
    while (this.#ready.length > 0) yield* this.#loadNext()

    for (const file of this.#unsettled) this.#notices.unsettled(file)
    if (listed === 0) this.#notices.noFiles(folder.location)
    else if (options.reload && !reloaded) this.#notices.nothingToReload(folder.location)
  }

  async #refresh(): Promise<void> {
    this.#position = await this.#context.checkpoint.position()
  }

  /** The files of a batch that was planned and has not committed, as far as they are unchanged and this loader's. */
  async #openBatch(): Promise<FoundFile[]> {
    const { checkpoint, folder } = this.#context
    const planned = (this.#position.appId && (await checkpoint.openPlan(this.#position))?.files) || []
    const found = await mapAll(planned, CALLS_AT_ONCE, async ({ name, size, modifiedAt }) => {
      const file = await folder.find(name)
      return file?.size === size && file.modifiedAt === modifiedAt ? [file] : []
    })
    return found.flat()
  }

  async #due(files: readonly FoundFile[]): Promise<FoundFile[]> {
    for (;;) {
      try {
        const seen = await this.#position.seen.lookUp(files.map(({ name }) => name))
        return files.filter((file, at) => this.#isDue(file, seen[at]))
      } catch (error) {
        if (!(await this.#context.checkpoint.isOvertaken(this.#position, error))) throw error
        await this.#refresh()
      }
    }
  }

  /** An empty file may be about to be written, so it is never recorded. */
  #isDue(file: FoundFile, seen: Seen | undefined): boolean {
    if (file.size === 0 && !seen?.loaded) this.#notices.empty(file)
    else if (!seen || (seen.lastBatch <= (this.#startBatch as number) && this.#reloads(file.relative))) return true
    else if (seen.size === file.size && seen.modifiedAt === file.modifiedAt) return false
    else if (seen.loaded) this.#notices.changed(file)
    else return true
    return false
  }

  /** A file from the future has to be watched for the whole time. */
  #timeToSettle({ modifiedAt }: FoundFile): number {
    return Math.min(this.#settleTime, modifiedAt + this.#settleTime - Date.now())
  }

  /** Waits for the newest files, and takes those that have not changed meanwhile. */
  async #settle(): Promise<void> {
    const { folder, options } = this.#context
    const waiting = this.#unsettled.splice(0)
    if (waiting.length === 0) return
    await pause(
      waiting.reduce((most, file) => Math.max(most, this.#timeToSettle(file)), 0),
      options.signal,
    )
    const now = await mapAll(waiting, CALLS_AT_ONCE, (file) => folder.current(file))
    now.forEach((file, at) => file && (file.tag === waiting[at].tag ? this.#ready : this.#unsettled).push(file))
    this.#ready.sort((a, b) => (a.name < b.name ? -1 : 1))
  }

  #takeBatch(): FoundFile[] {
    let [count, bytes] = [1, this.#ready[0].size]
    const most = Math.min(this.#ready.length, this.#maxFiles * this.#share)
    while (count < most && (bytes += this.#ready[count].size) <= this.#maxBytes * this.#share) count++
    // A file that left a batch for a moment comes back twice: from that batch, and from the listing.
    return [...new Map(this.#ready.splice(0, count).map((file) => [file.name, file])).values()]
  }

  async *#loadNext(): AsyncGenerator<BatchResult> {
    const { checkpoint, options } = this.#context
    const taken = this.#takeBatch()
    if (!this.#position.appId) await checkpoint.start()
    for (let retries = 0; ; retries++) {
      throwIfAborted(options.signal)
      await this.#refresh()
      const files = await this.#due(taken)
      if (files.length === 0) return
      const batch = new LoadBatch(this.#context, this.#position)
      let result: BatchResult | undefined
      try {
        result = await batch.run(files)
      } catch (error) {
        if (await this.#hasLost(error)) return this.#giveWay(files)
        if (!isRetryable(error) || retries === MOST_RETRIES) throw error
        await pause(Math.random() * 50 * 2 ** retries, options.signal)
        continue
      }
      this.#share = Math.min(1, this.#share * 2)
      this.#ready = [...batch.postponed, ...this.#ready]
      this.#unsettled = [...this.#unsettled, ...batch.changed]
      if (result?.committed) yield result
      else if (result) this.#notices.addOnce(result.warnings)
      return
    }
  }

  async #hasLost(error: unknown): Promise<boolean> {
    if (error instanceof Overtaken) return true
    const mayBeRival =
      hasCode(error, 'CHECKPOINT_MISMATCH') || (isRetryable(error) && !hasCode(error, 'COMMIT_UNKNOWN'))
    return mayBeRival && this.#context.checkpoint.isOvertaken(this.#position)
  }

  #giveWay(files: readonly FoundFile[]): void {
    this.#share = Math.max(this.#share / 2, 1 / 64)
    this.#ready = [...files, ...this.#ready]
  }
}

/** Even a commit whose outcome is unknown can be tried again, as the table then says whether it landed. */
function isRetryable(error: unknown): boolean {
  return error instanceof DeltaError && (error.retryable || error.code === 'COMMIT_UNKNOWN')
}
