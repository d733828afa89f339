// Runs every ```js block of the documentation, each in its own empty folder.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { tempFolder } from '@siltlake/testkit'
import { expect, test } from 'vitest'

const ROOT = join(import.meta.dirname, '..')
const PRINTS = /^(.*?)\bconsole\.log(\(.*?\));? \/\/ (.*)$/

/** Records what each annotated line prints, by line, so that other output and the order of lines do not matter. */
const PRELUDE = `
import { appendFileSync } from 'node:fs'
import { format } from 'node:util'
const record = new URL('printed.jsonl', import.meta.url)
globalThis.printAt = (line) => (...values) => appendFileSync(record, JSON.stringify([line, format(...values)]) + '\\n')`

const exists = (path: string) => existsSync(join(ROOT, path))
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8').replaceAll('\r\n', '\n')
const inside = (folder: string) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`)

const packages = inside('packages')
  .filter((folder) => exists(`${folder}/package.json`))
  .map((folder) => ({ folder, ...JSON.parse(read(`${folder}/package.json`)) }))
  .filter((manifest) => !manifest.private)

const pages = ['README.md', ...packages.map(({ folder }) => `${folder}/README.md`), ...inside('docs')]
const examples = pages
  .filter((page) => page.endsWith('.md') && exists(page))
  .flatMap((page) =>
    Array.from(read(page).matchAll(/^ *```js\n(.*?)^ *```$/gms), ({ 1: code, index, input }) => ({
      page,
      line: input.slice(0, index).split('\n').length,
      code,
    })),
  )

function scratchProject(): string {
  const scratch = tempFolder()
  for (const { name, folder } of [...packages, { name: 'apache-arrow', folder: 'node_modules/apache-arrow' }]) {
    const link = join(scratch, 'node_modules', name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(join(ROOT, folder), link, 'junction')
  }
  return scratch
}

/** Runs an example, and gives what its annotated lines promise beside what they printed. */
function runExample(code: string) {
  const lines = code.split('\n')
  const cwd = scratchProject()
  const recording = lines.map((text, line) => text.replace(PRINTS, `$1printAt(${line})$2`))
  writeFileSync(join(cwd, 'example.mjs'), recording.join('\n'))
  writeFileSync(join(cwd, 'prelude.mjs'), PRELUDE)
  writeFileSync(join(cwd, 'printed.jsonl'), '')
  const options = { cwd, encoding: 'utf8', timeout: 100_000 } as const
  const { status, stderr } = spawnSync(process.execPath, ['--import', './prelude.mjs', 'example.mjs'], options)
  const records = readFileSync(join(cwd, 'printed.jsonl'), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((text) => JSON.parse(text))
  // Node breaks long values over lines, and a comment has only one.
  const oneLine = (text: string) => text.trim().replace(/\s+/g, ' ')
  const annotated = [...lines.keys()].filter((line) => PRINTS.test(lines[line]))
  return {
    status,
    stderr,
    promised: annotated.map((line) => oneLine(PRINTS.exec(lines[line])![3])),
    printed: annotated.map((line) => oneLine(records.flatMap(([at, text]) => (at === line ? text : [])).join(' '))),
  }
}

test.each(examples)('the example at $page:$line runs and prints what it says', ({ code }) => {
  const { status, stderr, promised, printed } = runExample(code)
  expect(status, stderr).toBe(0)
  expect(printed).toEqual(promised)
})

test('every published package has an example', () => {
  const lacking = packages.filter(({ folder }) => !examples.some(({ page }) => page === `${folder}/README.md`))
  expect(lacking.map(({ name }) => name)).toEqual([])
})

test('a wrong promise, a line that never runs and a failure are all seen', () => {
  const code = ['console.log(1 + 1) // 3', "throw new Error('broken')", 'console.log(4) // 4'].join('\n')
  expect(runExample(code)).toMatchObject({ status: 1, promised: ['3', '4'], printed: ['2', ''] })
})
