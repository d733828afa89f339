import { DeltaError } from '@siltlake/core/internal'
import type { AccessControl, Identity } from '@siltlake/sql/internal'
import { refusal } from './errors.ts'
import type { Metrics, Protocol } from './metrics.ts'

export interface Attempt {
  readonly name: string
  readonly address: string
  readonly via: Protocol
}

const WINDOW_MILLIS = 60_000
/** An address may fail this many times as often, over all names. */
const NAMES_PER_ADDRESS = 10
const MOST_KEYS = 100_000
const MOST_NAME_LENGTH = 256

/** Records logins, and refuses an address that keeps failing. One address never locks out another. */
export class Logins {
  readonly #access: AccessControl
  readonly #metrics: Metrics
  readonly #limit: number
  /** Oldest first. */
  readonly #failures = new Map<string, { count: number; readonly until: number }>()

  constructor(access: AccessControl, metrics: Metrics, limit: number) {
    this.#access = access
    this.#metrics = metrics
    this.#limit = limit
  }

  async attempt(given: Attempt, verify: () => Promise<Identity | undefined>): Promise<Identity> {
    const attempt = { ...given, name: given.name.slice(0, MOST_NAME_LENGTH) }
    const keys = [`${attempt.address} ${attempt.name.toLowerCase()}`, attempt.address]
    this.#check(keys)
    const identity = await verify()
    // Guesses that were sent together all passed the first check.
    this.#check(keys)
    if (!identity) for (const key of keys) this.#count(key)
    this.#metrics.login(attempt.via, identity !== undefined)
    await this.#access.recordLogin({ ...attempt, ok: identity !== undefined })
    if (identity) return identity
    throw new DeltaError('UNAUTHENTICATED', 'The name or the password is wrong', { sqlState: '28P01' })
  }

  #check(keys: readonly string[]): void {
    const now = Date.now()
    for (const [key, { until }] of this.#failures) {
      if (until > now && this.#failures.size <= MOST_KEYS) break
      this.#failures.delete(key)
    }
    const [asName, asAnyone] = keys.map((key) => this.#failures.get(key)?.count ?? 0)
    if (asName >= this.#limit || asAnyone >= this.#limit * NAMES_PER_ADDRESS)
      throw refusal('LIMIT_EXCEEDED', '28000', 'Too many failed logins; try again in a minute', true)
  }

  #count(key: string): void {
    const failures = this.#failures.get(key) ?? { count: 0, until: Date.now() + WINDOW_MILLIS }
    failures.count++
    this.#failures.set(key, failures)
  }
}
