import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { doctor, history, scan, write } from 'siltlake'
import { expect, onTestFinished, test } from 'vitest'
import { useCloud } from './clouds.ts'

const here = (name: string) => join(import.meta.dirname, name)
const [WRITERS, APPENDS, PEER_APPENDS] = [8, 50, 10]

/** Gives a function that lets the process go ahead, once it has said that it is ready. */
async function ready(program: string, ...args: (string | number)[]) {
  const child = spawn(program, args.map(String))
  onTestFinished(() => void child.kill('SIGKILL'))
  let [output, errors] = ['', '']
  child.stdout.on('data', (text) => (output += text))
  child.stderr.on('data', (text) => (errors += text))
  const closed = once(child, 'close')
  await Promise.race([once(child.stdout, 'data'), closed])
  return async () => {
    child.stdin.on('error', () => {}).end()
    expect((await closed)[0], errors).toBe(0)
    return output.trim().split('\n').slice(1).map(Number)
  }
}

test(
  '8 processes append 50 times each beside delta-rs, and every row is there once',
  { timeout: 400_000 },
  async () => {
    const python = execFileSync('bash', [here('../setup'), 'python'], { encoding: 'utf8' }).trim()
    const { location } = useCloud('s3')
    await write(location, [{ writer: 'first', step: 0n }])
    const names = Array.from({ length: WRITERS }, (_, index) => `silt-${index}`)
    const writers = await Promise.all([
      ...names.map((name) => ready(process.execPath, here('append.js'), location, name, APPENDS)),
      ready(python, '-B', here('delta_rs.py'), 'append', location, 'delta-rs', PEER_APPENDS),
    ])
    const versions = (await Promise.all(writers.map((go) => go()))).flat()
    expect(new Set(versions).size).toBe(WRITERS * APPENDS)

    const steps = (writer: string, length: number) => Array.from({ length }, (_, step) => `${writer} ${step}`)
    const expected = [
      'first 0',
      ...names.flatMap((name) => steps(name, APPENDS)),
      ...steps('delta-rs', PEER_APPENDS),
    ].sort()
    const keys = (rows: Record<string, any>[]) => rows.map(({ writer, step }) => `${writer} ${step}`).sort()
    const reading = promisify(execFile)(python, ['-B', here('delta_rs.py'), 'read', location])
    expect(keys(await scan(location).toArray())).toEqual(expected)
    const peer = JSON.parse((await reading).stdout)
    expect(keys(peer.rows)).toEqual(expected)
    expect(peer.version).toBe(expected.length - 1)

    const byPeer = (await history(location)).filter(({ engineInfo }) => engineInfo?.includes('delta-rs'))
    expect(byPeer).toHaveLength(PEER_APPENDS)
    expect(byPeer.at(-1)!.version).toBeLessThan(Math.max(...versions))
    expect((await doctor(location)).findings.filter(({ severity }) => severity === 'damage')).toEqual([])
  },
)
