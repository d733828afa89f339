import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout } from 'node:timers/promises'
import { ROUNDS, type Random, seeded, tempFolder } from '@siltlake/testkit'
import { type DeltaTable, deltaTable, scan, syncIceberg, write } from 'siltlake'
import { expect, onTestFinished, test } from 'vitest'
import { expectInStep } from '../../../iceberg/test/reader.ts'
import { expectNoDamage } from './lake.ts'
import { TABLES } from './operations.ts'

const LIVES = 2

/** Starts a process, and kills it some way into a later operation. Gives what it printed. */
async function life(location: string, name: string, random: Random): Promise<string[]> {
  const [operations, millis] = [2 + random(5), random(80)]
  const child = spawn(process.execPath, [join(import.meta.dirname, 'killed-process.js'), location, name], {
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  const closed = once(child, 'close')
  const lines = []
  for await (const line of createInterface(child.stdout)) {
    if (lines.push(line) === operations) void setTimeout(millis).then(() => child.kill('SIGKILL'))
  }
  expect(await closed).toEqual([null, 'SIGKILL'])
  return lines
}

/** The batches in the newest version, each of which must be there whole and once. */
async function batchesIn(table: DeltaTable): Promise<string[]> {
  const rows = (await scan(table).toArray()) as { batch: string; n: number }[]
  const counts = new Map<string, number>()
  for (const { batch } of rows) if (batch !== 'tally') counts.set(batch, (counts.get(batch) ?? 0) + 1)
  expect([...counts].filter(([, count]) => count !== 3)).toEqual([])
  const merged = rows.filter(({ batch, n }) => batch !== 'tally' && n === 1).length / 3
  expect(rows.filter(({ batch }) => batch === 'tally')).toMatchObject([{ n: merged }])
  return [...counts.keys()]
}

test.each(Array.from({ length: ROUNDS }, (_, round) => round))(
  'writers and a compactor are killed beside a reader, and every acknowledged commit is there once: round %i',
  async (round) => {
    const location = tempFolder()
    const [kind, features] = Object.entries(TABLES)[round % 3]
    const properties = { ...features, 'delta.checkpointInterval': 4 }
    await write(location, [{ batch: 'tally', part: 0, n: 0 }], { partitionBy: ['part'], properties })

    const lines: string[] = []
    let isRunning = true
    const lives = ['a', 'b', 'compactor'].map(async (name, index) => {
      const random = seeded(3 * round + index)
      for (let count = 0; count < LIVES; count++) lines.push(...(await life(location, name + count, random)))
    })
    async function read() {
      const table = deltaTable(location)
      for (let seen: string[] = [], count = 0; isRunning; await setTimeout(100)) {
        const now = await batchesIn(count++ % 2 ? table : deltaTable(location))
        expect(now).toEqual(expect.arrayContaining(seen))
        seen = now
      }
    }
    await Promise.all([read(), Promise.all(lives).finally(() => (isRunning = false))])

    const batches = await batchesIn(deltaTable(location))
    const named = (outcome: string) =>
      lines
        .filter((line) => line.startsWith(outcome) && !line.includes('compactor'))
        .map((line) => line.slice(outcome.length + 1))
    expect(named('landed').length).toBeGreaterThanOrEqual(2 * LIVES)
    expect(batches).toEqual(expect.arrayContaining(named('landed')))
    expect(batches.filter((batch) => named('lost').includes(batch))).toEqual([])
    // A process may die between a commit and its word of it.
    expect(batches.length).toBeLessThanOrEqual(named('landed').length + 2 * LIVES)
    await expectNoDamage(location)
    if (kind === 'Iceberg') await syncIceberg(location).then(() => expectInStep(location))
  },
)
