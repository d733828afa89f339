import type { Session } from '@siltlake/config'
import {
  type BatchSource,
  DeltaError,
  messageOf,
  type OperationOptions,
  throwIfAborted,
  type Warning,
} from '@siltlake/core/internal'
import type { ChangeResult } from '@siltlake/log'
import { Connection, type SparkSqlOptions } from '../connection.ts'
import type { SparkResult } from '../result.ts'
import { CarriedSettings, DIALECT } from './settings.ts'

export interface StatementOptions extends SparkSqlOptions {
  /** Whether the statement may commit. Such statements take turns, so that each can tell which version it made. */
  readonly isChange?: boolean
}

export interface Outcome {
  readonly result: SparkResult & BatchSource
  /** The version that the statement committed last, if it did commit. */
  readonly version?: number
  readonly warnings: readonly Warning[]
}

/** Delta Spark notes each commit here. */
const LAST_COMMIT = 'spark.databricks.delta.lastCommitVersionInSession'
/** Enough to find a commit behind those that rivals have made since. */
const RECENT_COMMITS = 100

/** A Spark session that follows a Siltlake session's settings and dialect. */
export class Cluster {
  readonly connection: Connection
  readonly #settings: CarriedSettings
  readonly config: Session
  #turn: Promise<unknown> = Promise.resolve()

  private constructor(connection: Connection, config: Session) {
    this.connection = connection
    this.config = config
    this.#settings = new CarriedSettings(connection)
  }

  static async open(url: string, config: Session, { signal }: OperationOptions = {}): Promise<Cluster> {
    return new Cluster(await Connection.open(url, { config: DIALECT, signal }), config)
  }

  async run(statement: string, { isChange, ...options }: StatementOptions = {}): Promise<Outcome> {
    const { connection } = this
    const { signal } = options
    if (!isChange) {
      await this.#settings.update(this.config, signal)
      return { result: await connection.sql(statement, options), warnings: this.#settings.takeWarnings() }
    }
    return this.#inTurn(signal, async () => {
      await this.#settings.update(this.config, signal)
      await connection.set({ [LAST_COMMIT]: null }, { signal })
      const result = await connection.sql(statement, options)
      const warnings = this.#settings.takeWarnings()
      const version = await connection.get(LAST_COMMIT).catch((error: unknown) => void warnings.push(noFacts(error)))
      return { result, warnings, version: version ? Number(version) : undefined }
    })
  }

  /** An outcome with the version and metrics that the table's history has for it. */
  async report(table: string, { version, warnings }: Omit<Outcome, 'result'>): Promise<ChangeResult> {
    const committed = version !== undefined
    try {
      const history = await this.connection.sql(`DESCRIBE HISTORY ${table} LIMIT ${committed ? RECENT_COMMITS : 1}`)
      const commits = await history.toArray()
      const own = commits.find((commit) => Number(commit.version) === version)?.operationMetrics
      const counts = [...((own ?? []) as Map<string, string>)].filter(([, text]) => /^\d+$/.test(text))
      const metrics = Object.fromEntries(counts.map(([name, text]) => [name, Number(text)]))
      return { version: version ?? Number(commits[0].version), committed, metrics, warnings }
    } catch (error) {
      if (!committed) throw error
      return { version, committed, metrics: {}, warnings: [...warnings, noFacts(error)] }
    }
  }

  close(): Promise<void> {
    return this.connection.close()
  }

  async #inTurn<Result>(signal: AbortSignal | undefined, action: () => Promise<Result>): Promise<Result> {
    throwIfAborted(signal)
    const before = this.#turn
    let wake = (): void => {}
    const cancelled = new Promise<void>((resolve) => signal?.addEventListener('abort', (wake = () => resolve())))
    const done = Promise.race([before, cancelled]).then(() => {
      signal?.removeEventListener('abort', wake)
      throwIfAborted(signal)
      return action()
    })
    this.#turn = Promise.allSettled([before, done]).then(() => {})
    return done
  }
}

/** A change that is complete must not seem to have failed, or it would be run again. */
function noFacts(error: unknown): Warning {
  if (!(error instanceof DeltaError)) throw error
  return {
    code: 'NO_METRICS',
    message: `The statement succeeded, but Spark did not say what it committed: ${messageOf(error)}`,
  }
}
