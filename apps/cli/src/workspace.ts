import type { Session } from '@siltlake/config'
import { EMPTY_CATALOG, isBareWord, locateTable, Workspace } from '@siltlake/sql/internal/workspace'
import type { Terminal } from './output/terminal.ts'

export interface Entered {
  readonly session: Session
  /** The location that one of the operands stands for. */
  readonly locate: (word: string) => string
}

/** Takes the workspace's settings and names. SQL is loaded only for init scripts, and the catalog read only for a bare word. */
export async function enterWorkspace(
  location: string | undefined,
  given: Session,
  operands: readonly string[],
  terminal: Terminal,
): Promise<Entered> {
  const { signal } = terminal
  const workspace = new Workspace(location)
  let session = await workspace.settings(given)
  let { warnings } = session
  if ((await workspace.initScripts()).length > 0) {
    const { openSession } = await import('@siltlake/sql/internal')
    const sql = await openSession({ workspace: location, config: given, signal })
    await sql.close()
    ;[session, warnings] = [sql.state.config, sql.warnings]
  }
  terminal.warn(warnings)
  // The bare word may be a file's name, and a path needs no catalog, so a failure waits until a name is asked for.
  const [catalog] = await Promise.allSettled([
    operands.some(isBareWord) ? workspace.catalog.read(signal) : EMPTY_CATALOG,
  ])
  function locate(word: string): string {
    if (!operands.includes(word) || !isBareWord(word)) return word
    if (catalog.status === 'rejected') throw catalog.reason
    return locateTable(workspace, catalog.value, word)
  }
  return { session, locate }
}
