import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../examples.ts'

export const manifestOf = (folder: string) => JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'))

/** What a command printed. It throws with all of that if the command fails. */
export function run(cwd: string, command: string, ...args: string[]): string {
  // `npm run` passes on the checkout's own place and tools, which a user's shell would not have.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|NODE_PATH)/.test(name),
    ),
  )
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 26 })
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed\n${stdout}${stderr}`, { cause: error })
  return stdout
}

export const pnpm = (cwd: string, ...args: string[]) =>
  run(cwd, 'npx', '--yes', manifestOf('.').packageManager, ...args)

export const npmInstall = (cwd: string, ...args: string[]) =>
  run(cwd, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...args)
