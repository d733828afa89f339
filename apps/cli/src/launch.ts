#!/usr/bin/env node
// Runs the bundle through V8's code cache, which saves a third of a short command's time. The cache is only ever a
// saving: one that is missing, stale, damaged or cannot be written changes nothing else.
import { isAscii } from 'node:buffer'
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { dirname, isAbsolute, join } from 'node:path'
import { Script } from 'node:vm'
import { crc32 } from 'node:zlib'

/** Set by the build: the names of the commands. Each has a cache of its own, which holds the functions that it ran. */
declare const COMMAND_NAMES: readonly string[]

const bundle = join(import.meta.dirname, 'silt.js')
const source = readFileSync(bundle)
const command = process.argv.find((arg) => COMMAND_NAMES.includes(arg)) ?? 'help'
const file = attempt(() => cacheFile(command))
const cachedData = file ? attempt(() => readCache(file)) : undefined
// The bundle is one function of the arguments below.
const script = new Script(source.toString(isAscii(source) ? 'latin1' : 'utf8'), { filename: bundle, cachedData })
if (file && (!cachedData || script.cachedDataRejected)) process.once('exit', () => attempt(() => writeCache(file)))
script.runInThisContext()(createRequire(bundle), bundle, import.meta.dirname)

function cacheFile(name: string): string {
  const { XDG_CACHE_HOME: named = '' } = process.env
  return join(isAbsolute(named) ? named : join(homedir(), '.cache'), 'siltlake', 'code', name)
}

/** V8 checks only the length of the source, so the file starts with a checksum of the source and of the rest. */
function checksum(code: Uint8Array): number {
  return crc32(code, crc32(source))
}

function readCache(path: string): Buffer | undefined {
  const { uid, mode } = statSync(path)
  // Code that another user could have written is never run.
  if (process.geteuid && (uid !== process.geteuid() || mode & 0o022)) return undefined
  const bytes = readFileSync(path)
  return bytes.readUInt32LE() === checksum(bytes.subarray(4)) ? bytes.subarray(4) : undefined
}

function writeCache(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  const bytes = Buffer.concat([Buffer.alloc(4), script.createCachedData()])
  bytes.writeUInt32LE(checksum(bytes.subarray(4)))
  const staged = `${path}.${process.pid}`
  try {
    writeFileSync(staged, bytes, { mode: 0o600, flag: 'wx' })
    renameSync(staged, path)
  } finally {
    rmSync(staged, { force: true })
  }
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action()
  } catch {
    return undefined
  }
}
