import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buffer, text } from 'node:stream/consumers'
import { tempFolder } from '@siltlake/testkit'

const MAIN = join(import.meta.dirname, '../dist/main.js')

export interface RunOptions {
  readonly input?: string | Uint8Array
  /** JavaScript that runs in the process before `silt` does. */
  readonly preload?: string
}

/** Makes `silt` take its pipes for a screen. */
export const ON_SCREEN = 'process.stdout.isTTY = process.stderr.isTTY = true;'

/** A scratch folder with these files, and ways to run the built command in it. */
export function workspace(files: Record<string, string> = {}) {
  const [folder, temporary] = [tempFolder(), tempFolder()]
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content)

  function start(args: string[], preload?: string): ChildProcessWithoutNullStreams {
    const imports = preload ? ['--import', `data:text/javascript,${encodeURIComponent(preload)}`] : []
    const env = { ...process.env, TMPDIR: temporary, TERM: 'xterm', NO_COLOR: '1' }
    return spawn(process.execPath, [...imports, MAIN, ...args], { cwd: folder, env })
  }

  async function silt(args: string[], { input, preload }: RunOptions = {}) {
    const child = start(args, preload)
    child.stdin.end(input)
    const [bytes, stderr, [code]] = await Promise.all([buffer(child.stdout), text(child.stderr), once(child, 'close')])
    return { code: code as number, bytes, stdout: bytes.toString(), stderr }
  }

  async function json(...args: string[]): Promise<any[]> {
    const { code, stdout, stderr } = await silt([...args, '--format', 'json'])
    if (code !== 0) throw new Error(stderr)
    return JSON.parse(stdout)
  }

  return { table: join(folder, 't'), temporary, start, silt, json }
}
