// Writes api/, which lists what users may rely on. With --check it writes nothing, and fails if the folder is out of date.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import ts from 'typescript'

const root = join(import.meta.dirname, '..')
const printer = ts.createPrinter({ removeComments: true })

/** Every public entry of every published package, with its built declarations. */
const entries = readdirSync(join(root, 'packages')).flatMap((folder) => {
  const manifest = JSON.parse(readFileSync(join(root, 'packages', folder, 'package.json'), 'utf8'))
  return Object.entries(manifest.private ? {} : manifest.exports)
    .filter(([subpath, { types }]) => types && !subpath.startsWith('./internal'))
    .map(([subpath, { types }]) => ({
      folder,
      specifier: manifest.name + subpath.slice(1),
      file: join(root, 'packages', folder, types),
    }))
})
const options = { module: ts.ModuleKind.NodeNext, skipLibCheck: true, types: [] }
const program = ts.createProgram(
  entries.map(({ file }) => file),
  options,
)
const checker = program.getTypeChecker()

const resolved = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
const exportsOf = ({ file }) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))
const folderOf = (symbol) => /\/packages\/([^/]+)\/dist\//.exec(symbol.declarations?.[0]?.getSourceFile().fileName)?.[1]
const exported = new Set(entries.flatMap(exportsOf).map(resolved))

function textOf(symbol) {
  const texts = symbol.declarations.map((node) =>
    printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/^(export )?(declare )?/, ''),
  )
  return texts.join('\n').replaceAll(/import\(["'][^"']+["']\)\./g, '')
}

/** Adds the types of ours that a declaration names, and that no entry exports: their shapes are public all the same. */
function reach(symbol, reached) {
  const visit = (node) => {
    const found = ts.isIdentifier(node) && checker.getSymbolAtLocation(node)
    const target = found && resolved(found)
    const declaration = target && target.declarations?.[0]
    const topLevel =
      declaration?.parent && (ts.isSourceFile(declaration.parent) || ts.isVariableDeclaration(declaration))
    if (topLevel && folderOf(target) && !exported.has(target) && !reached.has(target))
      reach(target, reached.add(target))
    ts.forEachChild(node, visit)
  }
  symbol.declarations.forEach(visit)
}

function packageReport(folder) {
  const [printed, reached] = [new Set(), new Set()]
  const byName = (a, b) => (a.name < b.name ? -1 : Number(a.name > b.name))
  const sections = entries
    .filter((entry) => entry.folder === folder)
    .map((entry) => {
      const lines = exportsOf(entry)
        .sort(byName)
        .map((symbol) => {
          const target = resolved(symbol)
          if (folderOf(target) !== folder || printed.has(target)) return `${symbol.name} from ${folderOf(target)}`
          reach(target, reached)
          printed.add(target)
          return textOf(target)
        })
      return [`# ${entry.specifier}`, ...lines].join('\n')
    })
  if (reached.size > 0)
    sections.push(['# Reached, and not exported', ...[...reached].sort(byName).map(textOf)].join('\n'))
  return `${sections.join('\n\n')}\n`
}

function commandReport() {
  const help = (...args) =>
    execFileSync(process.execPath, [join(root, 'apps/cli/dist/main.js'), ...args, '--help'], { encoding: 'utf8' })
  const flags = (text) => Array.from(text.matchAll(/^ {2}(-.*?)(?: {2}|$)/gm), ([, flag]) => `  ${flag}`)
  const commands = readdirSync(join(root, 'apps/cli/src/commands')).filter((name) => name !== 'index.ts')
  const pages = commands.map((name) => help(name.replace(/\.ts$/, '')))
  return `${pages.flatMap((text) => [/^Usage: (.*)/m.exec(text)[1], ...flags(text)]).join('\n')}\n`
}

const reports = new Map(entries.map(({ folder }) => [`${folder}.txt`, packageReport(folder)]))
reports.set('silt.txt', commandReport())

const folder = join(root, 'api')
if (process.argv.includes('--check')) {
  const stored = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : undefined)
  const stale = [...new Set([...reports.keys(), ...readdirSync(folder)])].filter(
    (name) => reports.get(name) !== stored(name),
  )
  if (stale.length > 0)
    console.error(`The API differs from api/: ${stale.join(', ')}. If that is meant, run npm run api`)
  process.exitCode = stale.length > 0 ? 1 : 0
} else {
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder)
  for (const [name, text] of reports) writeFileSync(join(folder, name), text)
}
