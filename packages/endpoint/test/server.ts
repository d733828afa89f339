// A server on a scratch workspace, and clients of it, all of which end with the running test.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { serve, type ServeOptions } from '@siltlake/endpoint'
import { tempFolder } from '@siltlake/testkit'
import pg from 'pg'
import { expect, onTestFinished, vi } from 'vitest'

export const PASSWORD = 'correct horse battery'
/** A query that runs until it is stopped. */
export const ENDLESS = 'SELECT max(id % 7) FROM range(1000000000000000)'
/** A query whose rows never end. */
export const FLOOD = "SELECT id, repeat('x', 200) AS padding FROM range(1000000000000000)"
/** Gives each value as the server wrote it. */
export const AS_TEXT = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig

export type Server = Awaited<ReturnType<typeof startServer>>

export async function startServer(options: ServeOptions = {}, files: Record<string, string> = {}) {
  const workspace = options.workspace ?? tempFolder()
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(workspace, name)), { recursive: true })
    writeFileSync(join(workspace, name), text)
  }
  const faults: unknown[] = []
  const defaults = {
    workspace,
    port: 0,
    pgPort: 0,
    adminPassword: PASSWORD,
    onError: (error: unknown) => faults.push(error),
  }
  const endpoint = await serve({ ...defaults, ...options, limits: { drainSeconds: 0, ...options.limits } })
  onTestFinished(async () => {
    await endpoint.close()
    expect(faults).toEqual([])
  })
  let adminToken: Promise<string> | undefined

  async function connect(config: pg.ClientConfig = {}): Promise<pg.Client> {
    const address = { host: endpoint.host, port: endpoint.pgPort, ssl: false }
    const client = new pg.Client({ ...address, user: 'admin', password: PASSWORD, database: 'main', ...config })
    client.on('error', () => {})
    onTestFinished(() => void client.connection.stream.destroy())
    await client.connect()
    return client
  }

  function post(route: string, body: unknown, headers: object = {}, signal?: AbortSignal): Promise<Response> {
    const text = typeof body === 'string' ? body : JSON.stringify(body)
    return fetch(endpoint.url + route, {
      method: 'POST',
      body: text,
      headers: { 'content-type': 'application/json', ...headers },
      signal,
    })
  }

  async function logIn(user: string, password = PASSWORD): Promise<string> {
    return (await jsonOf(post('/api/v1/login', { user, password }))).token
  }

  async function bearer(token?: string): Promise<{ authorization: string }> {
    return { authorization: `Bearer ${token ?? (await (adminToken ??= logIn('admin')))}` }
  }

  /** As `admin`, unless another token is given. */
  async function statement(
    body: object | string,
    { token, accept = '*/*', signal }: { token?: string; accept?: string; signal?: AbortSignal } = {},
  ) {
    return post('/api/v1/statements', body, { ...(await bearer(token)), accept }, signal)
  }

  async function get(route: string, token?: string): Promise<Response> {
    return fetch(endpoint.url + route, { headers: await bearer(token) })
  }

  async function metric(name: string): Promise<number> {
    const lines = (await (await get('/metrics')).text()).split('\n')
    return Number(lines.find((line) => line.startsWith(`${name} `))?.slice(name.length))
  }

  function until(name: string, value: number): Promise<void> {
    return vi.waitFor(async () => expect(await metric(name)).toBe(value), { timeout: 60_000, interval: 20 })
  }

  return { endpoint, workspace, connect, post, logIn, statement, get, metric, until }
}

export async function jsonOf(response: Response | Promise<Response>): Promise<any> {
  return (await response).json()
}

export async function rowsOf(client: pg.Client, text: string, values?: unknown[]): Promise<any[][]> {
  return (await client.query({ text, values, rowMode: 'array' })).rows
}

export function failsWith(work: Promise<unknown>, code: string, message: string | RegExp = ''): Promise<void> {
  return expect(work).rejects.toMatchObject({ code, message: expect.stringMatching(message) })
}
