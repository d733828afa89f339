import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { tempFolder } from '@siltlake/testkit'
import { scan } from 'siltlake'
import { expect, onTestFinished, test } from 'vitest'

const example = (name: string) => join(import.meta.dirname, '../examples', name)

test('each run of the pipeline passes on only what is new', async () => {
  const folder = tempFolder()
  const run = () =>
    execFileSync(process.execPath, [example('pipeline.js'), folder], { encoding: 'utf8' })
      .trim()
      .split('\n')
      .sort()
  expect(run()).toEqual(['order 1 is paid'])
  expect(run()).toEqual(['order 1 is shipped', 'order 2 is paid'])
  expect(await scan(join(folder, 'raw')).count()).toBe(5)
})

test('the server commits the events that it accepts, and ends cleanly', async () => {
  const table = join(tempFolder(), 'events')
  const server = spawn(process.execPath, [example('event-server.js'), table, '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  onTestFinished(() => void server.kill('SIGKILL'))
  const [url] = await once(createInterface(server.stdout), 'line')
  const good = Array.from({ length: 20 }, (_, user) => JSON.stringify({ user, action: 'login' }))
  const bad = ['{"user":"x","action":"login"}', '{"user":1}', '{"action":"a","other":1}', '{', 'x'.repeat(100_000)]
  const statuses = await Promise.all(
    [...good, ...bad].map(async (body) => (await fetch(url, { method: 'POST', body })).status),
  )
  expect(statuses).toEqual([...good.map(() => 201), 400, 400, 400, 400, 413])
  server.kill('SIGTERM')
  expect(await once(server, 'exit')).toEqual([0, null])
  expect(await scan(table).count()).toBe(20)
})
