import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'

const root = new URL('..', import.meta.url)
const { packageManager } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'))

/** Runs the workspace's pnpm in its root. It prints only on failure, to stderr, and then exits. */
export function pnpm(...args) {
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1', DO_NOT_TRACK: '1' }
  // On Windows npx is a batch file, which only a shell can run.
  const shell = process.platform === 'win32'
  const words = ['--yes', packageManager, ...args].map((word) => (shell ? `"${word}"` : word))
  const run = spawnSync('npx', words, { cwd: root, env, shell, encoding: 'utf8' })
  if (run.status === 0) return
  process.stderr.write(`pnpm ${args.join(' ')} failed\n${run.stdout ?? ''}${run.stderr ?? run.error?.message}\n`)
  process.exit(run.status ?? 1)
}
