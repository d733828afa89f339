import { once } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { write } from 'siltlake'
import { expect, test } from 'vitest'
import { COMMANDS } from '../src/commands/index.ts'
import { columnNames } from '../src/flags.ts'
import { ON_SCREEN, workspace } from './helpers.ts'

const manyRows = () => Array.from({ length: 200_000 }, (_, id) => ({ id, text: `row ${id}` }))

test('has help with examples, and a version of its own', async () => {
  const { silt } = workspace()
  expect((await silt(['--version'])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/)
  expect(await silt(['help', 'read'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/--where[^]*--format[^]*Examples:\n {2}silt read/),
  })
  for (const [name, { load }] of Object.entries(COMMANDS))
    expect((await load()).default.examples[0]).toContain(`silt ${name}`)
})

test.each([
  [[], /Name a command/],
  [['raed', 't'], /Did you mean read\? See silt --help/],
  [['read', 't', '--limit', '1.5'], /whole number.*See silt read --help/],
  [['write', 't', 'a.csv', '--overwrite-schema'], /needs --mode overwrite/],
])('wrong usage exits 2 with one line: %j', async (args, message) => {
  const { code, stdout, stderr } = await workspace().silt(args)
  expect({ code, stdout, lines: stderr.split('\n').length }).toEqual({ code: 2, stdout: '', lines: 2 })
  expect(stderr).toMatch(message)
})

test('splits column names as people type them', () => {
  expect(columnNames(' order day , `a,``b`', ['first'])).toEqual(['first', 'order day', 'a,`b'])
  for (const bad of ['', 'a,', 'a,,b', '`a']) expect(() => columnNames(bad)).toThrow(/column names/)
})

test('errors are JSON with json and jsonl, and never carry control characters', async () => {
  const { silt, table } = workspace()
  const missing = await silt(['describe', 't', '--format', 'jsonl'])
  expect(missing.code).toBe(1)
  expect(JSON.parse(missing.stderr).error).toMatchObject({ code: 'TABLE_NOT_FOUND', retryable: false, table })
  expect(JSON.parse((await silt(['files', '--format', 'json'])).stderr).error.code).toBe('USAGE')
  expect((await silt(['describe', 't\x1b[2J\x9b'])).stderr).toContain('t\\u001b[2J\\u009b')
})

test('an unexpected failure has no stack trace', async () => {
  const preload = "process.stdout.write = () => setImmediate(() => { throw new TypeError('boom') })"
  const result = await workspace().silt(['--help'], { preload })
  expect(result).toMatchObject({ code: 1, stderr: 'error: Unexpected failure: boom\n' })
})

test('on a screen, binary output is refused before any change, and slow work draws a bar', async () => {
  const { silt, table } = workspace({ 'a.csv': 'id\n1\n' })
  const refused = await silt(['write', 't', 'a.csv', '--format', 'parquet'], { preload: ON_SCREEN })
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('binary') })
  expect(existsSync(table)).toBe(false)
  const slowClock = 'let now = 0; performance.now = () => (now += 1000);'
  const { stderr } = await silt(['write', 't', 'a.csv'], { preload: ON_SCREEN + slowClock })
  expect(stderr).toContain('█ 100%')
  expect(stderr.endsWith('\r\x1b[K')).toBe(true)
})

test('a closed pipe ends a read quietly, and Ctrl-C ends one whose reader has stalled', async () => {
  const { start, table } = workspace()
  await write(table, manyRows())
  for (const ending of ['close', 'interrupt']) {
    const child = start(['read', 't', '--format', 'jsonl'])
    const [stderr, exit] = [text(child.stderr), once(child, 'exit')]
    await once(child.stdout, 'readable')
    if (ending === 'close') child.stdout.destroy()
    else child.kill('SIGINT')
    expect(await exit).toEqual(ending === 'close' ? [0, null] : [null, 'SIGINT'])
    expect(await stderr).toBe('')
  }
})

test('Ctrl-C during a write leaves no table and no temporary file', async () => {
  const { start, table, temporary } = workspace()
  const child = start(['write', 't', '-'])
  const [stderr, exit] = [text(child.stderr), once(child, 'exit')]
  // More than a pipe holds, so the command is reading by the time that this has been taken.
  await new Promise((resolve) => child.stdin.write(`id\n${'1\n'.repeat(2 ** 20)}`, resolve))
  child.kill('SIGINT')
  expect(await exit).toEqual([null, 'SIGINT'])
  expect([await stderr, existsSync(table), readdirSync(temporary)]).toEqual(['', false, []])
})
