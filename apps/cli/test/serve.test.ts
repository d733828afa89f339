import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import pg from 'pg'
import Cursor from 'pg-cursor'
import { expect, onTestFinished, test, vi } from 'vitest'
import { workspace } from './helpers.ts'

const SERVE = ['serve', '--port', '0', '--pg-port', '0']

async function startServer(...flags: string[]) {
  const folder = workspace()
  const child = folder.start([...SERVE, '--format', 'json', ...flags])
  onTestFinished(() => void child.kill('SIGKILL'))
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)])
  const [line] = await once(createInterface({ input: child.stdout }), 'line')
  const { url, host, pgPort: port, adminPassword: password } = JSON.parse(line)
  async function connect(): Promise<pg.Client> {
    const client = new pg.Client({ host, port, user: 'admin', password, database: 'main', ssl: false })
    await client.on('error', () => {}).connect()
    return client
  }
  return { ...folder, child, ended, url, password, connect }
}

test('serve prints the password once, serves the console, and drains at SIGTERM', async () => {
  const { child, ended, url, connect, start, json } = await startServer()
  expect(await (await fetch(url)).text()).toMatch(/^<!doctype html>/i)
  const [idle, busy] = [await connect(), await connect()]
  await idle.query('CREATE TABLE t AS SELECT id FROM range(5000)')
  const cursor = busy.query(new Cursor('SELECT * FROM t'))
  await cursor.read(1)
  child.kill('SIGTERM')
  expect(await once(idle, 'error')).toMatchObject([{ code: '57P01' }])
  expect(await cursor.read(5000)).toHaveLength(4999)
  expect(await ended).toEqual([[0, null], ''])
  expect(await json('read', 't', '--count')).toEqual([{ count: 5000 }])

  const again = start(SERVE)
  again.stdout.once('data', () => again.kill('SIGINT'))
  const [printed, [code]] = await Promise.all([text(again.stdout), once(again, 'exit')])
  expect([printed, code]).toEqual([expect.stringMatching(/^HTTP +http:\/\/127.0.0.1:\d+\nPostgreSQL +psql .*\n$/), 0])
})

test.runIf(process.platform === 'linux')('long queries do not make a short one wait', async () => {
  const { child, ended, connect } = await startServer('--drain-timeout', '0')
  const [short, ...others] = await Promise.all(Array.from({ length: 6 }, connect))
  await short.query('SELECT 1')
  const failed = vi.fn<(error: unknown) => void>()
  const long = others.map((client) => client.query('SELECT max(id % 7) FROM range(1000000000000000)').catch(failed))
  for (let round = 0; round < 3; round++) expect((await short.query('SELECT 1 AS n')).rows).toEqual([{ n: 1 }])
  expect(failed).not.toHaveBeenCalled()
  child.kill('SIGTERM')
  await Promise.all(long)
  expect(failed.mock.calls).toMatchObject(others.map(() => [{ code: '57P01' }]))
  expect(await ended).toEqual([[0, null], ''])
})

test('serve refuses half of a TLS pair, and a file that is missing', async () => {
  const { silt } = workspace()
  expect(await silt([...SERVE, '--tls-key', 'k.pem'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--tls-cert'),
  })
  expect(await silt([...SERVE, '--tls-key', 'k.pem', '--tls-cert', 'c.pem'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('c.pem'),
  })
})
