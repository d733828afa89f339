import { DeltaError, hasCode } from '@siltlake/core/internal'
import type { TableHandle } from '@siltlake/log/internal'
import { write, type WriteOptions } from '@siltlake/write'
import { isRetryable, withRetries } from '../retry.ts'
import type { AppendResult, Call } from './call.ts'
import { findFaults, halves, mayBeRowFault } from './screen.ts'

/** Commits groups of calls, one group at a time, and settles every call. */
export class Committer {
  readonly #table: TableHandle
  readonly #options: WriteOptions
  readonly #appId = `siltlake-appender-${crypto.randomUUID()}`
  #sequence = 0

  constructor(table: TableHandle, options: WriteOptions) {
    this.#table = table
    this.#options = options
  }

  async commit(calls: readonly Call[]): Promise<void> {
    try {
      const result = await this.#write(calls.flatMap(({ rows }) => rows))
      for (const call of calls) call.resolve(result)
    } catch (error) {
      if (calls.length > 1 && mayBeRowFault(error)) await this.#commitSound(calls, error)
      else for (const call of calls) call.reject(error)
    }
  }

  async #commitSound(calls: readonly Call[], cause: unknown): Promise<void> {
    let faults: Map<Call, unknown>
    try {
      faults = await findFaults(this.#table, calls, this.#options)
    } catch (error) {
      for (const call of calls) call.reject(error)
      return
    }
    if (faults.size === 0 && !(cause instanceof DeltaError)) return calls.forEach((call) => call.reject(cause))
    for (const [call, error] of faults) call.reject(error)
    const sound = calls.filter((call) => !faults.has(call))
    // A fault that only shows while files are written is found by writing fewer rows.
    for (const group of faults.size > 0 ? [sound] : halves(sound)) if (group.length > 0) await this.commit(group)
  }

  /** Every attempt has the same `txn`, so one that follows an unknown outcome cannot add the rows again. */
  async #write(rows: readonly object[]): Promise<AppendResult> {
    const options = { ...this.#options, txn: { appId: this.#appId, version: this.#sequence++ } }
    let doubt: DeltaError | undefined
    const mayRetry = (error: unknown): boolean => {
      if (hasCode(error, 'COMMIT_UNKNOWN')) doubt = error
      return isRetryable(error)
    }
    try {
      const { version, warnings } = await withRetries(() => write(this.#table, rows, options), mayRetry, options.signal)
      return { version, warnings }
    } catch (cause) {
      mayRetry(cause)
      if (!doubt) throw cause
      const { location: table } = this.#table
      const message = `The rows may or may not be in ${table}, as the store gave no answer about version ${doubt.version}. Check before appending them again`
      throw new DeltaError('COMMIT_UNKNOWN', message, { table, version: doubt.version, cause })
    }
  }
}
