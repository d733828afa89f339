import { Database } from './database.ts'

interface Entry {
  readonly limits: string
  readonly opening: Promise<Database>
  opened?: Database
  users: number
}

export interface Lease {
  readonly database: Database
  release(): Promise<void>
}

/** Lends the current database. One that has other limits or is worn out is replaced, and closes after its last query. */
export class Databases {
  #current: Entry | undefined

  async lease(limits: string): Promise<Lease> {
    const stale = this.#current?.limits !== limits || this.#current.opened?.usable === false
    const retiring = stale ? this.retire() : undefined
    const entry = (this.#current ??= { limits, opening: Database.open(limits), users: 0 })
    entry.users++
    try {
      ;[entry.opened] = await Promise.all([entry.opening, retiring])
    } catch (error) {
      if (this.#current === entry) this.#current = undefined
      throw error
    }
    const database = entry.opened
    return {
      database,
      release: async () => (--entry.users === 0 && entry !== this.#current ? database.close() : undefined),
    }
  }

  async retire(): Promise<void> {
    const entry = this.#current
    this.#current = undefined
    if (entry?.users === 0) await entry.opened?.close()
  }
}
