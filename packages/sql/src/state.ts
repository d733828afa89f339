import { copySession, type Session } from '@siltlake/config/internal'
import { DeltaError, messageOf } from '@siltlake/core/internal'
import { type Hook, TableHandle } from '@siltlake/log/internal'
import { displayPlace, type Place } from '@siltlake/storage/internal'
import type { Guard } from './access.ts'
import type { Host } from './host.ts'
import type { QueryEngine } from './query/types.ts'
import type { Remote } from './remote/index.ts'
import { DEFAULT_SCHEMA, type ViewEntry } from './workspace/entries.ts'
import type { Workspace } from './workspace/workspace.ts'

const MOST_HANDLES = 32

/** What lasts from one statement of a session to the next. */
export class SessionState {
  readonly workspace: Workspace
  readonly config: Session
  readonly temporaryViews: Map<string, ViewEntry> = new Map()
  guard: Guard
  host: Host | undefined
  /** The Spark cluster that runs the statements, if the session has an engine. */
  remote: Remote | undefined
  /** What RESET goes back to. */
  initialConfig: Session
  currentSchema: string = DEFAULT_SCHEMA
  readonly #hooks: readonly Hook[]
  readonly #handles = new Map<string, TableHandle>()
  #engine: Promise<QueryEngine> | undefined

  constructor(workspace: Workspace, config: Session, hooks: readonly Hook[], guard: Guard) {
    this.workspace = workspace
    this.config = config
    this.initialConfig = copySession(config)
    this.#hooks = hooks
    this.guard = guard
  }

  /** For the gate alone. The handles last used are kept, so that a statement reads only what is new in a log. */
  handle(place: Place): TableHandle {
    const location = displayPlace(place)
    const [kept, shared] = [this.#handles.get(location), this.host?.sharedLog(location)]
    const isCurrent = kept !== undefined && kept.shared === (shared ?? kept.shared)
    const handle = isCurrent ? kept : new TableHandle(location, { config: this.config, hooks: this.#hooks }, shared)
    handle.userName = this.guard.user
    this.#handles.delete(location)
    this.#handles.set(location, handle)
    if (this.#handles.size > MOST_HANDLES) this.#handles.delete(this.#handles.keys().next().value as string)
    return handle
  }

  engine(): Promise<QueryEngine> {
    return this.host?.engine() ?? (this.#engine ??= loadEngine())
  }

  forgetTables(): void {
    this.#handles.clear()
  }

  async close(): Promise<void> {
    this.forgetTables()
    await this.remote?.close()
    await (await this.#engine?.catch(() => undefined))?.close()
  }
}

export function loadEngine(): Promise<QueryEngine> {
  return import('./query/engine.ts').then(({ createQueryEngine }) => createQueryEngine(), failToLoad)
}

function failToLoad(cause: unknown): never {
  throw new DeltaError('UNSUPPORTED_FEATURE', `Queries need DuckDB, which did not load: ${messageOf(cause)}`, { cause })
}
