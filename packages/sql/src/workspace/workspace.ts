import { type ConfigFile, type ConfigValues, copySession, type Session, toSession } from '@siltlake/config/internal'
import { DeltaError, hasCode } from '@siltlake/core/internal'
import { baseName, displayPlace, joinPath, type Place, resolveLocation } from '@siltlake/storage/internal'
import { Catalog } from './catalog.ts'
import type { TableEntry } from './entries.ts'
import { decodeScript, MOST_SCRIPT_BYTES } from './script-text.ts'

const DEFAULT_LOCATION = './silt-warehouse'
const CONFIG_FILE = 'spark-defaults.conf'
const INIT_FOLDER = 'init'
/** Enough for the session to see that a config file is too large. */
const CONFIG_BYTES = 2 ** 21

export interface InitScript {
  readonly path: string
  readonly text: string
}

/** A folder with a catalog, managed tables, settings and init scripts. Nothing is created before the first write. */
export class Workspace {
  readonly place: Place
  readonly location: string
  /** The user chose it. One that merely lies in the current directory could be anyone's, so nothing in it is run. */
  readonly isNamed: boolean
  readonly catalog: Catalog

  constructor(location: string | undefined = process.env.SILT_WORKSPACE || undefined) {
    if (location !== undefined && (typeof location !== 'string' || location === ''))
      throw new DeltaError('INVALID_ARGUMENT', 'The workspace must be a path or a URL')
    this.place = resolveLocation(location ?? DEFAULT_LOCATION)
    this.location = displayPlace(this.place)
    this.isNamed = location !== undefined
    this.catalog = new Catalog(this.place)
  }

  child(relative: string): Place {
    return { store: this.place.store, path: joinPath(this.place.path, relative) }
  }

  placeOf({ managed, location }: TableEntry): Place {
    return managed ? this.child(location) : resolveLocation(location)
  }

  /** A new session with these settings, over those of `spark-defaults.conf`. */
  async settings(config: Session | ConfigValues | undefined): Promise<Session> {
    return copySession(toSession(config), { file: this.isNamed ? await this.#readConfig() : undefined })
  }

  /** In the order of their names. */
  async initScripts(): Promise<InitScript[]> {
    if (!this.isNamed) return []
    const { store, path: folder } = this.child(INIT_FOLDER)
    const paths: string[] = []
    for await (const { kind, path } of store.list(folder))
      if (kind === 'file' && /^[^.].*\.sql$/is.test(baseName(path))) paths.push(path)
    const read = async (file: string): Promise<InitScript> => {
      const path = displayPlace({ store, path: file })
      return { path, text: decodeScript(await store.read(file, { end: MOST_SCRIPT_BYTES + 1 }), path) }
    }
    return Promise.all(paths.sort().map(read))
  }

  async #readConfig(): Promise<ConfigFile | undefined> {
    const file = this.child(CONFIG_FILE)
    try {
      return { name: displayPlace(file), content: await file.store.read(file.path, { end: CONFIG_BYTES }) }
    } catch (error) {
      if (hasCode(error, 'FILE_NOT_FOUND')) return undefined
      throw error
    }
  }
}
