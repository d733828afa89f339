import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { ROUNDS, tempFolder } from '@siltlake/testkit'
import { scan, write } from 'siltlake'
import { expect, test } from 'vitest'
import { FEED, range, seeded, sorted } from './helpers.ts'

const SEED = 9 + ROUNDS
const COMMITS = 8

async function inputs(random: (limit: number) => number) {
  const folder = tempFolder()
  for (const name of ['left', 'right']) {
    for (const commit of range(COMMITS)) {
      const rows = range(8, commit * 8).map((id) => ({ id, k: random(4), t: id - random(6) }))
      await write(join(folder, name), rows, { schema: 'id INT, k INT, t INT', ...FEED })
    }
  }
  await write(
    join(folder, 'names'),
    range(3).map((k) => ({ k, name: `key ${k}` })),
    { schema: 'k INT, name STRING' },
  )
  return folder
}

/** Whether the process was killed. */
async function start(folder: string, pipeline: string, name: string, moment = -1) {
  const child = spawn(
    process.execPath,
    [join(import.meta.dirname, 'killed-run.js'), folder, pipeline, name, `${moment}`],
    { stdio: 'inherit' },
  )
  const [code, signal] = await once(child, 'exit')
  if (signal === null && process.platform !== 'win32') expect(code).toBe(0)
  return code !== 0
}

test.each(['join', 'merge'])(
  '%s: processes that are killed, alone or in pairs, give the rows of an undisturbed one',
  async (pipeline) => {
    const random = seeded(SEED)
    const folder = await inputs(random)
    if (pipeline === 'merge')
      for (const name of ['calm', 'killed']) await write(join(folder, name), [], { schema: 'k INT, rows INT' })
    await start(folder, pipeline, 'calm')
    let kills = 0
    for (let done = false; !done;) {
      const killed = await Promise.all(
        range(1 + random(2)).map(() => start(folder, pipeline, 'killed', 1 + random(50))),
      )
      kills += killed.filter(Boolean).length
      done = killed.includes(false)
    }
    const [calm, killed] = await Promise.all(['calm', 'killed'].map((name) => scan(join(folder, name)).toArray()))
    expect(kills).toBeGreaterThan(0)
    expect(calm.length).toBeGreaterThan(3)
    expect(sorted(killed)).toEqual(sorted(calm))
  },
)
