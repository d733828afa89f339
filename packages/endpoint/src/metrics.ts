export type Protocol = 'postgres' | 'http'

const BUCKET_SECONDS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, Infinity]

const COUNTED = {
  silt_logins_total: 'counter',
  silt_statements_total: 'counter',
  silt_rows_sent_total: 'counter',
  silt_statement_seconds: 'histogram',
}

/** The server's counts, in Prometheus' text format. No label holds anything that a client sent. */
export class Metrics {
  readonly #series = new Map<string, number>()

  login(protocol: Protocol, ok: boolean): void {
    this.#add(`silt_logins_total${labels(protocol, ok)}`, 1)
  }

  /** One that has run to its end, or failed. `startedAt` is from `performance.now`. */
  statement(protocol: Protocol, ok: boolean, startedAt: number): void {
    this.#add(`silt_statements_total${labels(protocol, ok)}`, 1)
    this.#time((performance.now() - startedAt) / 1000)
  }

  rowsSent(count: number): void {
    this.#add('silt_rows_sent_total', count)
  }

  render(gauges: Readonly<Record<string, number>>): string {
    const counted = Object.entries(COUNTED).flatMap(([name, type]) => [
      `# TYPE ${name} ${type}`,
      ...[...this.#series].filter(([series]) => series.startsWith(name)).map((entry) => entry.join(' ')),
    ])
    const current = Object.entries(gauges).flatMap(([name, value]) => [`# TYPE ${name} gauge`, `${name} ${value}`])
    return `${[...counted, ...current].join('\n')}\n`
  }

  #time(seconds: number): void {
    for (const bound of BUCKET_SECONDS)
      this.#add(`silt_statement_seconds_bucket{le="${bound === Infinity ? '+Inf' : bound}"}`, Number(seconds <= bound))
    this.#add('silt_statement_seconds_sum', seconds)
    this.#add('silt_statement_seconds_count', 1)
  }

  #add(series: string, amount: number): void {
    this.#series.set(series, (this.#series.get(series) ?? 0) + amount)
  }
}

function labels(protocol: Protocol, ok: boolean): string {
  return `{protocol="${protocol}",outcome="${ok ? 'ok' : 'failed'}"}`
}
