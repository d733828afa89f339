// PostgreSQL's run-time parameters. One that would change what values mean has a single value, and refuses others.
import { DeltaError, getOwn, quote } from '@siltlake/core/internal'
import { refusal, unsupported } from '../errors.ts'

interface Variable {
  readonly initial: string
  /** What it may be set to, while it stays as it is. Without this, it takes any value. */
  readonly only?: RegExp
  /** The name under which the client is told its value, unasked. */
  readonly reported?: string
}

const NEVER = /(?!)/
const ON = /^(?:on|true|yes|1)$/i
const OFF = /^(?:off|false|no|0)$/i
const MILLIS: Readonly<Record<string, number>> = { '': 1, ms: 1, s: 1000, min: 60_000, h: 3_600_000, d: 86_400_000 }

const VARIABLES: Readonly<Record<string, Variable>> = {
  application_name: { initial: '', reported: 'application_name' },
  bytea_output: { initial: 'hex', only: /^hex$/i },
  // SQL_ASCII asks for no conversion.
  client_encoding: { initial: 'UTF8', only: /^'?(?:utf[-_]?8|unicode|sql_ascii)'?$/i, reported: 'client_encoding' },
  client_min_messages: { initial: 'notice' },
  datestyle: { initial: 'ISO, MDY', only: /^iso\b/i, reported: 'DateStyle' },
  default_transaction_isolation: { initial: 'read committed', only: /^read (?:un)?committed$/i },
  default_transaction_read_only: { initial: 'off', reported: 'default_transaction_read_only' },
  extra_float_digits: { initial: '1' },
  idle_in_transaction_session_timeout: { initial: '0' },
  in_hot_standby: { initial: 'off', only: NEVER, reported: 'in_hot_standby' },
  integer_datetimes: { initial: 'on', only: NEVER, reported: 'integer_datetimes' },
  intervalstyle: { initial: 'postgres', reported: 'IntervalStyle' },
  lock_timeout: { initial: '0' },
  max_identifier_length: { initial: '255', only: NEVER },
  search_path: { initial: '' },
  server_encoding: { initial: 'UTF8', only: NEVER, reported: 'server_encoding' },
  server_version: { initial: '15.0 (Siltlake)', only: NEVER, reported: 'server_version' },
  server_version_num: { initial: '150000', only: NEVER },
  standard_conforming_strings: { initial: 'on', only: ON, reported: 'standard_conforming_strings' },
  statement_timeout: { initial: '0' },
  timezone: { initial: 'UTC', only: /^(?:(?:Etc\/)?(?:UTC|GMT)|Z|[-+]?0+(?::00)?)$/i, reported: 'TimeZone' },
  transaction_isolation: { initial: 'read committed', only: /^read (?:un)?committed$/i },
  transaction_read_only: { initial: 'off', only: NEVER },
}

export function isVariable(name: string): boolean {
  return Object.hasOwn(VARIABLES, name)
}

/** The values that one connection has given them. */
export class Variables {
  readonly #values = new Map<string, string>()
  readonly #told = new Map<string, string>()
  #initial = new Map<string, string>()

  get(name: string): string {
    return this.#values.get(name) ?? definitionOf(name).initial
  }

  set(name: string, given: string | undefined): void {
    const { initial, only } = definitionOf(name)
    const value = given ?? this.#initial.get(name) ?? initial
    if (given !== undefined && only?.test(value) === false) throw unsupported(`${name} is always ${initial}`)
    if (name === 'statement_timeout') toMillis(value)
    if (!only) this.#values.set(name, name === 'default_transaction_read_only' ? toSwitch(value) : value)
  }

  /** Makes the present values those that RESET goes back to. */
  keep(): void {
    this.#initial = new Map(this.#values)
  }

  resetAll(): void {
    for (const name of this.#values.keys()) this.set(name, undefined)
  }

  /** Infinity for none. */
  get timeoutMillis(): number {
    return toMillis(this.get('statement_timeout')) || Infinity
  }

  /** The values that the client has not been told yet. */
  takeNews(): [string, string][] {
    return Object.entries(VARIABLES).flatMap(([name, { reported }]): [string, string][] => {
      const value = this.get(name)
      if (!reported || this.#told.get(name) === value) return []
      this.#told.set(name, value)
      return [[reported, value]]
    })
  }
}

function definitionOf(name: string): Variable {
  const variable = getOwn(VARIABLES, name)
  if (variable) return variable
  throw refusal('INVALID_CONFIG', '42704', `There is no parameter ${quote(name)}`)
}

function toSwitch(value: string): string {
  if (ON.test(value) || OFF.test(value)) return ON.test(value) ? 'on' : 'off'
  throw new DeltaError('INVALID_CONFIG', `Give on or off, not ${quote(value)}`)
}

function toMillis(value: string): number {
  const match = /^(\d+(?:\.\d+)?) ?(ms|s|min|h|d|)$/.exec(value)
  if (match) return Number(match[1]) * MILLIS[match[2]]
  throw new DeltaError('INVALID_CONFIG', `Give a time such as 500ms or 30s, not ${quote(value)}`)
}
