import { assignmentsOf, FIXED_SETTINGS, parseSize, type Session, SETTINGS, SIZE } from '@siltlake/config/internal'
import { DeltaError, getOwn, quote, type Warning } from '@siltlake/core/internal'
import type { Connection } from '../connection.ts'

/** Switches that change what a statement does to data, so the cluster's own defaults must not apply. */
const DECISIVE = [
  'spark.sql.sources.partitionOverwriteMode',
  'spark.databricks.delta.retentionDurationCheck.enabled',
  'spark.databricks.delta.schema.autoMerge.enabled',
] as const

/** What makes a statement mean on Spark what it means in Siltlake. */
export const DIALECT: Readonly<Record<string, string>> = {
  ...Object.fromEntries(Object.entries(FIXED_SETTINGS).map(([key, [value]]) => [key, value])),
  ...Object.fromEntries(DECISIVE.map((key) => [key, SETTINGS[key].default])),
  // Spark would replace ${…} even inside a quoted name or string.
  'spark.sql.variable.substitute': 'false',
  // CHAR is padded when it is written. Padding it again as it is read breaks Delta's MERGE.
  'spark.sql.readSideCharPadding': 'false',
}

const SECRET_KEY = /secret|password|token|credential|\.key\b|\.sas\./i

/** Keeps a Spark session's settings equal to those of a Siltlake session. */
export class CarriedSettings {
  readonly #connection: Connection
  /** What has been dealt with, whether the cluster took it or not. */
  readonly #seen = new Map<string, string>()
  readonly #taken = new Set<string>()
  readonly #warnings: Warning[] = []

  constructor(connection: Connection) {
    this.#connection = connection
  }

  /** Sends what has changed since the last call. */
  async update(session: Session, signal: AbortSignal | undefined): Promise<void> {
    const wanted = settingsFor(session)
    for (const key of this.#seen.keys()) {
      if (wanted.has(key)) continue
      if (this.#taken.has(key)) await this.#connection.set({ [key]: getOwn(DIALECT, key) ?? null }, { signal })
      this.#taken.delete(key)
      this.#seen.delete(key)
    }
    for (const [key, value] of wanted) {
      if (this.#seen.get(key) === value) continue
      const obstacle = await this.#send(key, value, signal)
      if (obstacle)
        this.#warnings.push({ code: 'IGNORED_SETTING', message: `${quote(key)} has no effect on Spark, ${obstacle}` })
      else this.#taken.add(key)
      this.#seen.set(key, value)
    }
  }

  /** The settings that could not apply, each given once. */
  takeWarnings(): Warning[] {
    return this.#warnings.splice(0)
  }

  /** Gives the reason if the setting cannot apply. */
  async #send(key: string, value: string, signal: AbortSignal | undefined): Promise<string | undefined> {
    if (SECRET_KEY.test(key) && !this.#connection.isPrivate) return 'since a secret goes to another host only over TLS'
    try {
      await this.#connection.set({ [key]: value }, { signal })
      return undefined
    } catch (error) {
      if (error instanceof DeltaError && error.condition?.startsWith('CANNOT_MODIFY'))
        return 'which fixes it when the cluster starts'
      throw error
    }
  }
}

function settingsFor(session: Session): Map<string, string> {
  const given = [...assignmentsOf(session)].filter(([key]) => key.startsWith('spark.'))
  // Spark takes most sizes only as a number of bytes.
  const isSize = (key: string): boolean => getOwn<{ type: unknown }>(SETTINGS, key)?.type === SIZE
  return new Map(given.map(([key, [{ value }]]) => [key, isSize(key) ? String(parseSize(value)) : value]))
}
