// Bundles `silt`, since loading its hundreds of modules one by one takes longer than most commands do.
// The third-party packages in "dependencies" stay outside the bundle; everything else is in it.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { build } from 'esbuild'

const home = join(import.meta.dirname, '..')
const dist = join(home, 'dist')
const { dependencies } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'))

/** How `defineTask` and the pool name a module that a worker loads. */
const THREAD_MODULE = /(import\.meta\.url,\s*)['"](\.[^'"]+(?:-task|-worker)\.js)['"]/g
const threadEntries = {}

/** Makes each such module an entry of the second bundle, and points at it there. */
const threadModules = {
  name: 'thread-modules',
  setup(bundler) {
    bundler.onLoad({ filter: /packages[\\/][^\\/]+[\\/]dist[\\/].*\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(THREAD_MODULE, (match, base, file) => {
        const target = resolve(dirname(path), file)
        if (!existsSync(target)) return match
        const name = relative(join(home, '../../packages'), target).replace(`${sep}dist`, '').split(sep).join('-')
        threadEntries[name.slice(0, -'.js'.length)] = target
        return `${base}'./threads/${name.replace(/js$/, 'mjs')}'`
      }),
    }))
  },
}

const shared = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: Object.keys(dependencies),
  minifyWhitespace: true,
  minifySyntax: true,
  write: false,
  logLevel: 'error',
}

// CommonJS starts sooner than an ES module, and can leave an outside package unloaded until it is used.
const main = await build({
  ...shared,
  entryPoints: [join(home, 'src/main.ts')],
  outfile: join(dist, 'silt.js'),
  format: 'cjs',
  plugins: [threadModules],
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'bundleUrl', 'import.meta.dirname': '__dirname' },
  banner: {
    js: `(function(require,__filename,__dirname){'use strict';const bundleUrl=require('node:url').pathToFileURL(__filename).href;`,
  },
  footer: { js: '})' },
})

const commandNames = readdirSync(join(home, 'src/commands')).map((name) => basename(name, '.ts'))
const launcher = await build({
  ...shared,
  entryPoints: [join(home, 'src/launch.ts')],
  outfile: join(dist, 'main.js'),
  format: 'cjs',
  define: { 'import.meta.dirname': '__dirname', COMMAND_NAMES: JSON.stringify(commandNames) },
})

const threads = await build({
  ...shared,
  entryPoints: threadEntries,
  outdir: join(dist, 'threads'),
  outExtension: { '.js': '.mjs' },
  format: 'esm',
  splitting: true,
  banner: {
    js: `import { createRequire as requireFrom } from 'node:module';const require = requireFrom(import.meta.url);`,
  },
})

const manifest = { path: join(dist, 'package.json'), contents: '{ "type": "commonjs" }\n' }
// The pages that `silt serve` shows. @siltlake/console is in "devDependencies" so that it is built first.
const consoleDist = join(home, '../console/dist')
const pages = readdirSync(consoleDist).map((name) => ({
  path: join(dist, 'console', name),
  contents: readFileSync(join(consoleDist, name)),
}))

for (const { path, contents } of [
  ...threads.outputFiles,
  ...pages,
  manifest,
  ...main.outputFiles,
  ...launcher.outputFiles,
]) {
  // Renamed into place, so that a `silt` that is starting never loads half a file.
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(`${path}.new`, contents, { mode: path.endsWith('main.js') ? 0o755 : 0o644 })
  renameSync(`${path}.new`, path)
}

const threadFiles = new Set(threads.outputFiles.map(({ path }) => basename(path)))
for (const name of readdirSync(join(dist, 'threads'))) if (!threadFiles.has(name)) rmSync(join(dist, 'threads', name))
