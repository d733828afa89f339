import type { Connection, Database as Handle } from '@duckdb/node-bindings'
import { availableParallelism } from 'node:os'
import { memoryLimit } from '@siltlake/compute/internal'
import type { Session } from '@siltlake/config'
import { getSetting } from '@siltlake/config/internal'
import { Scratch } from '../tables/scratch.ts'
import { duck, loadDuckDb } from './bindings.ts'
import { Callbacks } from './callbacks.ts'

const OPTIONS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  allow_community_extensions: 'false',
  // The system caches local files already, outside the memory budget.
  enable_external_file_cache: 'false',
}

/** Past this many functions, later queries get a new database. */
const MOST_FUNCTIONS = 2000

/** The SQL that puts DuckDB under Siltlake's settings. */
export function limitsOf(config: Session | undefined): string {
  const memory = (config && getSetting(config, 'silt.memory.limit')) ?? memoryLimit()
  const threads = (config && getSetting(config, 'silt.threads')) ?? availableParallelism()
  return `SET GLOBAL memory_limit = '${memory}B'; SET GLOBAL threads = ${Math.max(1, threads)}`
}

/** One DuckDB in memory. It holds no table, so its queries share only its memory limit and its threads. */
export class Database {
  readonly callbacks: Callbacks
  readonly #handle: Handle
  readonly #control: Connection
  readonly #spill: Scratch
  /** Set after a failure from which DuckDB does not recover. */
  broken = false

  private constructor(handle: Handle, control: Connection, spill: Scratch) {
    this.#handle = handle
    this.#control = control
    this.#spill = spill
    this.callbacks = new Callbacks(control)
  }

  static async open(limits: string): Promise<Database> {
    await loadDuckDb()
    const spill = new Scratch()
    const config = duck.create_config()
    for (const [name, value] of Object.entries({ ...OPTIONS, temp_directory: await spill.newPath() }))
      duck.set_config(config, name, value)
    const handle = await duck.open(undefined, config)
    const database = new Database(handle, await duck.connect(handle), spill)
    try {
      const setUp = `${limits}; SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'; SET lock_configuration = true`
      duck.destroy_result_sync(await duck.query(database.#control, setUp))
      return database
    } catch (error) {
      await database.close()
      throw error
    }
  }

  get usable(): boolean {
    return !this.broken && this.callbacks.size < MOST_FUNCTIONS
  }

  connect(): Promise<Connection> {
    return duck.connect(this.#handle)
  }

  /** Every other connection must have ended. */
  async close(): Promise<void> {
    duck.disconnect_sync(this.#control)
    duck.close_sync(this.#handle)
    await this.#spill.remove()
  }
}
