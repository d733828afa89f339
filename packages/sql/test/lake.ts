import { join } from 'node:path'
import { deltaTable } from '@siltlake/log'
import { scan } from '@siltlake/scan'
import { type SqlParams, sqlSession, type SqlSessionOptions } from '@siltlake/sql'
import { tempFolder } from '@siltlake/testkit'
import { expect, onTestFinished } from 'vitest'

/** A session on a scratch workspace, after a script. Rows come back as arrays of JSON values. */
export async function lake(setUp = '', options: SqlSessionOptions = {}) {
  const folder = tempFolder()
  const workspace = options.workspace ?? join(folder, 'lake')
  const session = await sqlSession({ ...options, workspace })
  onTestFinished(() => session.close())

  /** The last statement's rows. */
  async function sql(text: string, params?: SqlParams): Promise<any[][]> {
    let rows: any[][] = []
    for await (const result of session.script(text, { params, values: 'json' }))
      rows = (await result.toArray()).map((row) => Object.values(row))
    return rows
  }
  async function detail(name: string): Promise<any> {
    return (await (await session.execute(`DESCRIBE DETAIL ${name}`, { values: 'json' })).toArray())[0]
  }
  /** Read without DuckDB, and sorted. */
  async function rows(name = 't'): Promise<any[][]> {
    const all = await scan((await detail(name)).location, { values: 'json' }).toArray()
    return all.map((row) => Object.values(row)).sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1))
  }
  const table = async (name = 't') => deltaTable((await detail(name)).location)
  const operations = async (name = 't') => (await sql(`DESCRIBE HISTORY ${name}`)).map((row) => row[4]).reverse()

  await sql(setUp)
  return { folder, workspace, session, sql, detail, rows, table, operations }
}

export const failure = (code: string, message: RegExp | string = '') => ({
  code,
  message: expect.stringMatching(message),
})
