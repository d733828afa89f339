// Installs and builds the workspace with nothing but Node and npm. Prints only to stderr, so `npm start` can be piped.
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'

const root = new URL('..', import.meta.url)
const { packageManager } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'))
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1', DO_NOT_TRACK: '1' }

function pnpm(command) {
  const run = spawnSync(`npx --yes ${packageManager} ${command}`, { cwd: root, env, shell: true, encoding: 'utf8' })
  if (run.status === 0) return
  process.stderr.write(`pnpm ${command} failed\n${run.stdout ?? ''}${run.stderr ?? run.error?.message}\n`)
  process.exit(run.status ?? 1)
}

if (process.stderr.isTTY) process.stderr.write('Installing and building (the first run takes about a minute)\n')
pnpm('install --frozen-lockfile --config.confirmModulesPurge=false')
pnpm('exec turbo run build --output-logs=errors-only')
