// Holds the packages to their layers: node scripts/check-imports.js [root]
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { join, posix, sep } from 'node:path'
import ts from 'typescript'

/** A package imports only from rows before its own. Apps and the test kit may import from any. */
const ROWS = [
  ['core'],
  ['config', 'storage', 'variant'],
  ['compute'],
  ['parquet-io', 'expr'],
  ['log', 'formats'],
  ['scan', 'vacuum'],
  ['write', 'cdf'],
  ['dml', 'optimize', 'clone', 'iceberg'],
  ['alter', 'stream', 'doctor'],
  ['autoloader', 'spark'],
  ['siltlake'],
  ['sql'],
  ['endpoint'],
]
const MAY_IMPORT_NODE =
  /^apps\/|^packages\/(testkit|spark|sql|endpoint)\/|^packages\/[^/]+\/src\/(platform\/node|siltlake-worker\.ts$)/

const root = process.argv[2] ?? join(import.meta.dirname, '..')
const read = (path) => readFileSync(join(root, path), 'utf8')
const list = (path, options) => (existsSync(join(root, path)) ? readdirSync(join(root, path), options) : [])

function rowOf(folder) {
  if (folder.startsWith('apps/') || folder === 'packages/testkit') return ROWS.length
  return ROWS.findIndex((names) => names.includes(posix.basename(folder)))
}

/** Static, dynamic and type-only imports, and re-exports. */
function importsOf(file) {
  const found = []
  const visit = (node) => {
    const isDynamic = ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword
    const name = isDynamic
      ? node.arguments[0]
      : ts.isImportTypeNode(node)
        ? node.argument.literal
        : node.moduleSpecifier
    if (name && ts.isStringLiteralLike(name)) found.push(name.text)
    ts.forEachChild(node, visit)
  }
  visit(ts.createSourceFile(file, read(file), ts.ScriptTarget.Latest))
  return found
}

function packageOf(specifier) {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/')
}

const packages = ['packages', 'apps']
  .flatMap((parent) => list(parent).map((name) => `${parent}/${name}`))
  .filter((folder) => existsSync(join(root, folder, 'package.json')))
  .map((folder) => ({ folder, row: rowOf(folder), manifest: JSON.parse(read(`${folder}/package.json`)) }))
const siblings = new Map(packages.map((each) => [each.manifest.name, each]))
const rootTools = JSON.parse(read('package.json')).devDependencies

/** What is wrong with one import, if anything. */
function faultOf({ folder, row, manifest }, file, specifier) {
  if (specifier.startsWith('.')) {
    const target = posix.join(posix.dirname(file), specifier)
    if (!target.startsWith(`${folder}/`)) return 'reaches outside its package'
    return MAY_IMPORT_NODE.test(target) && !MAY_IMPORT_NODE.test(file) ? 'is Node code: import #platform' : undefined
  }
  if (specifier.startsWith('#')) return manifest.imports?.[specifier] ? undefined : 'is not in "imports"'
  if (isBuiltin(specifier)) return MAY_IMPORT_NODE.test(file) ? undefined : 'is a Node import outside src/platform/node'
  const name = packageOf(specifier)
  const sibling = siblings.get(name)
  if (sibling && sibling.row >= row) return 'is not from an earlier row'
  if (sibling && !sibling.manifest.exports?.[`.${specifier.slice(name.length)}`]) return 'is a deep import'
  // A package that is never published shares the root's tools, so that tests load one copy of each.
  const shared = manifest.private ? rootTools : {}
  // An app is a bundle, which holds its devDependencies.
  const tools = manifest.private || folder.startsWith('apps/') ? { ...shared, ...manifest.devDependencies } : {}
  const declared = { ...manifest.dependencies, ...manifest.peerDependencies, ...manifest.optionalDependencies }
  return name in declared || (name in tools && (!sibling || folder.startsWith('apps/')))
    ? undefined
    : 'is not a declared dependency'
}

function* problemsOf(own) {
  const { folder, row, manifest } = own
  if (row < 0) return yield `${folder}: has no row in scripts/check-imports.js`
  const files = list(`${folder}/src`, { recursive: true }).filter((name) => /\.[cm]?[jt]sx?$/.test(name))
  const used = new Set()
  for (const file of files.map((name) => `${folder}/src/${name.replaceAll(sep, '/')}`)) {
    for (const specifier of new Set(importsOf(file))) {
      used.add(packageOf(specifier))
      const fault = faultOf(own, file, specifier)
      if (fault) yield `${file}: '${specifier}' ${fault}`
    }
  }
  for (const name of Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })) {
    if (!used.has(name) && !isPeerBelow(manifest, name) && !isBundledNeed(own, name))
      yield `${folder}/package.json: '${name}' is never imported`
  }
}

/** A package may bring, or pass on, a peer dependency of a package that it uses. */
function isPeerBelow(manifest, name) {
  return Object.keys(manifest.dependencies ?? {}).some((dependency) => {
    const below = siblings.get(dependency)
    const isLower = below !== undefined && below.row < siblings.get(manifest.name).row
    return isLower && (name in (below.manifest.peerDependencies ?? {}) || isPeerBelow(below.manifest, name))
  })
}

/** An app's bundle holds its packages' code, so it declares the outside packages that this code loads. */
function isBundledNeed({ folder, manifest }, name) {
  if (!folder.startsWith('apps/') || siblings.has(name)) return false
  return Object.keys(manifest.devDependencies ?? {}).some((bundled) => {
    const { dependencies, peerDependencies } = siblings.get(bundled)?.manifest ?? {}
    return name in { ...dependencies, ...peerDependencies }
  })
}

const problems = packages.flatMap((each) => [...problemsOf(each)])
for (const problem of problems) console.error(problem)
process.exitCode = problems.length > 0 ? 1 : 0
