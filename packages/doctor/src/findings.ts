import { hasCode } from '@siltlake/core/internal'
import type { Finding } from './report.ts'

const MOST_PATHS = 100

/** The files that share one fault. Only the first few are kept, however many there are. */
export class Faults {
  count = 0
  readonly #paths = new Set<string>()
  #reason = ''

  add(path: string, reason: string): void {
    if (this.count++ === 0) this.#reason = reason
    if (this.#paths.size < MOST_PATHS) this.#paths.add(path)
  }

  /** One finding, whose message goes on with the first fault's reason; none if there is no fault. */
  report({ message, facts, ...rest }: Omit<Finding, 'facts'> & Partial<Pick<Finding, 'facts'>>): Finding[] {
    const { count } = this
    if (count === 0) return []
    const whole = `${message}${count === 1 ? ':' : '. The first:'} ${this.#reason}`
    return [{ ...rest, message: whole, facts: { ...facts, count, paths: [...this.#paths] } }]
  }
}

/** Gives what an attempt fails with in place of its result, unless that says nothing about the table. */
export async function orFault<T>(attempt: () => Promise<T>): Promise<T | Error> {
  try {
    return await attempt()
  } catch (error) {
    if (!(error instanceof Error) || hasCode(error, 'ABORTED') || hasCode(error, 'STORAGE_FAILED')) throw error
    return error
  }
}

/** A command line on which no location can be taken for a flag, a catalog name or anything to expand. */
export function silt(command: string, location: string, ...flags: string[]): string {
  const path = location.startsWith('-') || !/[/\\]/.test(location) ? `./${location}` : location
  const word = /^[\w@%+=:,./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`
  return ['silt', command, word, ...flags].join(' ')
}

export function amount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`
}
