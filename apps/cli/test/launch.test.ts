import { execFileSync } from 'node:child_process'
import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempFolder } from '@siltlake/testkit'
import { expect, test } from 'vitest'

const MAIN = join(import.meta.dirname, '../dist/main.js')

function help(cacheHome: string): string {
  const env = { ...process.env, XDG_CACHE_HOME: cacheHome }
  return execFileSync(process.execPath, [MAIN, 'describe', '--help'], { env, encoding: 'utf8' })
}

test('compiled code is kept privately, used again, and replaced when it is damaged or open to others', () => {
  const home = tempFolder()
  const file = join(home, 'siltlake/code/describe')
  const expected = help(home)
  const first = statSync(file)
  expect(first.mode & 0o077).toBe(0)
  expect(help(home)).toBe(expected)
  expect(statSync(file).ino).toBe(first.ino)

  const damaged = readFileSync(file).fill(7, 5000, 9000)
  writeFileSync(file, damaged)
  expect(help(home)).toBe(expected)
  expect(readFileSync(file).equals(damaged)).toBe(false)

  chmodSync(file, 0o666)
  expect(help(home)).toBe(expected)
  expect(statSync(file).mode & 0o077).toBe(0)
})

test('a cache folder that cannot be made changes nothing', () => {
  const notAFolder = join(tempFolder(), 'file')
  writeFileSync(notAFolder, '')
  expect(help(notAFolder)).toContain('Usage: silt describe')
})
