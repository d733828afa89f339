// Bundles the console into dist/: a page, one script, one style sheet and a font.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { build } from 'esbuild'

const home = join(import.meta.dirname, '..')
const dist = join(home, 'dist')

/** The licences of the bundled packages, which must travel with their code. */
function licences(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []))
  return [...folders]
    .sort((a, b) => a.localeCompare(b, 'en'))
    .map((folder) => {
      const file = readdirSync(resolve(home, folder)).find((name) => /^licen[sc]e/i.test(name))
      return `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(resolve(home, folder, file), 'utf8')}`
    })
}

const { metafile } = await build({
  absWorkingDir: home,
  entryPoints: { console: 'src/main.tsx', styles: 'src/styles/index.css' },
  outdir: dist,
  bundle: true,
  format: 'esm',
  target: 'es2023',
  jsx: 'automatic',
  jsxImportSource: 'preact',
  loader: { '.woff2': 'file' },
  assetNames: '[name]',
  minify: true,
  metafile: true,
  logLevel: 'warning',
})

cpSync(join(home, 'public'), dist, { recursive: true })
writeFileSync(join(dist, 'licenses.txt'), licences(Object.keys(metafile.inputs)).join('\n\n'))
