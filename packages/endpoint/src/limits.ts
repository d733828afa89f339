import { checkCount, checkOptions, DeltaError } from '@siltlake/core/internal'

/** What one server allows. Memory is under the setting `silt.memory.limit`, for all clients together. */
export interface EndpointLimits {
  /** PostgreSQL connections and HTTP statements at once; 200 by default. */
  readonly connections: number
  /** The size of a statement, and of its parameters; 4 MiB by default. */
  readonly statementBytes: number
  /** How long a statement may run, and a cursor lie unread; an hour by default. */
  readonly statementSeconds: number
  /** How often one address may fail to log in as one name within a minute; 10 by default. */
  readonly failedLogins: number
  /** How long a bearer token lasts; an hour by default, and at most a day. */
  readonly tokenSeconds: number
  /** How long a server with nothing to do keeps DuckDB and the tables' metadata in memory; 60 by default. */
  readonly idleSeconds: number
  /** How long `close` waits for statements before it cancels them; 25 by default. */
  readonly drainSeconds: number
}

const DEFAULTS: EndpointLimits = {
  connections: 200,
  statementBytes: 4 * 2 ** 20,
  statementSeconds: 3600,
  failedLogins: 10,
  tokenSeconds: 3600,
  idleSeconds: 60,
  drainSeconds: 25,
}

const DAY_SECONDS = 86_400
/** A timer of 25 days would fire at once. */
const MOST_SECONDS = 24 * DAY_SECONDS

export function limitsFrom(given: Partial<EndpointLimits> = {}): EndpointLimits {
  checkOptions('limits', given, Object.keys(DEFAULTS))
  const entries = (Object.keys(DEFAULTS) as (keyof EndpointLimits)[]).map((name) => {
    const value = given[name] ?? DEFAULTS[name]
    checkCount(name, value, name === 'drainSeconds' ? 0 : 1)
    const most = name === 'tokenSeconds' ? DAY_SECONDS : name.endsWith('Seconds') ? MOST_SECONDS : Infinity
    if (value > most) throw new DeltaError('INVALID_ARGUMENT', `${name} is at most ${most}`)
    return [name, value]
  })
  return Object.fromEntries(entries) as EndpointLimits
}
