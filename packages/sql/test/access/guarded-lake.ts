import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { SqlParams } from '@siltlake/sql'
import { SharedLog } from '@siltlake/log/internal'
import {
  accessControl,
  type Host,
  type Identity,
  loadEngine,
  type OpenSession,
  openSession,
} from '@siltlake/sql/internal'
import { afterAll, onTestFinished } from 'vitest'
import { lake } from '../lake.ts'

export const DENIED = { code: 'PERMISSION_DENIED' }

const engine = loadEngine()
const host: Host = { engine: () => engine, sharedLog: () => new SharedLog(), systemTable: () => undefined }
afterAll(async () => (await engine).close())

/** A workspace as a server has it, with `admin` and these users. `local` is a session that has the files themselves. */
export async function guardedLake(users: readonly string[], setUp = '', at?: string) {
  const {
    folder,
    workspace,
    sql: local,
  } = await lake(users.map((name) => `CREATE USER ${name} PASSWORD 'pw';`).join(''), { workspace: at })
  const control = accessControl({ workspace })
  await control.bootstrap('pw')
  const identities = new Map<string, Identity>()
  const sessions: OpenSession[] = []
  onTestFinished(async () => {
    for (const session of sessions) await session.close()
  })

  /** A new session. Its `sql` gives the last statement's rows. */
  async function connect(who: string | Identity) {
    if (typeof who === 'string' && !identities.has(who)) identities.set(who, (await control.verifyPassword(who, 'pw'))!)
    const session = await openSession(
      { workspace },
      control.guard(typeof who === 'string' ? identities.get(who)! : who),
      host,
    )
    sessions.push(session)
    async function sql(text: string, params?: SqlParams): Promise<any[][]> {
      let rows: any[][] = []
      for await (const result of session.script(text.replaceAll('$DIR', folder), { params, values: 'json' }))
        rows = (await result.toArray()).map((row) => Object.values(row))
      return rows
    }
    return Object.assign(sql, { session })
  }

  const admin = await connect('admin')
  await admin(setUp)
  return { folder, workspace, control, local, admin, connect }
}

export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? [join(entry.parentPath, entry.name)] : []))
    .sort()
}

export function textIn(folder: string): string {
  return filesIn(folder)
    .map((file) => readFileSync(file, 'latin1'))
    .join('\n')
}
