// Finds the examples in the documentation, and runs one.
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const ROOT = join(import.meta.dirname, '..')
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

export const packages = inside('packages')
  .filter((folder) => exists(`${folder}/package.json`))
  .map((folder) => ({ folder, ...JSON.parse(read(`${folder}/package.json`)) }))
  .filter((manifest) => !manifest.private)

/** A ```js block, and before it an optional ```sh block of `silt` commands that make the tables that it starts from. */
const EXAMPLE = /(?:^```sh\n((?:(?:printf .* \| )?silt .*\n)+)```\n\n)?^ *```js\n([^]*?)^ *```$/gm

export const pages = ['README.md', ...packages.map(({ folder }) => `${folder}/README.md`), ...inside('docs')].filter(
  (page) => page.endsWith('.md') && exists(page),
)
export const examples = pages.flatMap((page) =>
  Array.from(read(page).matchAll(EXAMPLE), ({ 1: commands, 2: code, index, input }) => ({
    page,
    line: input.slice(0, index).split('\n').length,
    commands: page.startsWith('packages/') ? commands : undefined,
    code,
  })),
)

/** Runs an example, and gives what its annotated lines promise beside what they printed. */
export function runExample({ code, commands }: { code: string; commands?: string }, cwd: string) {
  if (commands) runCommands(commands, cwd)
  const lines = code.split('\n')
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

function runCommands(commands: string, cwd: string): void {
  const script = `silt() { "$NODE" "$SILT" "$@"; }\n${commands}`
  const env = { ...process.env, NODE: process.execPath, SILT: join(ROOT, 'apps/cli/dist/main.js') }
  const { status, stderr } = spawnSync('sh', ['-ec', script], { cwd, env, encoding: 'utf8' })
  if (status !== 0) throw new Error(`The example's commands failed: ${stderr}`)
}
