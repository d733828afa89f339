import type { Warning } from '@siltlake/core/internal'

interface NamedFile {
  readonly name: string
  readonly tag: string
}

const MOST_NAMED = 10
const MOST_REMEMBERED = 100_000

/** Warnings about files that are not loaded. Each is given once, and past the first few of a kind they are counted. */
export class Notices {
  readonly #given = new Set<string>()
  #counts = new Map<string, number>()
  #warnings: Warning[] = []

  changed({ name, tag }: NamedFile): void {
    const message = `${name} has changed since it was loaded, and is not loaded again; to add its rows once more, use reload (--reload)`
    this.#add({ code: 'FILE_CHANGED', message }, name + tag)
  }

  empty({ name }: NamedFile): void {
    this.#add({ code: 'EMPTY_FILE', message: `${name} holds no data, and is loaded once it does` })
  }

  unsettled({ name }: NamedFile): void {
    this.#add({ code: 'FILE_UNSETTLED', message: `${name} is still changing, and is left for later` })
  }

  badName(name: string): void {
    this.#add({ code: 'BAD_FILE_NAME', message: `${name} cannot be opened, as its name is not UTF-8; rename it` })
  }

  noFiles(location: string): void {
    this.#add({ code: 'NO_FILES', message: `${location} is missing, or has no files that match` })
  }

  nothingToReload(location: string): void {
    this.#add({ code: 'NOTHING_TO_RELOAD', message: `No file in ${location} matches reload (--reload)` })
  }

  addOnce(warnings: readonly Warning[]): void {
    for (const warning of warnings) this.#add(warning)
  }

  take(): Warning[] {
    const more = [...this.#counts]
      .filter(([, count]) => count > MOST_NAMED)
      .map(([code, count]) => ({ code, message: `${count - MOST_NAMED} more files have the warning ${code}` }))
    const warnings = [...this.#warnings, ...more]
    this.#counts = new Map()
    this.#warnings = []
    return warnings
  }

  #add(warning: Warning, key = warning.message): void {
    if (this.#given.has(key)) return
    if (this.#given.size < MOST_REMEMBERED) this.#given.add(key)
    const count = (this.#counts.get(warning.code) ?? 0) + 1
    this.#counts.set(warning.code, count)
    if (count <= MOST_NAMED) this.#warnings.push(warning)
  }
}
